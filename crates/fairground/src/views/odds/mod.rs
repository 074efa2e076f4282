//! The odds of a game, as text, JSON, a table and a picture.

mod by;
pub mod claims;
pub mod histogram;
mod text;

use fairground_lang::{Program, Type, Value};
use fairground_solve::{Distribution, Number, Odds, ReportOdds};
use serde_json::{Map, Value as Json, json};

pub use text::endless;

use super::chart::{self, Chart};
use super::number;
use super::table::{Table, printable};
use crate::built_in::description;

pub const PERCENTILES: [u32; 5] = [5, 25, 50, 75, 95];
/// Heads the column with the share of rounds that never end. No report can have this name.
pub const NEVER_ENDS: &str = "never ends";

/// Odds, and which part of them to show.
pub struct View<'a> {
    pub program: &'a Program,
    pub odds: &'a Odds,
    /// The reports to show, by their index.
    pub reports: Vec<usize>,
    /// The report whose values [`Odds::by`] lists.
    pub by: Option<usize>,
    /// Whether text lists every value, however many there are.
    pub every_value: bool,
    /// How the players choose, such as "best play".
    pub play: Option<String>,
}

impl<'a> View<'a> {
    /// Shows every report.
    pub fn new(program: &'a Program, odds: &'a Odds) -> Self {
        let (reports, play) = ((0..odds.reports.len()).collect(), program.choice);
        let play = play.map(|_| "best play".to_owned());
        View { program, odds, reports, by: None, every_value: false, play }
    }

    pub fn json(&self) -> Json {
        let reports =
            self.shown().map(|(_, report)| (report.name.clone(), self.report_json(report)));
        let mut json = json!({
            "parameters": parameters_json(self.program),
            "never_ends": number::json(&self.odds.never_ends),
            "claims": claims::json(self.program, &self.odds.claims),
            "warnings": self.odds.warnings,
            "states": self.odds.states,
        });
        json["reports"] = Json::Object(reports.collect());
        if let Some(kept) = &self.odds.kept {
            json["kept"] = number::json(kept);
        }
        if self.by.is_some() {
            json["by"] = self.by_json();
        }
        json
    }

    fn report_json(&self, report: &ReportOdds) -> Json {
        let mut json = json!({});
        for (name, number) in [("mean", &report.mean), ("variance", &report.variance)] {
            if let Some(number) = number {
                json[name] = number::json(number);
            }
        }
        if let Some(distribution) = &report.distribution {
            add_distribution(&mut json, self.program, distribution);
        }
        json
    }

    /// Where a round may never end, each row has the share of such rounds too.
    pub fn csv(&self) -> String {
        match self.odds.may_never_end {
            true => self.table().beside(NEVER_ENDS, &plain(&self.odds.never_ends)).csv(),
            false => self.table().csv(),
        }
    }

    /// The distributions, or the table of `by`, or else the means.
    fn table(&self) -> Table {
        if let Some(by) = self.by {
            return self.by_table(by, |value| csv_value(self.program, value), plain, plain);
        }
        let distributions = self.distributions().map(|(report, listed)| (&*report.name, listed));
        let mut distributions = distributions.peekable();
        if distributions.peek().is_some() {
            return distributions_table(self.program, "report", distributions);
        }
        let mut table = Table::new(["report", "mean", "numerator", "denominator", "error"]);
        for (_, report) in self.shown() {
            if let Some(mean) = &report.mean {
                table.row([report.name.clone()].into_iter().chain(csv_number(mean)));
            }
        }
        table
    }

    pub fn svg(&self) -> String {
        let charts: Vec<Chart> = match self.by {
            Some(by) => vec![self.by_chart(by)],
            None => self.distributions().map(|(report, all)| self.chart(report, all)).collect(),
        };
        let height = if charts.len() > 1 { 150.0 } else { 280.0 };
        chart::stack(&charts.into_iter().map(|chart| chart.height(height)).collect::<Vec<_>>())
    }

    fn chart(&self, report: &ReportOdds, distribution: &Distribution) -> Chart {
        let is_number = distribution.listed.iter().any(|(value, _)| value.is_number());
        let mean = report.mean.iter().map(|mean| format!("mean {}", number::decimal(mean)));
        let deviation = (report.variance.iter())
            .map(|variance| format!("standard deviation {}", number::deviation(variance)));
        let facts = mean.chain(deviation).filter(|_| is_number);
        let label = match self.program.players.contains(&report.name) {
            true => format!("winnings of {}", report.name),
            false => report.name.clone(),
        };
        let title = format!("{}: {label}", title(self.program));
        histogram::chart(self.program, &title, &label, distribution).subtitle(&self.subtitle(facts))
    }

    /// Some facts, between the share of rounds that never end and the parameters.
    fn subtitle(&self, facts: impl IntoIterator<Item = String>) -> String {
        let all = endless_in_short(self.odds).into_iter().chain(facts);
        all.chain(parameters(self.program)).collect::<Vec<_>>().join(", ")
    }

