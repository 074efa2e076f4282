//! The whole strategy as JSON and as CSV. Both come in pieces, since they can be very long.

use std::fmt::{self, Display, Write};

use fairground_base::Number;
use fairground_strategy::Entry;
use serde_json::{Map, Value as Json, json};

use super::{View, shortfall};
use crate::views::odds::plain;
use crate::views::table::Table;

const ROWS_PER_PIECE: usize = 4096;

impl View<'_> {
    pub fn json(&self) -> impl Display {
        fmt::from_fn(|out| {
            let head = Json::Object(self.head()).to_string();
            if self.sheet.is_none() {
                return writeln!(out, "{head}");
            }
            write!(out, "{},\"strategy\":[", &head[..head.len() - 1])?;
            let certain =
                [0, 1].map(|p| crate::views::number_json(&Number::Exact(p.into())).to_string());
            for (index, entry) in self.entries().enumerate() {
                out.write_str(if index == 0 { "" } else { "," })?;
                out.write_str(&self.entry_json(entry, &certain)?)?;
            }
            writeln!(out, "]}}")
        })
    }

    fn head(&self) -> Map<String, Json> {
        let (solved, players) = (self.solved, self.solved.players());
        let values = players.iter().zip(0..).map(|(name, at)| (name, solved.value_to(at)));
        let standings = self.standings.iter().map(|standing| {
            let loses = shortfall(&standing.best, &standing.wins);
            let [wins, best, loses] =
                [&standing.wins, &standing.best, &loses].map(crate::views::number_json);
            (&players[standing.player], json!({"wins": wins, "best": best, "loses": loses}))
        });
        let fields = [
            ("value", crate::views::number_json(&solved.value_to(0))),
            (
                "values",
                values.map(|(name, value)| (name, crate::views::number_json(&value))).collect(),
            ),
            ("exploitability", crate::views::number_json(&solved.exploitability())),
            ("warnings", json!(solved.warnings())),
        ];
        let given = (!self.standings.is_empty()).then(|| ("given", standings.collect()));
        let own = fields.into_iter().chain(given).map(|(name, json)| (name.to_owned(), json));
        own.chain(self.fields.clone()).collect()
    }

    /// `certain` holds the numbers 0 and 1, which are most of a large strategy.
    fn entry_json(&self, entry: Entry, certain: &[String; 2]) -> Result<String, fmt::Error> {
        let options = entry.options();
        let by_option = |numbers: Vec<Number>| {
            let fields = options.iter().zip(numbers).map(|(option, number)| {
                let option = Json::from(option.as_str());
                match number.exact().filter(|exact| exact.is_zero() || exact.is_one()) {
                    Some(exact) => format!("{option}:{}", certain[usize::from(exact.is_one())]),
                    None => format!("{option}:{}", crate::views::number_json(&number)),
                }
            });
            fields.collect::<Vec<_>>().join(",")
        };
        let mut text = format!(
            "{{\"player\":{},\"situation\":{},\"reached\":{},\"choices\":{{{}}}",
            Json::from(self.solved.players()[entry.player()].as_str()),
            Json::from(entry.to_string()),
            self.solved.reaches(entry.number()),
            by_option(self.probabilities(entry, options.len())),
        );
        if let Some(line) = entry.line() {
            write!(text, ",\"line\":{line}")?;
        }
        if self.when.is_some() {
            let values = by_option(self.solved.option_values(entry.number()));
            write!(text, ",\"values\":{{{values}}}")?;
        }
        Ok(text + "}")
    }

    /// A row for each option that is played. With `when`, each option has one, with its value.
    pub fn csv(&self) -> impl Display {
        fmt::from_fn(|out| {
            let variables = self.sheet.map(|sheet| sheet.variables()).unwrap_or_default();
            let last = ["reached", "option", "probability", "numerator", "denominator"];
            let headings = ["player", "line"].into_iter().chain(variables.clone()).chain(last);
            out.write_str(&Table::new(headings.chain(self.when.as_ref().map(|_| "value"))).csv())?;
            let mut rows = self.entries().flat_map(|entry| self.csv_rows(entry, &variables));
            while let Some(first) = rows.next() {
                let mut piece = Table::new(first);
                rows.by_ref().take(ROWS_PER_PIECE).for_each(|row| piece.row(row));
                out.write_str(&piece.csv())?;
            }
            Ok(())
        })
    }

    fn csv_rows(&self, entry: Entry, variables: &[&str]) -> Vec<Vec<String>> {
        let fact = |wanted: &&str| entry.facts().find(|(name, _)| name == wanted);
        let facts = variables.iter().map(|name| fact(name).map(|(_, value)| value.to_string()));
        let line = entry.line().map(|line| line.to_string());
        let start = [Some(self.solved.players()[entry.player()].clone()), line].into_iter();
        let mut start: Vec<_> = start.chain(facts).map(Option::unwrap_or_default).collect();
        start.push(self.solved.reaches(entry.number()).to_string());

        let options = entry.options();
        let probabilities = self.probabilities(entry, options.len());
        let values = self.when.as_ref().map(|_| self.solved.option_values(entry.number()));
        let all = options.into_iter().zip(probabilities).enumerate();
        let listed = all.filter(|(_, (_, probability))| values.is_some() || !probability.is_zero());
        let rows = listed.map(|(at, (option, probability))| {
            let exact = probability.exact().expect("a strategy's probabilities are fractions");
            let decimal = if exact.is_int() { exact.to_string() } else { plain(&probability) };
            let own =
                [option, decimal, exact.numerator().to_string(), exact.denominator().to_string()];
            let value = values.as_ref().map(|values| values.get(at).map(plain).unwrap_or_default());
            start.iter().cloned().chain(own).chain(value).collect()
        });
        rows.collect()
    }
}
