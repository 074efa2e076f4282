//! The exact odds of a game.

use fairground_lang::{Program, Type};
use fairground_solve::{Detail, Questions, ReportOdds};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::game::Game;
use super::{Format, bars, figure, parse};
use crate::failure::Outcome;
use crate::views::number;
use crate::views::odds::{View, claims, endless, histogram, parameters};
use crate::web::job::Job;

#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    means: bool,
}

pub fn odds(job: &Job, request: Json) -> Outcome<Json> {
    let game = Game::read(job, &request)?;
    let program = &game.program;
    let mut questions = Questions::default();
    if parse::<Request>(&request)?.means {
        questions.detail = Detail::Means;
    }
    let odds = game.playing(job, |play, options| play.odds(&questions, options))?;
    let view = View::new(program, &odds);
    Ok(match game.format {
        Format::Json => view.json(),
        Format::Csv => view.csv().into(),
        Format::Svg => view.svg().into(),
        Format::Page => {
            let reports = program.reports.iter().zip(&odds.reports);
            json!({
                "reports": Json::from_iter(reports.map(|(it, odds)| report(program, &it.of, odds))),
                "terms": parameters(program).join(", "),
                "never_ends": endless(&odds)
                    .map(|text| json!({"approx": odds.never_ends.to_f64(), "text": text})),
                "conclusion": view.conclusion(),
                "claims": claims::json(program, &odds.claims),
            })
        }
    })
}

fn report(program: &Program, of: &Type, odds: &ReportOdds) -> Json {
    let is_number = *of == Type::Number;
    let distribution = odds.distribution.as_ref();
    let ordered = distribution.filter(|it| is_number && !it.listed.is_empty());
    let median = ordered.map(|it| histogram::percentiles(program, it));
    json!({
        "name": odds.name,
        "is_player": program.players.contains(&odds.name),
        "is_number": is_number,
        "mean": odds.mean.as_ref().map(figure),
        "deviation": odds.variance.as_ref().filter(|_| is_number).map(number::deviation),
        "median": median,
        "distribution": distribution.map(|distribution| bars::json(program, distribution)),
    })
}