    fn shown(&self) -> impl Iterator<Item = (&'a Type, &'a ReportOdds)> {
        self.reports
            .iter()
            .map(|&index| (&self.program.reports[index].of, &self.odds.reports[index]))
    }

    fn distributions(&self) -> impl Iterator<Item = (&'a ReportOdds, &'a Distribution)> {
        self.shown().filter_map(|(_, report)| Some((report, report.distribution.as_ref()?)))
    }
}

/// `25% of rounds never end`, for a picture.
pub fn endless_in_short(odds: &Odds) -> Option<String> {
    odds.may_never_end.then(|| format!("{} of rounds never end", number::percent(&odds.never_ends)))
}

/// What the rules call themselves before a colon in their first line, or else their file's name.
pub fn title(program: &Program) -> &str {
    const LONGEST: usize = 30;
    let named = description(program.source.text()).split_once(':').map(|(title, _)| title);
    let name = program.source.name();
    let file = || name.strip_suffix(".fair")?.rsplit(std::path::is_separator).next();
    named.filter(|title| title.len() <= LONGEST).or_else(file).unwrap_or(name)
}

/// The first line of the rules, then the parameters and how the players choose.
pub fn heading(program: &Program, play: Option<&str>) -> String {
    heading_with(program, &parameters(program), play)
}

/// As [`heading`], naming only these parameters.
pub fn heading_with(program: &Program, parameters: &[String], play: Option<&str>) -> String {
    let mut terms = vec![];
    terms.extend((!parameters.is_empty()).then(|| parameters.join(", ")));
    terms.extend(play.map(str::to_owned));
    let terms =
        if terms.is_empty() { String::new() } else { format!("With {}.", terms.join(" and ")) };
    let lines = [description(program.source.text()), &terms];
    lines.iter().filter(|line| !line.is_empty()).map(|line| printable(line) + "\n").collect()
}

/// `name = value`, with long values cut.
pub fn parameters(program: &Program) -> Vec<String> {
    let cut = |value| chart::fitted(&program.show(value), 280.0);
    program.params.iter().map(|(name, value)| format!("{name} = {}", cut(value))).collect()
}

pub fn parameters_json(program: &Program) -> Json {
    let entry = |(name, value): &(String, Value)| (name.clone(), program.show(value).into());
    Json::Object(program.params.iter().map(entry).collect())
}

/// Adds the fields `percentiles`, `unlisted` and `distribution`.
pub fn add_distribution(json: &mut Json, program: &Program, distribution: &Distribution) {
    if distribution.listed.iter().any(|(value, _)| value.is_number()) {
        let shown = |percent| distribution.percentile(percent).map(|value| program.show(value));
        let entries = PERCENTILES.map(|percent| (percent.to_string(), json!(shown(percent))));
        json["percentiles"] = Map::from_iter(entries).into();
    }
    let entry = |(value, probability): &(Value, Number)| {
        let fields =
            [("value", program.show(value).into()), ("probability", number::json(probability))];
        Json::from_iter(fields)
    };
    json["unlisted"] = number::json(&distribution.unlisted);
    json["distribution"] = distribution.listed.iter().map(entry).collect();
}

/// One row for each value of each named distribution. `kind` heads the column of names.
pub fn distributions_table<'a>(
    program: &Program,
    kind: &str,
    distributions: impl Iterator<Item = (&'a str, &'a Distribution)>,
) -> Table {
    let mut table = Table::new([kind, "value", "probability", "numerator", "denominator", "error"]);
    for (name, distribution) in distributions {
        let listed = distribution.listed.iter().map(|(value, p)| (csv_value(program, value), p));
        let rest = Some(("unlisted".into(), &distribution.unlisted)).filter(|(_, p)| !p.is_zero());
        for (value, probability) in listed.chain(rest) {
            table.row([name.to_owned(), value].into_iter().chain(csv_number(probability)));
        }
    }
    table
}

/// A spreadsheet would read `1/2` as a date.
pub fn csv_value(program: &Program, value: &Value) -> String {
    match value {
        Value::Big(number) if !number.is_int() => number::significant(number, 15),
        other => program.show(other),
    }
}

/// A decimal, a numerator, a denominator and an error.
fn csv_number(number: &Number) -> [String; 4] {
    let (numerator, denominator) = (number.exact())
        .map(|exact| (exact.numerator().to_string(), exact.denominator().to_string()))
        .unwrap_or_default();
    [plain(number), numerator, denominator, plain_error(number)]
}

/// Empty where no bound is proven.
pub fn plain_error(number: &Number) -> String {
    number.error().map(|error| number::float(error, 15)).unwrap_or_default()
}

/// A decimal with all the digits that a spreadsheet keeps.
pub fn plain(number: &Number) -> String {
    match number {
        Number::Exact(exact) => number::significant(exact, 15),
        Number::Bounded { value, .. } | Number::Estimate(value) => number::float(*value, 15),
        other => number::decimal(other),
    }
}
