//! Whether the claims of the rules hold.

use fairground_api::game::Claim;

use fairground_base::{Number, number};

/// Each claim that is not shown to hold, with its figures.
pub fn doubts(claims: &[Claim]) -> String {
    let mut text = String::new();
    for claim in claims {
        let finding = match claim.holds {
            Some(true) => continue,
            Some(false) => "fails",
            None => doubt(claim),
        };
        text += &format!("The claim on line {} {finding}:\n  {}\n", claim.line, claim.text);
        for (statistic, value) in &claim.statistics {
            text += &format!("  {statistic} is {}\n", number::text(value));
        }
    }
    text
}

/// Why a claim is undecided.
fn doubt(claim: &Claim) -> &'static str {
    let any = |is: fn(&Number) -> bool| claim.statistics.iter().any(|(_, number)| is(number));
    if any(|number| *number == Number::Undefined) {
        "is undecided, as a number in it is undefined"
    } else if any(|number| number.error().is_none()) {
        "is undecided, as a number in it has no proven error (cap what grows, as in `min(x, 100)`)"
    } else {
        "is too close to call from a bound (allow for it with `within`, or in a finite game try --exact)"
    }
}
