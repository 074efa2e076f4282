//! Counts work, reports progress and stops on request.

/// Told the stage, and how many steps of it are done. Returning `false` cancels the work.
pub type Progress<'a> = &'a (dyn Fn(&str, u64) -> bool + Sync);

/// The progress callback asked to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

#[derive(Debug)]
pub enum Stop {
    Cancelled,
    OverBudget,
}

impl From<Cancelled> for Stop {
    fn from(_: Cancelled) -> Self {
        Stop::Cancelled
    }
}

/// An allowance of work. A unit is about one multiplication and addition of floats.
pub struct Work<'a> {
    pub progress: Progress<'a>,
    left: u64,
    unreported: u64,
}

const REPORT_EVERY: u64 = 1 << 22;

impl<'a> Work<'a> {
    pub fn new(budget: u64, progress: Progress<'a>) -> Self {
        Work { progress, left: budget, unreported: REPORT_EVERY }
    }

    /// The units that are not spent yet.
    pub fn left(&self) -> u64 {
        self.left
    }

    #[inline]
    pub fn spend(&mut self, units: usize, stage: &str, done: u64) -> Result<(), Stop> {
        self.left = self.left.checked_sub(units as u64).ok_or(Stop::OverBudget)?;
        self.unreported += units as u64;
        if self.unreported >= REPORT_EVERY {
            self.unreported = 0;
            if !(self.progress)(stage, done) {
                return Err(Stop::Cancelled);
            }
        }
        Ok(())
    }
}
