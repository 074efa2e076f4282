//! One round, step by step.

use fairground_base::words::counted;
use fairground_lang::program::Reading;
use fairground_lang::{Program, Value};
use fairground_simulate::{Step, Story, brief};
use serde_json::{Value as Json, json};

use crate::views::table::Table;

pub fn text(program: &Program, story: &Story, round: u64) -> String {
    let mut table = Table::new(["", "", ""]).left(1).left(2);
    for step in &story.steps {
        let (line, words, variables) = parts(program, step);
        let variables = if variables.is_empty() {
            String::new()
        } else {
            format!("with {}", variables.join(", "))
        };
        table.row([line.map(|line| format!("line {line}")).unwrap_or_default(), words, variables]);
    }
    let mut text = format!("Round {round}\n{}", table.text("  "));
    if story.untold > 0 {
        text += &format!("  … and {}\n", counted(story.untold, "more step"));
    }
    let result = |(report, value): (&fairground_lang::program::Report, _)| {
        format!("{} = {}", report.name, brief(program, value))
    };
    text + &match &story.reports {
        None => "  `given` discards the round.\n".into(),
        Some(values) if values.is_empty() => "  It ends.\n".into(),
        Some(values) => format!(
            "  It ends with {}.\n",
            Vec::from_iter(program.reports.iter().zip(values).map(result)).join(", ")
        ),
    }
}

pub fn json(program: &Program, story: &Story) -> Json {
    let step = |step| {
        let (line, words, variables) = parts(program, step);
        json!({"line": line, "text": words, "variables": variables})
    };
    let reports = story.reports.as_ref().map(|values| {
        let named = program.reports.iter().zip(values);
        Json::from_iter(named.map(|(report, value)| (report.name.clone(), program.show(value))))
    });
    json!({"steps": Json::from_iter(story.steps.iter().map(step)), "untold": story.untold, "reports": reports})
}

/// The line, what happens, and the variables just before.
fn parts<'s>(program: &Program, step: &'s Step) -> (Option<usize>, String, &'s [String]) {
    match step {
        Step::Event { place, chooser, value, audience, variables } => {
            let what = match chooser {
                Some(player) => format!("{} chooses", program.players[*player]),
                None => format!(
                    "{} gives",
                    crate::views::chart::fitted(&program.source.quote(*place), 400.0)
                ),
            };
            let words = format!(
                "{what} {}{}",
                brief(program, value),
                onlookers(program, *audience, ", seen by")
            );
            (Some(program.source.line(*place)), words, variables)
        }
        Step::Shown { value, audience } => (
            None,
            format!("{} is shown{}", brief(program, value), onlookers(program, *audience, " to")),
            &[],
        ),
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
            (None, format!("{} {verb} {size}", report.map_or("", |report| &report.name)), &[])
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
