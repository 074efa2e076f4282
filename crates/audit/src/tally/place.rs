//! Which of the numbers that a sketch prints is its outcome.
//!
//! The choice never goes by how well the shares fit the odds, which would hide a loaded die.

use super::grid::whole;
use crate::Expected;

/// Places are tried this far from either end of a line.
const REACH: usize = 6;
/// In fewer results than this, an outcome cannot be told from a count or a constant.
const LEAST_RESULTS: usize = 10;

/// Where a value stands among those of its line, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    FromStart(usize),
    FromEnd(usize),
}

impl Default for Place {
    fn default() -> Place {
        Place::FromEnd(0)
    }
}

impl Place {
    /// The later on the line, the earlier here.
    pub fn all() -> impl Iterator<Item = Place> + Clone {
        let others = (0..REACH).rev().map(Place::FromStart).chain((1..REACH).map(Place::FromEnd));
        [Place::default()].into_iter().chain(others)
    }

    /// As the habit `reads` has it.
    pub fn ordinal(self) -> isize {
        match self {
            Place::FromStart(at) => at as isize + 1,
            Place::FromEnd(at) => -1 - at as isize,
        }
    }

    pub fn of<T>(self, values: &[T]) -> Option<&T> {
        match self {
            Place::FromStart(at) => values.get(at),
            Place::FromEnd(at) => values.iter().nth_back(at),
        }
    }
}

/// What stood in one place, result after result.
#[derive(PartialEq)]
pub struct Series {
    values: Vec<String>,
    /// Empty if the values are words.
    numbers: Vec<i128>,
}

impl Series {
    pub fn new(values: Vec<String>) -> Series {
        let numbers = values.iter().map(|value| whole(value).map(i128::from));
        Series { numbers: numbers.collect::<Option<_>>().unwrap_or_default(), values }
    }

    /// It neither stays as it is, nor moves only one way.
    fn varies(&self) -> bool {
        match &self.numbers[..] {
            [] => self.values.iter().any(|value| *value != self.values[0]),
            numbers => !numbers.is_sorted() && !numbers.iter().rev().is_sorted(),
        }
    }

    /// Whether the odds allow it at all. Only what they make likely may come every time.
    pub fn is_credible(&self, expected: &Expected) -> bool {
        let least = if self.varies() { 0.0 } else { 0.5 };
        let fits = |value: &&String| expected.chances[expected.code(value) as usize] > least;
        2 * self.values.iter().filter(fits).count() > self.values.len()
    }

    /// It only steps up or starts again, as a streak or a player's turn does.
    fn counts(&self) -> bool {
        let Some(&start) = self.numbers.iter().min() else { return false };
        self.numbers
            .windows(2)
            .all(|pair| pair[1] == start || (0..=1).contains(&(pair[1] - pair[0])))
    }

    /// It is the other's last value, or its mean so far.
    fn follows(&self, other: &Series) -> bool {
        let is_echo = self.values[1..].iter().zip(&other.values).all(|(now, last)| now == last);
        // Results before these may have gone into the mean, so the first half is not compared.
        let mut sum = 0;
        let distances = (1..).zip(self.numbers.iter().zip(&other.numbers)).map(|(n, (own, x))| {
            sum += x;
            (own * n - sum).abs() / n
        });
        let spread = |numbers: &[i128]| {
            let late = || numbers.iter().skip(numbers.len() / 2);
            late().max().zip(late().min()).map_or(0, |(most, least)| most - least)
        };
        let is_mean = !self.numbers.is_empty()
            && 2 * spread(&self.numbers) < spread(&other.numbers)
            && distances.skip(self.numbers.len() / 2).all(|far| 4 * far <= spread(&other.numbers));
        is_echo || is_mean
    }

    /// It is the other, but for lines on which one more number took its place.
    fn blurs(&self, other: &Series, expected: &Expected) -> bool {
        let mut pairs = self.values.iter().zip(&other.values);
        pairs.all(|(own, other)| expected.lists(other) && (own == other || !expected.lists(own)))
    }

    /// It is the total of some that stand together.
    fn totals(&self, all: &[&Series]) -> bool {
        let is_total = |parts: &[&Series]| {
            let sum = |at| parts.iter().map(|part| part.numbers.get(at)).sum::<Option<i128>>();
            self.numbers.iter().enumerate().all(|(at, &total)| sum(at) == Some(total))
        };
        let mut stretches = (2..=REACH).flat_map(|length| all.windows(length));
        !self.numbers.is_empty() && stretches.any(|parts| !parts.contains(&self) && is_total(parts))
    }
}

/// Of series that are equally long, the first of those that behave most like an outcome.
pub fn likeliest<'a, T>(
    candidates: &'a [(T, Series)],
    expected: Option<&Expected>,
) -> Option<&'a (T, Series)> {
    rivals(candidates, expected).first().copied()
}

/// All the different series that behave most like an outcome.
pub fn rivals<'a, T>(
    candidates: &'a [(T, Series)],
    expected: Option<&Expected>,
) -> Vec<&'a (T, Series)> {
    if candidates.iter().any(|(_, series)| series.values.len() < LEAST_RESULTS) {
        return vec![&candidates[0]];
    }
    let mut varying: Vec<&Series> = vec![];
    for (_, series) in candidates {
        if series.varies() && !varying.contains(&series) {
            varying.push(series);
        }
    }
    let rank = |(_, series): &(T, Series)| {
        let is_copy = varying.iter().filter(|other| **other != series).any(|other| {
            series.follows(other) || expected.is_some_and(|odds| series.blurs(other, odds))
        });
        let is_possible = |odds: &Expected| series.values.iter().all(|value| odds.lists(value));
        (
            expected.is_none_or(|odds| series.is_credible(odds)),
            series.varies(),
            !is_copy,
            !series.counts(),
            expected.is_some_and(is_possible) && series.totals(&varying),
        )
    };
    let best = candidates.iter().map(rank).max();
    let is_new = |at: usize| candidates[..at].iter().all(|(_, other)| *other != candidates[at].1);
    let different = (0..candidates.len()).filter(|&at| is_new(at)).map(|at| &candidates[at]);
    different.filter(|candidate| Some(rank(candidate)) == best).collect()
}
