//! Rounds that are really played, with news of the running means on the way.

use fairground_base::Diagnostic;
use fairground_lang::Program;
use fairground_lang::program::Report;
use fairground_simulate::{Estimate, Length, Options, Players, ReportSummary, Simulation};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::game::Game;
use super::parse;
use crate::failure::Outcome;
use crate::web::job::Job;
use crate::web::sessions::fresh_seed;

#[derive(Deserialize)]
struct Request {
    rounds: u64,
    seed: Option<u64>,
}

pub fn simulate(job: &Job, request: Json) -> Outcome<Json> {
    let game = Game::read(job, &request)?;
    let Request { rounds, seed } = parse(&request)?;
    if rounds == 0 {
        return Err(Diagnostic::error("a simulation needs at least 1 round"));
    }
    // A short seed is easy to type after `--seed`.
    let seed = seed.unwrap_or_else(|| fresh_seed() % 1_000_000);
    let program = &game.program;
    if program.choice.is_none() {
        let played = run(job, program, None, rounds, seed);
        return played.map_err(|error| program.source.placed(error));
    }
    game.playing(job, |play, _| {
        let players = Players { game: play.game(), strategy: play.strategy() };
        run(job, program, Some(players), rounds, seed)
    })
}

fn run<'a>(
    job: &Job,
    program: &'a Program,
    players: Option<Players<'a>>,
    rounds: u64,
    seed: u64,
) -> Result<Json, Diagnostic> {
    let mut options = Options::new(Length::Rounds(rounds), seed);
    options.players = players;
    let mut watch = |so_far: &Simulation| {
        job.progress("rounds", so_far.rounds) && job.partial(json(program, so_far, seed))
    };
    Ok(json(program, &fairground_simulate::simulate(program, &options, &mut watch)?, seed))
}

fn json(program: &Program, simulation: &Simulation, seed: u64) -> Json {
    let course = |(report, summary): (&Report, &ReportSummary)| {
        let earlier = summary.checkpoints.iter().filter(|it| it.rounds < simulation.rounds);
        let history = earlier.map(|it| point(it.rounds, &it.estimate));
        let last = point(simulation.rounds, summary.estimate.as_ref()?);
        Some(json!({
            "name": report.name,
            "is_player": program.players.contains(&report.name),
            "history": Json::from_iter(history.chain([last])),
        }))
    };
    let reports = program.reports.iter().zip(&simulation.reports).filter_map(course);
    let Simulation { rounds, kept, .. } = simulation;
    json!({"seed": seed, "rounds": rounds, "kept": kept, "reports": Json::from_iter(reports)})
}

fn point(rounds: u64, estimate: &Estimate) -> Json {
    let margin = estimate.doubt.is_none().then(|| estimate.margin());
    json!({"rounds": rounds, "mean": estimate.mean, "margin": margin})
}
