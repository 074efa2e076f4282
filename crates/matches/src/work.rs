//! Counts work, reports progress, and stops at a limit or on request.

use fairground_lang::Diagnostic;
use fairground_solve::Options;

/// The work allowed for each state that the options allow. A unit is one multiplication and
/// addition of floats in a tight loop.
const UNITS_PER_STATE: f64 = 1500.0;
/// The work allowed for what is nice to have: fractions, or more digits.
pub const SPARE: f64 = 3e9;

#[derive(Debug)]
pub enum Stop {
    Cancelled,
    TooLarge,
}

pub type Result<T> = std::result::Result<T, Stop>;

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Diagnostic::limit("cancelled"),
            Stop::TooLarge => Diagnostic::limit(
                "this match is past the limit on work: its totals take too many values",
            )
            .hint("play fewer rounds, or round the payments; `--max-states` raises the limit"),
        }
    }
}

/// Makes work that was too large no error.
pub fn if_affordable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Stop::TooLarge) => Ok(None),
        other => other.map(Some),
    }
}

pub struct Work<'a> {
    options: &'a Options<'a>,
    left: f64,
    /// The rounds played so far.
    pub done: u64,
}

impl<'a> Work<'a> {
    pub fn new(options: &'a Options<'a>, units: f64) -> Self {
        Work { options, left: units, done: 0 }
    }

    /// As much as the options allow.
    pub fn full(options: &'a Options<'a>) -> Self {
        Work::new(options, UNITS_PER_STATE * options.max_states as f64)
    }

    /// To be called before the work is done.
    pub fn spend(&mut self, units: f64) -> Result<()> {
        self.left -= units;
        if self.left < 0.0 {
            return Err(Stop::TooLarge);
        }
        (self.options.progress)("playing rounds", self.done).then_some(()).ok_or(Stop::Cancelled)
    }

    pub fn hold(&self, totals: usize) -> Result<()> {
        if totals > self.options.max_states { Err(Stop::TooLarge) } else { Ok(()) }
    }
}
