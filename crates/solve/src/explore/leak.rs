//! Shows by random rounds that the explored states leave too much out.
//!
//! Where many states lie on cycles, as in a walk on a plane, their equations take minutes to solve.
//! A refusal needs no more than proof that the answer would be too large.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::SeedableRng;

use super::census::uniform;
use crate::arithmetic::Fraction;
use crate::graph::{Graph, Kind, ROOT};

/// The equations of smaller components are quicker than the rounds.
const LARGE_COMPONENT: usize = 2_000;
/// For each edge of the graph, the edges that one round may look at, and that all of them may.
const ROUND_WORK: usize = 2;
const ALL_WORK: usize = 30;
/// So many rounds that leave give their share to about a tenth.
const AMPLE: f64 = 100.0;
/// A wrong finding has a chance of at most e to the minus this.
const SURE: f64 = 50.0;

/// About the share of rounds that come to an unexplored state, if it is surely above `allowed`.
/// Options are taken at random, and so leave no more often than the most venturesome play does.
pub fn beyond(graph: &Graph, allowed: f64) -> Option<f64> {
    if graph.components().iter().all(|members| members.len() < LARGE_COMPONENT) {
        return None;
    }
    let chances: Vec<f64> = graph.chances.iter().map(Fraction::rough).collect();
    let mut luck = SplitMix64::seed_from_u64(0);
    let (mut rounds, mut leavers, mut work) = (0.0, 0.0, 0);
    while work < ALL_WORK * graph.edges.len() && leavers < AMPLE {
        let (mut node, patience) = (ROOT, work + ROUND_WORK * graph.edges.len());
        while let (edges @ [.., last], true) = (graph.edges(node), work < patience) {
            let mut point = uniform(&mut luck);
            let taken = match graph.kind(node) {
                Kind::Choice(_) => edges.get((point * edges.len() as f64) as usize),
                _ => edges.iter().find(|edge| {
                    (point, work) = (point - chances[edge.chance as usize], work + 1);
                    point < 0.0
                }),
            };
            work += usize::from(graph.kind(node) != Kind::Chance);
            node = taken.unwrap_or(last).target;
        }
        rounds += 1.0;
        leavers += f64::from(graph.kind(node) == Kind::Open);
        work += 1;
    }
    // Chernoff's bound on so many leavers, where `rounds * allowed` are due.
    let share: f64 = leavers / rounds;
    (leavers * ((share / allowed).ln() - 1.0) > SURE).then_some(share)
}
