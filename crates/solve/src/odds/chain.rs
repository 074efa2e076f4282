//! A graph in which nobody has a choice left, and every round comes to rest somewhere.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use fairground_base::{Stop, Work};
use fairground_lang::Value;
use foldhash::HashMap;

use crate::arithmetic::{Fraction, Scalar};
use crate::explore::States;
use crate::graph::{Components, Edge, Graph, Kind, Node};
use crate::markov::LongRun;

/// What a tally does in a round that never ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drift {
    Still,
    Up,
    Down,
    Swings,
}

pub struct Chain<'a> {
    pub states: &'a States<'a>,
    /// Each set of states that a round never leaves is made [`Kind::Endless`], and has no edges.
    pub graph: Cow<'a, Graph>,
    pub components: Components,
    /// The state that each node stands for, unless that is the node itself.
    origins: Option<&'a [Node]>,
    drifts: HashMap<Node, Rc<[Drift]>>,
}

impl<'a> Chain<'a> {
    pub fn new(
        states: &'a States<'a>,
        mut graph: Cow<'a, Graph>,
        origins: Option<&'a [Node]>,
        work: &mut Work,
    ) -> Result<Self, Stop> {
        let mut components = graph.components();
        let mut drifts = HashMap::default();
        for members in components.iter() {
            let stays = |to: Node| components.of(to) == components.of(members[0]);
            let is_trap = graph.kind(members[0]) == Kind::Chance
                && members.iter().all(|&node| graph.targets(node).all(stays));
            if is_trap {
                let tallies = 0..states.program.tallies;
                let found = tallies.map(|tally| drift(states, &graph, members, tally, work));
                let found: Rc<[Drift]> = found.collect::<Result<_, _>>()?;
                drifts.extend(members.iter().map(|&node| (node, Rc::clone(&found))));
            }
        }
        if !drifts.is_empty() {
            drifts.keys().for_each(|&node| graph.to_mut().expand(node, Kind::Endless, []));
            components = graph.components();
        }
        Ok(Chain { states, graph, components, origins, drifts })
    }

    /// The same chain on another graph, whose nodes mean the same.
    pub fn on(&self, graph: Graph) -> Chain<'a> {
        let (components, drifts) = (graph.components(), self.drifts.clone());
        Chain { graph: Cow::Owned(graph), components, drifts, ..*self }
    }

    /// The final reports. A round that never ends has none.
    pub fn results(&self, node: Node) -> Vec<Value> {
        match self.graph.kind(node) {
            Kind::End => self.states.results(self.origins.map_or(node, |all| all[node as usize])),
            _ => vec![],
        }
    }

    pub fn drift(&self, node: Node, tally: usize) -> Drift {
        self.drifts.get(&node).map_or(Drift::Still, |drifts| drifts[tally])
    }

    /// Whether rounds come to rest here that count, and in which these tallies are finite.
    pub fn settles(&self, node: Node, tallies: &[usize]) -> bool {
        matches!(self.graph.kind(node), Kind::End | Kind::Endless)
            && tallies.iter().all(|&tally| self.drift(node, tally) == Drift::Still)
    }

    pub fn comes_to(&self, kind: Kind) -> bool {
        self.components.order.iter().any(|&node| self.graph.kind(node) == kind)
    }
}

fn drift(
    states: &States,
    graph: &Graph,
    trap: &[Node],
    tally: usize,
    work: &mut Work,
) -> Result<Drift, Stop> {
    let gain = |edge: &Edge| states.effects.get(edge.effect).gain(tally);
    let some_gain_is = |sign| {
        trap.iter().flat_map(|&node| graph.edges(node)).any(|e| gain(e).cmp(&Value::ZERO) == sign)
    };
    let sign = match (some_gain_is(Ordering::Greater), some_gain_is(Ordering::Less)) {
        (false, false) => return Ok(Drift::Still),
        (true, false) => Ordering::Greater,
        (false, true) => Ordering::Less,
        (true, true) => {
            let members: HashMap<Node, u32> = trap.iter().copied().zip(0..).collect();
            let (mut steps, mut incomes) = (vec![], vec![Fraction::default(); trap.len()]);
            for (&node, income) in trap.iter().zip(&mut incomes) {
                let step = |edge| {
                    income.add_product(&Fraction::from(&gain(edge)), graph.chance(edge));
                    (members.get(&edge.target).copied(), graph.chance(edge))
                };
                steps.push(graph.edges(node).iter().map(step).collect());
            }
            let outside = vec![Fraction::default(); trap.len()];
            LongRun::new(steps, work)?.rates(&incomes, outside, work)?[0].sign()
        }
    };
    Ok(match sign {
        Ordering::Greater => Drift::Up,
        Ordering::Less => Drift::Down,
        Ordering::Equal => Drift::Swings,
    })
}
