//! The means of the other reports, for each value of one.

use fairground_lang::Value;
use fairground_lang::program::Reading;
use fairground_solve::{Number, Row};
use serde_json::{Value as Json, json};

use super::{NEVER_ENDS, View, title};
use crate::views::chart::{Axis, Chart};
use crate::views::number;
use crate::views::table::Table;

/// Without `every_value`, text has no more rows than this.
const MOST_ROWS: usize = 60;

impl View<'_> {
    pub(super) fn by_text(&self, by: usize) -> String {
        let shown = |value: &Value| self.program.show(value);
        let text = self.by_table(by, shown, number::percent, number::short).text("  ");
        let rows = if self.every_value { usize::MAX } else { MOST_ROWS };
        let name = &self.program.reports[by].name;
        let mut lines = format!("The means for each value of {name}\n");
        lines.extend(text.split_inclusive('\n').take(rows.saturating_add(1)));
        if self.odds.by.len() > rows {
            let left = number::counted((self.odds.by.len() - rows) as u64, "more row");
            lines += &format!("  and {left}: --all shows them\n");
        }
        lines
    }

    pub(super) fn by_table(
        &self,
        by: usize,
        value: impl Fn(&Value) -> String,
        probability: fn(&Number) -> String,
        mean: fn(&Number) -> String,
    ) -> Table {
        let name = |report: usize| self.program.reports[report].name.as_str();
        let others = self.others();
        let mut table =
            Table::new([name(by), "chance"].into_iter().chain(others.iter().map(|&i| name(i))));
        for row in &self.odds.by {
            let means = others.iter().map(|&i| row.means[i].as_ref().map(mean).unwrap_or_default());
            table.row([value(&row.value), probability(&row.probability)].into_iter().chain(means));
        }
        if self.odds.may_never_end && matches!(self.program.reports[by].reading, Reading::Final(_))
        {
            table.row([NEVER_ENDS.to_owned(), probability(&self.odds.never_ends)]);
        }
        table
    }

    pub(super) fn by_json(&self) -> Json {
        let others = self.others();
        let entry = |row: &Row| {
            let means = others.iter().filter_map(|&other| {
                Some((&self.program.reports[other].name, number::json(row.means[other].as_ref()?)))
            });
            json!({
                "value": self.program.show(&row.value),
                "probability": number::json(&row.probability),
                "means": Json::from_iter(means),
            })
        };
        self.odds.by.iter().map(entry).collect()
    }

    pub(super) fn by_chart(&self, by: usize) -> Chart {
        let (name, rows) = (&self.program.reports[by].name, &self.odds.by);
        let numbers = rows.iter().all(|row| row.value.is_number());
        let x = match numbers {
            true => Axis::linear(name),
            false => Axis::names(name, rows.iter().map(|row| self.program.show(&row.value))),
        };
        let title = format!("{}: means by {name}", title(self.program));
        let chart = Chart::new(&title, x, Axis::linear("mean"));
        let with_report = |chart: Chart, other: usize| {
            let points = rows.iter().enumerate().filter_map(|(position, row)| {
                let x = if numbers { row.value.to_f64() } else { position as f64 };
                Some((x, row.means[other].as_ref()?.to_f64()))
            });
            let name = &self.program.reports[other].name;
            if numbers { chart.line(name, points) } else { chart.bars(name, points) }
        };
        self.others().into_iter().fold(chart, with_report).subtitle(&self.subtitle([]))
    }

    /// The reports that get a column.
    fn others(&self) -> Vec<usize> {
        let has_mean = |report: usize| self.odds.by.iter().any(|row| row.means[report].is_some());
        let shown = self.reports.iter().copied();
        shown.filter(|&report| Some(report) != self.by && has_mean(report)).collect()
    }
}
