//! Waveforms as SVG, gathered in a fixed amount of memory however long the run.

use std::ops::Range;

use fairground_circuit::{Indicator, Transient};

use super::unit;
use crate::views::chart::{self, Axis, Chart};

/// Slices of time, two or so to a pixel.
const SLICES: usize = 1400;
/// With more signals than this, those of one kind share a chart.
const SEPARATE: usize = 8;

type Point = (f64, f64);

pub struct Plot {
    span: Range<f64>,
    /// For each signal, the first, lowest, highest and last point of each slice.
    curves: Vec<(Indicator, Vec<Option<[Point; 4]>>)>,
}

impl Plot {
    pub fn new(span: Range<f64>, signals: Vec<Indicator>) -> Plot {
        Plot { span, curves: signals.into_iter().map(|one| (one, vec![None; SLICES])).collect() }
    }

    pub fn add(&mut self, run: &Transient) {
        let share = (run.time() - self.span.start) / (self.span.end - self.span.start);
        let slice = ((share * SLICES as f64) as usize).min(SLICES - 1);
        for (signal, slices) in &mut self.curves {
            let point = (run.time(), run.read(signal));
            let [_, lowest, highest, last] = slices[slice].get_or_insert([point; 4]);
            *last = point;
            if point.1 < lowest.1 {
                *lowest = point;
            } else if point.1 > highest.1 {
                *highest = point;
            }
        }
    }

    pub fn svg(&self, title: &str) -> String {
        let mut groups: Vec<Vec<(&Indicator, Vec<Point>)>> = vec![];
        for (signal, slices) in &self.curves {
            let mut points: Vec<Point> = slices.iter().flatten().flatten().copied().collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let is_crowded = self.curves.len() > SEPARATE;
            match groups.iter_mut().find(|group| is_crowded && group[0].0.kind == signal.kind) {
                Some(group) => group.push((signal, points)),
                None => groups.push(vec![(signal, points)]),
            }
        }
        let (second, prefix) = scale(self.span.end);
        let time = Axis::linear(&format!("time ({prefix}s)"))
            .range(self.span.start / second, self.span.end / second);
        let height = if groups.len() == 1 { 280.0 } else { 180.0 };
        let draw = |(index, group): (usize, &Vec<(&Indicator, Vec<Point>)>)| {
            let values = group.iter().flat_map(|(_, points)| points).map(|point| point.1.abs());
            let unit = unit(group[0].0);
            let (size, prefix) =
                scale(if unit.is_empty() { 1.0 } else { values.fold(0.0, f64::max) });
            let title = if index == 0 { title } else { "" };
            let chart = Chart::new(title, time.clone(), Axis::linear(&format!("{prefix}{unit}")));
            group.iter().fold(chart.height(height), |chart, (signal, points)| {
                chart.line(&signal.name, points.iter().map(|(x, y)| (x / second, y / size)))
            })
        };
        chart::stack(&groups.iter().enumerate().map(draw).collect::<Vec<_>>())
    }
}

/// The unit in which a size reads well, and its prefix.
fn scale(size: f64) -> (f64, &'static str) {
    const SCALES: [(f64, &str); 5] =
        [(1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n"), (1e-12, "p")];
    SCALES.into_iter().find(|(unit, _)| size >= *unit).unwrap_or(SCALES[0])
}
