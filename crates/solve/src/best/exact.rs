//! One component's exact values, by policy iteration.
//!
//! Options are compared as they would be if later payments counted ever so slightly less: by rate,
//! then by bias, then by how soon the bias is won. The last is what tells a round that collects its
//! value from one that puts it off for ever. The minimiser's replies are settled before each
//! improvement of the maximiser (Hoffman and Karp).

use std::cmp::Ordering;

use fairground_base::{Stop, Work};
use foldhash::HashMap;

use super::{Problem, STAGE};
use crate::arithmetic::{Fraction, Scalar};
use crate::graph::{Edge, Node};
use crate::markov::LongRun;

/// Far more improvements than any game has been seen to need, beyond one for each member.
const SPARE_ROUNDS: usize = 1_000;

pub struct Solved {
    pub values: Vec<Fraction>,
    /// Whether best options could keep play in the component for ever.
    pub may_stall: bool,
}

struct Component<'a, F> {
    problem: &'a Problem<'a>,
    nodes: &'a [Node],
    first: usize,
    /// The value at an earlier position.
    outside: F,
    outside_rates: &'a HashMap<Node, Fraction>,
    rates: Vec<Fraction>,
    values: Vec<Fraction>,
}

/// Improves the picks of the nodes, which must be a component, and adds their rates.
pub fn solve(
    problem: &Problem,
    nodes: &[Node],
    outside: impl Fn(usize) -> Fraction,
    rates: &mut HashMap<Node, Fraction>,
    picks: &mut [u32],
    work: &mut Work,
) -> Result<Solved, Stop> {
    let first = problem.position(nodes[0]);
    let mut component = Component {
        problem,
        nodes,
        first,
        outside,
        outside_rates: rates,
        rates: vec![],
        values: vec![],
    };
    let may_stall = match problem.graph.has_cycle_in(nodes) {
        true => component.iterate(picks, work)?,
        false => component.single(picks, work).map(|()| false)?,
    };
    let Component { rates: own_rates, values, .. } = component;
    rates.extend(nodes.iter().copied().zip(own_rates).filter(|(_, rate)| !rate.is_zero()));
    Ok(Solved { values, may_stall })
}

impl<'a, F: Fn(usize) -> Fraction> Component<'a, F> {
    fn member(&self, edge: &Edge) -> Option<usize> {
        self.problem.position(edge.target).checked_sub(self.first)
    }

    fn preference(&self, node: Node) -> Ordering {
        self.problem.objective.preference(self.problem.graph.kind(node))
    }

    /// The rate and the value of taking an edge.
    fn worth(&self, edge: &Edge) -> [Fraction; 2] {
        let [rate, mut value] = match self.member(edge) {
            Some(member) => [self.rates[member].clone(), self.values[member].clone()],
            None => [
                self.outside_rates.get(&edge.target).cloned().unwrap_or_default(),
                (self.outside)(self.problem.position(edge.target)),
            ],
        };
        value.add(self.problem.objective.reward(edge));
        [rate, value]
    }

