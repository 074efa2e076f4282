//! `simulate`: plays rounds of a game, and estimates its odds from them.

use std::io::{IsTerminal, stderr};
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use fairground_base::words::{counted, grouped};
use fairground_base::{Diagnostic, Progress, number};
use fairground_lang::{Program, Type};
use fairground_simulate::{Ending, Length, Options, Players, Simulation, limits};
use fairground_solve::{Detail, Game, Odds, Play, Precision, Questions, Strategy};

use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::rules::{self, Rules};
use crate::views::odds;
use crate::views::simulation::{View, story};
use crate::{output, progress};

const USUAL_ROUNDS: u64 = 1_000_000;
/// The rounds that a bare `--trace` tells of a longer run.
const USUAL_STORIES: u64 = 10;
const MOST_STORIES: u64 = 1000;

/// The exact values are cheap if they take no more states than this, and no more reports of progress.
const CHEAP_STATES: usize = 20_000;
const CHEAP_REPORTS: u64 = 100;
const CHEAP_ERROR: f64 = 1e-9;

/// Play many rounds of a game, and estimate its odds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground simulate tin-can-alley --rounds 1e7 --plot average.svg
  fairground simulate pig --strategy second=random --precision 0.001
  fairground simulate kuhn-poker --trace 3")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,
    /// How many rounds to play; with --precision, the most to play [default: 1,000,000]
    #[arg(long, value_name = "N", value_parser = rules::count)]
    rounds: Option<u64>,
    /// Play until each mean is known to within ±EPS, with 95% confidence
    #[arg(long, value_name = "EPS", value_parser = rules::tolerance)]
    precision: Option<f64>,
    /// The same seed gives the same rounds, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=limits::THREADS as i64))]
    threads: Option<u16>,
    /// Tell the first N rounds, step by step [default: 1, or up to 10 of --rounds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_STORIES))]
    trace: Option<Option<u64>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also draw each running average
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Leave out the exact values, even where they are cheap
    #[arg(long, conflicts_with = "exact", help_heading = "Effort")]
    no_exact: bool,
    /// The most rolls and choices in one round
    #[arg(long, value_name = "N", value_parser = rules::count, help_heading = "Effort")]
    #[arg(default_value_t = limits::EVENTS)]
    max_events: u64,
    /// Play the same rounds in the interpreter, without native code
    #[arg(long, help_heading = "Effort")]
    interpret: bool,
}

/// What has been found.
struct Findings {
    simulation: Simulation,
    seconds: f64,
    stories: Vec<fairground_simulate::Story>,
    exact: Option<Result<Odds, Diagnostic>>,
}

pub fn run(args: Args) -> Outcome {
    if let Some(path) = &args.plot {
        files::check_ending(path, "svg")?;
    }
    let program = args.rules.load()?;
    let has_mean =
        program.reports.iter().any(|report| matches!(report.of, Type::Number | Type::Bool));
    if !has_mean && (args.plot.is_some() || args.precision.is_some()) {
        let flag = if args.plot.is_some() { "--plot" } else { "--precision" };
        return Err(Diagnostic::error(format!("`{flag}` needs a report that has a mean"))
            .hint("report a number or a condition, as in `report won = winner == first`"));
    }
    let total = Some(args.length()).and_then(|length| match length {
        Length::Rounds(rounds) => Some(rounds),
        Length::Precision { .. } => None,
    });
    let findings = progress::showing(total, |progress| match program.choice {
        None => args.play(&program, None, progress),
        Some(_) => args
            .rules
            .playing(&program, progress, |play, _| Ok(args.play(&program, Some(play), progress)))?,
    })?;
    args.present(&program, &findings)
}

impl Args {
    fn length(&self) -> Length {
        match (self.precision, self.rounds, self.trace) {
            (Some(margin), most_rounds, _) => Length::Precision { margin, most_rounds },
            (None, Some(rounds), _) => Length::Rounds(rounds),
            (None, None, Some(stories)) if self.only_tells() => {
                Length::Rounds(stories.unwrap_or(1))
            }
            _ => Length::Rounds(USUAL_ROUNDS),
        }
    }

    fn only_tells(&self) -> bool {
        self.trace.is_some()
            && self.rounds.is_none()
            && self.precision.is_none()
            && self.plot.is_none()
    }

