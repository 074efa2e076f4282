//! `sweep`: how the results move with the parameters. `tune` is built on the same parts.

pub mod formula;
pub mod grid;
mod vary;

use fairground_base::{Diagnostic, Progress};
use fairground_lang::Program;
use fairground_solve::Detail;

use super::forms::Forms;
use crate::failure::Outcome;
use crate::views::sweep::Sweep;
use crate::{output, rules};
use grid::{Grid, Query};

/// Show how the results of a game move with its parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground sweep hot-slot --vary slots=2..20
  fairground sweep tin-can-alley --vary cells=10..80:10 --show 'prob(shots <= 100)' --plot shots.svg
  fairground sweep duel.fair --vary attack=1..6 --vary defence=1,2,4 --csv")]
pub struct Args {
    #[command(flatten)]
    grid: Grid,
    /// Show this, and not the mean of every report: a report's name, or a formula of mean(r),
    /// variance(r) and prob(condition) (repeatable)
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    show: Vec<String>,
    #[command(flatten)]
    forms: Forms,
}

pub fn run(args: Args) -> Outcome {
    args.forms.check()?;
    if args.forms.plot.is_some() && args.grid.vary.len() > 2 {
        return Err(Diagnostic::error("`--plot` can draw only one or two parameters")
            .hint("fix the others with `--set`"));
    }
    let program = args.grid.rules.load()?;
    let (sweep, failures) = args
        .grid
        .showing(&program, |progress| sweep(&args.grid, &program, &args.show, progress))?;
    args.forms.draw(|| Ok(sweep.svg()))?;
    if args.forms.json {
        output::print_json(&sweep.json())?;
    } else if args.forms.csv {
        output::print(&sweep.csv())?;
        sweep.warnings.iter().for_each(|warning| output::tell(warning));
    } else {
        output::print(&sweep.text())?;
    }
    failures
}

/// The formulas of `show`, or else every mean, at each setting. See [`Grid::solve`].
pub fn sweep<'a>(
    grid: &Grid,
    program: &'a Program,
    show: &[String],
    progress: Progress,
) -> Outcome<(Sweep<'a>, Outcome)> {
    let as_formula = |shown: &String| match shown.chars().all(|c| c.is_alphanumeric() || c == '_') {
        true => format!("mean({shown})"),
        false => shown.clone(),
    };
    let mut columns: Vec<String> = show.iter().map(as_formula).collect();
    let claims: Vec<_> = columns.iter().map(|shown| formula::as_claim(shown)).collect();
    for (shown, claim) in columns.iter().zip(&claims) {
        let asked = rules::compile(&program.source.clone().claim("--show", claim))?;
        if !asked.claims.last().is_some_and(formula::is_plain) {
            return Err(Diagnostic::error(format!("`--show` cannot work out `{shown}`"))
                .hint("use arithmetic on mean(r), variance(r) and prob(condition), without lists or functions of the rules"));
        }
    }
    let with_means = formula::reports_with_means(program);
    if show.is_empty() {
        columns =
            with_means.iter().map(|&i| format!("mean({})", program.reports[i].name)).collect();
    }
    if columns.is_empty() {
        return Err(Diagnostic::error("no report of these rules has a mean")
            .hint("say what to show, as in `--show 'prob(colour == red)'`"));
    }

    let detail = if show.is_empty() { Detail::Means } else { Detail::Claims };
    let query = Query { flag: "--show", claims, detail, columns };
    let (mut sweep, failures) = grid.solve(program, query, progress, |program, odds| {
        let values = match detail {
            Detail::Means => {
                with_means.iter().filter_map(|&i| odds.reports[i].mean.clone()).collect()
            }
            _ => program.claims.iter().zip(&odds.claims).map(formula::value).collect(),
        };
        (values, None)
    })?;
    sweep.show_endless();
    Ok((sweep, failures))
}
