//! Errors as data, for the caller to draw.

use std::fmt;
use std::sync::Arc;

use crate::{Place, Source};

/// Why a machine could not be read, or could not go on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    pub message: String,
    pub place: Option<Place>,
    pub hint: Option<String>,
    /// A documented limit was reached; the machine may be sound.
    pub is_limit: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), place: None, hint: None, is_limit: false }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Error { is_limit: true, ..Error::new(message) }
    }

    /// Gives the error a place, unless it has a closer one.
    pub(crate) fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| place.clone());
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// A name is not one of those known. The hint has the nearest of them, or lists them.
    pub(crate) fn unknown<'a>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let hint = match fairground_lang::nearest(name, known.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "there are none".to_owned(),
            None => format!("choose from {}", listing(&known)),
        };
        Error::new(format!("there is no {what} named `{name}`")).hint(hint)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place:?}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<fairground_circuit::Error> for Error {
    fn from(error: fairground_circuit::Error) -> Self {
        let fairground_circuit::Error { message, place, hint, is_limit, .. } = error;
        Error { message, place, hint, is_limit }
    }
}

impl From<fairground_avr::WiringError> for Error {
    fn from(error: fairground_avr::WiringError) -> Self {
        Error::new(error.to_string())
    }
}

impl From<fairground_avr::Fault> for Error {
    fn from(fault: fairground_avr::Fault) -> Self {
        Error::new(format!("the firmware stopped: {fault}")).hint(fault.hint())
    }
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
