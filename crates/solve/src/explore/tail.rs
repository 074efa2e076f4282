//! When to stop exploring a game whose states may be endless.
//!
//! Nothing tells an endless game from a large one. So the search stops early only where it has gone
//! very deep and what is left is far too unlikely to matter, and settles for less the longer it runs.

use fairground_lang::Diagnostic;

use super::queue::{BIT, Cost};
use super::{States, blame};
use crate::best::open_chance;
use crate::graph::{Graph, Node};
use crate::options::{Options, Precision, stopped};

/// What may be left unexplored after a deep search, after a long one, and at the limit.
const AFTER_DEEP: f64 = 1e-100;
const AFTER_LONG: f64 = 1e-12;
const AT_LIMIT: f64 = 1e-4;
/// States that matter less than this in all are dropped again, to keep the answer short.
const IMMATERIAL: f64 = 1e-40;

const DEEP_COST: Cost = 8_000 * BIT;
const DEEP_STATES: usize = 250_000;
/// A search is also deep where states have grown to this size, and take so much memory in all.
const LARGE_STATE: usize = 512;
const DEEP_BYTES: usize = 16 << 20;
const LONG_STATES: usize = 4_000_000;
const LONG_EDGES: usize = 40_000_000;

#[derive(Default)]
pub struct Tail {
    /// Each look solves the whole graph, so the next waits until there are this many edges.
    next_look: usize,
}

impl Tail {
    /// The probability left unexplored, if the search may stop after this node.
    pub fn negligible(
        &mut self,
        states: &States,
        node: Node,
        cost: Cost,
        options: &Options,
    ) -> Result<Option<f64>, Diagnostic> {
        let States { graph, keys, .. } = states;
        let is_deep = cost >= DEEP_COST && graph.len() >= DEEP_STATES
            || keys.bytes() >= DEEP_BYTES && keys.contents(node).len() >= LARGE_STATE;
        let is_long = graph.len() >= LONG_STATES || graph.edges.len() >= LONG_EDGES;
        let allowed = if is_long { AFTER_LONG } else { AFTER_DEEP };
        let is_due = (is_deep || is_long) && graph.edges.len() >= self.next_look;
        let could_be = f64::from(cost / BIT) >= -allowed.log2();
        if !(is_due && could_be) || options.precision == Precision::Exact {
            return Ok(None);
        }
        self.next_look = 4 * graph.edges.len();
        Ok(Some(chance(graph, options)?).filter(|&chance| chance <= allowed))
    }
}

fn chance(graph: &Graph, options: &Options) -> Result<f64, Diagnostic> {
    open_chance(graph, &mut options.unlimited()).map_err(stopped)
}

/// Ends the search where the rules themselves met a limit, if hardly any round gets that far.
pub fn cut_at_fault<'p>(
    states: States<'p>,
    fault: Diagnostic,
    options: &Options,
) -> Result<States<'p>, Diagnostic> {
    match chance(&states.graph, options)? {
        left if left <= AFTER_LONG && options.precision != Precision::Exact => {
            cut(states, left, options)
        }
        _ => Err(fault),
    }
}

pub fn cut_at_limit<'p>(
    states: States<'p>,
    message: String,
    options: &Options,
) -> Result<States<'p>, Diagnostic> {
    states.check_bounded()?;
    let mut error = blame::add(Diagnostic::limit(message), &states);
    if states.hidden.is_some() {
        error = error.note("a round with hidden events must end within a bounded number of steps");
    } else if options.precision == Precision::Exact {
        error = error.hint("without `--exact`, states that are unlikely enough are left out");
    } else {
        match chance(&states.graph, options)? {
            left if left <= AT_LIMIT => return cut(states, left, options),
            left => {
                let share = format!("{:.3}%", 100.0 * left.min(1.0)).replace(".000", "");
                error = error.note(format!("up to {share} of the rounds are still unexplored"));
            }
        }
    }
    Err(error.hint("cap what grows, as in `min(x, 100)`, or raise the limit with `--max-states`"))
}

/// Keeps the least part of the graph that leaves hardly more than `left` unexplored.
pub fn cut<'p>(
    mut states: States<'p>,
    left: f64,
    options: &Options,
) -> Result<States<'p>, Diagnostic> {
    states.check_bounded()?;
    if let Some(hidden) = states.hidden {
        return Err(blame::add(states.unbounded(hidden), &states));
    }
    let mut edges = 256;
    while edges < states.graph.edges.len() {
        let earlier = states.graph.earlier(edges);
        if chance(&earlier, options)? <= IMMATERIAL.max(1.5 * left) {
            states.graph = earlier;
        }
        edges *= 2;
    }
    states.is_cut = true;
    Ok(states)
}
