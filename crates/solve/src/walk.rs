//! Follows a round through every outcome, one by one.
//!
//! A [`Game`](crate::Game) lets one outcome stand for many, and forgets which led where. This walk
//! is for those who must name each outcome, or who bring more to a state than the rules keep.

use std::collections::VecDeque;
use std::hash::Hash;

use dashu::rational::RBig;
use fairground_base::{Result, Work};
use fairground_lang::{Execution, Ledger, Pause, Program, Value};
use fairground_linear::{Fractions, System, Unknown};
use indexmap::IndexSet;

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    DeepestFirst,
    ShortestFirst,
}

/// Each way carries a `C`. Ways that come to one state stay apart if their `K` differs.
pub struct Walk<'p, C, K> {
    order: Order,
    start: Option<(Execution<'p>, C)>,
    /// The events that have outcomes still to follow.
    forks: VecDeque<(Execution<'p>, VecDeque<(Value, C)>)>,
    waiting: usize,
    known: IndexSet<(State, K)>,
}

/// A way that has come to its next event, or to the end of the round.
pub struct Arrival<'p> {
    pub pause: Pause,
    pub execution: Execution<'p>,
    /// What was paid and shown since the event before.
    pub ledger: Ledger,
}

#[derive(PartialEq, Eq, Hash)]
enum State {
    Event(Vec<u8>),
    End(Vec<Value>),
    Discarded,
    Endless,
}

impl<'p, C, K: Eq + Hash> Walk<'p, C, K> {
    pub fn new(program: &'p Program, order: Order, carried: C) -> Self {
        let start = Some((Execution::new(program), carried));
        Walk { order, start, forks: VecDeque::new(), waiting: 0, known: IndexSet::new() }
    }

    /// Follows one more outcome, if any waits.
    pub fn step(&mut self) -> Result<Option<(Arrival<'p>, C)>> {
        let Some((mut execution, carried)) = self.start.take().or_else(|| self.resumed()) else {
            return Ok(None);
        };
        let mut ledger = Ledger::default();
        let pause = execution.next_event(&mut ledger)?;
        Ok(Some((Arrival { pause, execution, ledger }, carried)))
    }

    fn resumed(&mut self) -> Option<(Execution<'p>, C)> {
        let (execution, outcomes) = self.forks.front_mut()?;
        let (mut execution, (outcome, carried)) = (execution.clone(), outcomes.pop_front()?);
        self.forks.pop_front_if(|(_, outcomes)| outcomes.is_empty());
        self.waiting -= 1;
        execution.resume(outcome);
        Some((execution, carried))
    }

    /// The number of the state that a way has come to, and whether it is the first to come there.
    pub fn enter(&mut self, arrival: &Arrival, apart: K) -> (usize, bool) {
        let state = match arrival.pause {
            Pause::Finished => State::End(arrival.execution.results().cloned().collect()),
            Pause::Discarded => State::Discarded,
            Pause::Circling => State::Endless,
            Pause::Chance | Pause::Choice => State::Event(arrival.packed()),
        };
        self.known.insert_full((state, apart))
    }

    /// Goes on from an event by each of these outcomes.
    pub fn fork(&mut self, event: Arrival<'p>, outcomes: impl IntoIterator<Item = (Value, C)>) {
        let outcomes = VecDeque::from_iter(outcomes);
        self.waiting += outcomes.len();
        match self.order {
            _ if outcomes.is_empty() => {}
            Order::DeepestFirst => self.forks.push_front((event.execution, outcomes)),
            Order::ShortestFirst => self.forks.push_back((event.execution, outcomes)),
        }
    }

    /// The states that were entered, and the outcomes that wait.
    pub fn size(&self) -> usize {
        self.known.len() + self.waiting
    }
}

impl Arrival<'_> {
    pub fn is_event(&self) -> bool {
        matches!(self.pause, Pause::Chance | Pause::Choice)
    }

    pub fn packed(&self) -> Vec<u8> {
        let mut bytes = vec![];
        self.execution.pack(&mut bytes);
        bytes
    }

    /// The tallies, with what was gained since the event before.
    pub fn added_to(&self, mut tallies: Vec<Value>) -> Vec<Value> {
        for (tally, amount) in &self.ledger.gains {
            tallies[*tally] = tallies[*tally].plus(amount);
        }
        tallies
    }
}

/// What is still to be gained from each of a few states, on average. Each lists its steps: the
/// chance, the gain, and where it leads, which is past the last state if it ends the round. There
/// is no answer if some states are never left.
pub fn means_to_come(states: &[Vec<(RBig, RBig, usize)>]) -> Option<Vec<RBig>> {
    const PRIMES: usize = 8;
    let (size, mut equations, mut known) = (states.len(), vec![], vec![]);
    for (index, steps) in states.iter().enumerate() {
        let mut row = vec![RBig::ZERO; size + 1];
        row[index] = RBig::ONE;
        for (chance, gain, to) in steps {
            row[size] += chance * gain;
            row[..size].get_mut(*to).into_iter().for_each(|cell| *cell -= chance);
        }
        let mut whole = Fractions::new(&row).numerators;
        known.extend(whole.pop());
        equations.push((0..).zip(whole).filter(|(_, cell)| !cell.is_zero()).collect::<Vec<_>>());
    }
    let work = &mut Work::new(u64::MAX, &|_, _| true);
    let system = System::new(equations, PRIMES, work).ok()??;
    Some(system.solve(Unknown::Row, &known, work).ok()?.reduced())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_heads_in_a_row_take_six_tosses_unless_a_state_is_never_left() {
        let toss =
            |to: [usize; 2]| to.map(|to| (RBig::ONE / RBig::from(2), RBig::ONE, to)).to_vec();
        assert_eq!(means_to_come(&[toss([0, 1]), toss([0, 2])]), Some(vec![6.into(), 4.into()]));
        assert_eq!(means_to_come(&[toss([1, 2]), toss([1, 1])]), None);
    }
}
