//! A simulation for a terminal: each report in turn, then the warnings and the claims.

use dashu::rational::RBig;
use fairground_base::words::{counted, grouped};
use fairground_base::{Number, number};
use fairground_lang::{Type, Value};
use fairground_simulate::{Ending, Estimate};
use fairground_solve::Distribution;

use super::{View, claims};
use crate::views::odds::{heading, histogram};
use crate::views::table::Table;

impl View<'_> {
    pub fn text(&self) -> String {
        let mut blocks = vec![heading(self.program, self.play.as_deref()) + &self.extent()];
        if self.simulation.kept > 0 {
            blocks.extend((0..self.program.reports.len()).map(|index| self.report(index)));
            blocks.push(self.conclusion());
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    fn extent(&self) -> String {
        let simulation = self.simulation;
        let verb =
            if simulation.ending == Ending::Interrupted { "Interrupted after" } else { "Played" };
        let mut text =
            format!("{verb} {} with seed {}", counted(simulation.rounds, "round"), self.seed);
        if simulation.kept < simulation.rounds {
            text += &format!(", of which `given` kept {}", grouped(simulation.kept));
        }
        text + ".\n"
    }

    fn report(&self, index: usize) -> String {
        let (report, summary) = (&self.program.reports[index], &self.simulation.reports[index]);
        let is_player = self.program.players.contains(&report.name);
        let title =
            if is_player { format!("{} (net winnings)", report.name) } else { report.name.clone() };
        let mut facts = Table::new(["", ""]).left(1);
        if let Some(estimate) = &summary.estimate {
            let label = if report.of == Type::Bool { "true in" } else { "mean" };
            facts.row([label.into(), with_interval(estimate, &report.of)]);
        }
        if let Some(exact) = self.exact_mean(index) {
            let verdict = match self.agrees(index) {
                Some(true) => ", which agrees",
                Some(false) => ", which DISAGREES",
                None => "",
            };
            facts.row(["exact".into(), number::text(exact) + verdict]);
        }
        let distribution = self.distribution(index);
        let bars = || histogram::text(self.program, &distribution, false);
        let rest = match (&summary.estimate, self.mirror(index)) {
            (None, _) => bars(),
            _ if report.of == Type::Bool => String::new(),
            (_, Some(other)) => format!("  The results mirror those of {other}.\n"),
            (Some(estimate), None) => {
                if estimate.variance.is_finite() {
                    facts.row(["std dev".into(), number::float(estimate.variance.sqrt(), 4)]);
                }
                facts.row(["median".into(), histogram::percentiles(self.program, &distribution)]);
                let note = if summary.is_rounded {
                    "  There are so many values that they are rounded.\n"
                } else {
                    ""
                };
                format!("\n{}{note}", bars())
            }
        };
        format!("{title}\n{}{rest}", facts.text("  "))
    }

    /// The share of the rounds that gave each value.
    fn distribution(&self, report: usize) -> Distribution {
        let share = |(value, count): &(Value, u64)| {
            (
                value.clone(),
                Number::Bounded { value: *count as f64 / self.simulation.kept as f64, error: 0.0 },
            )
        };
        Distribution::new(
            self.simulation.reports[report].histogram.iter().map(share).collect(),
            Number::ZERO,
        )
    }

    /// An earlier player who won as often what this one lost, value for value.
    fn mirror(&self, index: usize) -> Option<&str> {
        let reports = &self.program.reports;
        let mut earlier = reports.len() - self.program.players.len()..index;
        let found = earlier.find(|&other| {
            histogram::mirror(self.program, &self.distribution(other), &self.distribution(index))
        });
        found.map(|other| &*reports[other].name)
    }

    fn conclusion(&self) -> String {
        let mut text = String::new();
        if self.program.reports.is_empty() {
            text += "These rules report nothing. End them with a line such as `report total`.\n";
        }
        for warning in self.warnings() {
            text += &format!("Warning: {warning}\n");
        }
        text + &claims::text(self.program, self.simulation, &self.findings)
    }
}

/// `129.87 ± 0.08`, down to the second digit of the margin.
pub fn with_margin(estimate: &Estimate, of: &Type) -> String {
    let margin = estimate.margin();
    match margin > 0.0 && margin.is_finite() {
        true => format!("{} ± {}", shown(estimate.mean, margin, of), shown(margin, margin, of)),
        false => shown(estimate.mean, 0.0, of),
    }
}

fn with_interval(estimate: &Estimate, of: &Type) -> String {
    let margin = estimate.margin();
    if !(margin > 0.0 && margin.is_finite()) {
        return with_margin(estimate, of);
    }
    let [low, high] = estimate.interval().map(|end| shown(end, margin, of));
    let trust = if estimate.doubt.is_some() { ", but see the warning" } else { "" };
    format!("{}  (95% interval: {low} to {high}{trust})", with_margin(estimate, of))
}

/// A number down to the second digit of `margin`. A probability is a percentage.
pub fn shown(value: f64, margin: f64, of: &Type) -> String {
    const MOST_DIGITS: isize = 15;
    let (scale, unit) = if *of == Type::Bool { (100.0, "%") } else { (1.0, "") };
    let magnitude = |number: f64| number::magnitude(&RBig::try_from(number * scale).ok()?);
    let text = match (magnitude(value), magnitude(margin)) {
        _ if !value.is_finite() => return "beyond 1e308".into(),
        (size, Some(error @ -7..=1)) if size.unwrap_or(0) - error < MOST_DIGITS => {
            format!("{:.*}", (1 - error) as usize, value * scale)
        }
        (Some(size), Some(error)) => {
            number::float(value * scale, (size - error + 2).clamp(1, MOST_DIGITS) as usize)
        }
        _ => number::float(value * scale, MOST_DIGITS as usize),
    };
    text + unit
}
