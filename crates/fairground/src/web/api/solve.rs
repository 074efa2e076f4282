//! Best play, and what it is worth.

use fairground_base::words::counted;
use fairground_base::{Diagnostic, Number, number};
use fairground_solve::Play;
use fairground_strategy::{Entry, Passage, Sheet};
use serde_json::{Value as Json, json};

use super::game::Game;
use super::{Format, figure};
use crate::failure::Outcome;
use crate::views::strategy::View;
use crate::web::job::Job;
use crate::web::limits;

const ADVICE_LINES: usize = 60;

pub fn solve(job: &Job, request: Json) -> Outcome<Json> {
    let game = Game::read(job, &request)?;
    game.playing(job, |play, _| Ok(answer(job, &game, play)))?
}

fn answer(job: &Job, game: &Game, play: &Play) -> Outcome<Json> {
    let is_whole = matches!(game.format, Format::Json | Format::Csv);
    if is_whole && play.game().situations() > limits::STRATEGY_SITUATIONS {
        let most = counted(limits::STRATEGY_SITUATIONS, "situation");
        return Err(Diagnostic::limit(format!("a download holds at most {most}"))
            .hint(format!("`{} --csv` has no such limit", game.rules.command("solve"))));
    }
    if !job.progress("putting the strategy in words", 0) {
        return Ok(Json::Null);
    }
    let sheet = Sheet::of_game(play.game());
    let view = View::new(play, Some(&sheet));
    Ok(match game.format {
        Format::Json => view.json().to_string().parse().expect("the view writes JSON"),
        Format::Csv => view.csv().to_string().into(),
        Format::Svg => view.svg().into(),
        Format::Page => page(play, &sheet, &view),
    })
}

/// Its table covers only the situations that best play comes to.
fn page(play: &Play, sheet: &Sheet, view: &View) -> Json {
    let players = sheet.players();
    let value = |(at, player)| json!({"player": player, "value": figure(&play.value_to(at))});
    let passage = |passage: &Passage| json!({"heading": passage.heading, "lines": passage.lines});
    let row = |entry: Entry| {
        let (player, situation) = (&players[entry.player()], entry.to_string());
        json!({"player": player, "situation": situation, "play": mix(play, entry)})
    };
    let advice = sheet.advice(play.strategy(), &|_| true, None, ADVICE_LINES);
    let reached = || sheet.entries().filter(|entry| play.reaches(entry.number()));
    json!({
        "values": Json::from_iter(players.iter().enumerate().map(value)),
        "exploitability": figure(&play.exploitability()),
        "warnings": play.warnings(),
        "advice": Json::from_iter(advice.iter().map(passage)),
        "picture": view.svg(),
        "rows": Json::from_iter(reached().take(limits::STRATEGY_ROWS).map(row)),
        "situations": reached().count(),
    })
}

/// `hold`, or `check 2/3, bet 1/3`
fn mix(play: &Play, entry: Entry) -> String {
    let (options, mix) = (entry.options(), play.strategy().get(entry.number()).unwrap_or_default());
    if let [(only, _)] = mix[..] {
        return options[only].clone();
    }
    let share =
        |(at, p): (usize, _)| format!("{} {}", options[at], number::short(&Number::Exact(p)));
    mix.into_iter().map(share).collect::<Vec<_>>().join(", ")
}
