//! Best play in a game with hidden events.

use std::sync::OnceLock;

use dashu::base::Sign;
use dashu::rational::RBig;
use fairground_lang::Diagnostic;
use fairground_linear::Stop;
use fairground_tree::{InfoSetId, Solution, Tree};

use crate::arithmetic::{Ball, Fraction, Quantity, Scalar};
use crate::best::Remaining;
use crate::graph::{Graph, ROOT};
use crate::hidden::build_tree;
use crate::options::stopped;
use crate::{Game, Options, Precision, Strategy};

pub struct SecretPlay {
    tree: Tree,
    sets: Vec<Option<InfoSetId>>,
    solution: Solution,
    situations: OnceLock<Vec<fairground_tree::Situation>>,
}

fn exact(ratio: RBig) -> Quantity {
    Fraction::from(ratio).into()
}

impl SecretPlay {
    /// Completes the strategy, which has been applied to the graph.
    pub fn new(
        game: &Game,
        graph: &Graph,
        players: &[usize],
        remaining: &Remaining,
        strategy: &mut Strategy,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let unfolded = game.unfolded.as_ref().expect("the game is hidden");
        let (tree, sets) =
            build_tree(&game.states, unfolded, graph, players, &remaining.from(ROOT), None)?;
        let precision = match options.precision {
            Precision::Exact => fairground_tree::Precision::Exact,
            Precision::Within(error) => fairground_tree::Precision::Approximate(error),
            Precision::Default => fairground_tree::Precision::Default,
        };
        let solution =
            tree.solve(precision, options.progress).map_err(|_| stopped(Stop::Cancelled))?;
        for (situation, set) in sets.iter().enumerate() {
            if let Some(set) = set {
                let mix = solution.profile.get(*set).iter().cloned().enumerate();
                strategy.set(situation, mix.filter(|(_, chance)| !chance.is_zero()).collect());
            }
        }
        Ok(SecretPlay { tree, sets, solution, situations: OnceLock::new() })
    }

    /// The winnings of the first or second chooser.
    pub fn value(&self, seat: usize) -> Quantity {
        let value = self.solution.value();
        let value = exact(if seat == 0 { value } else { self.tree.total() - value });
        match self.solution.is_exact() {
            true => value,
            false => value.ball().widened(self.exploitability().ball().high()).into(),
        }
    }

    pub fn exploitability(&self) -> Quantity {
        let gain = Fraction::from(self.solution.exploitability());
        if gain.is_zero() { gain.into() } else { Ball::of(&gain).into() }
    }

    pub fn option_values(&self, situation: usize) -> Option<Vec<Result<Quantity, Sign>>> {
        let situations =
            self.situations.get_or_init(|| self.tree.situations(&self.solution.profile));
        let values = situations[self.sets[situation]?.index()].action_values.as_ref()?;
        let quantity = |value: &RBig| match exact(value.clone()) {
            value if self.solution.is_exact() => Ok(value),
            // Against best play, rather than the play that was found, it could be anything.
            value => Ok(Ball { radius: f64::INFINITY, ..value.ball() }.into()),
        };
        Some(values.iter().map(quantity).collect())
    }

    pub fn has_ties(&self) -> bool {
        self.tree.has_ties(&self.solution.profile)
    }
}
