//! Results from a real machine or real dice.

mod grid;
pub(crate) mod place;
mod read;

pub use read::Layout;

use crate::error::Result;
use crate::sample::Sample;
use crate::settings::{DOUBT, FALSE_ALARMS};
use crate::{Expected, Kind, Report, Settings, Verdict, bias, dependence, stats};

/// Bias gets this share of the false alarms, if dependence can be checked too.
const BIAS_SHARE: f64 = 0.65;

/// Outcomes, in the order in which they came or as counts.
#[derive(Clone)]
pub struct Tally<'a> {
    sample: Sample<'a>,
    /// How the text was understood.
    notes: Vec<String>,
}

/// Which look at the results this is. Looking often must not raise the chance of a false alarm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Only,
    /// One of any number of looks at a growing list, counted from 0.
    Repeated(u32),
}

impl Look {
    fn share(self) -> f64 {
        match self {
            Look::Only => 1.0,
            // These add up to 1.
            Look::Repeated(look) => 10.0 / ((f64::from(look) + 10.0) * (f64::from(look) + 11.0)),
        }
    }
}

impl<'a> Tally<'a> {
    /// Reads a list of outcomes or a table of counts, as a spreadsheet, a person or a sketch
    /// writes it.
    pub fn read(text: &str, expected: &'a Expected, layout: &Layout) -> Result<Tally<'a>> {
        read::read(text, expected, layout)
    }

    /// Outcomes in the order in which they came.
    pub fn of(outcomes: impl IntoIterator<Item = impl AsRef<str>>, expected: &'a Expected) -> Self {
        let mut sample = Sample::new(read::NAME, expected);
        sample.add_run(outcomes);
        Tally { sample, notes: vec![] }
    }

    /// The number of results.
    pub fn total(&self) -> u64 {
        self.sample.total()
    }

    /// Whether the order of the results is known.
    pub fn is_ordered(&self) -> bool {
        !self.sample.runs.is_empty()
    }

    pub fn audit(&self, settings: &Settings, look: Look) -> Report {
        let (sample, total) = (&self.sample, self.total());
        let mut report = Report { notes: self.notes.clone(), rounds: total, ..Report::new() };
        let alarms = FALSE_ALARMS * look.share();
        let for_bias = if self.is_ordered() { BIAS_SHARE * alarms } else { alarms };
        report.findings.extend(bias::check(sample, for_bias));
        report.checked(Kind::Bias, format!("The shares of {total} results."));
        if self.is_ordered() {
            report.findings.extend(dependence::check(sample, alarms - for_bias));
            report.checked(Kind::Dependence, "Repeats, steps, pairs, runs and cycles.".to_owned());
        } else {
            let reason = "Dependence: that needs the results in the order in which they came.";
            report.not_checked.push(reason.to_owned());
        }
        let reason = "Cold start, timing, sequence and rules: those need the machine itself.";
        report.not_checked.push(reason.to_owned());
        report.shares.push(sample.shares(look.share()));
        report.conclude(settings.tolerance, None);
        if report.verdict == Verdict::Undecided {
            let more = self.more_needed(settings.tolerance, look);
            report.reason += &format!(" A verdict needs about {more} more results.");
            report.more_needed = Some(more);
        }
        report
    }

    /// How many more results prove the bound more often than not, if they follow the rules.
    fn more_needed(&self, tolerance: f64, look: Look) -> u64 {
        /// The worst of the new deviations is about this many standard deviations.
        const LUCK: f64 = 0.8;
        let (expected, total) = (self.sample.expected, self.total() as f64);
        let sure = stats::score(DOUBT * look.share().min(0.5));
        let is_enough = |&more: &f64| {
            expected.groups.iter().all(|codes| {
                let (chance, all) = (expected.chance_of(codes), total + more);
                let excess = (self.sample.count_of(codes) as f64 - chance * total).abs();
                let spread = (chance * (1.0 - chance)).sqrt();
                let margin = spread * (sure * all.sqrt() + LUCK * more.sqrt()) + sure * sure / 2.0;
                (excess + margin) / all <= tolerance
            })
        };
        let round_numbers = (1..18).flat_map(|power| {
            [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].map(|lead| lead * 10f64.powi(power))
        });
        round_numbers.into_iter().find(is_enough).map_or(u64::MAX, |more| more as u64)
    }
}
