//! The state diagram, and the equations that give each mean from it.

use dashu::rational::RBig;
use fairground_base::{Number, Result};
use fairground_lang::Value;
use fairground_lang::program::Reading;
use fairground_solve::walk::means_to_come;
use indexmap::IndexSet;

use super::graph::{Edge, Graph, Node};
use super::{Asked, too_large};

const MOST_STATES: usize = 40;

pub struct Diagram {
    /// A round starts at the first. Those that have arrows come before those that end it.
    pub states: Vec<State>,
    /// What is gained before the first state, as in [`Arrow::gains`].
    pub opening: String,
    pub means: Vec<Mean>,
}

pub struct State {
    /// `S1`, or `end: won = true`.
    pub name: String,
    /// `d6, when score = 3`, and empty where the round ends.
    pub about: String,
    pub arrows: Vec<Arrow>,
}

pub struct Arrow {
    pub outcomes: String,
    pub probability: RBig,
    /// `turns +1, player -1`
    pub gains: String,
    pub to: usize,
}

pub struct Mean {
    pub report: String,
    pub mean: Number,
    /// Plain equations do not give the mean where rounds are discarded or may not end.
    pub equations: Option<Equations>,
}

pub struct Equations {
    /// What the report gains before the first state.
    pub opening: RBig,
    /// For each state that has arrows, the chance of each, its gain, and where it leads.
    pub steps: Vec<Vec<(RBig, RBig, usize)>>,
    /// The mean that is still to come in each of those states.
    pub values: Vec<RBig>,
}

impl Diagram {
    pub(super) fn of(graph: &Graph, asked: &[Asked]) -> Result<Diagram> {
        let mut order = IndexSet::from([graph.start.to]);
        for done in 0..graph.nodes.len() {
            order.extend(graph.edges(order[done]).iter().map(|edge| edge.to));
        }
        order.sort_by_key(|&node| graph.edges(node).is_empty());
        let events = order.partition_point(|&node| !graph.edges(node).is_empty());
        if events > MOST_STATES {
            let reason = format!("its {events} states are past the limit of {MOST_STATES}");
            return Err(too_large(reason));
        }
        let target = |edge: &Edge| order.get_index_of(&edge.to).expect("every node is reached");
        let arrow = |edge: &Edge| Arrow {
            outcomes: edge.label(graph.program),
            probability: edge.probability.clone(),
            gains: gains(graph, edge),
            to: target(edge),
        };
        let state = |(number, &node): (usize, &usize)| {
            let (name, about) = caption(graph, node, number);
            State { name, about, arrows: graph.edges(node).iter().map(arrow).collect() }
        };
        let is_plain = graph.nodes.iter().all(|it| matches!(it, Node::Event { .. } | Node::End(_)));
        let equations = |report: usize| {
            let step = |it: &Edge| (it.probability.clone(), gain(graph, it, report), target(it));
            let steps = |&node: &usize| graph.edges(node).iter().map(step).collect();
            let steps: Vec<_> = order.iter().take(events).map(steps).collect();
            let opening = gain(graph, &graph.start, report);
            Some(Equations { opening, values: means_to_come(&steps)?, steps })
        };
        let mean = |&(report, mean): &Asked| {
            Some(Mean {
                report: graph.program.reports[report].name.clone(),
                mean: mean?.clone(),
                equations: is_plain.then_some(report).and_then(equations),
            })
        };
        Ok(Diagram {
            states: (1..).zip(&order).map(state).collect(),
            opening: gains(graph, &graph.start),
            means: asked.iter().filter_map(mean).collect(),
        })
    }
}

/// A state's name, and what it is about.
fn caption(Graph { program, nodes, .. }: &Graph, node: usize, number: usize) -> (String, String) {
    let ending = match &nodes[node] {
        Node::Event { question, facts, .. } => {
            let when = if facts.is_empty() { "" } else { ", when " };
            return (format!("S{number}"), format!("{question}{when}{facts}"));
        }
        Node::End(results) if results.is_empty() => "end".into(),
        Node::End(results) => {
            let finals = program.reports.iter().filter_map(|report| {
                let Reading::Final(at) = report.reading else { return None };
                Some(format!("{} = {}", report.name, program.show(&results[at])))
            });
            format!("end: {}", finals.collect::<Vec<_>>().join(", "))
        }
        Node::Discarded => "discarded".into(),
        Node::Endless => "never ends".into(),
    };
    (ending, String::new())
}

/// What taking an edge adds to a report's value, counting a final report as it ends the round.
fn gain(graph: &Graph, edge: &Edge, report: usize) -> RBig {
    match (graph.program.reports[report].reading, &graph.nodes[edge.to]) {
        (Reading::Tally(tally), _) => edge.gains[tally].to_ratio(),
        (Reading::Final(index), Node::End(results)) => results[index].to_ratio(),
        _ => RBig::ZERO,
    }
}

fn gains(Graph { program, .. }: &Graph, edge: &Edge) -> String {
    let gains = program.reports.iter().filter_map(|report| {
        let Reading::Tally(tally) = report.reading else { return None };
        let gain = Some(&edge.gains[tally]).filter(|gain| **gain != Value::ZERO)?;
        let sign = if *gain > Value::ZERO { "+" } else { "" };
        Some(format!("{} {sign}{}", report.name, program.show(gain)))
    });
    gains.collect::<Vec<_>>().join(", ")
}
