//! What the rounds, and the exact values if there are any, say of the claims.

use fairground_api::jobs::simulate::{Evidence, Finding};
use fairground_base::{Number, number};
use fairground_lang::Type;

use super::text::shown;

/// A line for the claim, and its figures if it fails.
pub fn text(Finding { line, holds, evidence, text, exactly, statistics }: &Finding) -> String {
    let words = match (exactly, evidence) {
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
    };
    if *holds != Some(false) {
        return format!("The claim on line {line} {words}.\n");
    }
    let figures = statistics.iter().map(|(statistic, figure)| match *figure {
        Number::Estimate { value, margin } => {
            let [low, high] =
                [-margin, margin].map(|off| shown(value + off, margin, &Type::Number));
            format!("  {statistic} is between {low} and {high}\n")
        }
        _ => format!("  {statistic} is {}\n", number::text(figure)),
    });
    format!("The claim on line {line} {words}:\n  {text}\n{}", figures.collect::<String>())
}
