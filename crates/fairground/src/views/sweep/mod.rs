//! Results across the settings of some parameters, as text, JSON, a table and a picture.

mod picture;
mod tuning;

use fairground_base::words::counted;
use fairground_base::{Number, number};
use fairground_lang::{Program, Value};
use serde_json::{Value as Json, json};

use super::odds::{self, NEVER_ENDS};
use super::table::Table;

pub use tuning::Tuning;

/// A second parameter with no more values than this runs across the page.
const MOST_ACROSS: usize = 10;

pub struct Parameter {
    pub name: String,
    /// Its place among the parameters of the rules.
    pub index: usize,
    /// As expressions.
    pub values: Vec<String>,
}

impl Parameter {
    /// How many combinations of values there are.
    pub fn settings(all: &[Parameter]) -> usize {
        all.iter().map(|parameter| parameter.values.len()).product()
    }
}

/// The results at one setting.
pub struct Point {
    /// For each parameter, the index of its value.
    pub setting: Vec<usize>,
    /// The value of every parameter of the rules, varied or not.
    pub params: Vec<Value>,
    /// One for each column.
    pub values: Vec<Number>,
    /// Whether a target is met, if there is one and that is known.
    pub meets: Option<bool>,
    /// The share of rounds that never end, unless all end.
    pub never_ends: Option<Number>,
}

impl Point {
    fn endless_share(&self) -> Number {
        self.never_ends.clone().unwrap_or(Number::ZERO)
    }
}

pub struct Sweep<'a> {
    /// The rules before anything is varied.
    pub program: &'a Program,
    pub play: Option<String>,
    pub parameters: Vec<Parameter>,
    pub columns: Vec<String>,
    /// The last parameter changes fastest.
    pub points: Vec<Point>,
    pub warnings: Vec<String>,
}

