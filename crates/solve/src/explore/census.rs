//! Shows that a game has too many states without listing them, as birthdays show the days of a year.
//!
//! Of n rounds that are stopped after the same number of events, about n² / 2L or more come to a
//! state that another has come to, if there are only L states. Far fewer repeats mean more states.

use fairground_lang::Program;
use foldhash::HashSet;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use super::States;
use super::expand::Expander;
use super::keys::Tag;
use super::search::BYTES_PER_STATE;
use crate::graph::{Node, ROOT};

/// Rounds are played until this many repeats are due. A game within the limit gives a quarter as
/// many less than once in 1e17 times.
const DUE: f64 = 100.0;

/// The states that the rounds passed through, if they show that there are more than `limit`.
pub fn exceeds<'p>(program: &'p Program, limit: usize, deepest: usize) -> Option<States<'p>> {
    let mut luck = SplitMix64::seed_from_u64(0);
    (1..=deepest.ilog2()).map(|power| 1 << power).find_map(|depth| {
        let mut expander = Expander::new(program, false, limit);
        let (mut seen, mut arrived, mut ended) = (HashSet::default(), 0, 0);
        loop {
            match walk(&mut expander, depth, &mut luck) {
                Some(node) => (_, arrived) = (seen.insert(node), arrived + 1),
                None => ended += 1,
            }
            let due = (arrived as f64).powi(2) / (2.0 * limit as f64);
            let is_crowded = (arrived - seen.len()) as f64 > (due / 4.0 + 3.0).min(DUE / 4.0);
            let is_dear = expander.states.keys.bytes() > limit * BYTES_PER_STATE;
            if is_crowded || is_dear || ended > 3 * arrived + 20 {
                return None;
            } else if due >= DUE {
                return Some(expander.finish());
            }
        }
    })
}

/// Plays so many events, with every option as likely as the next. The search itself reports faults.
fn walk(expander: &mut Expander, events: usize, luck: &mut SplitMix64) -> Option<Node> {
    let mut node = ROOT;
    for _ in 0..=events {
        if matches!(expander.states.keys.tag(node), Tag::End | Tag::Discard | Tag::Circling) {
            return None;
        }
        let point = (luck.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        let outcome = match expander.enter(node) {
            Tag::Chance => {
                let listing = expander.listing().ok()?;
                Some(listing.outcome_at(point, &expander.states.graph).clone())
            }
            Tag::Choice => {
                let (_, options) = expander.machine.choice().ok()?;
                Some(options.items()[(point * options.items().len() as f64) as usize].clone())
            }
            _ => None,
        };
        node = expander.step(outcome.as_ref()).ok()?.0;
    }
    Some(node)
}

#[cfg(test)]
mod tests {
    use fairground_lang::{Source, compile};

    use super::*;

    /// A game with 2^lamps states.
    fn exceeds_with(lamps: u32, limit: usize) -> bool {
        let text = format!(
            "var dark = [true; {lamps}]\nwhile any(dark) {{ dark[pick(0..{lamps} - 1)] = false }}"
        );
        exceeds(&compile(&Source::new("lamps", &text)).unwrap(), limit, 32).is_some()
    }

    #[test]
    fn only_a_game_past_the_limit_is_refused() {
        assert!((8..=16).all(|lamps| !exceeds_with(lamps, 1 << lamps)));
        assert!(exceeds_with(22, 1 << 16));
    }
}
