//! What a command tells the shell.

use fairground_base::Diagnostic;
use fairground_views::failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A claim fails, or what was looked for is not so.
    Refuted = 1,
    BadInput = 2,
    Limit = 3,
    /// The audit has no verdict, or a claim is undecided.
    Undecided = 4,
}

pub type Outcome<T = Status> = Result<T, Diagnostic>;

/// Prints an error on standard error, and gives its exit status.
pub fn report(error: &Diagnostic) -> Status {
    crate::output::tell(&failure::styled(error));
    if failure::status(error) == Status::Limit as u8 { Status::Limit } else { Status::BadInput }
}
