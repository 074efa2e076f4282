//! `odds`: the exact odds of a game.

use std::io::IsTerminal;
use std::path::Path;
use std::time::{Duration, SystemTime};

use fairground_lang::{Diagnostic, Program};
use fairground_solve::{Detail, Questions};

use super::forms::Forms;
use crate::built_in::Location;
use crate::failure::{Failure, Outcome, Status};
use crate::rules::{self, Rules};
use crate::views::explain::Working;
use crate::views::odds::{View, claims};
use crate::{output, progress};

/// Work out the exact odds of a game, under best play where players choose
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground odds 'sum(highest(roll(4, 6), 3))'
  fairground odds tin-can-alley --set cells=80 --plot shots.svg
  fairground odds hot-slot --by turns")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,
    /// Work out the means alone, which is quicker
    #[arg(long)]
    means: bool,
    /// Give the other reports' means for each value of this one
    #[arg(long, value_name = "REPORT")]
    by: Option<String>,
    /// Show only this report (repeatable)
    #[arg(long, value_name = "REPORT")]
    report: Vec<String>,
    /// List every value, without grouping them
    #[arg(long)]
    all: bool,
    /// Show the working of a small game: its probability tree or state diagram
    #[arg(long, conflicts_with_all = ["by", "csv", "json"])]
    explain: bool,
    /// Run again each time that the rules are saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    forms: Forms,
}

pub fn run(args: Args) -> Outcome {
    args.forms.check()?;
    if args.forms.plot.is_some() && args.means && args.by.is_none() && !args.explain {
        return Err(Failure::bad_input("`--plot` draws distributions, which `--means` leaves out")
            .hint("drop `--means`; `fairground sweep` plots a mean against a parameter"));
    }
    if args.watch { watch(&args) } else { answer(&args, &|| true) }
}

/// The work is given up once `is_wanted` says no.
fn answer(args: &Args, is_wanted: &(dyn Fn() -> bool + Sync)) -> Outcome {
    let mut program = args.rules.load()?;
    if !args.rules.flags.strategy.is_empty() {
        // They speak of the game as it is written. `check` tests them under a strategy.
        program.claims.clear();
    }
    let shown =
        args.report.iter().map(|name| report(&program, name)).collect::<Outcome<Vec<_>>>()?;
    let mut questions = Questions::default();
    questions.by = args.by.as_ref().map(|name| report(&program, name)).transpose()?;
    if args.means || args.explain || args.by.is_some() && !args.forms.json {
        questions.detail = Detail::Means;
    }
    let (odds, working) = progress::showing(None, |progress| {
        let progress = |stage: &str, done| progress(stage, done) && is_wanted();
        args.rules.playing(&program, &progress, |play, options| {
            Ok((play.odds(&questions, options)?, args.explain.then(|| Working::of(play))))
        })
    })?;
    let working = working.transpose().map_err(|error| rules::failure(&error, &program.source))?;

    let mut view = View::new(&program, &odds);
    (view.by, view.every_value) = (questions.by, args.all);
    view.play = args.rules.flags.manner_of_play(&program);
    if !shown.is_empty() {
        view.reports = shown;
    }
    args.forms.draw(|| Ok(working.as_ref().map_or_else(|| view.svg(), |it| it.svg(&view))))?;
    if args.forms.json {
        output::print_json(&view.json())?;
    } else if args.forms.csv {
        output::print(&view.csv())?;
        view.caveats().lines().for_each(output::tell);
    } else {
        output::print(&working.map_or_else(|| view.text(), |working| working.text(&view)))?;
    }
    Ok(if claims::any_fails(&odds.claims) { Status::Refuted } else { Status::Done })
}

/// The index of the report that a flag names.
pub fn report(program: &Program, name: &str) -> Outcome<usize> {
    program.report(name).ok_or_else(|| {
        let names: Vec<_> = program.reports.iter().map(|report| report.name.as_str()).collect();
        let otherwise = match names.is_empty() {
            true => format!("end the rules with `report {name}`"),
            false => format!("the reports are {}", names.join(", ")),
        };
        let error = Diagnostic::error(format!("there is no report named `{name}`"));
        rules::failure(&error.suggest(name, names, otherwise), &program.source)
    })
}

fn watch(args: &Args) -> Outcome {
    const LOOK_EVERY: Duration = Duration::from_millis(150);
    const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";
    let Location::Disk(rules) = args.rules.location()? else {
        let game = &args.rules.game;
        return Err(Failure::bad_input(format!("{game} is built in, so it never changes"))
            .hint(format!("`fairground new my-game --from {game}` makes a copy to edit")));
    };
    let watched: Vec<&Path> = args.rules.flags.strategy_files().chain([&*rules]).collect();
    let stamps = || watched.iter().map(|path| stamp(path)).collect::<Vec<_>>();
    loop {
        let seen = stamps();
        let is_current = || stamps() == seen;
        if std::io::stdout().is_terminal() {
            output::print(CLEAR_SCREEN)?;
        }
        if let Err(failure) = answer(args, &is_current)
            && is_current()
        {
            failure.report();
        }
        output::tell(&format!("\nWatching {}. Ctrl-C stops.", rules.display()));
        while is_current() {
            std::thread::sleep(LOOK_EVERY);
        }
        // An editor may save in several steps.
        std::thread::sleep(LOOK_EVERY);
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
