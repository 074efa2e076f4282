//! Strategies for people: in words, in tables, and in files that can be edited.

mod column;
mod file;
mod rules;
mod sheet;
mod term;

pub use file::{FileError, MAX_FILE_BYTES, Reading};
pub use sheet::Sheet;
