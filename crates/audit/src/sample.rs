//! The outcomes that came.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::proof::{self, Pool};
use crate::settings::DOUBT;
use crate::{Expected, Row, Shares, stats};

/// So many different unlisted values are kept, to be named.
const STRANGERS: usize = 50;

#[derive(Clone)]
pub struct Sample<'a> {
    pub name: &'a str,
    pub expected: &'a Expected,
    /// By code.
    pub counts: Vec<u64>,
    /// The codes in the order in which they came, one list for each stretch of play. A table of
    /// counts has none.
    pub runs: Vec<Vec<u32>>,
    /// Values that are not listed, with their counts.
    pub strangers: BTreeMap<String, u64>,
}

impl<'a> Sample<'a> {
    pub fn new(name: &'a str, expected: &'a Expected) -> Self {
        let counts = vec![0; expected.chances.len()];
        Sample { name, expected, counts, runs: vec![], strangers: BTreeMap::new() }
    }

    pub fn add_count(&mut self, value: &str, count: u64) -> u32 {
        let code = self.expected.code(value);
        self.counts[code as usize] += count;
        let has_room = || self.strangers.len() < STRANGERS || self.strangers.contains_key(value);
        if code == self.expected.other() && count > 0 && has_room() {
            *self.strangers.entry(value.to_owned()).or_default() += count;
        }
        code
    }

    pub fn add_run(&mut self, values: impl IntoIterator<Item = impl AsRef<str>>) {
        let run = values.into_iter().map(|value| self.add_count(value.as_ref(), 1)).collect();
        self.runs.push(run);
    }

    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    pub fn count_of(&self, codes: &Range<usize>) -> u64 {
        self.counts[codes.clone()].iter().sum()
    }

    /// The groups, and then the unlisted values if there were any.
    fn shown_groups(&self) -> impl Iterator<Item = Range<usize>> {
        let other = self.expected.other() as usize;
        let unlisted = (self.counts[other] > 0).then_some(other..other + 1);
        self.expected.groups.iter().cloned().chain(unlisted)
    }

    /// No group's probability is further than this from the rules', unless with the chance `doubt`.
    ///
    /// It can be wrong only if one end of the worst group's interval is, so the doubt need not be
    /// shared among the groups.
    pub fn bound(&self, doubt: f64) -> f64 {
        let total = self.total();
        let distance = |codes: Range<usize>| {
            let (low, high) = stats::interval(self.count_of(&codes), total, doubt);
            let chance = self.expected.chance_of(&codes);
            (chance - low).max(high - chance)
        };
        self.shown_groups().map(distance).fold(0.0, f64::max)
    }

    /// `look` is the share of the doubt that this look at the data may use.
    pub fn shares(&self, look: f64) -> Shares {
        let total = self.total();
        let row = |codes: Range<usize>| Row {
            label: self.expected.label(&codes),
            count: self.count_of(&codes),
            expected: self.expected.chance_of(&codes),
            share: stats::share(self.count_of(&codes), total),
        };
        let rows = self.shown_groups().map(row).collect();
        // No narrower than the intervals that are shown beside it.
        let bound = self.bound(DOUBT * look.min(0.5));
        let pool = |codes: Range<usize>| Pool {
            label: self.expected.label(&codes),
            count: self.count_of(&codes),
            chance: self.expected.chance_of(&codes),
        };
        let pools = proof::pools(self.expected).into_iter().map(pool).collect();
        Shares { name: self.name.to_owned(), total, rows, bound, pools, look }
    }
}
