//! What the rounds, and the exact values if there are any, say of the claims.

use fairground_base::{Diagnostic, Number, number};
use fairground_lang::program::Claim;
use fairground_lang::{Program, Type};
use fairground_simulate::{Evidence, Simulation};
use fairground_solve::Odds;
use serde_json::{Value as Json, json};

use super::text::shown;

pub struct Finding {
    evidence: Evidence,
    /// The solver's verdict, with its statistics.
    exact: Option<(bool, Vec<Number>)>,
}

impl Finding {
    pub fn holds(&self) -> Option<bool> {
        self.exact.as_ref().map(|(holds, _)| *holds).or(match self.evidence {
            Evidence::Confirmed => Some(true),
            Evidence::Refuted => Some(false),
            _ => None,
        })
    }

    fn words(&self) -> &'static str {
        match (self.exact.as_ref().map(|(holds, _)| holds), self.evidence) {
            (Some(true), Evidence::Confirmed | Evidence::Consistent) => {
                "holds exactly, and agrees with these rounds"
            }
            (Some(true), _) => "holds exactly",
            (Some(false), Evidence::Refuted) => "fails",
            (Some(false), _) => "fails by the exact values, although these rounds cannot show it",
            (None, Evidence::Confirmed) => "holds, going by these rounds",
            (None, Evidence::Refuted) => "fails, going by these rounds",
            (None, Evidence::Consistent) => "agrees with these rounds, which cannot prove it",
            (None, _) => "cannot be checked from these rounds",
        }
    }
}

pub fn findings(
    program: &Program,
    simulation: &Simulation,
    exact: Option<&Odds>,
) -> Result<Vec<Finding>, Diagnostic> {
    let finding = |index: usize| {
        let verdict = exact.map(|exact| &exact.claims[index]);
        // The rounds that ended say nothing of a mean that the others make undefined.
        let is_undefined = exact.is_some_and(|exact| exact.may_never_end)
            && verdict.is_some_and(|verdict| verdict.statistics.contains(&Number::Undefined));
        let evidence = simulation.evidence(program, index)?;
        Ok(Finding {
            evidence: if is_undefined { Evidence::Unchecked } else { evidence },
            exact: verdict.and_then(|verdict| Some((verdict.holds?, verdict.statistics.clone()))),
        })
    };
    (0..program.claims.len()).map(finding).collect()
}

pub fn json(program: &Program, findings: &[Finding]) -> Json {
    let entry = |(claim, finding): (&Claim, &Finding)| {
        let evidence = match finding.evidence {
            Evidence::Confirmed => "confirmed",
            Evidence::Consistent => "consistent",
            Evidence::Refuted => "refuted",
            _ => "unchecked",
        };
        let (line, text) = (program.source.line(claim.span), program.source.quote(claim.span));
        json!({"line": line, "holds": finding.holds(), "evidence": evidence, "text": text})
    };
    program.claims.iter().zip(findings).map(entry).collect()
}

/// A line for each claim, and the figures of each that fails.
pub fn text(program: &Program, simulation: &Simulation, findings: &[Finding]) -> String {
    let (source, mut text) = (&program.source, String::new());
    for ((claim, summary), finding) in program.claims.iter().zip(&simulation.claims).zip(findings) {
        text += &format!("The claim on line {} {}", source.line(claim.span), finding.words());
        if finding.holds() != Some(false) {
            text += ".\n";
            continue;
        }
        text += &format!(":\n  {}\n", source.quote(claim.span));
        for (index, (_, span)) in claim.statistics.iter().enumerate() {
            let value = match (&finding.exact, &summary.statistics[index]) {
                (Some((_, exact)), _) => number::text(&exact[index]),
                (None, &Number::Estimate { value, margin: error }) => {
                    let [low, high] =
                        [value - error, value + error].map(|end| shown(end, error, &Type::Number));
                    format!("between {low} and {high}")
                }
                (None, other) => number::text(other),
            };
            text += &format!("  {} is {value}\n", source.quote(*span));
        }
    }
    text
}
