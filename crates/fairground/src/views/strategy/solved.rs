//! One face for a solved game, whether it came from rules or from a Gambit file.

use std::cell::OnceCell;

use dashu::rational::RBig;
use fairground_base::Number;
use fairground_solve::{Play, Strategy};
use fairground_tree::{Player, Situation, Solution, Tree};

/// See [`Play`] for what each of these means.
pub trait Solved {
    fn players(&self) -> &[String];
    fn is_hidden(&self) -> bool;
    fn value_to(&self, player: usize) -> Number;
    fn exploitability(&self) -> Number;
    fn strategy(&self) -> &Strategy;
    fn reaches(&self, situation: usize) -> bool;
    fn option_values(&self, situation: usize) -> Vec<Number>;
    fn warnings(&self) -> &[String];
}

impl Solved for Play<'_> {
    fn players(&self) -> &[String] {
        &self.game().program().players
    }

    fn is_hidden(&self) -> bool {
        self.game().is_hidden()
    }

    fn value_to(&self, player: usize) -> Number {
        Play::value_to(self, player)
    }

    fn exploitability(&self) -> Number {
        Play::exploitability(self)
    }

    fn strategy(&self) -> &Strategy {
        Play::strategy(self)
    }

    fn reaches(&self, situation: usize) -> bool {
        Play::reaches(self, situation)
    }

    fn option_values(&self, situation: usize) -> Vec<Number> {
        Play::option_values(self, situation)
    }

    fn warnings(&self) -> &[String] {
        Play::warnings(self)
    }
}

pub struct SolvedTree<'t> {
    tree: &'t Tree,
    solution: Solution,
    notes: &'t [String],
    strategy: OnceCell<Strategy>,
    situations: OnceCell<Vec<Situation>>,
}

impl<'t> SolvedTree<'t> {
    pub fn new(tree: &'t Tree, solution: Solution, notes: &'t [String]) -> Self {
        SolvedTree { tree, solution, notes, strategy: OnceCell::new(), situations: OnceCell::new() }
    }

    fn situation(&self, number: usize) -> &Situation {
        &self.situations.get_or_init(|| self.tree.situations(&self.solution.profile))[number]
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

impl Solved for SolvedTree<'_> {
    fn players(&self) -> &[String] {
        self.tree.players()
    }

    fn is_hidden(&self) -> bool {
        true
    }

    fn value_to(&self, player: usize) -> Number {
        let first = self.solution.value();
        let own = if player == Player::First.index() { first } else { self.tree.total() - first };
        self.number(own, &self.solution.exploitability())
    }

    fn exploitability(&self) -> Number {
        Number::Exact(self.solution.exploitability())
    }

    fn strategy(&self) -> &Strategy {
        self.strategy.get_or_init(|| {
            let mut strategy = Strategy::default();
            for set in self.tree.info_sets() {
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

    fn warnings(&self) -> &[String] {
        self.notes
    }
}
