//! `audit`: does the machine deliver its odds?

mod tally;

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use fairground_audit::{Effort, Expected, Report, Settings, Verdict};
use fairground_avr::Pin;
use fairground_base::Diagnostic;
use fairground_machine::Blueprint;

use crate::built_in::Location;
use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::views::audit::{Audit, Request};
use crate::{machines, output, progress};

const TALLY_ENDINGS: [&str; 5] = ["csv", "tsv", "txt", "log", "dat"];

/// Test whether a machine, a sketch or a tally of real results delivers its odds
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground audit believe-it-or-not --report audit.html
  fairground audit die.hex --button D2 --expect d6
  fairground audit rolls.csv --expect 2d6

The exit status is 0 for fair, 1 for unfair and 4 for undecided.")]
pub struct Args {
    /// A machine's .toml file, a built-in machine, a .hex or .elf file, a .csv file of results, or
    /// - for results on standard input
    #[arg(value_name = "TARGET")]
    target: PathBuf,
    /// The odds of a sketch's or a tally's outcomes, such as d6, 2d6 or "pick([0, 1])"
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    expect: Option<String>,
    /// The pin of a sketch's button, which joins it to ground
    #[arg(long, value_name = "PIN")]
    button: Option<Pin>,
    /// The column of a tally that holds the outcomes or, in a table, the counts, by its heading or its number
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// More effort takes longer, and finds smaller faults
    #[arg(long, default_value = "normal", ignore_case = true, value_parser = effort())]
    effort: Effort,
    /// How far a probability may be off, or be moved by timing, in a fair machine
    #[arg(long, value_name = "P", default_value_t = Settings::default().tolerance, value_parser = tolerance)]
    tolerance: f64,
    /// Decides all that is left to chance; the same seed gives the same report
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// Replace a parameter, or a habit of the person such as person.timing_error=10ms (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also write the report as a page, with plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn effort() -> impl TypedValueParser<Value = Effort> {
    PossibleValuesParser::new(Effort::ALL.map(Effort::name)).map(|name| {
        let named =
            Effort::ALL.into_iter().find(|effort| effort.name().eq_ignore_ascii_case(&name));
        named.expect("the name is one of them")
    })
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (1e-4..=0.5).contains(number));
    number.ok_or("expected a probability from 0.0001 to 0.5, such as 0.01")
}

pub fn run(args: Args) -> Outcome {
    args.report.iter().try_for_each(|path| files::check_ending(path, "html"))?;
    let mut settings = Settings::default();
    (settings.effort, settings.seed, settings.tolerance) = (args.effort, args.seed, args.tolerance);
    let (blueprint, report) = match is_tally(&args) {
        true => (None, tally::audit(&args, &settings)?),
        false => machine(&args, &settings)?,
    };
    let Args { expect, button, column, set, .. } = &args;
    let request = Request {
        target: args.target.display().to_string(),
        button: *button,
        expect: expect.clone(),
        column: column.clone(),
        set: set.clone(),
        settings,
    };
    let audit = Audit { request, blueprint, report };
    match args.json {
        true => output::print_json(&audit.json())?,
        false => output::print(&audit.text())?,
    }
    // After the report, so that a bad path does not waste the audit.
    if let Some(path) = &args.report {
        files::write(path, audit.html().as_bytes(), Existing::Replace)?;
    }
    Ok(match audit.report.verdict {
        Verdict::Fair => Status::Done,
        Verdict::Unfair => Status::Refuted,
        Verdict::Undecided => Status::Undecided,
    })
}

fn is_tally(Args { target, expect, button, .. }: &Args) -> bool {
    let is_other_file =
        target.exists() && !machines::is_machine(target) && !machines::is_firmware(target);
    target == Path::new("-")
        || TALLY_ENDINGS.contains(&Location::Disk(target.clone()).ending().as_str())
        || expect.is_some() && button.is_none() && is_other_file
}

fn machine(args: &Args, settings: &Settings) -> Outcome<(Option<Blueprint>, Report)> {
    let blueprint = blueprint(args)?;
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build();
    let threads =
        threads.map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?;
    let report = progress::showing(None, |progress| {
        threads.install(|| fairground_audit::audit(&blueprint, settings, progress))
    })?;
    Ok((Some(blueprint), report))
}

fn blueprint(args: &Args) -> Outcome<Blueprint> {
    if args.column.is_some() {
        return Err(Diagnostic::error("--column is for a tally of results"));
    }
    match (machines::is_firmware(&args.target), args.button, &args.expect) {
        (true, Some(button), Some(expect)) if !expect.trim().is_empty() => {
            Expected::check_wording(expect)?;
            machines::sketch(&args.target, button, expect, &args.set)
        }
        (true, ..) => Err(Diagnostic::error("a sketch needs --button and --expect")
            .hint("add, for example, --button D2 --expect d6")),
        (false, None, None) => machines::load_for_audit(&args.target, &args.set),
        (false, ..) => {
            machines::load(&args.target, &args.set)?;
            Err(Diagnostic::error("--button and --expect are not for a machine file").hint(
                "its [panel] has the buttons, and each [draw] or [outcome] takes an `expect`",
            ))
        }
    }
}
