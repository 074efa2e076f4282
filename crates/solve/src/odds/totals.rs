//! The distribution of tallies, from a flow through their levels.

use std::collections::BTreeMap;
use std::ops::Bound;

use fairground_base::{Stop, Work, afforded};
use fairground_lang::Value;
use foldhash::HashMap;

use super::chain::Chain;
use super::flow::{Course, Flow};
use super::levels::{LEVEL, LOST, Levels, Order};
use super::load::{Carrier, Channels, Loads};
use crate::arithmetic::{Fraction, Quantity, Scalar};
use crate::graph::{Node, ROOT};
use crate::markov::Amount;

/// An endless list of totals stops at this length.
const MOST_LISTED: usize = 1_000_000;
/// The numbers that may wait on other levels.
const MOST_WAITING: usize = 20_000_000;
/// A difference of floats can show what is left down to about this share.
const RESOLUTION: f64 = 1e-9;

pub struct Request<'a> {
    pub levels: &'a Levels,
    pub channels: &'a Channels,
    /// Whether to keep the endings apart. If not, all count as the root.
    pub by_ending: bool,
    /// The probability of all finite totals, and the share of it that an endless list may omit.
    pub finite: f64,
    pub tail: f64,
    /// A level that an endless list must get past.
    pub horizon: Option<Value>,
}

#[derive(Default)]
pub struct Totals {
    pub rows: BTreeMap<(Value, Node), Vec<Quantity>>,
    /// The first level that was not finished, unless all were.
    pub next: Option<Value>,
    /// What any row may still lack, where the order is mixed.
    pub lacking: f64,
    /// Whether the request was met, rather than the work spent.
    pub is_enough: bool,
}

/// The loads that wait on other levels, and those that have come to rest on this one.
struct Waiting<'a, N> {
    levels: &'a Levels,
    level: Value,
    piles: BTreeMap<Value, usize>,
    /// For each pile, the slot of each loaded node.
    slots: Vec<HashMap<Node, u32>>,
    spare_piles: Vec<usize>,
    loads: Loads<N>,
    /// For each step, its pile from this level, if that was looked up during this visit.
    shortcuts: Vec<(u64, usize)>,
    visit: u64,
    arrived: Vec<(Node, Vec<N>)>,
}

impl<N: Amount> Course<N> for Waiting<'_, N> {
    const IS_REPEATED: bool = true;

    #[inline]
    fn follows(&self, edge: usize) -> bool {
        self.levels.steps[edge] == LEVEL
    }

    #[inline]
    fn aside(&mut self, edge: usize, target: Node) -> Option<&mut [N]> {
        let step = Some(self.levels.steps[edge]).filter(|&step| step != LOST)?;
        if self.shortcuts[step as usize].0 != self.visit {
            let pile = self.pile(self.levels.after(&self.level, step));
            self.shortcuts[step as usize] = (self.visit, pile);
        }
        Some(self.load(self.shortcuts[step as usize].1, target))
    }

    fn arrive(&mut self, node: Node, load: &[N]) {
        self.arrived.push((node, load.to_vec()));
    }
}

impl<N: Amount> Waiting<'_, N> {
    fn pile(&mut self, level: Value) -> usize {
        *self.piles.entry(level).or_insert_with(|| {
            self.spare_piles.pop().unwrap_or_else(|| {
                self.slots.push(HashMap::default());
                self.slots.len() - 1
            })
        })
    }

    #[inline]
    fn load(&mut self, pile: usize, node: Node) -> &mut [N] {
        let slot = *self.slots[pile].entry(node).or_insert_with(|| self.loads.add());
        self.loads.get(slot)
    }

    /// A bound on the probability in a pile.
    fn chance(&mut self, pile: usize) -> f64 {
        let mut slots: Vec<u32> = self.slots[pile].values().copied().collect();
        slots.sort_unstable();
        let each = slots.iter().map(|&slot| self.loads.get(slot)[0].clone().into().ball().high());
        each.sum::<f64>() * (1.0 + 1e-6)
    }

    fn total_chance(&mut self) -> f64 {
        let piles: Vec<usize> = self.piles.values().copied().collect();
        piles.into_iter().map(|pile| self.chance(pile)).sum()
    }
}

struct Run<'a, N: Amount> {
    request: &'a Request<'a>,
    flow: Flow<'a, N>,
    waiting: Waiting<'a, N>,
    totals: Totals,
    listed_chance: f64,
}

