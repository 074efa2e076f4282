//! The ways in which the rules can end a round.

use std::collections::{HashSet, VecDeque};

use fairground_lang::program::Reading;
use fairground_lang::{Event, Execution, Ledger, Pause, Program, Value};

/// The search gives up after this many states.
const STATES: usize = 300_000;
/// It passes over an event with more outcomes than this.
const OUTCOMES: usize = 10_000;

/// A choice that the person made: the name of the option, and the player if that is known.
pub type Made<'a> = (&'a str, Option<&'a str>);

/// Gives `visit` the values of all reports at each ending, shortest rounds first, until it returns
/// false. The person's choices are `made`, in order, and any others are open. Returns whether
/// every ending was visited.
pub fn search(program: &Program, made: &[Made], mut visit: impl FnMut(&[String]) -> bool) -> bool {
    let mut queue =
        VecDeque::from([(Execution::new(program), vec![Value::ZERO; program.tallies], 0)]);
    let (mut seen, mut ledger, mut is_whole) = (HashSet::new(), Ledger::default(), true);
    while let Some((mut execution, mut tallies, used)) = queue.pop_front() {
        ledger.clear();
        let Ok(pause) = execution.next_event(&mut ledger) else { return false };
        for (tally, amount) in &ledger.gains {
            tallies[*tally] = tallies[*tally].plus(amount);
        }
        if pause == Pause::Finished {
            let results: Vec<&Value> = execution.results().collect();
            let value = |reading| match reading {
                Reading::Final(at) => program.show(results[at]),
                Reading::Tally(at) => program.show(&tallies[at]),
            };
            if !visit(
                &program.reports.iter().map(|report| value(report.reading)).collect::<Vec<_>>(),
            ) {
                return false;
            }
        }
        if !matches!(pause, Pause::Chance | Pause::Choice) {
            continue;
        }
        let mut state = vec![];
        execution.pack(&mut state);
        if !seen.insert((state, tallies.clone(), used)) {
            continue;
        }
        let (next, used) = match pause {
            Pause::Chance => (execution.event().ok().and_then(outcomes), used),
            _ => options(&execution, made, used),
        };
        is_whole &= next.is_some();
        if seen.len() + queue.len() > STATES {
            return false;
        }
        for value in next.unwrap_or_default() {
            let mut execution = execution.clone();
            execution.resume(value);
            queue.push_back((execution, tallies.clone(), used));
        }
    }
    is_whole
}

/// The options to follow, and how many of the person's choices are used up after them.
fn options(execution: &Execution, made: &[Made], used: usize) -> (Option<Vec<Value>>, usize) {
    let Ok((player, options)) = execution.choice() else { return (None, used) };
    let program = execution.program();
    let own = made.get(used).filter(|(_, by)| by.is_none_or(|by| by == program.players[player]));
    match own
        .and_then(|(name, _)| options.items().iter().find(|option| program.show(option) == *name))
    {
        Some(chosen) => (Some(vec![chosen.clone()]), used + 1),
        None => (Some(options.items().to_vec()), used),
    }
}

fn outcomes(event: Event) -> Option<Vec<Value>> {
    let numbers = |low: i64, high: i64| {
        (high.abs_diff(low) < OUTCOMES as u64).then(|| (low..=high).map(Value::Int).collect())
    };
    match event {
        Event::Total { dice, sides } => {
            numbers(dice as i64, (dice as i64).checked_mul(sides as i64)?)
        }
        Event::Between { low, high } => numbers(low, high),
        Event::Weighted(values) => Some(values.into_iter().map(|(value, _)| value).collect()),
        Event::Roll { dice, faces } => hands(faces.into_iter().map(|(face, _)| (face, dice)), dice),
        Event::Draw { count, cards } => hands(cards.into_iter(), count),
        Event::Shuffle(_) => None,
    }
}

/// Every ascending list of `size` values, where each value has so many copies.
fn hands(stock: impl Iterator<Item = (Value, usize)>, size: usize) -> Option<Vec<Value>> {
    let mut hands: Vec<Vec<Value>> = vec![vec![]];
    for (value, copies) in stock {
        let grown = |hand: &Vec<Value>| {
            let more = 0..=copies.min(size - hand.len());
            more.map(|more| [hand.clone(), vec![value.clone(); more]].concat()).collect::<Vec<_>>()
        };
        hands = hands.iter().flat_map(grown).take(OUTCOMES + 1).collect();
        if hands.len() > OUTCOMES {
            return None;
        }
    }
    Some(hands.into_iter().filter(|hand| hand.len() == size).map(Value::list).collect())
}
