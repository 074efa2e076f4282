//! `sweep`: how the results move with the parameters.

use fairground_api::jobs::sweep::{self, Request};
use fairground_views::sweep::check_drawable;

use super::flags::Game;
use super::forms::Forms;
use crate::failure::{Outcome, Status};
use crate::host;

#[derive(clap::Args)]
pub struct Grid {
    #[command(flatten)]
    pub game: Game,
    /// A parameter and its values: a range (n=2..20), one with a step (p=0..1:0.05) or a list
    /// (n=1,2,5) (repeatable)
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    pub vary: Vec<String>,
}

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

pub fn run(Args { grid, show, forms }: Args) -> Outcome {
    forms.check()?;
    if forms.plot.is_some() {
        check_drawable(grid.vary.len())?;
    }
    let request = Request { rules: grid.game.rules(), vary: grid.vary, show };
    let sweep = host::showing(|host| sweep::run(&request, host))?;
    forms.deliver(&sweep, false)?;
    sweep.failure.map_or(Ok(Status::Done), Err)
}
