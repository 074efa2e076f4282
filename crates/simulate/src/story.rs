//! Single rounds, step by step.

use fairground_base::{Diagnostic, Span};
use fairground_lang::{Execution, Ledger, Program, Value};

use crate::generator::Generator;
use crate::interpreter::{Interpreter, Round, Witness};
use crate::{Options, blocks, limits};

/// Longer values are cut short.
const LONGEST_VALUE: usize = 60;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Story {
    pub steps: Vec<Step>,
    /// How many more steps there were, past [`limits::STEPS_TOLD`].
    pub untold: u64,
    /// The value of each report, unless a `given` discarded the round.
    pub reports: Option<Vec<Value>>,
}

#[derive(Clone, Debug)]
pub enum Step {
    /// An outcome of chance, or a player's choice.
    Event {
        place: Span,
        chooser: Option<usize>,
        value: Value,
        audience: i64,
        /// The variables that still matter, just before the event, as `name = value`.
        variables: Vec<String>,
    },
    Shown {
        value: Value,
        audience: i64,
    },
    /// A change to a player's winnings or to a running total.
    Gain {
        tally: usize,
        amount: Value,
    },
}

/// The first rounds that [`simulate`](crate::simulate) plays with these options.
pub fn tell<'a>(
    program: &'a Program,
    options: &Options<'a>,
    rounds: u64,
) -> Result<Vec<Story>, Diagnostic> {
    let mut interpreter = Interpreter::new(program, options);
    let mut stories = Vec::new();
    for block in blocks::all(rounds) {
        let mut generator = Generator::new(options.seed, block.index);
        for round in block.rounds {
            let mut story = Story::default();
            if let Round::Finished(reports) =
                interpreter.play(round + 1, &mut generator, &mut story)?
            {
                story.reports = Some(reports);
            }
            stories.push(story);
        }
    }
    Ok(stories)
}

impl Story {
    fn add(&mut self, step: impl FnOnce() -> Step) {
        if self.steps.len() < limits::STEPS_TOLD {
            self.steps.push(step());
        } else {
            self.untold += 1;
        }
    }
}

impl Witness for Story {
    fn ledger(&mut self, ledger: &Ledger) {
        for (value, audience) in &ledger.shown {
            self.add(|| Step::Shown { value: value.clone(), audience: *audience });
        }
        for (tally, amount) in ledger.gains.iter().filter(|gain| gain.1 != Value::ZERO) {
            self.add(|| Step::Gain { tally: *tally, amount: amount.clone() });
        }
    }

    fn event(&mut self, execution: &Execution, outcome: &Value) -> bool {
        let is_choice =
            matches!(execution.instruction(), fairground_lang::program::Instr::Choose { .. });
        self.add(|| Step::Event {
            place: execution.span(),
            chooser: is_choice.then(|| execution.choice().ok()).flatten().map(|(player, _)| player),
            value: outcome.clone(),
            audience: execution.audience(),
            variables: variables(execution),
        });
        true
    }
}

/// The live variables of the rules and of the running function, but not of the calls between them.
pub(crate) fn variables(execution: &Execution) -> Vec<String> {
    let program = execution.program();
    let main = &program.functions[program.main as usize];
    execution
        .variables()
        .filter(|variable| {
            variable.pc == execution.pc() || (main.entry..main.end).contains(&variable.pc)
        })
        .filter_map(|variable| {
            Some(format!("{} = {}", variable.name?, brief(program, &variable.value)))
        })
        .collect()
}

/// A value as the author would write it, cut short if it is long.
pub fn brief(program: &Program, value: &Value) -> String {
    let mut text = program.show(value);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(cut.., "…");
    }
    text
}
