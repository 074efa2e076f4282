//! The reference for rounds with cycles, whose paths cannot be listed: value iteration in floats.

use std::collections::HashMap;

use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Pause, Program, Value};

use crate::naive::{packed, reports};

struct Edge {
    probability: f64,
    /// What each report gains on the way. The final ones gain their value at the end.
    gains: Vec<f64>,
    target: Option<usize>,
}

#[derive(Default)]
struct Graph {
    numbers: HashMap<Vec<u8>, usize>,
    states: Vec<(Vec<u8>, Pause)>,
}

/// Each report's mean and variance. The first player plays for, and the second against, `goal`.
pub fn moments(program: &Program, goal: usize) -> Vec<(f64, f64)> {
    let mut graph = Graph::default();
    let start = graph.edge(Execution::new(program), 1.0);
    let mut moves = Vec::new();
    while moves.len() < graph.states.len() {
        moves.push(graph.moves(program, moves.len()));
    }
    let nothing = vec![(0.0, 0.0); program.reports.len()];
    let mut expected = vec![nothing.clone(); moves.len()];
    let add = |sums: Vec<(f64, f64)>, edge: &Edge, expected: &[Vec<(f64, f64)>]| {
        let later = edge.target.map_or(&nothing, |target| &expected[target]);
        let terms = sums.iter().zip(&edge.gains).zip(later);
        let p = edge.probability;
        let sums = terms.map(|((sum, gain), (mean, square))| {
            (sum.0 + p * (gain + mean), sum.1 + p * (gain * gain + 2.0 * gain * mean + square))
        });
        sums.collect::<Vec<_>>()
    };
    let mut change = f64::INFINITY;
    while change > 1e-12 {
        change = 0.0;
        for (state, (chooser, edges)) in moves.iter().enumerate().rev() {
            let options = edges.iter().map(|edge| add(nothing.clone(), edge, &expected));
            let new = match chooser {
                None => edges.iter().fold(nothing.clone(), |sums, edge| add(sums, edge, &expected)),
                Some(0) => options.max_by(|a, b| a[goal].0.total_cmp(&b[goal].0)).unwrap(),
                Some(_) => options.min_by(|a, b| a[goal].0.total_cmp(&b[goal].0)).unwrap(),
            };
            let apart = |a: f64, b: f64| (a - b).abs() / (1.0 + a.abs());
            for (report, (new, old)) in new.iter().zip(&expected[state]).enumerate() {
                // Between tied options, the other reports may swing for ever.
                change = match program.choice {
                    None => change.max(apart(new.0, old.0)).max(apart(new.1, old.1)),
                    Some(_) if report == goal => change.max(apart(new.0, old.0)),
                    Some(_) => change,
                };
            }
            expected[state] = new;
        }
    }
    let sums = add(nothing.clone(), &start, &expected);
    sums.into_iter().map(|(mean, square)| (mean, square - mean * mean)).collect()
}

impl Graph {
    /// Who chooses in a state, if anyone does, and the edges from it.
    fn moves(&mut self, program: &Program, state: usize) -> (Option<usize>, Vec<Edge>) {
        let mut execution = Execution::new(program);
        execution.unpack(&self.states[state].0);
        let (chooser, outcomes): (_, Vec<_>) = if self.states[state].1 == Pause::Choice {
            let (player, options) = execution.choice().unwrap();
            (Some(player), options.items().iter().map(|option| (option.clone(), 1.0)).collect())
        } else {
            let outcomes = execution.every_outcome(usize::MAX).unwrap();
            let total = outcomes.total.to_f64().value();
            let listed = outcomes.listed.into_iter();
            (None, listed.map(|(value, weight)| (value, weight.to_f64().value() / total)).collect())
        };
        let edges = outcomes.into_iter().map(|(outcome, probability)| {
            let mut next = execution.clone();
            next.resume(outcome);
            self.edge(next, probability)
        });
        (chooser, edges.collect())
    }

    fn edge(&mut self, mut execution: Execution, probability: f64) -> Edge {
        let (program, mut ledger) = (execution.program(), Ledger::default());
        let pause = execution.next_event(&mut ledger).unwrap();
        let mut tallies = vec![Value::ZERO; program.tallies];
        for (tally, amount) in ledger.gains {
            tallies[tally] = tallies[tally].plus(&amount);
        }
        if pause == Pause::Finished {
            let gains = reports(&execution, &tallies).iter().map(Value::to_f64).collect();
            return Edge { probability, gains, target: None };
        }
        let gains = program.reports.iter().map(|report| match report.reading {
            Reading::Tally(tally) => tallies[tally].to_f64(),
            Reading::Final(_) => 0.0,
        });
        let state = packed(|bytes| execution.pack(bytes));
        let target = *self.numbers.entry(state).or_insert_with_key(|state| {
            self.states.push((state.clone(), pause));
            self.states.len() - 1
        });
        Edge { probability, gains: gains.collect(), target: Some(target) }
    }
}