impl Sweep<'_> {
    /// The setting with this number.
    pub fn setting(&self, mut number: usize) -> Vec<usize> {
        let mut setting = vec![0; self.parameters.len()];
        for (index, parameter) in setting.iter_mut().zip(&self.parameters).rev() {
            (number, *index) = (number / parameter.values.len(), number % parameter.values.len());
        }
        setting
    }

    /// `name=value`, for each parameter.
    pub fn assignments(&self, setting: &[usize]) -> impl Iterator<Item = String> {
        self.names().zip(self.labels(setting)).map(|(name, value)| format!("{name}={value}"))
    }

    pub fn describe(&self, setting: &[usize]) -> String {
        self.assignments(setting).collect::<Vec<_>>().join(", ")
    }

    /// Of the warnings that differ only in their figures, the first is kept.
    pub fn add(&mut self, point: Point, warnings: Vec<String>) {
        let wording = |text: &str| -> String {
            text.split(' ').filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).collect()
        };
        for warning in warnings {
            if !self.warnings.iter().any(|known| wording(known).ends_with(&wording(&warning))) {
                self.warnings
                    .push(format!("First at {}: {warning}", self.describe(&point.setting)));
            }
        }
        self.points.push(point);
    }

    /// The settings at which a round may never end.
    fn endless(&self) -> impl Iterator<Item = &Point> {
        self.points.iter().filter(|point| point.never_ends.is_some())
    }

    /// Where there are such settings, adds a warning and a column with the share of such rounds.
    pub fn show_endless(&mut self) {
        let Some(first) = self.endless().next() else { return };
        let warning = format!(
            "A round may never end at {} of {}, first at {}.",
            self.endless().count(),
            counted(self.points.len(), "setting"),
            self.describe(&first.setting)
        );
        self.warnings.insert(0, warning);
        self.columns.push(NEVER_ENDS.into());
        self.points.iter_mut().for_each(|point| point.values.push(point.endless_share()));
    }

    pub fn text(&self) -> String {
        let tables = match &self.parameters[..] {
            [down, across] if across.values.len() <= MOST_ACROSS => {
                (0..self.columns.len()).map(|column| self.crossed(down, across, column)).collect()
            }
            _ => vec![self.table(self.points.iter(), self.columns.len()).text("  ")],
        };
        self.page(tables)
    }

    /// Puts the heading above some blocks of text, and the warnings below.
    fn page(&self, mut blocks: Vec<String>) -> String {
        blocks.insert(0, odds::heading_with(self.program, &self.fixed(), self.play.as_deref()));
        blocks.push(self.warnings.iter().map(|warning| format!("{warning}\n")).collect());
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    /// The parameters that keep their value. One that is worked out from a varied one may not.
    fn fixed(&self) -> Vec<String> {
        let is_fixed = |index: usize| {
            self.parameters.iter().all(|varied| varied.index != index)
                && self
                    .points
                    .iter()
                    .all(|point| point.params[index] == self.program.params[index].1)
        };
        let all = odds::parameters(self.program).into_iter().enumerate();
        all.filter_map(|(index, text)| is_fixed(index).then_some(text)).collect()
    }

    /// What the varied parameters came to.
    fn taken<'p>(&self, point: &'p Point) -> impl Iterator<Item = &'p Value> {
        self.parameters.iter().map(|varied| &point.params[varied.index])
    }

    fn table<'p>(&self, points: impl Iterator<Item = &'p Point>, columns: usize) -> Table {
        let mut table =
            Table::new(self.names().chain(self.columns[..columns].iter().map(String::as_str)));
        for point in points {
            let values = point.values[..columns].iter().map(number::decimal);
            table.row(self.labels(&point.setting).map(str::to_owned).chain(values));
        }
        table
    }

    fn crossed(&self, down: &Parameter, across: &Parameter, column: usize) -> String {
        let corner = format!("{} \\ {}", down.name, across.name);
        let mut table = Table::new([&corner].into_iter().chain(&across.values));
        for row in self.points.chunk_by(|a, b| a.setting[0] == b.setting[0]) {
            let cell = |index| {
                let point = row.iter().find(|point| point.setting[1] == index);
                point.map(|point| number::decimal(&point.values[column])).unwrap_or_default()
            };
            let label = down.values[row[0].setting[0]].clone();
            table.row([label].into_iter().chain((0..across.values.len()).map(cell)));
        }
        format!("{}\n{}", self.columns[column], table.text("  "))
    }

    pub fn json(&self) -> Json {
        let rows: Json = self.points.iter().map(|point| self.point_json(point)).collect();
        json!({"rows": rows, "warnings": self.warnings})
    }

    fn point_json(&self, point: &Point) -> Json {
        let values = self.columns.iter().zip(point.values.iter().map(crate::views::number_json));
        json!({
            "settings": self.setting_json(point),
            "values": Json::from_iter(values.filter(|(formula, _)| *formula != NEVER_ENDS)),
            "never_ends": crate::views::number_json(&point.endless_share()),
        })
    }

    fn setting_json(&self, point: &Point) -> Json {
        self.names().zip(self.taken(point).map(|value| self.program.show(value))).collect()
    }

    /// Where some number of a column is not exact, a column of errors follows it.
    pub fn csv(&self) -> String {
        let is_bound = |column: usize| {
            self.points.iter().any(|point| point.values[column].error() != Some(0.0))
        };
        let bounds: Vec<_> = (0..self.columns.len()).map(is_bound).collect();
        let headings = self.columns.iter().zip(&bounds).flat_map(|(name, is_bound)| {
            [name.clone()].into_iter().chain(is_bound.then(|| format!("error of {name}")))
        });
        let mut table = Table::new(self.names().map(str::to_owned).chain(headings));
        for point in &self.points {
            let values = point.values.iter().zip(&bounds).flat_map(|(value, is_bound)| {
                [odds::plain(value)].into_iter().chain(is_bound.then(|| odds::plain_error(value)))
            });
            table.row(
                self.taken(point).map(|value| odds::csv_value(self.program, value)).chain(values),
            );
        }
        table.csv()
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    fn labels(&self, setting: &[usize]) -> impl Iterator<Item = &str> {
        self.parameters.iter().zip(setting).map(|(parameter, &index)| &*parameter.values[index])
    }
}
