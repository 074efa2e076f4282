//! What machine files add to the errors of circuits.

use std::sync::Arc;

pub use fairground_circuit::{Error, Result};

use crate::{Place, Source};

/// A name is not one of those known. The hint has the nearest of them, or lists them.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    let known: Vec<&str> = known.into_iter().collect();
    let hint = match fairground_lang::nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".to_owned(),
        None => format!("choose from {}", listing(&known)),
    };
    Error::new(format!("there is no {what} named `{name}`")).hint(hint)
}

pub(crate) fn miswired(error: fairground_avr::WiringError) -> Error {
    Error::new(error.to_string())
}

/// Firmware that has gone astray, as an error of its machine.
pub fn crashed(fault: fairground_avr::Fault) -> Error {
    Error::new(format!("the firmware stopped: {fault}")).hint(fault.hint())
}

/// The place that is all of a source.
pub(crate) fn whole(source: Source) -> Place {
    Place { span: 0..source.text.len(), source: Arc::new(source) }
}

/// The first `word` within a place, or else the place itself.
pub(crate) fn narrow(place: &Place, word: &str) -> Place {
    let text = &place.source.text[place.span.clone()];
    let is_apart = |letter: Option<char>| !letter.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let stands_alone = |&at: &usize| {
        is_apart(text[..at].chars().next_back()) && is_apart(text[at + word.len()..].chars().next())
    };
    match text.match_indices(word).map(|(at, _)| at).find(stands_alone) {
        Some(at) if !word.is_empty() => {
            let start = place.span.start + at;
            Place { source: place.source.clone(), span: start..start + word.len() }
        }
        _ => place.clone(),
    }
}

/// Names between commas, cut short if there are many.
pub(crate) fn listing(names: &[&str]) -> String {
    const SHOWN: usize = 20;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest @ [_, ..])) => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
