//! The parts of memory whose size depends on the program. All places are indices of words.

use fairground_lang::Program;

use super::facts::Facts;
use super::memory::Heap;

/// The results of a batch of rounds stay in the fastest cache.
const RESULT_WORDS: usize = 2048;
const TRAIL_WORDS: usize = 8192;

pub struct Layout {
    /// A numerator and a denominator for each tally.
    pub tallies: usize,
    /// The arguments or the results of a call, at two words each.
    pub mailbox: usize,
    /// One row of results for each round that was kept.
    pub rows: usize,
    pub row_width: usize,
    pub most_rows: usize,
    /// For each report, its place in a row, and whether a denominator follows it.
    pub columns: Vec<(usize, bool)>,
    pub trail: std::ops::Range<usize>,
}

impl Layout {
    pub fn new(program: &Program, facts: &Facts, heap: &mut Heap) -> Option<Self> {
        let mut row_width = 0;
        let column = |&is_fraction: &bool| {
            let place = row_width;
            row_width += 1 + usize::from(is_fraction);
            (place, is_fraction)
        };
        let columns = facts.fraction_reports.iter().map(column).collect();
        let row_width = row_width.max(1);
        let most_rows = RESULT_WORDS.div_ceil(row_width);
        let letters =
            program.functions.iter().map(|function| function.arguments.max(function.results.len()));
        let trail_words = if program.choice.is_some() { TRAIL_WORDS } else { 0 };
        Some(Layout {
            tallies: heap.reserve(2 * program.tallies)?,
            mailbox: heap.reserve(2 * letters.max().unwrap_or(0))?,
            rows: heap.reserve(most_rows * row_width)?,
            row_width,
            most_rows,
            columns,
            trail: heap.reserve(trail_words).map(|start| start..start + trail_words)?,
        })
    }
}
