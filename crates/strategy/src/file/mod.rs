//! Strategy files. `docs/strategy-files.md` describes the format.

mod apply;
mod parse;
mod scanner;
mod write;

use std::fmt;
use std::ops::Range;

use fairground_solve::Strategy;

use crate::Sheet;

/// The most that a program should read of a strategy file.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

const HEADER: &str = "fairground strategy 1";

/// What a file says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// It leaves open the situations that no row covers.
    pub strategy: Strategy,
    /// The players for whom it says something, in order.
    pub players: Vec<usize>,
    /// Anything that the reader may not have meant.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileError {
    /// Bytes of the text.
    pub span: Range<usize>,
    pub message: String,
    pub hint: String,
}

type Result<T> = std::result::Result<T, FileError>;

impl FileError {
    fn new(span: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        FileError { span, message: message.into(), hint: hint.into() }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for FileError {}

impl Sheet {
    /// Reads the text of a strategy file for this game.
    pub fn read(&self, text: &str) -> std::result::Result<Reading, FileError> {
        apply::apply(self, &parse::parse(self, text)?)
    }
}

/// Suggests the name that `written` is most likely a slip for, or else lists some.
fn suggest<'n>(written: &str, what: &str, names: impl IntoIterator<Item = &'n str>) -> String {
    const MOST_LISTED: usize = 12;
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_unstable();
    names.dedup();
    match fairground_lang::nearest(written, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => format!("there are no {what}"),
        None if names.len() > MOST_LISTED => {
            format!("`solve --save` writes a file with the {what}")
        }
        None => format!("the {what} are {}", names.join(", ")),
    }
}
