//! Best play and what it is worth, as text, JSON, a table and a picture.

mod data;
mod picture;
mod solved;
mod text;
mod worth;

use fairground_base::Number;
use fairground_solve::Strategy;
use fairground_strategy::{Entry, Sheet};
use serde_json::{Map, Value as Json};

use worth::shortfall;

pub use solved::{Solved, SolvedTree};
pub use text::pure_table;
pub use worth::{cost, greatest, option_table};

/// A solved game, and which part of it to show.
pub struct View<'a> {
    pub solved: &'a dyn Solved,
    /// Without it, the strategy is left out.
    pub sheet: Option<&'a Sheet>,
    /// Whole lines, to stand above and below the text.
    pub heading: String,
    pub footing: String,
    /// More fields for the JSON.
    pub fields: Map<String, Json>,
    /// What was laid down beforehand. The text leaves it out.
    pub given: Option<&'a Strategy>,
    pub standings: Vec<Standing>,
    /// Shows this player's strategy alone.
    pub player: Option<usize>,
    /// Shows just these situations, each with the values of its options.
    pub when: Option<Vec<bool>>,
    /// What picks out those situations, to follow the word "where".
    pub condition: String,
    /// Whether text gives every rule, however many there are.
    pub every_rule: bool,
}

/// How a strategy that was given compares with best play.
pub struct Standing {
    pub player: usize,
    /// What the player wins by it, if the other replies as well as can be.
    pub wins: Number,
    /// What they win by best play.
    pub best: Number,
}

impl<'a> View<'a> {
    pub fn new(solved: &'a dyn Solved, sheet: Option<&'a Sheet>) -> Self {
        View {
            solved,
            sheet,
            heading: String::new(),
            footing: String::new(),
            fields: Map::new(),
            given: None,
            standings: Vec::new(),
            player: None,
            when: None,
            condition: String::new(),
            every_rule: false,
        }
    }

    /// The text of a strategy file.
    pub fn file(&self, sheet: &Sheet) -> String {
        let Some(player) = self.player else { return sheet.write(self.solved.strategy()) };
        sheet.write(&part(self.solved.strategy(), sheet.situations_of(player)))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.sheet.into_iter().flat_map(Sheet::entries).filter(|entry| {
            self.player.is_none_or(|player| player == entry.player())
                && self.when.as_ref().is_none_or(|when| when[entry.number()])
        })
    }

    /// For each situation, whether `player` and `when` let it be shown.
    fn shown(&self, sheet: &Sheet) -> Vec<bool> {
        let others = (0..sheet.players().len()).filter(|&p| self.player.is_some_and(|it| it != p));
        let mut shown = self.when.clone().unwrap_or_else(|| vec![true; sheet.situations()]);
        others.flat_map(|player| sheet.situations_of(player)).for_each(|at| shown[at] = false);
        shown
    }

    /// The probability of each option.
    fn probabilities(&self, entry: Entry, options: usize) -> Vec<Number> {
        let mut all = vec![Number::ZERO; options];
        for (option, probability) in self.solved.strategy().get(entry.number()).unwrap_or_default()
        {
            all[option] = Number::Exact(probability);
        }
        all
    }
}

/// What a strategy says of some situations.
pub fn part(strategy: &Strategy, situations: impl Iterator<Item = usize>) -> Strategy {
    let mut part = Strategy::default();
    for (situation, mix) in situations.filter_map(|at| Some((at, strategy.get(at)?))) {
        part.set(situation, mix);
    }
    part
}
