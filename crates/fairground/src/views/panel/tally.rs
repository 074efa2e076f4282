//! What came of many rounds on a machine.

use std::collections::BTreeMap;

use fairground_base::number::float;
use fairground_base::words::{counted, grouped};
use fairground_machine::{Blueprint, Readout, Round};
use serde_json::{Map, Value as Json, json};

use super::signed;
use crate::views::table::Table;

/// The different values, or kinds of round, that are counted. It keeps memory flat.
const MOST_KEPT: usize = 10_000;
/// A table with more rows than this gives way to its mean.
const MOST_SHOWN: usize = 24;

pub struct Tally {
    blueprint: Blueprint,
    pub rounds: u64,
    pub troubled: u64,
    pub first_trouble: Option<String>,
    readings: Vec<Values>,
    paid: Vec<Mean>,
    kinds: BTreeMap<RoundKind, u64>,
}

/// The draws of a round in which choices are offered, its choices, and its payments.
type RoundKind = (Vec<Option<Readout>>, Vec<String>, Vec<i64>);

#[derive(Clone, Default)]
struct Values {
    counts: BTreeMap<Readout, u64>,
    total: u64,
    numbers: Mean,
}

/// Welford's running mean, and sum of squared distances from it.
#[derive(Clone, Copy, Default)]
struct Mean {
    count: f64,
    sum: i128,
    squares: f64,
}

impl Mean {
    fn add(&mut self, number: i64) {
        let old = if self.count == 0.0 { 0.0 } else { self.mean() };
        (self.count, self.sum) = (self.count + 1.0, self.sum + i128::from(number));
        self.squares += (number as f64 - old) * (number as f64 - self.mean());
    }

    fn mean(&self) -> f64 {
        self.sum as f64 / self.count
    }

    fn standard_error(&self) -> Option<f64> {
        (self.count > 1.0).then(|| (self.squares / (self.count - 1.0) / self.count).sqrt())
    }

    fn text(&self) -> String {
        let error = self.standard_error().map(|error| format!(" ± {}", float(error, 2)));
        float(self.mean(), 5) + &error.unwrap_or_default()
    }
}

fn count<T: Ord>(counts: &mut BTreeMap<T, u64>, key: T) {
    if counts.len() < MOST_KEPT || counts.contains_key(&key) {
        *counts.entry(key).or_default() += 1;
    }
}

/// One round on one line.
pub fn round_line(blueprint: &Blueprint, round: &Round) -> String {
    let readings = blueprint.readings().iter().zip(&round.values);
    let read = readings.filter_map(|(reading, values)| match values.as_slice() {
        [] => None,
        [value] => Some(format!("{} {value}", reading.name)),
        many => Some(format!("{} × {}", reading.name, many.len())),
    });
    let paid = blueprint.players().iter().zip(&round.paid);
    let paid = paid.map(|(player, &amount)| format!("{player} {}", signed(amount.into())));
    let all = read.chain(round.choices.iter().cloned()).chain(paid).chain(round.trouble.clone());
    all.collect::<Vec<_>>().join(", ")
}

impl Tally {
    pub fn new(blueprint: &Blueprint) -> Tally {
        Tally {
            blueprint: blueprint.clone(),
            rounds: 0,
            troubled: 0,
            first_trouble: None,
            readings: vec![Values::default(); blueprint.readings().len()],
            paid: vec![Mean::default(); blueprint.players().len()],
            kinds: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, round: &Round) {
        self.rounds += 1;
        if let Some(trouble) = &round.trouble {
            self.troubled += 1;
            self.first_trouble.get_or_insert_with(|| trouble.clone());
        }
        for (seen, values) in self.readings.iter_mut().zip(&round.values) {
            for value in values {
                seen.total += 1;
                count(&mut seen.counts, value.clone());
                if let Readout::Number(number) = *value {
                    seen.numbers.add(number);
                }
            }
        }
        self.paid.iter_mut().zip(&round.paid).for_each(|(mean, &amount)| mean.add(amount));
        let draws = round.values.iter().map(|values| values.last().cloned()).collect();
        count(&mut self.kinds, (draws, round.choices.clone(), round.paid.clone()));
    }

    pub fn text(&self) -> String {
        let share = |times: u64, total: u64| format!("{:.1}%", 100.0 * times as f64 / total as f64);
        let mut text = String::new();
        let readings = self.blueprint.readings().iter().zip(&self.readings);
        for (reading, seen) in readings.filter(|(_, seen)| seen.total > 0) {
            text += &format!("{}: {}", reading.name, counted(seen.total, "value"));
            if seen.numbers.count > 0.0 {
                text += &format!(", mean {}", seen.numbers.text());
            }
            let mut table = Table::new(["", "", ""]);
            for (value, &times) in seen.counts.iter().filter(|_| seen.counts.len() <= MOST_SHOWN) {
                table.row([value.to_string(), grouped(times), share(times, seen.total)]);
            }
            text += &format!("\n{}\n", table.text("  "));
        }
        if self.kinds.len() <= MOST_SHOWN && self.kinds.keys().any(|kind| !kind.1.is_empty()) {
            text += &format!("Kinds of round\n{}\n", self.kinds_table().text("  "));
        }
        if self.rounds > 0 && !self.paid.is_empty() {
            let mut table = Table::new(["", "in all", "a round"]);
            for (player, paid) in self.blueprint.players().iter().zip(&self.paid) {
                table.row([player.clone(), signed(paid.sum), paid.text()]);
            }
            text += &format!("Winnings (± one standard error)\n{}\n", table.text("  "));
        }
        text
    }

    fn kinds_table(&self) -> Table {
        let readings = self.blueprint.readings().iter().map(|reading| reading.name.as_str());
        let players = self.blueprint.players().iter().map(String::as_str);
        let mut table = Table::new(readings.chain(["choice"]).chain(players).chain(["rounds"]));
        for ((draws, choices, paid), &times) in &self.kinds {
            let draws =
                draws.iter().map(|draw| draw.as_ref().map(Readout::to_string).unwrap_or_default());
            let paid = paid.iter().map(|&amount| signed(amount.into()));
            table.row(draws.chain([choices.join(", ")]).chain(paid).chain([grouped(times)]));
        }
        table
    }

    pub fn json(&self) -> Json {
        let blueprint = &self.blueprint;
        let names = || blueprint.readings().iter().map(|reading| reading.name.clone());
        let players = || blueprint.players().iter().cloned();
        let readings = self.readings.iter().map(|seen| {
            let counts = seen.counts.iter().map(|(value, times)| (value.to_string(), json!(times)));
            json!({
                "counts": counts.collect::<Map<_, _>>(),
                "mean": seen.numbers.mean(),
                "standard_error": seen.numbers.standard_error(),
            })
        });
        let winnings = self.paid.iter().map(|paid| {
            json!({"total": paid.sum as i64, "mean": paid.mean(), "standard_error": paid.standard_error()})
        });
        let kinds = self.kinds.iter().map(|((draws, choices, paid), times)| {
            let draws = draws.iter().map(|draw| json!(draw.as_ref().map(Readout::to_string)));
            json!({
                "readings": names().zip(draws).collect::<Map<_, _>>(),
                "choices": choices,
                "paid": players().zip(paid.iter().map(|amount| json!(amount))).collect::<Map<_, _>>(),
                "rounds": times,
            })
        });
        json!({
            "played": self.rounds,
            "troubled": self.troubled,
            "readings": names().zip(readings).collect::<Map<_, _>>(),
            "winnings": players().zip(winnings).collect::<Map<_, _>>(),
            "kinds": kinds.collect::<Json>(),
        })
    }
}
