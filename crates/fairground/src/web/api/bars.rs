//! A distribution as bars, each with its chance of exactly, at least and at most that value.

use fairground_lang::{Program, Value};
use fairground_solve::{Distribution, Number};
use serde_json::{Value as Json, json};

use crate::views::number;
use crate::views::odds::histogram::{body, group_width, groups, sum};
use crate::web::limits;

type Entry = (Value, Number);

/// With more values than this, the far tails are left out.
const MOST_WHOLE: usize = 120;
const TAIL: f64 = 1e-4;
const GROUPS: usize = 400;

pub fn json(program: &Program, distribution: &Distribution) -> Json {
    let (listed, unlisted) = (&distribution.listed, &distribution.unlisted);
    let is_long = listed.len() > MOST_WHOLE && listed[0].0.is_number();
    let range = if is_long { body(listed, TAIL) } else { 0..listed.len() };
    let (below, above) = (total(&listed[..range.start]), total(&listed[range.end..]));
    let shown = &listed[range];
    let bars: Vec<(f64, &[Entry])> = if is_long && shown.len() > limits::BARS {
        let groups = groups(shown, &group_width(shown, GROUPS)).into_iter();
        groups.map(|(start, entries)| (start.to_f64().value(), entries)).collect()
    } else {
        let position = |value: &Value| if value.is_number() { value.to_f64() } else { f64::NAN };
        shown.chunks(1).map(|entry| (position(&entry[0].0), entry)).collect()
    };

    let exactly: Vec<Number> = bars.iter().map(|(_, entries)| total(entries)).collect();
    let at_most = running(&below, exactly.iter());
    let at_least = running(&above, exactly.iter().rev());
    let chances = exactly.iter().zip(at_most.iter().zip(at_least.iter().rev()));
    let bars = bars.iter().zip(chances).map(|((x, entries), (exactly, (at_most, at_least)))| {
        let [first, last] = [0, entries.len() - 1].map(|end| program.show(&entries[end].0));
        json!({
            "value": if first == last { first } else { format!("{first} to {last}") },
            "x": x,
            "exactly": chance(exactly),
            "at_least": chance(&widened(at_least, unlisted)),
            "at_most": chance(&widened(at_most, unlisted)),
        })
    });
    let rest = sum([&below, &above, unlisted].into_iter());
    let rest = (!rest.is_zero()).then(|| number::percent(&rest));
    json!({"bars": Json::from_iter(bars), "rest": rest})
}

fn total(entries: &[Entry]) -> Number {
    match entries {
        [(_, probability)] => probability.clone(),
        _ => sum(entries.iter().map(|(_, probability)| probability)),
    }
}

fn running<'a>(start: &Number, terms: impl Iterator<Item = &'a Number>) -> Vec<Number> {
    let add = |so_far: &mut Number, term| {
        *so_far = sum([&*so_far, term].into_iter());
        Some(so_far.clone())
    };
    terms.scan(start.clone(), add).collect()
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
