//! Pours loads through a chain, component by component, until they come to rest.

use std::collections::BinaryHeap;

use fairground_base::{Stop, Work};
use foldhash::HashMap;

use super::load::{Carrier, Loads};
use crate::graph::{Components, Graph, Node};
use crate::markov::{Amount, Matrix};
use crate::options::Pace;

const STAGE: &str = "working out odds";
const EMPTY: u32 = u32::MAX;
/// A number's own size, in words, beside its digits.
const NUMBER_WORDS: usize = 8;

/// Decides which edges a flow follows, and takes what leaves it.
pub trait Course<N> {
    /// Whether flow is poured through it again and again.
    const IS_REPEATED: bool;

    /// Edges are given by their index. The components must be those of the edges followed.
    fn follows(&self, edge: usize) -> bool;
    /// Where to add the load of an edge that is not followed, if anywhere.
    fn aside(&mut self, edge: usize, target: Node) -> Option<&mut [N]>;
    fn arrive(&mut self, node: Node, load: &[N]);
}

pub struct Flow<'a, N: Amount> {
    graph: &'a Graph,
    components: &'a Components,
    carrier: Carrier<N>,
    loads: Loads<N>,
    slots: Vec<u32>,
    /// The components that hold a load, once for each loaded member.
    loaded: BinaryHeap<u32>,
    solvers: HashMap<u32, N::Solver>,
    /// Each node's place in its component, for the components that have a solver.
    places: Vec<u32>,
}

impl<'a, N: Amount> Flow<'a, N> {
    pub fn new(graph: &'a Graph, components: &'a Components, carrier: Carrier<N>) -> Self {
        Flow {
            graph,
            components,
            loads: Loads::new(carrier.channels.width()),
            carrier,
            slots: vec![EMPTY; graph.len()],
            loaded: BinaryHeap::new(),
            solvers: HashMap::default(),
            places: vec![0; graph.len()],
        }
    }

    #[inline]
    fn slot(&mut self, node: Node) -> u32 {
        if self.slots[node as usize] == EMPTY {
            self.slots[node as usize] = self.loads.add();
            self.loaded.push(self.components.of(node));
        }
        self.slots[node as usize]
    }

    pub fn load(&mut self, node: Node) -> &mut [N] {
        let slot = self.slot(node);
        self.loads.get(slot)
    }

    pub fn drain<C: Course<N>>(&mut self, course: &mut C, work: &mut Work) -> Result<(), Stop> {
        let (graph, components, width) =
            (self.graph, self.components, self.carrier.channels.width());
        let mut pace = Pace::new(work, components.order.len());
        let mut loads = Vec::new();
        while let Some(component) = self.loaded.pop() {
            while self.loaded.peek() == Some(&component) {
                self.loaded.pop();
            }
            let members = components.members(component);
            loads.clear();
            for &node in members {
                match std::mem::replace(&mut self.slots[node as usize], EMPTY) {
                    EMPTY => loads.resize(loads.len() + width, N::default()),
                    slot => self.loads.take(slot, &mut loads),
                }
            }
            if graph.range(members[0]).is_empty() {
                course.arrive(members[0], &loads);
                continue;
            }
            let mut units = 20 + loads.iter_mut().map(N::tidy).sum::<usize>();
            let is_inner = |edge: usize, course: &C| {
                course.follows(edge) && components.of(graph.edges[edge].target) == component
            };
            if members.len() > 1 || graph.range(members[0]).any(|edge| is_inner(edge, course)) {
                self.circulate::<C>(component, &mut loads, |edge| is_inner(edge, course), work)?;
            }
            for (&node, load) in members.iter().zip(loads.chunks(width)) {
                for index in graph.range(node) {
                    let edge = &graph.edges[index];
                    if !course.follows(index) {
                        let aside = course.aside(index, edge.target);
                        units += 15 + aside.map_or(0, |into| self.carrier.send(load, edge, into));
                    } else if components.of(edge.target) != component {
                        let slot = self.slot(edge.target);
                        units += self.carrier.send(load, edge, self.loads.get(slot));
                    }
                }
            }
            let left = components.range(component).start;
            work.spend(units, STAGE, (components.order.len() - left) as u64)?;
            if N::IS_EXACT && !C::IS_REPEATED {
                let words = self.loads.numbers_in_use() * (NUMBER_WORDS + loads[0].words());
                pace.check(work, left, words)?;
            }
        }
        Ok(())
    }

    /// Turns what flows into each member into all that ever passes through it.
    fn circulate<C: Course<N>>(
        &mut self,
        component: u32,
        loads: &mut [N],
        is_inner: impl Fn(usize) -> bool,
        work: &mut Work,
    ) -> Result<(), Stop> {
        let (graph, members) = (self.graph, self.components.members(component));
        let Flow { carrier, places, solvers, .. } = self;
        let (channels, width) = (&carrier.channels, carrier.channels.width());
        let solver = match solvers.remove(&component) {
            Some(solver) => solver,
            None => {
                members.iter().zip(0..).for_each(|(&node, place)| places[node as usize] = place);
                let mut matrix = Matrix::default();
                for &node in members {
                    matrix.push_row(graph.range(node).zip(graph.edges(node)).map(
                        |(index, edge)| {
                            let place = is_inner(index).then(|| places[edge.target as usize]);
                            (place, carrier.chances[edge.chance as usize].clone())
                        },
                    ));
                }
                N::solver(matrix, work)?
            }
        };
        for power in (0..=2).filter(|&power| !channels.of_power(power).is_empty()) {
            let wanted = channels.of_power(power);
            let inflow = |channel: usize| {
                loads.iter_mut().skip(channel).step_by(width).map(std::mem::take).collect()
            };
            let mut inflows: Vec<Vec<N>> = wanted.clone().map(inflow).collect();
            // What is gained along inner edges flows in too. With this power's own channels now
            // empty, sending a load gives just that.
            for (&node, load) in members.iter().zip(loads.chunks(width)).filter(|_| power > 0) {
                let inner = graph.range(node).filter(|&index| is_inner(index));
                for edge in
                    inner.map(|index| &graph.edges[index]).filter(|e| carrier.gains_along(e))
                {
                    let mut gained = vec![N::default(); width];
                    let mut units = carrier.send(load, edge, &mut gained);
                    for (inflow, gained) in inflows.iter_mut().zip(&gained[wanted.clone()]) {
                        units += inflow[places[edge.target as usize] as usize].add(gained);
                    }
                    work.spend(units, STAGE, 0)?;
                }
            }
            for (channel, inflow) in wanted.zip(inflows) {
                let passing = N::visits(&solver, inflow, work)?;
                loads
                    .iter_mut()
                    .skip(channel)
                    .step_by(width)
                    .zip(passing)
                    .for_each(|(a, b)| *a = b);
            }
        }
        if C::IS_REPEATED {
            solvers.insert(component, solver);
        }
        Ok(())
    }
}
