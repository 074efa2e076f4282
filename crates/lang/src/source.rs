//! A rules file, together with the snippets that the command line adds to it.

use std::ops::Range;

use crate::Span;

/// The texts of one compilation. Spans count through them as if they were joined.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) parts: Vec<Part>,
    pub(crate) max_steps: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub role: Role,
    pub name: String,
    pub text: String,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Rules,
    Setting,
    Claim,
}

/// Where a span lies.
pub struct Place<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub range: Range<usize>,
}

impl Source {
    /// `name` stands for the file in messages.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Source { parts: vec![], max_steps: crate::limits::STEPS }.with(Role::Rules, name, text)
    }

    /// Replaces a parameter. The setting reads `name=expression`.
    pub fn set(self, setting: &str) -> Self {
        self.with(Role::Setting, "--set", setting.to_owned())
    }

    /// Adds a claim after those of the file, written as it would be after `expect`.
    pub fn claim(self, name: &str, claim: &str) -> Self {
        self.with(Role::Claim, name, claim.to_owned())
    }

    /// Sets the most steps that the rules may take between two events.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Source { max_steps, ..self }
    }

    fn with(mut self, role: Role, name: &str, text: String) -> Self {
        let offset = self.parts.last().map_or(0, |last| last.offset + last.text.len() + 1);
        self.parts.push(Part { role, name: name.to_owned(), text, offset });
        self
    }

    pub fn name(&self) -> &str {
        &self.parts[0].name
    }

    pub fn text(&self) -> &str {
        &self.parts[0].text
    }

    pub fn locate(&self, span: Span) -> Place<'_> {
        let index = self.parts.partition_point(|part| part.offset <= span.start as usize);
        let part = &self.parts[index - 1];
        let within = |position: u32| (position as usize - part.offset).min(part.text.len());
        Place { name: &part.name, text: &part.text, range: within(span.start)..within(span.end) }
    }

    /// Counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let place = self.locate(span);
        1 + place.text.as_bytes()[..place.range.start].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The text of a span, on one line.
    pub fn quote(&self, span: Span) -> String {
        let place = self.locate(span);
        let code = place.text[place.range].lines().filter_map(|line| line.split('#').next());
        code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}
