//! A rules file, together with the snippets that the command line adds to it.

use std::ops::Range;

use crate::{Span, Type};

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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Role {
    Rules,
    Library,
    Strategy,
    FreePlayer,
    Query(Vec<(String, Type)>),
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
        Source { parts: vec![], max_steps: crate::limits::STEPS }.with(Role::Rules, name, text)
    }

    /// Replaces a parameter. The setting reads `name=expression`.
    pub fn set(self, setting: &str) -> Self {
        self.with(Role::Setting, "--set", setting)
    }

    /// Adds a claim after those of the file, written as it would be after `expect`.
    pub fn claim(self, name: &str, claim: &str) -> Self {
        self.with(Role::Claim, name, claim)
    }

    /// Adds a file that holds only functions. They see what the functions of the rules see.
    pub fn library(self, name: &str, text: &str) -> Self {
        self.with(Role::Library, name, text)
    }

    /// Has a function make a player's choices. The spec reads `player=function`, or `function` for
    /// every player; `random` is built in.
    ///
    /// The function is called at each `choose` where its parameters name variables, or `options` or
    /// `me`, and its result has the options' type. It is an error if there is no such `choose`.
    pub fn strategy(self, spec: &str) -> Self {
        self.with(Role::Strategy, "--strategy", spec)
    }

    /// Leaves a player's choices open, whatever strategies are given.
    pub fn free(self, player: &str) -> Self {
        self.with(Role::FreePlayer, "the player", player)
    }

    /// Adds an expression without chance to [`Program::queries`](crate::Program::queries). It sees
    /// these variables, and what a function of the rules sees.
    pub fn query(self, name: &str, text: &str, variables: Vec<(String, Type)>) -> Self {
        self.with(Role::Query(variables), name, text)
    }

    /// Sets the most steps that the rules may take between two events.
    pub fn max_steps(self, max_steps: u64) -> Self {
        Source { max_steps, ..self }
    }

    fn with(mut self, role: Role, name: &str, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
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
