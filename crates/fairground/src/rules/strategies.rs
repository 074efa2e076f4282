//! `--strategy`: functions, which are compiled into the rules, and saved strategy files.

use std::path::Path;

use fairground_base::Diagnostic;
use fairground_lang::{Program, Source, limits};
use fairground_solve::{Game, Strategy};
use fairground_strategy::{MAX_FILE_BYTES, Sheet};

use super::Flags;
use crate::failure::Outcome;
use crate::{files, output};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `hold_at_20`, `first=hold_at_20` or `random`.
    Function,
    /// A .fair file of functions.
    Library,
    Saved,
}

fn form(given: &str) -> Form {
    match Path::new(given).extension() {
        Some(ending) if ending.eq_ignore_ascii_case("fair") => Form::Library,
        Some(_) => Form::Saved,
        None if Path::new(given).is_file() => Form::Saved,
        None => Form::Function,
    }
}

impl Flags {
    fn strategies(&self, wanted: Form) -> impl Iterator<Item = &String> {
        self.strategy.iter().filter(move |given| form(given) == wanted)
    }

    pub(super) fn with_strategy_functions(&self, mut source: Source) -> Outcome<Source> {
        let none_is_named = self.strategies(Form::Function).next().is_none();
        for file in self.strategies(Form::Library) {
            let text = files::read_text(Path::new(file), limits::FILE_BYTES as u64)?;
            source = source.library(file, &text);
            if none_is_named {
                source = source.strategy(only_function(file, &text)?);
            }
        }
        Ok(self.strategies(Form::Function).fold(source, |source, spec| source.strategy(spec)))
    }

    /// The files that the strategies come from.
    pub fn strategy_files(&self) -> impl Iterator<Item = &Path> {
        self.strategy.iter().filter(|given| form(given) != Form::Function).map(Path::new)
    }

    pub fn has_saved_strategies(&self) -> bool {
        self.strategies(Form::Saved).next().is_some()
    }

    pub fn has_strategy_functions(&self) -> bool {
        self.strategies(Form::Saved).count() < self.strategy.len()
    }

    /// What the saved strategy files play.
    pub fn given(&self, game: &Game) -> Outcome<Strategy> {
        match self.has_saved_strategies() {
            true => self.given_on(&Sheet::of_game(game)),
            false => Ok(Strategy::default()),
        }
    }

    /// Where two files cover a situation, the later one counts.
    pub fn given_on(&self, sheet: &Sheet) -> Outcome<Strategy> {
        let mut given = Strategy::default();
        for file in self.strategies(Form::Saved) {
            let text = files::read_text(Path::new(file), MAX_FILE_BYTES)?;
            let reading = sheet
                .read(&text)
                .map_err(|error| error.within(fairground_base::Text::new(file, &text)))?;
            reading.notes.iter().for_each(|note| output::tell(&format!("note: {file}: {note}")));
            for situation in 0..sheet.situations() {
                if let Some(mix) = reading.strategy.get(situation) {
                    given.set(situation, mix);
                }
            }
        }
        Ok(given)
    }

    /// How the players choose, if they do, for a heading.
    pub fn manner_of_play(&self, program: &Program) -> Option<String> {
        let given = self.strategy.join(", ");
        match (given.is_empty(), program.choice.is_some()) {
            (true, true) => Some("best play".into()),
            (true, false) => None,
            (false, true) => {
                Some(format!("the strategy {given}, and best play where that is silent"))
            }
            (false, false) => Some(format!("the strategy {given}")),
        }
    }
}

/// A file with one function need not be told which to use.
fn only_function<'a>(file: &str, text: &'a str) -> Outcome<&'a str> {
    let name =
        |line: &'a str| Some(line.trim_start().strip_prefix("fn ")?.split_once('(')?.0.trim());
    match text.lines().filter_map(name).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [] => Err(Diagnostic::error(format!("{file} holds no function"))
            .hint("a strategy is a function that returns one of the options")),
        [.., last] => Err(Diagnostic::error(format!("{file} holds several functions"))
            .hint(format!("name the one to play by, as in `--strategy {file} --strategy {last}`"))),
    }
}