    fn play(
        &self,
        program: &Program,
        play: Option<&Play>,
        progress: Progress,
    ) -> Outcome<Findings> {
        let failure = |error| program.source.placed(error);
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let mut options = Options::new(self.length(), self.seed);
        options.threads = self.threads.map_or_else(cores, usize::from);
        (options.max_events, options.interpret) = (self.max_events, self.interpret);
        options.players = play.map(|play| Players { game: play.game(), strategy: play.strategy() });

        let is_interrupted = catch_interruption()?;
        let started = Instant::now();
        let mut watch = |so_far: &Simulation| {
            progress(&self.stage(so_far), so_far.rounds) && !is_interrupted.load(Relaxed)
        };
        let simulation = fairground_simulate::simulate(program, &options, &mut watch);
        let seconds = started.elapsed().as_secs_f64();
        // From here on there is nothing to save by stopping gently.
        is_interrupted.store(true, Relaxed);
        let simulation = simulation.map_err(|error| {
            let may_be_endless = error.is_limit() && !self.no_exact;
            let exact = may_be_endless.then(|| self.exact(program, play, progress).ok()).flatten();
            let share = exact.as_ref().and_then(odds::endless_in_short);
            share.into_iter().fold(failure(error), Diagnostic::note)
        })?;

        let told =
            self.trace.map_or(0, |stories| stories.unwrap_or(USUAL_STORIES)).min(simulation.rounds);
        let stories = fairground_simulate::tell(program, &options, told).map_err(failure)?;
        let compares = !self.no_exact && !self.only_tells();
        let exact = compares.then(|| self.exact(program, play, progress));
        Ok(Findings { simulation, seconds, stories, exact })
    }

    fn stage(&self, so_far: &Simulation) -> String {
        match self.precision.and_then(|margin| so_far.rounds_needed(margin)) {
            Some(needed) => format!("playing about {} rounds", number::float(needed, 2)),
            None => "playing rounds".into(),
        }
    }

    /// Unless a flag asks for more, this gives up after a fixed, small amount of work.
    fn exact(
        &self,
        program: &Program,
        play: Option<&Play>,
        progress: Progress,
    ) -> Result<Odds, Diagnostic> {
        let reports = AtomicU64::new(0);
        let is_cheap = |_: &str, _| reports.fetch_add(1, Relaxed) < CHEAP_REPORTS;
        let mut options = self.rules.flags.options(progress);
        if options.precision == Precision::Default {
            options.precision = Precision::Within(CHEAP_ERROR);
            options.max_states = options.max_states.min(CHEAP_STATES);
            options.progress = &is_cheap;
        }
        let mut questions = Questions::default();
        questions.detail = Detail::Moments;
        match play {
            Some(play) => play.odds(&questions, &options),
            None => Game::explore(program, &options)?
                .best_play(&Strategy::default(), &options)?
                .odds(&questions, &options),
        }
    }

    fn present(&self, program: &Program, findings: &Findings) -> Outcome {
        let Findings { simulation, seconds, stories, exact } = findings;
        if simulation.kept == 0 && simulation.ending != Ending::Interrupted && !self.only_tells() {
            let error = Diagnostic::error(format!(
                "`given` discarded all of {}",
                counted(simulation.rounds, "round")
            ));
            let error =
                error.hint("if its condition is only rare, play more `--rounds`, or ask `odds`");
            return Err(program
                .source
                .placed(program.given.into_iter().fold(error, Diagnostic::at)));
        }
        let mut view = View::new(program, simulation, self.seed, exact.as_ref())
            .map_err(|error| program.source.placed(error))?;
        view.play = self.rules.flags.manner_of_play(program);
        if let Some(path) = &self.plot {
            files::write(path, view.svg().as_bytes(), Existing::Replace)?;
        }
        if self.json {
            let mut json = view.json(*seconds);
            if self.trace.is_some() {
                json["trace"] = stories.iter().map(|told| story::json(program, told)).collect();
            }
            output::print_json(&json)?;
        } else {
            let mut blocks: Vec<_> = stories
                .iter()
                .zip(1..)
                .map(|(told, round)| story::text(program, told, round))
                .collect();
            blocks.extend((!self.only_tells()).then(|| view.text()));
            output::print(&blocks.join("\n"))?;
            if stderr().is_terminal() && !self.only_tells() {
                let pace = grouped((simulation.rounds as f64 / seconds) as u64);
                output::tell(&format!(
                    "{} s, at {pace} rounds a second",
                    number::float(*seconds, 2)
                ));
            }
        }
        if let (Ending::Imprecise, Some(margin)) = (simulation.ending, self.precision) {
            return Err(self.imprecise(simulation, margin));
        }
        Ok(if view.any_claim_fails() && !self.only_tells() {
            Status::Refuted
        } else {
            Status::Done
        })
    }

    fn imprecise(&self, simulation: &Simulation, margin: f64) -> Diagnostic {
        let limit = counted(self.rounds.unwrap_or(limits::ROUNDS_FOR_PRECISION), "round");
        let failure = Diagnostic::limit(format!(
            "a precision of {margin} takes more than the limit of {limit}"
        ));
        let needed = simulation.rounds_needed(margin).filter(|needed| needed.is_finite());
        let note = needed.map(|needed| {
            format!("so far it looks like about {} rounds", number::float(needed, 2))
        });
        note.into_iter().fold(failure, Diagnostic::note).hint("`--rounds` raises the limit")
    }
}

/// Gives a flag that Ctrl-C sets. Once that is set, Ctrl-C ends the program.
fn catch_interruption() -> Outcome<&'static AtomicBool> {
    const KILLED_BY_SIGINT: i32 = 130;
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    let handler = || {
        if IS_INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(KILLED_BY_SIGINT);
        }
    };
    ctrlc::set_handler(handler)
        .map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))?;
    Ok(&IS_INTERRUPTED)
}
