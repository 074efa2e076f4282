//! One round, step by step.

use fairground_lang::program::Reading;
use fairground_lang::{Program, Value};
use fairground_simulate::{Step, brief};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::game::Shown;

/// A longer expression is cut short.
const LONGEST_QUOTE: usize = 57;

#[derive(Serialize, JsonSchema)]
pub struct Story {
    /// What happened, in order.
    pub steps: Vec<Happening>,
    /// How many more steps there were.
    pub untold: u64,
    /// The value of each report; `null` if `given` discarded the round.
    pub reports: Option<IndexMap<String, Shown>>,
    /// The same as `name = value`, with long values cut.
    #[serde(skip)]
    pub ending: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Happening {
    /// The line of a roll or a choice.
    pub line: Option<usize>,
    /// What happens, in words.
    pub text: String,
    /// The variables that still matter just before it, as `name = value`.
    pub variables: Vec<String>,
}

impl Story {
    pub(super) fn of(program: &Program, told: fairground_simulate::Story) -> Story {
        let named = || program.reports.iter().map(|it| &it.name).zip(told.reports.iter().flatten());
        let shown = named().map(|(name, it)| (name.clone(), Shown::new(program, it.clone())));
        Story {
            steps: told.steps.iter().map(|step| happening(program, step)).collect(),
            untold: told.untold,
            reports: told.reports.is_some().then(|| shown.collect()),
            ending: named().map(|(name, it)| format!("{name} = {}", brief(program, it))).collect(),
        }
    }
}

fn happening(program: &Program, step: &Step) -> Happening {
    let aside = |text| Happening { line: None, text, variables: vec![] };
    match step {
        Step::Event { place, chooser, value, audience, variables } => {
            let quote = program.source.quote(*place);
            let what = match chooser {
                Some(player) => format!("{} chooses", program.players[*player]),
                None if quote.chars().count() <= LONGEST_QUOTE => format!("{quote} gives"),
                None => format!("{quote:.*}… gives", LONGEST_QUOTE - 1),
            };
            let seen = onlookers(program, *audience, ", seen by");
            let text = format!("{what} {}{seen}", brief(program, value));
            Happening {
                line: Some(program.source.line(*place)),
                text,
                variables: variables.clone(),
            }
        }
        Step::Shown { value, audience } => {
            let to = onlookers(program, *audience, " to");
            aside(format!("{} is shown{to}", brief(program, value)))
        }
        Step::Gain { tally, amount } => {
            let is_loss = *amount < Value::ZERO;
            let size =
                brief(program, &if is_loss { Value::ZERO.minus(amount) } else { amount.clone() });
            let report =
                program.reports.iter().find(|report| report.reading == Reading::Tally(*tally));
            let verb = match (*tally < program.players.len(), is_loss) {
                (true, true) => "pays",
                (true, false) => "gets",
                (false, true) => "-=",
                (false, false) => "+=",
            };
            aside(format!("{} {verb} {size}", report.map_or("", |report| &report.name)))
        }
    }
}

/// Empty if every player is among them.
fn onlookers(program: &Program, audience: i64, lead: &str) -> String {
    let seeing =
        program.players.iter().enumerate().filter(|(player, _)| audience >> player & 1 == 1);
    match Vec::from_iter(seeing.map(|(_, name)| name.as_str())) {
        names if names.len() == program.players.len() => String::new(),
        names if names.is_empty() => format!("{lead} nobody"),
        names => format!("{lead} {}", names.join(" and ")),
    }
}
