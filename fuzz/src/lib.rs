//! What the targets share. A parser may refuse anything, but never panics, and its errors have a
//! place that can be drawn.

use std::path::Path;

use fairground_base::{Diagnostic, Place, Text};
use fairground_machine::{Blueprint, File};

pub fn source(text: &str) -> Text {
    Text::new("input", text)
}

/// An error with no text of its own has its place in `input`.
pub fn checked<T>(input: &str, outcome: Result<T, Diagnostic>) -> Option<T> {
    let error = match outcome {
        Ok(value) => return Some(value),
        Err(error) => error,
    };
    if let Some(Place { source, span }) = error.within(source(input)).place() {
        assert!(source.text.get(span.clone()).is_some(), "{span:?} is no part of the text");
    }
    None
}

/// A machine file, which may name any built-in file.
pub fn machine(text: &str) -> Option<Blueprint> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/api/built-in");
    let mut loader = |_: &str, name: &str| {
        let path = folder.join(Path::new(name).file_name().unwrap_or_default());
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        Ok(File { name: name.into(), bytes })
    };
    checked(text, Blueprint::load(source(text), &[], &mut loader))
}
