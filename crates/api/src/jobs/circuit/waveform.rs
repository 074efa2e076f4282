//! A signal's course, gathered in a fixed amount of memory however long the run.

use std::ops::Range;

use fairground_circuit::{Indicator, Transient};

/// Slices of time, two or so to a pixel.
const SLICES: usize = 1400;

/// A time and a value.
pub type Point = (f64, f64);

pub struct Waveform {
    pub signal: Indicator,
    /// The first, lowest, highest and last point of each slice.
    slices: Vec<Option<[Point; 4]>>,
}

impl Waveform {
    pub(super) fn new(signal: Indicator) -> Waveform {
        Waveform { signal, slices: vec![None; SLICES] }
    }

    pub(super) fn add(&mut self, run: &Transient, span: &Range<f64>) {
        let point = (run.time(), run.read(&self.signal));
        let share = (point.0 - span.start) / (span.end - span.start);
        let slice = ((share * SLICES as f64) as usize).min(SLICES - 1);
        let [_, lowest, highest, last] = self.slices[slice].get_or_insert([point; 4]);
        *last = point;
        if point.1 < lowest.1 {
            *lowest = point;
        } else if point.1 > highest.1 {
            *highest = point;
        }
    }

    /// In order of time.
    pub fn points(&self) -> Vec<Point> {
        let mut points: Vec<Point> = self.slices.iter().flatten().flatten().copied().collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points
    }
}
