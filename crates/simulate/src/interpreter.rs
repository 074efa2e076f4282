//! Plays one round in the interpreter, which has no bound on a number and can explain a fault.

use std::collections::VecDeque;

use fairground_base::{Diagnostic, Mention, Span, wording};
use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Pause, Program, Value};

use crate::generator::Generator;
use crate::players::{Chooser, Knowledge, Sight};
use crate::{Options, chance};

/// How many of the last events go with an error.
const EVENTS_RECALLED: usize = 8;

/// Follows a round.
pub trait Witness {
    /// What was paid and shown since the last event.
    fn ledger(&mut self, _: &Ledger) {}

    /// The outcome of the event that the execution waits at. Gives `false` to leave the round.
    fn event(&mut self, execution: &Execution, outcome: &Value) -> bool;
}

pub enum Round {
    /// The value of each report.
    Finished(Vec<Value>),
    Discarded,
    /// The witness left it.
    Left,
}

pub struct Interpreter<'a> {
    program: &'a Program,
    max_events: u64,
    chooser: Option<Chooser<'a>>,
    ledger: Ledger,
    /// Kept only for players who cannot see everything.
    history: Vec<Sight>,
    events: u64,
    last_events: VecDeque<(Span, Value)>,
}

impl<'a> Interpreter<'a> {
    pub fn new(program: &'a Program, options: &Options<'a>) -> Self {
        Interpreter {
            program,
            max_events: options.max_events,
            chooser: options.players.map(Chooser::new),
            ledger: Ledger::default(),
            history: vec![],
            events: 0,
            last_events: VecDeque::new(),
        }
    }

    /// `number` counts the rounds from 1, for errors.
    pub fn play(
        &mut self,
        number: u64,
        generator: &mut Generator,
        witness: &mut impl Witness,
    ) -> Result<Round, Diagnostic> {
        self.events = 0;
        self.history.clear();
        self.last_events.clear();
        self.run(generator, witness).map_err(|error| error.note(self.recall(number)))
    }

    fn run(
        &mut self,
        generator: &mut Generator,
        witness: &mut impl Witness,
    ) -> Result<Round, Diagnostic> {
        let needs_history = self.chooser.as_ref().is_some_and(Chooser::needs_history);
        let mut execution = Execution::new(self.program);
        let mut tallies = vec![Value::ZERO; self.program.tallies];
        loop {
            self.ledger.clear();
            let pause = execution.next_event(&mut self.ledger)?;
            witness.ledger(&self.ledger);
            for (tally, amount) in &self.ledger.gains {
                tallies[*tally] = tallies[*tally].plus(amount);
            }
            if needs_history {
                let shown = self.ledger.shown.drain(..);
                self.history.extend(shown.map(|(value, audience)| Sight::Value(value, audience)));
            }
            let outcome = match pause {
                Pause::Finished => return Ok(Round::Finished(reports(&execution, &tallies))),
                Pause::Discarded => return Ok(Round::Discarded),
                Pause::Circling => return Err(circling().at(execution.span())),
                _ if self.events == self.max_events => return Err(self.too_long(&execution)),
                Pause::Chance => chance::draw(&execution, generator)?,
                Pause::Choice => self.choose(&execution, generator)?,
            };
            if !witness.event(&execution, &outcome) {
                return Ok(Round::Left);
            }
            if needs_history {
                self.history.push(Sight::Value(outcome.clone(), execution.audience()));
            }
            if self.last_events.len() == EVENTS_RECALLED {
                self.last_events.pop_front();
            }
            self.last_events.push_back((execution.span(), outcome.clone()));
            self.events += 1;
            execution.resume(outcome);
        }
    }

    fn choose(
        &mut self,
        execution: &Execution,
        generator: &mut Generator,
    ) -> Result<Value, Diagnostic> {
        let (player, options) = execution.choice()?;
        let mut state = Vec::new();
        let decision = self.chooser.as_mut().and_then(|chooser| {
            let knowledge = if chooser.needs_history() {
                Knowledge::History(&self.history)
            } else {
                execution.pack(&mut state);
                Knowledge::State(&state)
            };
            chooser.decide(knowledge, player, options.items())
        });
        let decision = decision.ok_or_else(|| {
            let name = &self.program.players[player];
            Diagnostic::limit(format!("no move for `{name}` is known in this situation"))
                .at(execution.span())
                .hint(wording(
                    "best play covers only the states that were explored; `{}` raises that limit",
                    [Mention::Setting("max_states")],
                ))
                .hint(wording(
                    "`{}` lets a function or `random` choose",
                    [Mention::Setting("strategy")],
                ))
        })?;
        if self.chooser.as_ref().is_some_and(Chooser::needs_history) {
            self.history.push(Sight::Offer(player, options.clone()));
        }
        Ok(options.items()[decision.take(generator)].clone())
    }

    fn too_long(&self, execution: &Execution) -> Diagnostic {
        let limit = self.max_events;
        let error = Diagnostic::limit(format!(
            "a round has not ended within the limit of {limit} rolls and choices"
        ));
        let error = match crate::story::variables(execution).join(", ") {
            state if state.is_empty() => error,
            state => error.note(format!("by then, {state}")),
        };
        error.at(execution.span()).hint(wording(
            "`{}` gives the probability that a round never ends; `{}` raises the limit",
            [Mention::Job("odds"), Mention::Setting("max_events")],
        ))
    }

    /// The rolls and choices that led to an error.
    fn recall(&self, number: u64) -> String {
        let source = &self.program.source;
        let mut text = format!("this happens in round {number}");
        match self.events - self.last_events.len() as u64 {
            _ if self.events == 0 => {}
            0 => text += ", after:",
            earlier => text += &format!(", after {earlier} rolls and choices, and then:"),
        }
        for (span, value) in &self.last_events {
            let (line, code) = (source.line(*span), source.quote(*span));
            text += &format!(
                "\nline {line}: {code} gives {}",
                crate::story::brief(self.program, value)
            );
        }
        text
    }
}

fn reports(execution: &Execution, tallies: &[Value]) -> Vec<Value> {
    let finals: Vec<_> = execution.results().collect();
    let read = |reading| match reading {
        Reading::Final(index) => finals[index].clone(),
        Reading::Tally(index) => tallies[index].clone(),
    };
    execution.program().reports.iter().map(|report| read(report.reading)).collect()
}

fn circling() -> Diagnostic {
    Diagnostic::limit("a round never ends: this loop comes back to the same state for ever")
        .hint(wording("`{}` gives the probability that a round never ends", [Mention::Job("odds")]))
}
