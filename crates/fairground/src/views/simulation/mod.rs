//! The results of a simulation, beside the exact values: as text, JSON and a picture.

mod claims;
pub mod story;
mod text;

use fairground_base::words::{counted, grouped};
use fairground_base::{Diagnostic, Number, number};
use fairground_lang::{Program, Type};
use fairground_simulate::{Doubt, Ending, Estimate, Simulation};
use fairground_solve::Odds;
use serde_json::{Value as Json, json};

use super::chart::{self, Axis, Chart};
use super::odds;
use claims::Finding;

/// More charts than this make a picture that nobody can open.
const MOST_CHARTS: usize = 24;

pub struct View<'a> {
    program: &'a Program,
    simulation: &'a Simulation,
    seed: u64,
    exact: Option<&'a Odds>,
    /// A fault that the solver came to, although no round did.
    unmet_fault: Option<&'a Diagnostic>,
    findings: Vec<Finding>,
    /// How the players choose, such as "best play".
    pub play: Option<String>,
}

impl<'a> View<'a> {
    /// `exact` is what the solver made of the same game, if it was asked.
    pub fn new(
        program: &'a Program,
        simulation: &'a Simulation,
        seed: u64,
        exact: Option<&'a Result<Odds, Diagnostic>>,
    ) -> Result<Self, Diagnostic> {
        let unmet_fault =
            exact.and_then(|exact| exact.as_ref().err()).filter(|error| !error.is_limit());
        let exact = exact.and_then(|exact| exact.as_ref().ok());
        let findings = claims::findings(program, simulation, exact)?;
        Ok(View { program, simulation, seed, exact, unmet_fault, findings, play: None })
    }

    pub fn any_claim_fails(&self) -> bool {
        self.findings.iter().any(|finding| finding.holds() == Some(false))
    }

    /// The reports that have a mean, by their index.
    fn estimates(&self) -> impl Iterator<Item = (usize, &'a Estimate)> + use<'a> {
        let reports = self.simulation.reports.iter().enumerate();
        reports.filter_map(|(index, report)| Some((index, report.estimate.as_ref()?)))
    }

    /// Only a mean that is exact, whose error is proven, or that rounds without an end make undefined.
    fn exact_mean(&self, report: usize) -> Option<&'a Number> {
        let exact = self.exact?;
        let is_undefined = |mean| exact.may_never_end && mean == &Number::Undefined;
        exact.reports[report].mean.as_ref().filter(|&it| it.error().is_some() || is_undefined(it))
    }

