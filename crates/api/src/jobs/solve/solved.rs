//! One face for a solved game, whether it came from rules or from a Gambit file.

use std::sync::{Arc, OnceLock};

use dashu::rational::RBig;
use fairground_base::Number;
use fairground_solve::Strategy;
use fairground_strategy::Sheet;
use fairground_tree::gambit::Document;
use fairground_tree::{Player, Situation, Solution};

use crate::game::OwnedPlay;

/// See [`fairground_solve::Play`] for what each of these means.
pub(super) trait Solved {
    fn players(&self) -> &[String];
    fn is_hidden(&self) -> bool;
    fn value_to(&self, player: usize) -> Number;
    fn exploitability(&self) -> Number;
    fn strategy(&self) -> &Strategy;
    fn reaches(&self, situation: usize) -> bool;
    fn option_values(&self, situation: usize) -> Vec<Number>;
    fn warnings(&self) -> Vec<String>;
    fn situations(&self) -> usize;
    fn sheet(&self) -> Sheet;
}

impl Solved for OwnedPlay {
    fn players(&self) -> &[String] {
        &self.borrow_dependent().game().program().players
    }

    fn is_hidden(&self) -> bool {
        self.borrow_dependent().game().is_hidden()
    }

    fn value_to(&self, player: usize) -> Number {
        self.borrow_dependent().value_to(player)
    }

    fn exploitability(&self) -> Number {
        self.borrow_dependent().exploitability()
    }

    fn strategy(&self) -> &Strategy {
        self.borrow_dependent().strategy()
    }

    fn reaches(&self, situation: usize) -> bool {
        self.borrow_dependent().reaches(situation)
    }

    fn option_values(&self, situation: usize) -> Vec<Number> {
        self.borrow_dependent().option_values(situation)
    }

    fn warnings(&self) -> Vec<String> {
        self.borrow_dependent().warnings().to_vec()
    }

    fn situations(&self) -> usize {
        self.borrow_dependent().game().situations()
    }

    fn sheet(&self) -> Sheet {
        Sheet::of_game(self.borrow_dependent().game())
    }
}

pub(super) struct SolvedTree {
    document: Arc<Document>,
    solution: Solution,
    strategy: OnceLock<Strategy>,
    situations: OnceLock<Vec<Situation>>,
}

impl SolvedTree {
    pub fn new(document: Arc<Document>, solution: Solution) -> Self {
        SolvedTree { document, solution, strategy: OnceLock::new(), situations: OnceLock::new() }
    }

    fn situation(&self, number: usize) -> &Situation {
        &self.situations.get_or_init(|| self.document.tree.situations(&self.solution.profile))
            [number]
    }

    fn number(&self, value: RBig, error: &RBig) -> Number {
        if self.solution.is_exact() {
            return Number::Exact(value);
        }
        let value = value.to_f64().value();
        let error = error.to_f64().value().next_up() + value.abs() * f64::EPSILON;
        Number::Bounded { value, error }
    }
}

impl Solved for SolvedTree {
    fn players(&self) -> &[String] {
        self.document.tree.players()
    }

    fn is_hidden(&self) -> bool {
        true
    }

    fn value_to(&self, player: usize) -> Number {
        let first = self.solution.value();
        let own = if player == Player::First.index() {
            first
        } else {
            self.document.tree.total() - first
        };
        self.number(own, &self.solution.exploitability())
    }

    fn exploitability(&self) -> Number {
        Number::Exact(self.solution.exploitability())
    }

    fn strategy(&self) -> &Strategy {
        self.strategy.get_or_init(|| {
            let mut strategy = Strategy::default();
            for set in self.document.tree.info_sets() {
                let all = self.solution.profile.get(set.id()).iter().cloned().enumerate();
                strategy.set(set.id().index(), all.filter(|(_, p)| !p.is_zero()).collect());
            }
            strategy
        })
    }

    fn reaches(&self, situation: usize) -> bool {
        !self.situation(situation).reach.is_zero()
    }

    fn option_values(&self, situation: usize) -> Vec<Number> {
        let values = self.situation(situation).action_values.iter().flatten();
        values.cloned().map(Number::Exact).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.document.notes.iter().map(|note| format!("Note: {note}.")).collect()
    }

    fn situations(&self) -> usize {
        self.document.tree.info_sets().count()
    }

    fn sheet(&self) -> Sheet {
        Sheet::of_tree(&self.document.tree)
    }
}
