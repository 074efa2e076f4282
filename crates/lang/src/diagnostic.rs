//! Errors as data. The program that uses this crate draws them.

/// A range of bytes in a [`Source`](crate::Source).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// One sentence on rules that are sound, but may not mean what their author thinks.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub span: Span,
    pub text: String,
}

/// What is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub message: String,
    pub span: Option<Span>,
    /// A second place, such as the other side of a conflict.
    pub related: Option<(Span, String)>,
    pub notes: Vec<String>,
    pub hints: Vec<String>,
    /// The rules may be sound: a stated limit was reached.
    pub is_limit: bool,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub fn limit(message: impl Into<String>) -> Self {
        let mut diagnostic = Diagnostic::error(message);
        diagnostic.0.is_limit = true;
        diagnostic
    }

    /// Gives the place, unless a closer one is known already.
    pub fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.related.get_or_insert((span, label.into()));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hints.push(hint.into());
        self
    }

    /// Suggests the candidate that `written` is most likely a slip for, or else gives `otherwise`.
    pub fn suggest<'a>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        match nearest(written, candidates) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self.hint(otherwise),
        }
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl std::fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// The candidate closest in spelling, if any is close.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 100;
    let written = written.to_lowercase();
    let length = written.chars().count();
    let allowed = if length > 1 { length.div_ceil(4) } else { 0 };
    candidates
        .into_iter()
        .filter(|name| name.len().max(written.len()) <= LONGEST_COMPARED)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// "1 value", "2 values".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
