//! The table of reduced pure strategies, for small games.

use dashu::integer::IBig;
use dashu::rational::RBig;

use crate::form::Side;
use crate::plan::Plan;
use crate::tree::{InfoSetId, Player, Tree};

/// The action taken in each information set that the player's own earlier moves leave possible.
pub type PureStrategy = Vec<(InfoSetId, usize)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PureTable {
    /// The first player's strategies.
    pub rows: Vec<PureStrategy>,
    /// The second player's. A player who never moves has one, which is empty.
    pub columns: Vec<PureStrategy>,
    /// The first player's expected payoff, by row and then column.
    pub payoffs: Vec<Vec<RBig>>,
}

impl Tree {
    /// `None` if either player has more than `max_strategies` reduced pure strategies.
    pub fn pure_table(&self, max_strategies: usize) -> Option<PureTable> {
        let (first, second) = (self.form.side(Player::First), self.form.side(Player::Second));
        if count(first).max(count(second)) > max_strategies {
            return None;
        }
        let (rows, row_plans) = strategies(first);
        let (columns, column_plans) = strategies(second);
        let mut payoffs = vec![Vec::new(); rows.len()];
        for column in &column_plans {
            let gains = self.form.gains(Player::First, column);
            for (row, plan) in payoffs.iter_mut().zip(&row_plans) {
                let terms = gains.numerators.iter().zip(&plan.numerators).map(|(a, b)| a * b);
                let gain = RBig::from_parts(terms.sum::<IBig>(), gains.denominator.clone());
                row.push(self.payoff(Player::First, gain));
            }
        }
        Some(PureTable { rows, columns, payoffs })
    }
}

fn count(side: &Side) -> usize {
    let mut ways = vec![1usize; side.sequences];
    for choice in side.choices.iter().rev() {
        let here = ways[choice.actions()].iter().copied().fold(0, usize::saturating_add);
        ways[choice.parent()] = ways[choice.parent()].saturating_mul(here);
    }
    ways[0]
}

/// Counts through the strategies like an odometer, skipping the choices that cannot come up.
fn strategies(side: &Side) -> (Vec<PureStrategy>, Vec<Plan>) {
    let (mut strategies, mut plans) = (Vec::new(), Vec::new());
    // Kept at the index of each choice's first sequence.
    let mut picks = vec![0; side.sequences];
    loop {
        let plan = side.pure_plan(|choice| choice.actions().start + picks[choice.actions().start]);
        let possible =
            side.choices.iter().filter(|choice| plan.numerators[choice.parent()].is_one());
        strategies.push(
            possible.clone().map(|choice| (choice.id, picks[choice.actions().start])).collect(),
        );
        let next = possible
            .map(|choice| choice.actions())
            .rfind(|actions| picks[actions.start] + 1 < actions.len());
        plans.push(plan);
        let Some(actions) = next else { return (strategies, plans) };
        picks[actions.start] += 1;
        picks[actions.end..].fill(0);
    }
}
