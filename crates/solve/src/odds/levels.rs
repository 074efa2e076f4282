//! Splits a chain's flow by the running total of some tallies.
//!
//! Each edge has a *step*, by which it moves a load from one level to another. Where no cycle
//! lowers the total, an offset for each node makes every step 0 or more. Then the levels can be
//! finished one after another, and each final total gets its whole probability in one go. The same
//! holds downward, where no cycle raises the total.

use std::sync::Arc;

use fairground_base::{Stop, Work};
use fairground_lang::Value;
use indexmap::IndexSet;

use super::chain::Chain;
use crate::graph::{Components, Edge, Effect, Node, ROOT};

/// The step of an edge that stays on its level.
pub const LEVEL: u32 = 0;
/// The step of an edge from which no round comes to a finite total.
pub const LOST: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Rising,
    /// The levels are the totals negated.
    Falling,
    /// Steps go both ways, so levels are visited again until hardly anything is left.
    Mixed,
}

pub struct Levels {
    pub order: Order,
    /// Whether the totals are finitely many.
    pub is_bounded: bool,
    pub start: Value,
    /// For each edge, an index into `amounts`.
    pub steps: Vec<u32>,
    pub amounts: IndexSet<Value, foldhash::fast::RandomState>,
    /// Of the edges that stay on their level.
    pub components: Components,
}

impl Levels {
    /// The total of one tally is a number, and that of several is a tuple.
    pub fn new(chain: &Chain, tallies: &[usize], work: &mut Work) -> Result<Self, Stop> {
        let (graph, effects) = (&*chain.graph, &chain.states.effects);
        let useful = graph.leads_to(&chain.components, |node| chain.settles(node, tallies));
        let mut gains: Vec<Value> = match *tallies {
            [tally] => effects.iter().map(|effect| effect.gain(tally)).collect(),
            _ => {
                let all = |effect: &Effect| tallies.iter().map(|&t| effect.gain(t)).collect();
                effects.iter().map(|effect| Value::Tuple(Arc::new(all(effect)))).collect()
            }
        };
        let (mut order, mut offsets) = (Order::Mixed, vec![]);
        if tallies.len() == 1 {
            for attempt in [Order::Rising, Order::Falling] {
                if let Some(found) = least_to_come(chain, &useful, &gains, work)? {
                    (order, offsets) = (attempt, found);
                    break;
                }
                gains.iter_mut().for_each(|gain| *gain = Value::ZERO.minus(gain));
            }
        }

        let offset = |node: Node| offsets.get(node as usize).unwrap_or(&Value::ZERO);
        let mut amounts: IndexSet<_, _> = [gains[0].clone()].into_iter().collect();
        let (mut steps, mut is_bounded) = (vec![LOST; graph.edges.len()], true);
        for &node in &chain.components.order {
            for (index, edge) in graph.range(node).zip(graph.edges(node)) {
                if !useful[edge.target as usize] {
                    continue;
                }
                let gain = &gains[edge.effect as usize];
                let amount = match offsets.is_empty() {
                    true => gain.clone(),
                    false => gain.plus(offset(edge.target)).minus(offset(node)),
                };
                steps[index] = amounts.insert_full(amount).0 as u32;
                let is_on_cycle = chain.components.of(node) == chain.components.of(edge.target);
                is_bounded &= steps[index] == LEVEL || !is_on_cycle;
            }
        }
        let level_targets = |node: Node| {
            graph
                .range(node)
                .filter(|&edge| steps[edge] == LEVEL)
                .map(|edge| graph.edges[edge].target)
        };
        let roots = chain.components.order.iter().rev().copied();
        let components = Components::new(graph.len(), roots, level_targets);
        let start = if offsets.is_empty() { gains[0].clone() } else { offset(ROOT).clone() };
        Ok(Levels { order, is_bounded, start, steps, amounts, components })
    }

    /// The total on a level, or the level of a total.
    pub fn oriented(&self, value: &Value) -> Value {
        if self.order == Order::Falling { Value::ZERO.minus(value) } else { value.clone() }
    }

    pub fn after(&self, level: &Value, step: u32) -> Value {
        match (level, &self.amounts[step as usize]) {
            (Value::Tuple(totals), Value::Tuple(gains)) => {
                let sums = totals.iter().zip(gains.iter()).map(|(total, gain)| total.plus(gain));
                Value::Tuple(Arc::new(sums.collect()))
            }
            (total, gain) => total.plus(gain),
        }
    }
}

/// For each node, the least of 0 and what the total can still change by, by Bellman and Ford. It is
/// empty where nothing lowers the total, and `None` where a cycle does.
fn least_to_come(
    chain: &Chain,
    useful: &[bool],
    gains: &[Value],
    work: &mut Work,
) -> Result<Option<Vec<Value>>, Stop> {
    if gains.iter().all(|gain| *gain >= Value::ZERO) {
        return Ok(Some(vec![]));
    }
    let (graph, components) = (&*chain.graph, &chain.components);
    let mut least = vec![Value::ZERO; graph.len()];
    let mut via: Vec<Option<Node>> = vec![None; graph.len()];
    let mut walks = Walks { marks: vec![0; graph.len()], count: 0 };
    for members in components.iter() {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let there_and_back = members.iter().chain(members.iter().rev().skip(1));
            for &node in there_and_back {
                work.spend(30 * graph.edges(node).len(), "ordering totals", 0)?;
                for Edge { target, effect, .. } in graph.edges(node) {
                    let change = gains[*effect as usize].plus(&least[*target as usize]);
                    if useful[*target as usize] && change < least[node as usize] {
                        least[node as usize] = change;
                        let is_inner = components.of(*target) == components.of(node);
                        via[node as usize] = is_inner.then_some(*target);
                        changed |= is_inner || members.len() > 1;
                    }
                }
            }
            if changed && walks.find_cycle(members, &via) {
                return Ok(None);
            }
        }
    }
    Ok(Some(least))
}

/// Marks each node with the last walk that came to it.
struct Walks {
    marks: Vec<u64>,
    count: u64,
}

impl Walks {
    fn find_cycle(&mut self, members: &[Node], via: &[Option<Node>]) -> bool {
        let first = self.count + 1;
        members.iter().any(|&start| {
            self.count += 1;
            let mut walk = std::iter::successors(Some(start), |&node| via[node as usize]);
            let met = walk.find_map(|node| match self.marks[node as usize] {
                mark if mark >= first => Some(mark),
                _ => {
                    self.marks[node as usize] = self.count;
                    None
                }
            });
            met == Some(self.count)
        })
    }
}
