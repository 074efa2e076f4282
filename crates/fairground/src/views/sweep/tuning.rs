//! The settings of a sweep that meet a target, or come nearest to it.

use fairground_base::words::{counted, printable};
use fairground_base::{Number, number};
use serde_json::{Value as Json, json};

use super::{Point, Sweep};
use crate::views::odds::NEVER_ENDS;
use crate::views::table::Table;

/// Text shows at least this many of the nearest settings.
const RUNNERS_UP: usize = 5;
const PASSED_OVER: &str = "Settings at which a round may never end are passed over";

pub struct Tuning<'a> {
    /// Its last column says by how much each setting misses the target.
    pub sweep: &'a Sweep<'a>,
    pub target: &'a str,
    /// Whether the nearest settings will do when none meets the target.
    pub closest: bool,
}

impl Tuning<'_> {
    /// The settings that answer the question.
    pub fn found(&self) -> Vec<&Point> {
        let meeting = self.with_verdict(Some(true));
        if !meeting.is_empty() || !self.closest {
            return meeting;
        }
        let ranked = self.ranked();
        let is_tied = |point: &&Point| match (miss(point), miss(ranked[0])) {
            (Number::Exact(own), Number::Exact(best)) => own == best,
            (own, best) => {
                own.to_f64() - best.to_f64() <= own.error().into_iter().chain(best.error()).sum()
            }
        };
        ranked.iter().copied().filter(is_tied).collect()
    }

    pub fn text(&self) -> String {
        let (sweep, target) = (self.sweep, printable(self.target));
        let (found, columns) = (self.found(), sweep.columns.len());
        let tried = counted(sweep.points.len(), "setting");
        let table =
            |points: &[&Point], columns| sweep.table(points.iter().copied(), columns).text("  ");
        let undecided = self.with_verdict(None);
        let meets = if undecided.is_empty() { "meets" } else { "is known to meet" };
        let mut blocks = vec![match found.first() {
            Some(point) if point.meets == Some(true) => {
                let verb = if found.len() == 1 { "meets" } else { "meet" };
                format!(
                    "{} of {tried} {verb} {target}\n{}",
                    found.len(),
                    table(&found, columns - 1)
                )
            }
            Some(_) => {
                let mut nearest = self.ranked();
                nearest.truncate(found.len().max(RUNNERS_UP));
                format!(
                    "None of {tried} {meets} {target}. The nearest come first:\n{}",
                    table(&nearest, columns)
                )
            }
            None if self.closest => format!("None of {tried} comes near {target}.\n"),
            None => format!("None of {tried} {meets} {target}. `--closest` shows the nearest.\n"),
        }];
        if !undecided.is_empty() {
            let is_proven = |point: &&Point| {
                point.values[..columns - 1].iter().all(|value| value.error().is_some())
            };
            let advice = match undecided.iter().all(is_proven) {
                true => "These are too close to call from a bound. Try --exact, or `within`:",
                false => {
                    "These are undecided. Some numbers are undefined, or have no proven error:"
                }
            };
            blocks.push(format!("{advice}\n{}", table(&undecided, columns)));
        }
        if sweep.endless().next().is_some() {
            let mut table = Table::new(sweep.names().chain([NEVER_ENDS]));
            for point in sweep.endless() {
                let share = number::percent(&point.endless_share());
                table.row(sweep.labels(&point.setting).chain([&*share]));
            }
            blocks.push(format!("{PASSED_OVER}:\n{}", table.text("  ")));
        }
        sweep.page(blocks)
    }

    pub fn json(&self) -> Json {
        let (sweep, found) = (self.sweep, self.found());
        let settings = |points: &[&Point]| {
            Json::from_iter(points.iter().map(|point| sweep.setting_json(point)))
        };
        let passed_over = sweep.endless().next().map(|_| format!("{PASSED_OVER}."));
        json!({
            "settings": settings(&found),
            "met": found.iter().any(|point| point.meets == Some(true)),
            "undecided": settings(&self.with_verdict(None)),
            "rows": Json::from_iter(found.iter().map(|point| sweep.point_json(point))),
            "passed_over": Json::from_iter(sweep.endless().map(|point| sweep.point_json(point))),
            "warnings": Json::from_iter(passed_over.iter().chain(&sweep.warnings).cloned()),
        })
    }

    /// Whether the target is of a kind that settings cannot be nearer to or further from.
    pub fn has_no_distance(&self) -> bool {
        let is_measured = |point: &Point| *miss(point) != Number::Undefined;
        self.candidates().next().is_some() && !self.candidates().any(is_measured)
    }

    /// A game that may never end is no answer, whatever its figures.
    fn candidates(&self) -> impl Iterator<Item = &Point> {
        self.sweep.points.iter().filter(|point| point.never_ends.is_none())
    }

    fn with_verdict(&self, verdict: Option<bool>) -> Vec<&Point> {
        self.candidates().filter(|point| point.meets == verdict).collect()
    }

    /// The nearest first.
    fn ranked(&self) -> Vec<&Point> {
        let points = self.candidates();
        let mut ranked: Vec<_> = points.filter(|point| miss(point).to_f64().is_finite()).collect();
        ranked.sort_by_cached_key(|point| match miss(point) {
            Number::Exact(exact) => Some(exact.clone()),
            other => other.to_f64().try_into().ok(),
        });
        ranked
    }
}

fn miss(point: &Point) -> &Number {
    point.values.last().expect("a tuning has a column of misses")
}
