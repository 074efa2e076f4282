//! A sweep as lines, or as a heat map where two parameters both have many values.

use fairground_lang::Value;

use super::{Point, Sweep};
use crate::views::chart::{self, Axis, COLOURS, Chart};
use crate::views::odds::title;

/// A line with more points than this has no dots.
const MOST_DOTS: usize = 40;

impl Sweep<'_> {
    /// One chart for each column. There must be one or two parameters.
    pub fn svg(&self) -> String {
        let height = if self.columns.len() > 1 { 170.0 } else { 280.0 };
        let chart = |column| self.chart(column).subtitle(&self.fixed().join(", ")).height(height);
        chart::stack(&(0..self.columns.len()).map(chart).collect::<Vec<_>>())
    }

    fn chart(&self, column: usize) -> Chart {
        let name = &self.columns[column];
        let title = format!("{}: {name}", title(self.program));
        let second = self.parameters.get(1);
        if second.is_some_and(|second| second.values.len() > COLOURS.len()) {
            let names =
                |i: usize| Axis::names(&self.parameters[i].name, &self.parameters[i].values);
            let cell = |at: &Point| {
                (at.setting[0] as f64, at.setting[1] as f64, at.values[column].to_f64())
            };
            return Chart::new(&title, names(0), names(1)).heat(name, self.points.iter().map(cell));
        }
        let first = &self.parameters[0];
        let all = |test: fn(&Value) -> bool| {
            self.points.iter().all(|point| test(&point.params[first.index]))
        };
        let is_number = all(Value::is_number);
        let x = match is_number {
            true if all(|value| matches!(value, Value::Int(_))) => Axis::whole(&first.name),
            true => Axis::linear(&first.name),
            false => Axis::names(&first.name, &first.values),
        };
        let with_series = |chart: Chart, series: usize| {
            let label = second.map(|second| format!("{} = {}", second.name, second.values[series]));
            let own = self
                .points
                .iter()
                .filter(|point| point.setting.get(1).is_none_or(|&i| i == series));
            let x = |point: &Point| {
                if is_number { point.params[first.index].to_f64() } else { point.setting[0] as f64 }
            };
            let mut points: Vec<_> =
                own.map(|point| (x(point), point.values[column].to_f64())).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let label = label.unwrap_or_default();
            if !is_number {
                return chart.bars(&label, points);
            }
            // A line across a setting that has no number would make one up.
            let stretches = points.split(|point| !point.1.is_finite());
            let chart = stretches.fold(chart, |chart, part| chart.line(&label, part.to_vec()));
            if points.len() <= MOST_DOTS { chart.dots(&label, points) } else { chart }
        };
        let series = 0..second.map_or(1, |second| second.values.len());
        series.fold(Chart::new(&title, x, Axis::linear(name)), with_series)
    }
}