    fn exact_variance(&self, report: usize) -> Option<&'a Number> {
        self.exact?.reports[report].variance.as_ref()
    }

    fn agrees(&self, report: usize) -> Option<bool> {
        let estimate = self.simulation.reports[report].estimate?;
        let mean = self.exact_mean(report).filter(|mean| mean.error().is_some())?;
        estimate.agrees(mean, self.exact_variance(report))
    }

    /// Whole sentences that a reader must see beside the numbers.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.estimates().any(|(_, estimate)| estimate.doubt == Some(Doubt::FewRounds)) {
            warnings.push("These are too few rounds for the intervals to be trusted.".into());
        }
        for (index, estimate) in self.estimates() {
            let name = &self.program.reports[index].name;
            let is_constant = self.exact_variance(index).is_some_and(Number::is_zero);
            warnings.extend(match estimate.doubt {
                Some(Doubt::HeavyTail) => Some(format!(
                    "`{name}` has a heavy tail: a few rounds carry most of its variance, so its interval cannot be trusted. More rounds cure this, unless the variance is infinite."
                )),
                Some(Doubt::Constant) if !is_constant => Some(format!(
                    "`{name}` was the same in every round. A value rarer than about 1 in {} may have been missed, and may be of any size.",
                    grouped(self.simulation.kept / 3)
                )),
                Some(Doubt::OutOfRange) => Some(format!(
                    "The values of `{name}` are too large for their mean and its interval to be worked out reliably."
                )),
                _ => None,
            });
            if self.agrees(index) == Some(false) {
                warnings.push(format!(
                    "The mean of `{name}` is further from the exact one than chance explains. Try another seed; if that disagrees too, fairground has a bug."
                ));
            }
        }
        if let Some(exact) = self.exact.filter(|exact| exact.may_never_end) {
            warnings.push(format!(
                "Each of these rounds ended, but {} of all rounds never do.",
                number::percent(&exact.never_ends)
            ));
        }
        // What the solver left unexplored was not left out of these rounds.
        let complete = self.exact.filter(|exact| exact.unexplored == 0.0);
        warnings.extend(complete.iter().flat_map(|exact| exact.warnings.iter().cloned()));
        if let Some(fault) = self.unmet_fault {
            let line =
                fault.span.map(|span| format!(" on line {}", self.program.source.line(span)));
            warnings.push(format!(
                "No round met it, but the rules can reach an error{}: {fault}. `fairground check` shows how.",
                line.unwrap_or_default()
            ));
        }
        warnings
    }

    pub fn json(&self, seconds: f64) -> Json {
        let Simulation { rounds, kept, interpreted, ending, .. } = *self.simulation;
        let reports = self.program.reports.iter().enumerate();
        let reports = reports.map(|(index, report)| (report.name.clone(), self.report_json(index)));
        json!({
            "rounds": rounds,
            "seed": self.seed,
            "seconds": seconds,
            "discarded": rounds - kept,
            "never_ends": self.exact.map(|exact| crate::views::number_json(&exact.never_ends)),
            "interpreted": interpreted,
            "interrupted": ending == Ending::Interrupted,
            "parameters": odds::parameters_json(self.program),
            "reports": Json::Object(reports.collect()),
            "claims": claims::json(self.program, &self.findings),
            "warnings": self.warnings(),
        })
    }

    fn report_json(&self, index: usize) -> Json {
        let report = &self.simulation.reports[index];
        let mut json = report.estimate.map_or(json!({}), |estimate| {
            json!({
                "mean": estimate.mean,
                "standard_error": estimate.standard_error,
                "interval": estimate.interval(),
                "variance": estimate.variance,
                "trusted": estimate.doubt.is_none(),
            })
        });
        if let Some(exact) = self.exact_mean(index) {
            json["exact"] = crate::views::number_json(exact);
            json["agrees"] = json!(self.agrees(index));
        }
        let bars = report.histogram.iter();
        json["histogram"] = bars
            .map(|(value, count)| json!({"value": self.program.show(value), "count": count}))
            .collect();
        json["rounded"] = report.is_rounded.into();
        json
    }

    /// Each running average with its interval.
    pub fn svg(&self) -> String {
        let charts: Vec<_> = self
            .estimates()
            .take(MOST_CHARTS)
            .map(|(index, estimate)| self.chart(index, estimate))
            .collect();
        let height = if charts.len() > 1 { 170.0 } else { 280.0 };
        chart::stack(&charts.into_iter().map(|chart| chart.height(height)).collect::<Vec<_>>())
    }

    fn chart(&self, index: usize, estimate: &Estimate) -> Chart {
        // The first rounds swing so widely that they would flatten the rest.
        let first_shown = (self.simulation.rounds / 100).min(100);
        let checkpoints = self.simulation.reports[index].checkpoints.iter();
        let shown = checkpoints.filter(|checkpoint| checkpoint.rounds >= first_shown);
        let points = shown.map(|checkpoint| (checkpoint.rounds as f64, checkpoint.estimate));
        let report = &self.program.reports[index];
        let label = match self.program.players.contains(&report.name) {
            true => format!("winnings of {}", report.name),
            false => report.name.clone(),
        };
        let y = if report.of == Type::Bool {
            Axis::percent("share of rounds")
        } else {
            Axis::linear("mean")
        };
        let mut facts = vec![format!(
            "{} after {}, seed {}",
            text::with_margin(estimate, &report.of),
            counted(self.simulation.rounds, "round"),
            self.seed
        )];
        facts.extend(estimate.doubt.map(|_| "the interval cannot be trusted".into()));
        facts.extend(self.exact.and_then(odds::endless_in_short));
        facts.extend(odds::parameters(self.program));
        let chart = Chart::new(
            &format!("{}: {label}", odds::title(self.program)),
            Axis::logarithmic("rounds"),
            y,
        )
        .subtitle(&facts.join(", "))
        .band(
            "95% interval",
            points.clone().map(|(x, estimate)| (x, estimate.interval()[0], estimate.interval()[1])),
        )
        .line("running average", points.map(|(x, estimate)| (x, estimate.mean)));
        match self.exact_mean(index).filter(|mean| mean.to_f64().is_finite()) {
            Some(mean) => chart.level(&format!("exact: {}", number::short(mean)), mean.to_f64()),
            None => chart,
        }
    }
}
