//! `tune`: the settings that meet a target.

use fairground_base::Diagnostic;
use fairground_lang::Program;
use fairground_solve::{Detail, Odds};

use super::sweep::formula;
use super::sweep::grid::{Grid, Query};
use crate::failure::{Outcome, Status};
use crate::views::sweep::Tuning;
use crate::{output, rules};

/// Find the settings of a game that meet a target
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground tune hot-slot --vary slots=2..20 --until 'mean(first) == 0'
  fairground tune tin-can-alley --vary cells=2..40 --until 'mean(shots) == 20' --closest
  fairground tune slots.fair --vary jackpot=50..500:10 --until 'mean(returned) == 0.95 within 0.01'")]
pub struct Args {
    #[command(flatten)]
    grid: Grid,
    /// The target, written as a claim is after `expect`
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    until: String,
    /// If no setting meets the target, give those that come nearest
    #[arg(long)]
    closest: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let program = args.grid.rules.load()?;
    let aimed = rules::compile(&program.source.clone().claim("--until", &args.until))?;
    let statistics = aimed.claims.iter().last().into_iter().flat_map(|target| &target.statistics);
    let columns = statistics.map(|(_, span)| aimed.source.quote(*span)).chain(["off by".into()]);

    let (claims, columns) = (vec![args.until.clone()], columns.collect());
    let query = Query { flag: "--until", claims, detail: Detail::Claims, columns };
    let measure = |program: &Program, odds: &Odds| {
        let (target, verdict) = (&program.claims[0], &odds.claims[0]);
        let miss = formula::miss(&target.shape, &verdict.statistics);
        (verdict.statistics.iter().cloned().chain([miss]).collect(), verdict.holds)
    };
    let (sweep, failures) = args
        .grid
        .showing(&program, |progress| args.grid.solve(&program, query, progress, measure))?;
    let tuning = Tuning { sweep: &sweep, target: &args.until, closest: args.closest };
    let is_found = !tuning.found().is_empty();
    if args.closest && !is_found && tuning.has_no_distance() {
        return Err(Diagnostic::error("`--closest` cannot tell how near a setting comes to this target")
            .hint("compare two numbers with ==, <, <=, > or >=, and join such comparisons with `and` or `or`"));
    }
    if args.json {
        output::print_json(&tuning.json())?;
    } else {
        output::print(&tuning.text())?;
    }
    failures.map(|_| if is_found { Status::Done } else { Status::Refuted })
}
