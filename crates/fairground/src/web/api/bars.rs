//! A distribution as bars, each with its chance of exactly, at least and at most that value.

use fairground_lang::{Program, Value};
use fairground_solve::{Distribution, Number, Questions};
use serde_json::{Value as Json, json};

use super::game::Game;
use crate::failure::Outcome;
use crate::views::number;
use crate::views::odds::histogram::{body, group_width, groups, sum};
use crate::web::job::Job;
use crate::web::limits;

type Entry = (Value, Number);

/// With more values than this, each far tail is joined, and has no place on the axis.
const MOST_WHOLE: usize = 120;
const TAIL: f64 = 1e-4;
const GROUPS: usize = 400;

/// The bars of a chart.
pub fn json(program: &Program, distribution: &Distribution) -> Json {
    let listed = &distribution.listed;
    let is_long = listed.len() > MOST_WHOLE && listed[0].0.is_number();
    let range = if is_long { body(listed, TAIL) } else { 0..listed.len() };
    let (below, above) = (&listed[..range.start], &listed[range.end..]);
    let shown = &listed[range];
    let mut bars: Vec<(Option<f64>, &[Entry])> = if is_long && shown.len() > limits::BARS {
        let groups = groups(shown, &group_width(shown, GROUPS)).into_iter();
        groups.map(|(start, entries)| (Some(start.to_f64().value()), entries)).collect()
    } else {
        singly(shown)
    };
    bars.insert(0, (None, below));
    bars.push((None, above));
    bars.retain(|(_, entries)| !entries.is_empty());
    with_chances(program, &bars, distribution)
}

/// For each report, a bar for every value, however rare and however many.
pub fn every_value(job: &Job, request: Json) -> Outcome<Json> {
    let game = Game::read(job, &request)?;
    let odds = game.playing(job, |play, options| play.odds(&Questions::default(), options))?;
    let bars = |all: &Distribution| with_chances(&game.program, &singly(&all.listed), all);
    Ok(odds.reports.iter().map(|report| json!(report.distribution.as_ref().map(bars))).collect())
}

fn singly(entries: &[Entry]) -> Vec<(Option<f64>, &[Entry])> {
    entries.chunks(1).map(|entry| (Some(position(&entry[0].0)), entry)).collect()
}

fn position(value: &Value) -> f64 {
    if value.is_number() { value.to_f64() } else { f64::NAN }
}

fn with_chances(program: &Program, bars: &[(Option<f64>, &[Entry])], all: &Distribution) -> Json {
    let Distribution { unlisted, elsewhere, .. } = all;
    let exactly: Vec<Number> = bars.iter().map(|(_, entries)| total(entries)).collect();
    let (at_most, at_least) = (running(exactly.iter()), running(exactly.iter().rev()));
    let chances = exactly.iter().zip(at_most.iter().zip(at_least.iter().rev()));
    let bars = bars.iter().zip(chances).map(|((x, entries), (exactly, (at_most, at_least)))| {
        let ends = [0, entries.len() - 1].map(|end| &entries[end].0);
        let [first, last] = ends.map(|end| program.show(end));
        json!({
            "value": if first == last { first } else { format!("{first} to {last}") },
            "x": x,
            "span": ends.map(position),
            "is_tail": x.is_none(),
            "exactly": chance(exactly),
            "at_least": chance(&widened(at_least, elsewhere)),
            "at_most": chance(&widened(at_most, elsewhere)),
        })
    });
    json!({
        "bars": Json::from_iter(bars),
        "beyond": chance(&widened(&Number::ZERO, elsewhere)),
        "rest": (!unlisted.is_zero()).then(|| number::percent(unlisted)),
    })
}

fn total(entries: &[Entry]) -> Number {
    match entries {
        [(_, probability)] => probability.clone(),
        _ => sum(entries.iter().map(|(_, probability)| probability)),
    }
}

fn running<'a>(terms: impl Iterator<Item = &'a Number>) -> Vec<Number> {
    let add = |so_far: &mut Number, term| {
        *so_far = sum([&*so_far, term].into_iter());
        Some(so_far.clone())
    };
    terms.scan(Number::ZERO, add).collect()
}

/// Values that are not listed may lie on either side of a bar.
fn widened(cumulative: &Number, unlisted: &Number) -> Number {
    if unlisted.is_zero() {
        return cumulative.clone();
    }
    let value = cumulative.to_f64();
    match cumulative.error().zip(unlisted.error()) {
        Some((own, other)) => {
            Number::Bounded { value, error: own + other + unlisted.to_f64() + value * f64::EPSILON }
        }
        None => Number::Estimate(value),
    }
}

fn chance(probability: &Number) -> Json {
    let known = probability.exact().map_or_else(|| number::text(probability), number::fraction);
    json!({"approx": probability.to_f64(), "percent": number::percent(probability), "text": known})
}
