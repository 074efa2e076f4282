//! The part of a request that gives a game.

use fairground_base::Diagnostic;
use fairground_lang::{Program, Source};
use fairground_solve::{Options, Play};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{Format, parse};
use crate::failure::Outcome;
use crate::rules::{self, Rules};
use crate::web::job::Job;

#[derive(Deserialize)]
struct Request {
    rules: String,
    name: Option<String>,
    #[serde(default)]
    set: Vec<String>,
    #[serde(default)]
    strategy: Vec<String>,
    #[serde(default)]
    format: Format,
}

pub struct Game {
    pub program: Program,
    /// Its `game` is only a name for messages, so it must never be loaded.
    pub rules: Rules,
    pub format: Format,
}

impl Game {
    pub fn read(job: &Job, request: &Json) -> Outcome<Game> {
        let request: Request = parse(request)?;
        let name = request.name.unwrap_or_else(|| "game.fair".into());
        let mut flags = job.server.flags.clone();
        let source = Source::new(&name, &request.rules).max_steps(flags.max_steps);
        let source = request.set.iter().fold(source, |source, setting| source.set(setting));
        // These stay out of the flags, where a strategy may be the name of any file.
        let source = request.strategy.iter().fold(source, |source, spec| source.strategy(spec));
        flags.set = request.set;
        let rules = Rules { game: name, flags };
        Ok(Game { program: rules::compile(&source)?, rules, format: request.format })
    }

    /// Hands `work` the game under best play.
    pub fn playing<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&Play, &Options) -> Result<T, Diagnostic>,
    ) -> Outcome<T> {
        self.rules.playing(&self.program, &|stage, done| job.progress(stage, done), work)
    }
}
