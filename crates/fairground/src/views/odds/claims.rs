//! Whether the claims of the rules hold.

use fairground_lang::Program;
use fairground_lang::program::Claim;
use fairground_solve::{Number, Verdict};
use serde_json::{Value as Json, json};

use crate::views::number;

pub fn any_fails(verdicts: &[Verdict]) -> bool {
    verdicts.iter().any(|verdict| verdict.holds == Some(false))
}

pub fn json(program: &Program, verdicts: &[Verdict]) -> Json {
    let entry = |(claim, verdict): (&Claim, &Verdict)| {
        let (line, text) = (program.source.line(claim.span), program.source.quote(claim.span));
        json!({"line": line, "holds": verdict.holds, "text": text})
    };
    program.claims.iter().zip(verdicts).map(entry).collect()
}

/// Each claim that is not shown to hold, with its figures.
pub fn doubts(program: &Program, verdicts: &[Verdict]) -> String {
    let mut text = String::new();
    for (claim, verdict) in program.claims.iter().zip(verdicts) {
        let finding = match verdict.holds {
            Some(true) => continue,
            Some(false) => "fails",
            None => doubt(&verdict.statistics),
        };
        let source = &program.source;
        let (line, quote) = (source.line(claim.span), source.quote(claim.span));
        text += &format!("The claim on line {line} {finding}:\n  {quote}\n");
        for ((_, span), value) in claim.statistics.iter().zip(&verdict.statistics) {
            text += &format!("  {} is {}\n", source.quote(*span), number::text(value));
        }
    }
    text
}

/// Why a claim with these statistics is undecided.
fn doubt(statistics: &[Number]) -> &'static str {
    if statistics.contains(&Number::Undefined) {
        "is undecided, as a number in it is undefined"
    } else if statistics.iter().any(|number| number.error().is_none()) {
        "is undecided, as a number in it has no proven error (cap what grows, as in `min(x, 100)`)"
    } else {
        "is too close to call from a bound (allow for it with `within`, or in a finite game try --exact)"
    }
}

/// `all 3 claims hold`, `1 of 3 claims holds`
pub fn tally(verdicts: &[Verdict]) -> String {
    let holding = verdicts.iter().filter(|verdict| verdict.holds == Some(true)).count();
    match (holding, verdicts.len()) {
        (_, 0) => "no claims".into(),
        (1, 1) => "the claim holds".into(),
        (0, 1) if any_fails(verdicts) => "the claim fails".into(),
        (0, 1) => "the claim is undecided".into(),
        (2, 2) => "both claims hold".into(),
        (1, all) => format!("1 of {all} claims holds"),
        (holding, all) if holding == all => format!("all {all} claims hold"),
        (holding, all) => format!("{holding} of {all} claims hold"),
    }
}
