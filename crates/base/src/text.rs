//! A user's text, and places in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::Wording;

/// Reads UTF-8, or the encoding that a byte-order mark names. Bytes that are not valid become
/// U+FFFD: harmless in a comment, and an error with a place anywhere else.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// What a file holds, or what was written for a setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    /// What messages call it.
    pub name: Wording,
    pub text: String,
}

impl Text {
    pub fn new(name: impl Into<Wording>, text: impl Into<String>) -> Self {
        Text { name: name.into(), text: text.into() }
    }

    /// The line of a byte, counted from 1.
    pub fn line(&self, position: usize) -> usize {
        1 + self.text.bytes().take(position).filter(|&byte| byte == b'\n').count()
    }

    /// The place that is all of it.
    pub fn whole(self) -> Place {
        Place { span: 0..self.text.len(), source: Arc::new(self) }
    }
}

/// A range of bytes, in a text that is known from elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Every text has a size limit far below 4 GiB.
impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// Some bytes of a text.
#[derive(Clone, PartialEq, Eq)]
pub struct Place {
    pub source: Arc<Text>,
    pub span: Range<usize>,
}

impl Place {
    pub fn line(&self) -> usize {
        self.source.line(self.span.start)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}
