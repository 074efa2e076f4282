//! Plays out every round of bounded rules, taking each option of a choice as equally likely.

use std::collections::{BTreeMap, BTreeSet};

use dashu::rational::RBig;
use fairground_lang::program::Reading;
use fairground_lang::{
    Diagnostic, Ledger, Machine, Outcomes, Pause, Program, Source, Value, compile,
};

const LIMIT: usize = 20_000_000;

#[derive(Clone, Copy)]
pub enum Listing {
    Pooled,
    Every,
}

#[derive(Debug, Default, PartialEq)]
pub struct Rounds {
    /// The probability of each combination of reports.
    pub endings: BTreeMap<Vec<Value>, RBig>,
    pub discarded: RBig,
    pub circling: RBig,
    /// The packed state at each choice.
    pub choices: BTreeSet<Vec<u8>>,
}

/// Also gives the number of outcomes that were tried.
pub fn play(program: &Program, listing: Listing) -> Result<(Rounds, usize), Diagnostic> {
    let (mut rounds, mut tried) = (Rounds::default(), 0);
    // Rounds that have come to the same state and tallies by as many events go on as one.
    let mut layer = vec![(Machine::new(program), vec![Value::ZERO; program.tallies], RBig::ONE)];
    while !layer.is_empty() {
        let mut waiting = BTreeMap::new();
        for (mut machine, mut tallies, probability) in layer.drain(..) {
            let mut ledger = Ledger::default();
            let pause = machine.next_event(&mut ledger)?;
            for (tally, amount) in ledger.gains {
                tallies[tally] = tallies[tally].plus(&amount);
            }
            let sum = match pause {
                Pause::Finished => rounds.endings.entry(reports(&machine, &tallies)).or_default(),
                Pause::Discarded => &mut rounds.discarded,
                Pause::Circling => &mut rounds.circling,
                Pause::Chance | Pause::Choice => {
                    let mut state = Vec::new();
                    machine.pack(&mut state);
                    &mut waiting.entry((state, tallies)).or_insert((pause, RBig::ZERO)).1
                }
            };
            *sum += probability;
        }
        for ((state, tallies), (pause, probability)) in waiting {
            let mut machine = Machine::new(program);
            machine.unpack(&state);
            let Outcomes { total, listed } = match (pause, listing) {
                (Pause::Chance, Listing::Pooled) => machine.outcomes(LIMIT)?,
                (Pause::Chance, Listing::Every) => machine.every_outcome(LIMIT)?,
                _ => {
                    rounds.choices.insert(state);
                    let options = machine.choice()?.1;
                    let listed = options.items().iter().map(|one| (one.clone(), 1u8.into()));
                    Outcomes { total: options.items().len().into(), listed: listed.collect() }
                }
            };
            tried += listed.len();
            for (outcome, weight) in listed {
                assert!(!weight.is_zero());
                let mut next = machine.clone();
                next.resume(outcome);
                let share = RBig::from_parts(weight.into(), total.clone());
                layer.push((next, tallies.clone(), share * &probability));
            }
        }
    }
    Ok((rounds, tried))
}

fn reports(machine: &Machine, tallies: &[Value]) -> Vec<Value> {
    let finals: Vec<_> = machine.results().collect();
    let readings = machine.program().reports.iter().map(|report| match report.reading {
        Reading::Final(index) => finals[index].clone(),
        Reading::Tally(index) => tallies[index].clone(),
    });
    readings.collect()
}

#[track_caller]
pub fn compiled(source: &Source) -> Program {
    compile(source).unwrap_or_else(|error| {
        let place = error.span.map(|span| (source.line(span), source.quote(span)));
        panic!("{error} at {place:?} in\n{}", source.text())
    })
}

pub fn rules(text: &str) -> Source {
    Source::new("rules.fair", text)
}
