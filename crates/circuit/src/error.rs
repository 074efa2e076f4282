//! Errors and warnings, as data for the caller to draw.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A netlist, or a file that one includes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// Some bytes of a source.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.source.text[..self.span.start].matches('\n').count() + 1
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

/// Why a netlist or a machine could not be read, or could not go on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Error {
    pub message: String,
    pub place: Option<Place>,
    pub hint: Option<String>,
    /// A documented limit was reached; the input may be sound.
    pub is_limit: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), place: None, hint: None, is_limit: false }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Error { is_limit: true, ..Error::new(message) }
    }

    /// Gives the error a place, unless it has a closer one.
    pub fn at(mut self, place: impl Borrow<Place>) -> Self {
        self.place.get_or_insert_with(|| place.borrow().clone());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    /// Hints at the known name that is nearest to a misspelt one, if any is near.
    pub(crate) fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let name = name.to_lowercase();
        let distance = |other: &str| strsim::osa_distance(&name, &other.to_lowercase());
        match known.into_iter().map(|other| (distance(other), other)).min() {
            Some((distance, other)) if distance <= name.len().div_ceil(3) => {
                self.hint(format!("did you mean `{other}`?"))
            }
            _ => self,
        }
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

/// Something that a maker should know, which does not stop the simulation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    pub message: String,
    pub place: Option<Place>,
}

impl Warning {
    pub(crate) fn at(place: Place, message: impl Into<String>) -> Self {
        Warning { message: message.into(), place: Some(place) }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place:?}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// "a, b and c", without repeats, and cut short if it is long.
pub(crate) fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let mut seen = std::collections::HashSet::new();
    let names: Vec<&str> = names.into_iter().filter(|name| seen.insert(*name)).collect();
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        _ if names.len() > SHOWN => {
            format!("{} and {} more", names[..SHOWN].join(", "), names.len() - SHOWN)
        }
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}
