//! How the results of a game move with its parameters.

use fairground_base::Diagnostic;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::game::Game;
use super::{Format, figure, in_own_pool, parse};
use crate::commands::sweep;
use crate::commands::sweep::grid::Grid;
use crate::failure::Outcome;
use crate::views::sweep::{Point, Sweep};
use crate::web::job::Job;

#[derive(Deserialize)]
struct Request {
    vary: Vec<String>,
    #[serde(default)]
    show: Vec<String>,
}

pub fn sweep(job: &Job, request: Json) -> Outcome<Json> {
    let Game { program, rules, format } = Game::read(job, &request)?;
    let Request { vary, show } = parse(&request)?;
    if !(1..=2).contains(&vary.len()) {
        return Err(Diagnostic::error("a sweep varies one or two parameters"));
    }
    let progress = |stage: &str, done| job.progress(stage, done);
    let grid = Grid { rules, vary };
    let (sweep, failures) = in_own_pool(|| sweep::sweep(&grid, &program, &show, &progress))?;
    Ok(match format {
        // The page shows the settings that could be solved, beside the fault in the others.
        Format::Page => page(&sweep, failures.err()),
        Format::Json => failures.map(|_| sweep.json())?,
        Format::Csv => failures.map(|_| sweep.csv())?.into(),
        Format::Svg => failures.map(|_| sweep.svg())?.into(),
    })
}

fn page(sweep: &Sweep, failure: Option<Diagnostic>) -> Json {
    let varied = sweep.parameters[0].index;
    let point = |point: &Point| {
        json!({
            "setting": sweep.describe(&point.setting),
            "x": point.params[varied].to_f64(),
            "values": Vec::from_iter(point.values.iter().map(figure)),
        })
    };
    let is_line = sweep.parameters.len() == 1
        && sweep.points.iter().all(|point| point.params[varied].is_number());
    json!({
        "columns": sweep.columns,
        "points": is_line.then(|| Json::from_iter(sweep.points.iter().map(point))),
        "picture": (!is_line).then(|| sweep.svg()),
        "warnings": sweep.warnings,
        "failure": failure.as_ref().map(fairground_views::failure::Failure::from),
    })
}
