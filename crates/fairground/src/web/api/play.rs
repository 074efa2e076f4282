//! A game to play against best play, round after round.

use fairground_base::Diagnostic;
use fairground_solve::Play;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::game::Game;
use super::parse;
use crate::failure::Outcome;
use crate::views::play::{Question, Session, usual_seat};
use crate::web::job::Job;
use crate::web::sessions::fresh_seed;

#[derive(Deserialize)]
struct Request {
    seat: Option<String>,
    seed: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    /// Without it, the next round begins.
    choose: Option<usize>,
}

pub fn open(job: &Job, request: Json) -> Outcome<Json> {
    let game = Game::read(job, &request)?;
    let Request { seat, seed } = parse(&request)?;
    let named = seat.map(|name| {
        let seat = game.program.players.iter().position(|player| *player == name);
        seat.ok_or_else(|| Diagnostic::error(format!("there is no player named `{name}`")))
    });
    let seat = named.transpose()?.or_else(|| usual_seat(&game.program));
    game.playing(job, |play, _| Ok(converse(job, play, seat, seed.unwrap_or_else(fresh_seed))))?
}

fn converse(job: &Job, play: &Play, seat: Option<usize>, seed: u64) -> Outcome<Json> {
    let program = play.game().program();
    let name = |player: usize| &program.players[player];
    let choosers: Vec<_> = play.game().choosers().iter().map(|&player| name(player)).collect();
    let mut session = Session::new(program, Vec::from_iter(seat), play, seed);
    let mut options = 0;
    job.converse(json!({"seat": seat.map(name), "choosers": choosers}), |request| {
        match parse::<Move>(&request)?.choose {
            Some(option) if option < options => session.choose(option),
            None if options == 0 => {}
            _ => return Err(Diagnostic::error(format!("there are {options} options to choose"))),
        }
        let turn = session.advance()?;
        options = turn.question.as_ref().map_or(0, |question| question.options.len());
        let question = turn.question.map(|Question { player, variables, options, .. }| {
            let (player, worth) = (name(player), session.worth());
            json!({"player": player, "variables": variables, "options": options, "worth": worth})
        });
        Ok(json!({"news": turn.news, "question": question, "score": session.score()}))
    })
}
