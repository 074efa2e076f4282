//! Plays out every round of bounded rules, taking each option of a choice as equally likely.

use std::collections::{BTreeMap, BTreeSet};

use dashu::rational::RBig;
use fairground_base::Diagnostic;
use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Outcomes, Pause, Program, Source, Value, compile};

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
    let mut layer = vec![(Execution::new(program), vec![Value::ZERO; program.tallies], RBig::ONE)];
    while !layer.is_empty() {
        let mut waiting = BTreeMap::new();
        for (mut execution, mut tallies, probability) in layer.drain(..) {
            let mut ledger = Ledger::default();
            let pause = execution.next_event(&mut ledger)?;
            for (tally, amount) in ledger.gains {
                tallies[tally] = tallies[tally].plus(&amount);
            }
            let sum = match pause {
                Pause::Finished => rounds.endings.entry(reports(&execution, &tallies)).or_default(),
                Pause::Discarded => &mut rounds.discarded,
                Pause::Circling => &mut rounds.circling,
                Pause::Chance | Pause::Choice => {
                    let mut state = Vec::new();
                    execution.pack(&mut state);
                    &mut waiting.entry((state, tallies)).or_insert((pause, RBig::ZERO)).1
                }
            };
            *sum += probability;
        }
        for ((state, tallies), (pause, probability)) in waiting {
            let mut execution = Execution::new(program);
            execution.unpack(&state);
            let Outcomes { total, listed } = match (pause, listing) {
                (Pause::Chance, Listing::Pooled) => execution.outcomes(LIMIT)?,
                (Pause::Chance, Listing::Every) => execution.every_outcome(LIMIT)?,
                _ => {
                    rounds.choices.insert(state);
                    let options = execution.choice()?.1;
                    let listed = options.items().iter().map(|one| (one.clone(), 1u8.into()));
                    Outcomes { total: options.items().len().into(), listed: listed.collect() }
                }
            };
            tried += listed.len();
            for (outcome, weight) in listed {
                assert!(!weight.is_zero());
                let mut next = execution.clone();
                next.resume(outcome);
                let share = RBig::from_parts(weight.into(), total.clone());
                layer.push((next, tallies.clone(), share * &probability));
            }
        }
    }
    Ok((rounds, tried))
}

fn reports(execution: &Execution, tallies: &[Value]) -> Vec<Value> {
    let finals: Vec<_> = execution.results().collect();
    let readings = execution.program().reports.iter().map(|report| match report.reading {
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

/// Each ending's reports, the players' winnings last, with its probability unless that is 1.
#[track_caller]
pub fn odds_of(source: &Source) -> String {
    let program = compiled(source);
    let (rounds, _) = play(&program, Listing::Pooled).unwrap();
    let endings = rounds.endings.iter().map(|(reports, probability)| {
        let reports: Vec<_> = reports.iter().map(|value| program.show(value)).collect();
        let odds = if probability.is_one() { String::new() } else { format!(": {probability}") };
        reports.join(" ") + &odds
    });
    endings.collect::<Vec<_>>().join(", ")
}

/// Checks rules against their odds, as [`odds_of`] writes them.
#[track_caller]
pub fn assert_odds(cases: &[(&str, &str)]) {
    for (text, odds) in cases {
        assert_eq!(odds_of(&rules(text)), *odds, "in\n{text}");
    }
}

/// The error that compiling or playing gives.
#[track_caller]
pub fn error_of(source: &Source) -> Diagnostic {
    let played = compile(source).and_then(|program| play(&program, Listing::Pooled));
    played.err().unwrap_or_else(|| panic!("there is no error in\n{}", source.text()))
}

/// Checks the text that an error points at, and some words of its message, notes or hints.
#[track_caller]
pub fn assert_error(source: &Source, place: &str, words: &str) -> Diagnostic {
    let error = error_of(source);
    let context = format!("{error:?} in\n{:.300}", source.text());
    assert!(place == "…" || source.quote(error.span.expect(&context)) == place, "{context}");
    assert!(!error.hints.is_empty(), "{context}");
    let said =
        [error.message.to_string(), error.notes.join("\n"), error.hints.join("\n")].join("\n");
    assert!(said.contains(words), "{context}");
    error
}

#[track_caller]
pub fn assert_errors(cases: &[(&str, &str, &str)]) {
    for (text, place, words) in cases {
        assert!(!assert_error(&rules(text), place, words).is_limit(), "{text}");
    }
}

/// The values that a player sees when chance and the players take these outcomes and options.
pub fn seen_by(source: &Source, player: usize, picks: &[usize]) -> String {
    let program = compiled(source);
    let (mut execution, mut ledger) = (Execution::new(&program), Ledger::default());
    let mut picks = picks.iter().chain([&0].into_iter().cycle()).copied();
    loop {
        let outcome = match execution.next_event(&mut ledger).unwrap() {
            Pause::Chance => {
                execution.outcomes(LIMIT).unwrap().listed[picks.next().unwrap()].0.clone()
            }
            Pause::Choice => execution.choice().unwrap().1.items()[picks.next().unwrap()].clone(),
            _ => break,
        };
        ledger.shown.push((outcome.clone(), execution.audience()));
        execution.resume(outcome);
    }
    let seen = ledger.shown.iter().filter(|(_, audience)| audience >> player & 1 == 1);
    seen.map(|(value, _)| program.show(value)).collect::<Vec<_>>().join(" ")
}
