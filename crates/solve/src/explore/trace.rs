//! The rolls and choices that lead to a fault.

use std::collections::VecDeque;

use fairground_base::Diagnostic;
use fairground_lang::Value;

use super::expand::Expander;
use super::keys::Tag;
use crate::graph::{Graph, Node, ROOT};

/// A longer way is told by its last steps.
const MOST_STEPS: usize = 12;
const LONGEST_VALUE: usize = 80;

/// Adds the shortest way to a fault that was met while expanding `node`.
pub fn explain(fault: Diagnostic, node: Node, expander: &mut Expander) -> Diagnostic {
    if fault.is_limit() {
        // Meeting a limit again would take as long again.
        return fault;
    }
    let path = shortest_path(&expander.states.graph, node);
    let skipped = path.len().saturating_sub(MOST_STEPS + 1);
    let mut steps = Vec::new();
    if skipped > 1 {
        steps.push(format!("({} earlier steps)", skipped - 1));
    }
    for (at, &from) in path.iter().enumerate().skip(skipped) {
        steps.extend(step(expander, from, path.get(at + 1).copied()));
    }
    match steps.is_empty() {
        true => fault,
        false => fault.note(format!("this is how a round gets there:\n{}", steps.join("\n"))),
    }
}

/// Tells the move from one node to the next or, without a next one, the move that fails.
fn step(expander: &mut Expander, from: Node, to: Option<Node>) -> Option<String> {
    let program = expander.states.program;
    let tag = expander.enter(from);
    let span = expander.execution.span();
    let (subject, moves): (String, Vec<Value>) = match tag {
        Tag::Chance => {
            let listing = expander.listing().ok()?;
            let values = listing.outcomes.iter().map(|outcome| outcome.value.clone());
            (format!("`{}` gives", program.source.quote(span)), values.collect())
        }
        Tag::Choice => {
            let (player, options) = expander.execution.choice().ok()?;
            (format!("{} chooses", program.players[player]), options.items().to_vec())
        }
        _ => return None,
    };
    let taken = moves.iter().find(|&value| expander.step(Some(value)).ok().map(|s| s.0) == to)?;
    let mut shown = program.show(taken);
    if let Some((end, _)) = shown.char_indices().nth(LONGEST_VALUE) {
        shown.replace_range(end.., "…");
    }
    Some(format!("line {}: {subject} {shown}", program.source.line(span)))
}

fn shortest_path(graph: &Graph, goal: Node) -> Vec<Node> {
    let mut parents = vec![None; graph.len()];
    let mut waiting = VecDeque::from([ROOT]);
    while let Some(node) = waiting.pop_front().filter(|&node| node != goal) {
        for target in graph.targets(node) {
            parents[target as usize].get_or_insert_with(|| {
                waiting.push_back(target);
                node
            });
        }
    }
    let mut path: Vec<Node> =
        std::iter::successors(Some(goal), |&node| parents[node as usize]).collect();
    path.reverse();
    path
}
