//! TEMPORARY: what the views that have not yet moved still ask of a program.

use fairground_api::game::{Claim, Distribution, Heading, Shown};
use fairground_lang::{Program, Value};
use serde_json::{Value as Json, json};

pub use fairground_views::odds::NEVER_ENDS;
pub use fairground_views::table::{plain, plain_error};

pub fn title(program: &Program) -> &str {
    Heading::of(program, &[]).title.leak()
}
pub fn heading(program: &Program, play: Option<&str>) -> String {
    heading_with(program, &parameters(program), play)
}
pub fn heading_with(program: &Program, shown: &[String], play: Option<&str>) -> String {
    let mut heading = Heading { play: play.map(Into::into), ..Heading::of(program, &[]) };
    heading
        .parameters
        .retain(|name, _| shown.iter().any(|it| it.starts_with(&format!("{name} ="))));
    fairground_views::heading::text(&heading)
}
pub fn parameters(program: &Program) -> Vec<String> {
    fairground_views::heading::parameters(&Heading::of(program, &[]))
}
pub fn parameters_json(program: &Program) -> Json {
    json!(Heading::of(program, &[]).parameters)
}
pub fn csv_value(program: &Program, value: &Value) -> String {
    fairground_views::histogram::csv_value(&Shown::new(program, value.clone()))
}
pub fn add_distribution(json: &mut Json, program: &Program, all: &fairground_solve::Distribution) {
    json.as_object_mut()
        .unwrap()
        .extend(json!(Distribution::of(program, all.clone())).as_object().unwrap().clone());
}
pub fn distributions_table<'a>(
    program: &Program,
    kind: &str,
    all: impl Iterator<Item = (&'a str, &'a fairground_solve::Distribution)>,
) -> fairground_views::table::Table {
    let all: Vec<_> = all.map(|(name, it)| (name, Distribution::of(program, it.clone()))).collect();
    fairground_views::histogram::table(kind, all.iter().map(|(name, it)| (*name, it)))
}
pub fn endless(odds: &fairground_solve::Odds) -> Option<String> {
    odds.may_never_end.then(|| fairground_views::odds::chance(&odds.never_ends))
}

pub mod histogram {
    use super::*;
    use fairground_solve::Distribution as Found;
    pub fn text(program: &Program, all: &Found, in_full: bool) -> String {
        fairground_views::histogram::text(&Distribution::of(program, all.clone()), in_full)
    }
    pub fn percentiles(program: &Program, all: &Found) -> String {
        fairground_views::histogram::percentiles(&Distribution::of(program, all.clone()))
    }
    pub fn mirror(program: &Program, one: &Found, other: &Found) -> bool {
        fairground_views::histogram::mirror(
            &Distribution::of(program, one.clone()),
            &Distribution::of(program, other.clone()),
        )
    }
}

pub mod claims {
    use super::*;
    use fairground_solve::Verdict;
    pub fn any_fails(verdicts: &[Verdict]) -> bool {
        verdicts.iter().any(|it| it.holds == Some(false))
    }
    pub fn json(program: &Program, verdicts: &[Verdict]) -> Json {
        json!(Claim::all(program, verdicts.to_vec()))
    }
    pub fn doubts(program: &Program, verdicts: &[Verdict]) -> String {
        fairground_views::claims::doubts(&Claim::all(program, verdicts.to_vec()))
    }
    pub fn tally(program: &Program, verdicts: &[Verdict]) -> String {
        fairground_views::claims::tally(&Claim::all(program, verdicts.to_vec()))
    }
}
pub fn endless_in_short(odds: &fairground_solve::Odds) -> Option<String> {
    odds.may_never_end.then(|| {
        format!("{} of rounds never end", fairground_base::number::percent(&odds.never_ends))
    })
}
