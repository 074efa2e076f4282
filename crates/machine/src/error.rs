//! Errors in machine files and scripts.

use fairground_base::words::listed_in_short;
use fairground_base::{Diagnostic, Place};

/// A name is not one of those known. The hint has the nearest of them, or lists them.
pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    const SHOWN: usize = 20;
    let known: Vec<&str> = known.into_iter().collect();
    let hint = match known.split_at_checked(SHOWN) {
        _ if known.is_empty() => "there are none".to_owned(),
        Some((_, [_, _, ..])) => format!("choose from {}", listed_in_short(&known, SHOWN)),
        _ => format!("choose from {}", known.join(", ")),
    };
    Diagnostic::error(format!("there is no {what} named `{name}`")).hint(hint).suggest(name, known)
}

/// The first `word` within a place, or else the place itself.
pub(crate) fn narrow(place: &Place, word: &str) -> Place {
    let text = place.text();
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
