//! What the targets share. A parser may refuse anything, but never panics, and its errors have a
//! place that can be drawn.

use std::ops::{Range};
use std::path::{Path};

use fairground_base::{Diagnostic, Text};
use fairground_machine::{Blueprint, File};

pub fn source(text: &str) -> Text {
    Text::new("input", text)
}

pub fn check_span(text: &str, span: Range<usize>) {
    assert!(text.get(span.clone()).is_some(), "{span:?} is no part of the text");
}

pub fn checked<T>(outcome: Result<T, Diagnostic>) -> Option<T> {
    let place = outcome.as_ref().err().and_then(|error| error.place.as_ref());
    place.inspect(|place| check_span(&place.source.text, place.span.clone()));
    outcome.ok()
}

/// A machine file, which may name any built-in file.
pub fn machine(text: &str) -> Option<Blueprint> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/api/built-in");
    let mut loader = |_: &str, name: &str| {
        let path = folder.join(Path::new(name).file_name().unwrap_or_default());
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        Ok(File { name: name.into(), bytes })
    };
    checked(Blueprint::load(source(text), &[], &mut loader))
}
