//! Exit statuses, and the one place where errors are drawn.

use std::ops::Range;
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value as Json, json};

/// What a command tells the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A claim fails, or what was looked for is not so.
    Refuted = 1,
    BadInput = 2,
    Limit = 3,
    /// The audit has no verdict.
    Undecided = 4,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        ExitCode::from(status as u8)
    }
}

pub type Outcome<T = Status> = Result<T, Failure>;

/// Why a command could not go on.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
    place: Option<Box<Place>>,
    notes: Vec<String>,
    hints: Vec<String>,
}

#[derive(Debug)]
struct Place {
    file: String,
    text: String,
    span: Range<usize>,
    related: Option<(Range<usize>, String)>,
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Failure { status, message: message.into(), place: None, notes: vec![], hints: vec![] }
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Failure::new(Status::BadInput, message)
    }

    /// Underlines the bytes `span` of `text`, the contents of `file`.
    pub fn at(mut self, file: &str, text: &str, span: Range<usize>) -> Self {
        let (file, text) = (file.to_owned(), text.to_owned());
        self.place = Some(Box::new(Place { file, text, span, related: None }));
        self
    }

    /// Marks a second place in the same file.
    pub fn related(mut self, span: Range<usize>, label: impl Into<String>) -> Self {
        if let Some(place) = &mut self.place {
            place.related = Some((span, label.into()));
        }
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Prints the failure on standard error.
    pub fn report(&self) -> Status {
        crate::output::tell(&self.render(&Renderer::styled()));
        self.status
    }

    /// For the web page, which marks the place in its editor. `start` and `end` count UTF-16 units.
    pub fn json(&self) -> Json {
        let place = self.place.as_ref().map(|place| {
            let before = |at: usize| &place.text[..place.text.floor_char_boundary(at)];
            let [start, end] =
                [place.span.start, place.span.end].map(|at| before(at).encode_utf16().count());
            let line = before(place.span.start).split('\n').count();
            json!({"file": place.file, "line": line, "start": start, "end": end})
        });
        json!({
            "status": self.status as u8,
            "message": self.message,
            "place": place,
            "notes": self.notes,
            "hints": self.hints,
            "text": self.render(&Renderer::plain()),
        })
    }

    fn render(&self, renderer: &Renderer) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(place) = &self.place {
            let mut snippet = Snippet::source(&place.text)
                .path(&place.file)
                .annotation(AnnotationKind::Primary.span(place.span.clone()));
            if let Some((span, label)) = &place.related {
                snippet =
                    snippet.annotation(AnnotationKind::Context.span(span.clone()).label(label));
            }
            group = group.element(snippet);
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let hints = self.hints.iter().map(|hint| Level::HELP.with_name("hint").message(hint));
        renderer.render(&[group.elements(notes.chain(hints))])
    }
}

impl From<fairground_circuit::Error> for Failure {
    fn from(error: fairground_circuit::Error) -> Failure {
        let status = if error.is_limit { Status::Limit } else { Status::BadInput };
        let mut failure = Failure::new(status, error.message);
        if let Some(place) = error.place {
            failure = failure.at(&place.source.name, &place.source.text, place.span);
        }
        error.hint.into_iter().fold(failure, Failure::hint)
    }
}
