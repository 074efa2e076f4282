//! Lists the outcomes of a chance event, with whole-number weights.

mod every;
mod totals;

use dashu::base::BitTest;
use dashu::integer::UBig;

use crate::diagnostic::Result;
use crate::{Diagnostic, Machine, Value};

/// What can come of a chance event.
#[derive(Clone, Debug)]
pub struct Outcomes {
    pub total: UBig,
    /// Different values, with positive weights that add up to the total.
    pub listed: Vec<(Value, UBig)>,
}

impl Outcomes {
    fn new(listed: Vec<(Value, UBig)>) -> Self {
        Outcomes { total: listed.iter().map(|(_, weight)| weight).sum(), listed }
    }
}

impl Machine<'_> {
    /// The outcomes of the chance event that the machine waits at. Where the event has a
    /// [`Pool`](crate::program::Pool), one outcome stands for all that lead to the same future.
    ///
    /// The result depends only on the instruction and the values of its arguments and captures.
    /// More than `limit` outcomes are refused; a long list or weight counts as several.
    pub fn outcomes(&self, limit: usize) -> Result<Outcomes> {
        self.every_outcome(limit)
    }

    /// As [`Machine::outcomes`], but no outcome stands for another.
    pub fn every_outcome(&self, limit: usize) -> Result<Outcomes> {
        every::list(self.event()?, Room(limit)).map_err(|error| error.at(self.span()))
    }
}

/// The most outcomes that may be listed.
#[derive(Clone, Copy)]
struct Room(usize);

impl Room {
    /// Refuses `count` outcomes that each have so many elements, and a weight of so many bits.
    fn admit(self, count: usize, elements: usize, bits: usize) -> Result<()> {
        const BYTES_EACH: usize = 128;
        let size = (elements.saturating_mul(size_of::<Value>()) + bits / 2) / BYTES_EACH;
        if count.saturating_mul(size.max(1)) <= self.0 {
            return Ok(());
        }
        Err(Diagnostic::limit(format!(
            "the outcomes of this need more room than the limit of {} states",
            self.0
        ))
        .hint("use fewer dice or cards, or look at less of them: a sum, a count, the highest few")
        .hint("`--max-states` raises the limit, and `simulate` needs none"))
    }
}

/// An upper bound on the length of `base` to the power of `exponent`.
fn power_bits(base: &UBig, exponent: usize) -> usize {
    (base - UBig::ONE).bit_len().saturating_mul(exponent)
}