    fn played(&self, node: Node, picks: &[u32]) -> &'a [Edge] {
        let edges = self.problem.graph.edges(node);
        if self.preference(node).is_eq() {
            edges
        } else {
            &edges[picks[node as usize] as usize..][..1]
        }
    }

    /// The average rate and value of a node's next step.
    fn average(&self, node: Node, picks: &[u32], work: &mut Work) -> Result<[Fraction; 2], Stop> {
        let (mut sums, mut units) = <([Fraction; 2], usize)>::default();
        for edge in self.played(node, picks) {
            for (sum, term) in sums.iter_mut().zip(self.worth(edge)) {
                units += term.words() + sum.add_product(&term, self.problem.graph.chance(edge));
            }
        }
        units += sums.iter_mut().map(Fraction::tidy).sum::<usize>();
        work.spend(200 + units, STAGE, self.first as u64).map(|()| sums)
    }

    /// A choice's best options, in order.
    fn best(&self, node: Node, work: &mut Work) -> Result<Vec<u32>, Stop> {
        let (mut best, mut options) = (None::<[Fraction; 2]>, vec![]);
        for (edge, option) in self.problem.graph.edges(node).iter().zip(0..) {
            let worth = self.worth(edge);
            work.spend(150 + 2 * worth[1].words(), STAGE, self.first as u64)?;
            let order = best.as_ref().map_or(self.preference(node), |best| {
                worth[0].compare(&best[0]).then_with(|| worth[1].compare(&best[1]))
            });
            if order == self.preference(node) {
                (best, options) = (Some(worth), vec![option]);
            } else if order.is_eq() {
                options.push(option);
            }
        }
        Ok(options)
    }

    fn single(&mut self, picks: &mut [u32], work: &mut Work) -> Result<(), Stop> {
        let node = self.nodes[0];
        if self.preference(node).is_ne() {
            picks[node as usize] = self.best(node, work)?[0];
        }
        let [rate, mut value] = self.average(node, picks, work)?;
        value.add(&rate.negated());
        (self.rates, self.values) = (vec![rate], vec![value]);
        Ok(())
    }

    /// Gives whether best options could stall.
    fn iterate(&mut self, picks: &mut [u32], work: &mut Work) -> Result<bool, Stop> {
        'improving: for _ in 0..SPARE_ROUNDS + self.nodes.len() {
            let policy = self.evaluate(picks, work)?;
            let best = |&node: &Node| match self.preference(node) {
                Ordering::Equal => Ok(vec![]),
                _ => self.best(node, work),
            };
            let best: Vec<Vec<u32>> = self.nodes.iter().map(best).collect::<Result<_, _>>()?;
            let has_ties = best.iter().any(|options| options.len() > 1);
            let may_stall = policy.has_traps() || has_ties && self.can_stay(&best);
            let haste = match may_stall && has_ties {
                true => policy.biases(self.values.iter().map(Fraction::negated).collect(), work)?,
                false => vec![],
            };
            for side in [Ordering::Less, Ordering::Greater] {
                if self.improve(side, &best, &haste, picks) {
                    continue 'improving;
                }
            }
            if !may_stall {
                // Every tie is safe, and one steady rule makes the strategy easier to read.
                let firsts =
                    self.nodes.iter().zip(&best).filter_map(|(n, best)| Some((n, best.first()?)));
                firsts.for_each(|(&node, &option)| picks[node as usize] = option);
            }
            return Ok(may_stall);
        }
        Err(Stop::OverBudget)
    }

    fn evaluate(&mut self, picks: &[u32], work: &mut Work) -> Result<LongRun<'a>, Stop> {
        let graph = self.problem.graph;
        let step =
            |edge: &Edge| (self.member(edge).map(|member| member as u32), graph.chance(edge));
        let steps =
            self.nodes.iter().map(|&node| self.played(node, picks).iter().map(step).collect());
        let policy = LongRun::new(steps.collect(), work)?;

        // With the members' own worth at 0, a step is worth what it pays and what lies outside.
        self.rates = vec![Fraction::default(); self.nodes.len()];
        self.values.clone_from(&self.rates);
        let (mut outside_rates, mut incomes) = (vec![], vec![]);
        for &node in self.nodes {
            let [rate, income] = self.average(node, picks, work)?;
            outside_rates.push(rate);
            incomes.push(income);
        }
        self.rates = policy.rates(&incomes, outside_rates, work)?;
        for (income, rate) in incomes.iter_mut().zip(&self.rates) {
            income.add(&rate.negated());
        }
        self.values = policy.biases(incomes, work)?;
        Ok(policy)
    }

    /// Changes the picks of one side where another option is strictly better.
    fn improve(
        &self,
        side: Ordering,
        best: &[Vec<u32>],
        haste: &[Fraction],
        picks: &mut [u32],
    ) -> bool {
        let (mut changed, nothing) = (false, Fraction::default());
        for (&node, best) in
            self.nodes.iter().zip(best).filter(|pair| self.preference(*pair.0) == side)
        {
            let haste_of = |option: u32| {
                let member = self.member(&self.problem.graph.edges(node)[option as usize]);
                member.and_then(|member| haste.get(member)).unwrap_or(&nothing)
            };
            let old = picks[node as usize];
            let mut pick = if best.contains(&old) { old } else { best[0] };
            for &option in best {
                if haste_of(option).compare(haste_of(pick)) == side {
                    pick = option;
                }
            }
            picks[node as usize] = pick;
            changed |= pick != old;
        }
        changed
    }

    /// Whether some way of choosing among the best options keeps play here for ever.
    fn can_stay(&self, best: &[Vec<u32>]) -> bool {
        let mut stays = vec![true; self.nodes.len()];
        loop {
            let mut changed = false;
            for member in (0..stays.len()).chain((0..stays.len()).rev()) {
                let edges = self.problem.graph.edges(self.nodes[member]);
                let holds = |edge: &Edge| self.member(edge).is_some_and(|to| stays[to]);
                let still = stays[member]
                    && match &best[member][..] {
                        [] => edges.iter().all(holds),
                        options => options.iter().any(|&option| holds(&edges[option as usize])),
                    };
                changed |= std::mem::replace(&mut stays[member], still) != still;
            }
            if !changed {
                return stays.contains(&true);
            }
        }
    }
}
