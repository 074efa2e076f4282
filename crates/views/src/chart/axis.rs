//! Axes: their range, their ticks, and where a value falls on them.

use fairground_base::number;
use fairground_base::words::{grouped, printable};

use super::{fitted, text_width};

const WIDEST_NAME: f64 = 150.0;

#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    scale: Scale,
    range: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Scale {
    Linear,
    Whole,
    Percent,
    Logarithmic,
    Names(Vec<String>),
}

impl Axis {
    pub fn linear(label: &str) -> Self {
        Axis::new(label, Scale::Linear)
    }

    /// Ticks fall on whole numbers only.
    pub fn whole(label: &str) -> Self {
        Axis::new(label, Scale::Whole)
    }

    /// 0.25 reads as 25%.
    pub fn percent(label: &str) -> Self {
        Axis::new(label, Scale::Percent)
    }

    /// For values above 0.
    pub fn logarithmic(label: &str) -> Self {
        Axis::new(label, Scale::Logarithmic)
    }

    /// The names stand at 0, 1, 2 and so on.
    pub fn names(label: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| fitted(&printable(name.as_ref()), WIDEST_NAME));
        Axis::new(label, Scale::Names(names.collect()))
    }

    /// Fixes the ends, which otherwise follow the data. What lies beyond is drawn at the edge.
    pub fn range(self, low: f64, high: f64) -> Self {
        Axis { range: Some((low, high)), ..self }
    }

    fn new(label: &str, scale: Scale) -> Self {
        Axis { label: printable(label), scale, range: None }
    }

    /// Lays the axis over `values`. With `round`, its ends move out to the next ticks.
    pub(super) fn fit(&self, values: &[f64], length: f64, upright: bool, round: bool) -> Ruler {
        let logarithmic = self.scale == Scale::Logarithmic;
        let fixed = self.range.map(|(low, high)| [low, high]);
        let values = fixed.as_ref().map_or(values, |ends| ends);
        let (mut low, mut high) = ends(values.iter().map(|&value| stretch(value, logarithmic)));
        let mut count = (length / if upright { 45.0 } else { 60.0 }).max(2.0);
        if round && fixed.is_none() {
            let step = self.step((high - low) / count);
            (low, high) = ((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step);
            count = (high - low) / step;
        }
        if matches!(self.scale, Scale::Whole | Scale::Names(_)) && high - low <= 2.0 * count + 1.0 {
            count = high - low;
        }
        loop {
            let ticks = self.ticks(low, high, self.step((high - low) / count));
            let room = |label: &str| if upright { 16.0 } else { text_width(label) + 10.0 };
            let widest = ticks.iter().map(|(_, label)| room(label)).fold(0.0, f64::max);
            if ticks.len() < 3 || widest * (ticks.len() - 1) as f64 <= length {
                return Ruler { low, high, length, logarithmic, ticks };
            }
            count /= 1.5;
        }
    }

    /// The least of 1, 2 or 5 times a power of ten that is at least `least`.
    fn step(&self, least: f64) -> f64 {
        let unit = 10f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|times| times * unit);
        let step = steps.into_iter().find(|&step| step >= least * 0.999).unwrap_or(10.0 * unit);
        if matches!(self.scale, Scale::Linear | Scale::Percent) { step } else { step.max(1.0) }
    }

    fn ticks(&self, low: f64, high: f64, step: f64) -> Vec<(f64, String)> {
        let (first, last) = ((low / step - 1e-9).ceil(), (high / step + 1e-9).floor());
        let tick = |index: usize| {
            let value = (first + index as f64) * step;
            Some(match &self.scale {
                Scale::Linear | Scale::Whole => (value, label(value)),
                Scale::Percent => (value, label(100.0 * value) + "%"),
                Scale::Logarithmic => (10f64.powf(value), label(10f64.powf(value))),
                Scale::Names(_) if value < 0.0 => return None,
                Scale::Names(names) => (value, names.get(value as usize)?.clone()),
            })
        };
        (0..(last - first + 1.0) as usize).filter_map(tick).collect()
    }
}

/// An axis that has been given its range and its length in pixels.
pub(super) struct Ruler {
    low: f64,
    high: f64,
    pub length: f64,
    logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Ruler {
    /// The distance from the low end.
    pub fn place(&self, value: f64) -> f64 {
        let share = (stretch(value, self.logarithmic) - self.low) / (self.high - self.low);
        self.length * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }
    }
}

fn stretch(value: f64, logarithmic: bool) -> f64 {
    if logarithmic { value.log10() } else { value }
}

/// The least and the greatest value, moved apart if floats could not tell the ticks between them.
pub(super) fn ends(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values = values.filter(|value| value.is_finite()).map(|value| value.clamp(-1e300, 1e300));
    let (low, high) = values
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 1.0));
    let size = low.abs().max(high.abs());
    match size {
        ..1e-300 => (-1.0, 1.0),
        _ if high - low < 1e-10 * size => (low - size / 10.0, high + size / 10.0),
        _ => (low, high),
    }
}

fn label(value: f64) -> String {
    match value.abs() {
        size @ 1e4..1e10 if (size - size.round()).abs() < 1e-4 => {
            format!("{}{}", if value < 0.0 { "-" } else { "" }, grouped(size.round() as u64))
        }
        _ => number::float(value, 12),
    }
}
