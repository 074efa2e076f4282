//! Why there is no report.

use std::fmt;
use std::ops::Range;

use fairground_lang::{Diagnostic, Source};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The circuit or the firmware cannot go on.
    Machine(fairground_machine::Error),
    /// The odds cannot be worked out from these rules.
    Rules(Diagnostic, Source),
    /// There are no outcomes to judge. The span lies in the text of a tally.
    Input {
        message: String,
        span: Option<Range<usize>>,
        hint: String,
    },
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn input(message: impl Into<String>, hint: impl Into<String>) -> Error {
        Error::Input { message: message.into(), span: None, hint: hint.into() }
    }
}

impl From<fairground_machine::Error> for Error {
    fn from(error: fairground_machine::Error) -> Error {
        Error::Machine(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Machine(error) => error.fmt(f),
            Error::Rules(diagnostic, _) => f.write_str(&diagnostic.message),
            Error::Input { message, .. } => f.write_str(message),
            Error::Cancelled => f.write_str("the audit was cancelled"),
        }
    }
}

impl std::error::Error for Error {}
