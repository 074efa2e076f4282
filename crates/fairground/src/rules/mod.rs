//! What all commands on games share: their flags, loading the rules, and drawing errors in them.

mod remarks;
mod stakes;
mod strategies;

use std::path::Path;

use dashu::integer::UBig;
use dashu::rational::RBig;
use fairground_base::{Diagnostic, Progress};
use fairground_lang::{Program, Source, limits};
use fairground_solve::{Game, Options, Play, Precision};

use crate::built_in::{Kind, Location};
use crate::failure::{Outcome, Status};
use crate::{output, progress};
pub use remarks::{Remark, refuse_peeking, remarks, remarks_on_rules, tell_remarks};
pub use stakes::best_play;

/// A game, and the flags that go with it.
#[derive(clap::Args, Clone)]
pub struct Rules {
    /// A .fair file, the name of a built-in game, or a roll such as 3d6
    pub game: String,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(clap::Args, Clone)]
pub struct Flags {
    /// Replace a parameter of the rules (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<String>,
    /// Play by a function (NAME or PLAYER=NAME), `random`, a .fair file of functions, or a saved
    /// .strategy file (repeatable)
    #[arg(long, value_name = "STRATEGY")]
    pub strategy: Vec<String>,
    /// Insist on fractions, however long they take
    #[arg(long, conflicts_with = "approx", help_heading = "Effort")]
    pub exact: bool,
    /// Accept a proven error of at most EPS, such as 1e-9
    #[arg(long, value_name = "EPS", value_parser = tolerance, help_heading = "Effort")]
    pub approx: Option<f64>,
    /// The most states to explore
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Effort")]
    #[arg(default_value_t = fairground_solve::STATES as u64)]
    pub max_states: u64,
    /// The most steps that the rules may take between two chance events
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Effort")]
    #[arg(default_value_t = limits::STEPS)]
    pub max_steps: u64,
}

impl Rules {
    pub fn location(&self) -> Outcome<Location> {
        Location::find(&self.game, &[Kind::Game])
    }

    /// The text of the rules, with what the flags add to it.
    pub fn source(&self) -> Outcome<Source> {
        match self.location() {
            Err(_) if is_roll(&self.game) => {
                let text = format!("let result = {}\nreport result\n", self.game);
                self.flags.added_to(Source::new(&self.game, &text))
            }
            Ok(location @ Location::BuiltIn { .. }) if Path::new(&location.name()).is_file() => {
                let (game, file) = (&self.game, location.name());
                output::tell(&format!(
                    "note: `{game}` is the built-in game; write `{file}` for the file here"
                ));
                self.flags.source(&location)
            }
            location => self.flags.source(&location?),
        }
    }

    /// Compiles the rules, and tells the remarks on them.
    pub fn load(&self) -> Outcome<Program> {
        let program = compile(&self.source()?)?;
        tell_remarks(&program).map(|()| program)
    }

    /// Runs the solver under a progress bar. Past a limit, the failure says how to simulate instead.
    pub fn solving<T>(
        &self,
        program: &Program,
        work: impl FnOnce(&Options) -> Result<T, Diagnostic>,
    ) -> Outcome<T> {
        progress::showing(None, |progress| work(&self.flags.options(progress)))
            .map_err(|error| self.unsolved(&error, program))
    }

    /// Hands `work` the game as it is played: by the strategies given, and else as well as can be.
    pub fn playing<T>(
        &self,
        program: &Program,
        progress: Progress,
        work: impl FnOnce(&Play, &Options) -> Result<T, Diagnostic>,
    ) -> Outcome<T> {
        let (options, unsolved) = (self.flags.options(progress), |e| self.unsolved(&e, program));
        let game = Game::explore(program, &options).map_err(unsolved)?;
        let play = best_play(&game, &self.flags.given(&game)?, &options).map_err(unsolved)?;
        work(&play, &options).map_err(unsolved)
    }

    fn unsolved(&self, error: &Diagnostic, program: &Program) -> Diagnostic {
        let failure = program.source.placed(error.clone());
        if !error.is_limit() {
            return failure;
        }
        // Best play would need the very states that are too many.
        let is_open = program.choice.is_some() && self.flags.strategy.is_empty();
        let play = if is_open { " --strategy random" } else { "" };
        failure.hint(format!("for an estimate, run `{}{play}`", self.command("simulate")))
    }

    /// Another command on the same game with the same settings, ready for a shell.
    pub fn command(&self, name: &str) -> String {
        let flags = [("--set", &self.flags.set), ("--strategy", &self.flags.strategy)];
        let flags = flags.into_iter().flat_map(|(flag, values)| {
            values.iter().map(move |value| format!(" {flag} {}", quoted(value)))
        });
        format!("fairground {name} {}{}", quoted(&self.game), flags.collect::<String>())
    }
}

impl Flags {
    pub fn source(&self, location: &Location) -> Outcome<Source> {
        let text = location.read_text(limits::FILE_BYTES as u64)?;
        self.added_to(Source::new(location.name(), &text))
    }

    fn added_to(&self, source: Source) -> Outcome<Source> {
        let source = self.set.iter().fold(source, |source, setting| source.set(setting));
        self.with_strategy_functions(source.max_steps(self.max_steps))
    }

    pub fn options<'a>(&self, progress: Progress<'a>) -> Options<'a> {
        let mut options = Options::default();
        options.precision = match self.approx {
            Some(error) => Precision::Within(error),
            None if self.exact => Precision::Exact,
            None => Precision::Default,
        };
        options.max_states = usize::try_from(self.max_states).unwrap_or(usize::MAX);
        options.progress = progress;
        options
    }
}

pub fn compile(source: &Source) -> Outcome<Program> {
    fairground_lang::compile(source).map_err(|error| source.placed(error))
}

/// Reads a flag's whole number of at least 1, also as `1_000_000`, `1,000,000` or `1e6`.
pub fn count(text: &str) -> Result<u64, String> {
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let plain = text.replace(['_', ','], "");
    let scientific = || {
        let number = plain.parse::<f64>().ok()?;
        (number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64)
    };
    let count = plain.parse().ok().or_else(scientific).filter(|&count| grouped && count > 0);
    count.ok_or_else(|| "expected a whole number of at least 1, such as 5000 or 1e6".into())
}

/// Reads a flag's exact number, such as `-3`, `0.25` or `1/3`.
pub fn fraction(text: &str) -> Option<RBig> {
    let decimal = |text: &str| {
        let (whole, decimals) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        let digits = format!("{whole}{decimals}").parse().ok();
        let digits = digits.filter(|_| decimals.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some(RBig::from_parts(digits, UBig::from(10u8).pow(decimals.len())))
    };
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(decimal(above)? / decimal(below).filter(|below| !below.is_zero())?)
}

/// Reads a flag's small positive number.
pub fn tolerance(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or_else(|| "expected a number above 0, such as 0.001 or 1e-9".into())
}

/// Whether what names no game is meant as an expression: it has a die or a call, and no file's ending.
fn is_roll(text: &str) -> bool {
    let is_die = |word: &str| {
        let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        word.split_once('d')
            .is_some_and(|(n, sides)| digits(n) && digits(sides) && !sides.is_empty())
    };
    let has_ending =
        text.rsplit_once('.').is_some_and(|(_, end)| end.chars().all(char::is_alphabetic));
    !has_ending && (text.contains('(') || text.split(|c: char| !c.is_alphanumeric()).any(is_die))
}

/// One word for a POSIX shell.
pub fn quoted(word: &str) -> String {
    if word.chars().all(|letter| letter.is_alphanumeric() || "-_./=,:+%@".contains(letter)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
