//! Breaks ties so that the round ends, wherever ending is worth as much as going on for ever.

use std::collections::VecDeque;

use super::{Objective, Values};
use crate::arithmetic::Scalar;
use crate::graph::{Components, Graph, Kind, Node};

/// An edge that play may take, seen from its target: its source, and which option it is.
type Way = (Node, u32);

pub fn avoid(graph: &Graph, objective: &Objective, components: &Components, values: &mut Values) {
    let mut ways_in: Vec<Vec<Way>> = vec![vec![]; graph.len()];
    for node in graph.nodes() {
        let edges = graph.edges(node);
        for (edge, option) in edges.iter().zip(0..) {
            // Against an opponent, a tie that stays in a cycle could let them stall a lost game.
            let is_safe = || {
                objective.minimiser.is_none()
                    || components.of(edge.target) != components.of(node)
                    || values.of(node).is_ok_and(|value| value.is_zero())
            };
            let pick = values.picks[node as usize];
            let is_tied = || match values.along(edge, objective) {
                Ok(worth) if worth.is_exact() || worth.is_zero() => {
                    values.tie(edge, &edges[pick as usize], objective)
                }
                _ => false,
            };
            if graph.kind(node) == Kind::Chance || option == pick || is_tied() && is_safe() {
                ways_in[edge.target as usize].push((node, option));
            }
        }
    }

    // First the nodes from which the round can be made sure to end, then those from which it may.
    let mut sure = vec![true; graph.len()];
    let mut options = loop {
        let is_sure = |node: Node| {
            sure[node as usize]
                && (graph.kind(node) != Kind::Chance
                    || graph.targets(node).all(|to| sure[to as usize]))
        };
        let ends = graph.nodes().map(|node| graph.edges(node).is_empty().then_some(0)).collect();
        let options = attract(ends, &ways_in, &values.picks, is_sure);
        let found: Vec<bool> = options.iter().map(Option::is_some).collect();
        if std::mem::replace(&mut sure, found) == sure {
            break options;
        }
    };
    options = attract(options, &ways_in, &values.picks, |_| true);
    for (pick, option) in values.picks.iter_mut().zip(options) {
        *pick = option.unwrap_or(*pick);
    }
}

/// Gives each allowed node an option that leads toward those which have one, changing few picks.
fn attract(
    mut options: Vec<Option<u32>>,
    ways_in: &[Vec<Way>],
    picks: &[u32],
    is_allowed: impl Fn(Node) -> bool,
) -> Vec<Option<u32>> {
    let mut waiting: VecDeque<Way> = VecDeque::new();
    let offer = |node: usize, waiting: &mut VecDeque<Way>| {
        for &(source, option) in &ways_in[node] {
            match option == picks[source as usize] {
                true => waiting.push_front((source, option)),
                false => waiting.push_back((source, option)),
            }
        }
    };
    (0..options.len()).filter(|&node| options[node].is_some()).for_each(|n| offer(n, &mut waiting));
    while let Some((node, option)) = waiting.pop_front() {
        if options[node as usize].is_none() && is_allowed(node) {
            options[node as usize] = Some(option);
            offer(node as usize, &mut waiting);
        }
    }
    options
}
