//! The part of a request that gives a game.

use fairground_lang::{Diagnostic, Program, Source, Value};
use fairground_solve::{Options, Play};
use serde::Deserialize;
use serde_json::{Value as Json, json};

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

/// What is known as soon as the rules compile.
pub fn outline(job: &Job, request: Json) -> Outcome<Json> {
    let program = Game::read(job, &request)?.program;
    let parameter = |(name, value): &(String, Value)| {
        let number = value.is_number().then(|| value.to_f64());
        json!({"name": name, "value": program.show(value), "number": number})
    };
    let remarks = rules::remarks(&program)?;
    let remarks =
        remarks.map(|it| json!({"line": it.place.map(|(_, line)| line), "text": it.text}));
    Ok(json!({
        "remarks": Json::from_iter(remarks),
        "parameters": Json::from_iter(program.params.iter().map(parameter)),
        "players": program.players,
        "has_choices": program.choice.is_some(),
    }))
}