/// Lists what the work allows. Once `ample` work is spent, it goes on only to get past the horizon.
pub fn list<N: Amount>(
    chain: &Chain,
    request: &Request,
    ample: u64,
    work: &mut Work,
) -> Result<Totals, Stop> {
    let levels = request.levels;
    let mut waiting = Waiting {
        levels,
        level: levels.start.clone(),
        piles: BTreeMap::new(),
        slots: vec![],
        spare_piles: vec![],
        loads: Loads::new(request.channels.width()),
        shortcuts: vec![(0, 0); levels.amounts.len()],
        visit: 0,
        arrived: vec![],
    };
    let pile = waiting.pile(levels.start.clone());
    waiting.load(pile, ROOT)[0] = N::of(&Fraction::ONE);
    let flow = Flow::new(&chain.graph, &levels.components, Carrier::new(chain, request.channels));
    let mut run = Run { request, flow, waiting, totals: Totals::default(), listed_chance: 0.0 };
    let finished = match levels.order {
        Order::Mixed => run.sweep(work),
        _ => run.climb(work.left().saturating_sub(ample), work),
    };
    run.totals.is_enough = afforded(finished)?.is_some();
    Ok(run.totals)
}

impl<N: Amount> Run<'_, N> {
    /// Finishes the levels in order.
    fn climb(&mut self, reserve: u64, work: &mut Work) -> Result<(), Stop> {
        let Request { levels, finite, tail, horizon, .. } = self.request;
        loop {
            self.totals.next = self.waiting.piles.keys().next().cloned();
            let Some(level) = self.totals.next.clone() else { return Ok(()) };
            if horizon.as_ref().is_none_or(|horizon| level > *horizon) {
                let seems_done = finite - self.listed_chance <= finite * tail.max(RESOLUTION);
                if !levels.is_bounded && seems_done && self.waiting.total_chance() <= finite * tail
                {
                    return Ok(());
                }
                if work.left() < reserve {
                    return Err(Stop::OverBudget);
                }
            }
            self.visit(level, work)?;
        }
    }

    /// Goes up and down through the levels that hold a fair share of what is left.
    fn sweep(&mut self, work: &mut Work) -> Result<(), Stop> {
        let Request { levels, finite, tail, .. } = self.request;
        for upward in [true, false].into_iter().cycle() {
            self.totals.next = self.waiting.piles.keys().next().cloned();
            self.totals.lacking = self.waiting.total_chance();
            let is_done = !levels.is_bounded && self.totals.lacking <= finite * tail;
            if self.totals.next.is_none() || is_done {
                break;
            }
            let fair = self.totals.lacking * 1e-3 / self.waiting.piles.len() as f64;
            let mut passed = Bound::Unbounded;
            while let Some((level, pile)) = {
                let piles = &self.waiting.piles;
                let next = match upward {
                    true => piles.range((passed.as_ref(), Bound::Unbounded)).next(),
                    false => piles.range((Bound::Unbounded, passed.as_ref())).next_back(),
                };
                next.map(|(level, &pile)| (Value::clone(level), pile))
            } {
                work.spend(100 + 20 * self.waiting.slots[pile].len(), "working out odds", 0)?;
                if levels.is_bounded || self.waiting.chance(pile) >= fair {
                    self.visit(level.clone(), work)?;
                }
                passed = Bound::Excluded(level);
            }
        }
        Ok(())
    }

    fn visit(&mut self, level: Value, work: &mut Work) -> Result<(), Stop> {
        let Run { request, flow, waiting, totals, .. } = self;
        let is_long = !request.levels.is_bounded && totals.rows.len() >= MOST_LISTED;
        if is_long
            || waiting.loads.numbers_in_use() > MOST_WAITING / if N::IS_EXACT { 8 } else { 1 }
        {
            return Err(Stop::OverBudget);
        }
        let pile = waiting.piles.remove(&level).expect("the level is waiting");
        let mut load = Vec::new();
        let mut loaded: Vec<(Node, u32)> = waiting.slots[pile].drain().collect();
        loaded.sort_unstable_by_key(|&(_, slot)| slot);
        for (node, slot) in loaded {
            waiting.loads.take(slot, &mut load);
            flow.load(node).swap_with_slice(&mut load);
            load.clear();
        }
        waiting.spare_piles.push(pile);
        let total = request.levels.oriented(&level);
        (waiting.level, waiting.visit) = (level, waiting.visit + 1);
        flow.drain(waiting, work)?;

        // Printing an exact probability means reducing it, which is dear too.
        let words = waiting.arrived.iter().map(|(_, load)| load[0].words()).max().unwrap_or(0);
        work.spend(500 + 3 * words * words, "working out odds", totals.rows.len() as u64)?;
        for (node, load) in waiting.arrived.drain(..) {
            self.listed_chance += load[0].rough();
            let row =
                totals.rows.entry((total.clone(), if request.by_ending { node } else { ROOT }));
            let sums = row.or_insert_with(|| vec![Quantity::default(); load.len()]);
            for (sum, number) in sums.iter_mut().zip(load) {
                sum.add(&number.into());
            }
        }
        Ok(())
    }
}
