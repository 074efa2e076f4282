//! What can come of a small function that uses chance alone.

use std::collections::{BTreeMap, HashSet};

use dashu::rational::RBig;
use fairground_base::Result;

use super::{Execution, Ledger, Pause};
use crate::program::FunctionId;
use crate::{Program, Value};

const MOST_OUTCOMES: usize = 100_000;
/// In a row.
const MOST_EVENTS: usize = 100;

#[derive(PartialEq)]
pub struct Spread {
    /// Every result that the function can give.
    pub chances: BTreeMap<Value, RBig>,
    /// If not, the function can come back to a state, and the chances fall short.
    pub is_exact: bool,
}

impl Spread {
    /// `None` if there is too much to go through.
    pub fn of(program: &Program, function: FunctionId, args: &[Value]) -> Result<Option<Spread>> {
        let (mut chances, mut seen) = (BTreeMap::<Value, RBig>::new(), HashSet::new());
        let mut layer = vec![(Execution::entering(program, function, args), RBig::ONE)];
        let mut room = MOST_OUTCOMES;
        for _ in 0..=MOST_EVENTS {
            let mut waiting = BTreeMap::new();
            for (mut execution, chance) in layer.drain(..) {
                let sum = match execution.next_event(&mut Ledger::default())? {
                    Pause::Finished => {
                        let result = execution.results().next().expect("the function has a result");
                        chances.entry(result.clone()).or_default()
                    }
                    Pause::Chance => {
                        let mut state = Vec::new();
                        execution.pack(&mut state);
                        &mut waiting.entry(state).or_insert((execution, RBig::ZERO)).1
                    }
                    _ => return Ok(None),
                };
                *sum += chance;
            }
            if waiting.keys().all(|state| seen.contains(state)) {
                return Ok(Some(Spread { chances, is_exact: waiting.is_empty() }));
            }
            for (state, (execution, chance)) in waiting {
                seen.insert(state);
                let outcomes = match execution.outcomes(room) {
                    Err(error) if error.is_limit() => return Ok(None),
                    outcomes => outcomes?,
                };
                room = room.saturating_sub(outcomes.listed.len());
                for (outcome, weight) in outcomes.listed {
                    let mut next = execution.clone();
                    next.resume(outcome);
                    layer.push((
                        next,
                        RBig::from_parts(weight.into(), outcomes.total.clone()) * &chance,
                    ));
                }
            }
        }
        Ok(None)
    }
}
