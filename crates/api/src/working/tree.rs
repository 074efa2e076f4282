//! The probability tree: multiply along each path, then add up the paths.

use std::collections::BTreeMap;

use dashu::rational::RBig;
use fairground_base::Number;
use fairground_lang::Value;
use fairground_lang::program::Reading;

use super::Asked;
use super::graph::{Edge, Graph, Node};

const MOST_PATHS: usize = 64;
const MOST_DEPTH: usize = 16;

pub struct Tree {
    /// The names of the reports shown.
    pub reports: Vec<String>,
    /// In reading order, each before those that grow from it. The first is the root.
    pub branches: Vec<Branch>,
    /// For each of those reports that has a mean.
    pub sums: Vec<Sum>,
}

pub struct Branch {
    pub parent: usize,
    depth: usize,
    pub outcome: String,
    pub probability: RBig,
    /// The probability of the whole way here.
    pub path: RBig,
    pub tip: Tip,
    /// Of each report shown, where the round ends.
    values: Vec<Value>,
}

pub enum Tip {
    Question(String),
    /// With the value of each report shown.
    End(Vec<String>),
    Discarded,
}

pub struct Sum {
    pub report: String,
    /// For each value, the paths to it added up.
    pub chances: BTreeMap<RBig, RBig>,
    /// The chance of the paths that `given` keeps, if the rules use it.
    pub kept: Option<RBig>,
    pub mean: Number,
}

impl Tree {
    /// There is none if the paths are too many or too long, or if one never ends.
    pub(super) fn unfold(graph: &Graph, asked: &[Asked]) -> Option<Tree> {
        let program = graph.program;
        let reports = asked.iter().map(|&(at, _)| program.reports[at].name.clone()).collect();
        let mut tree = Tree { reports, branches: vec![], sums: vec![] };
        tree.grow(graph, asked, &graph.start, None, &vec![Value::ZERO; program.tallies])?;
        for (at, (_, mean)) in asked.iter().enumerate() {
            let Some(mean) = mean.cloned() else { continue };
            let mut chances = BTreeMap::<RBig, RBig>::new();
            for end in tree.leaves().filter(|leaf| matches!(leaf.tip, Tip::End(_))) {
                *chances.entry(end.values[at].to_ratio()).or_default() += &end.path;
            }
            let kept = program.given.map(|_| chances.values().fold(RBig::ZERO, |sum, p| sum + p));
            tree.sums.push(Sum { report: tree.reports[at].clone(), chances, kept, mean });
        }
        Some(tree)
    }

    fn grow(
        &mut self,
        graph: &Graph,
        asked: &[Asked],
        edge: &Edge,
        parent: Option<usize>,
        tallies: &[Value],
    ) -> Option<()> {
        let (program, mut values) = (graph.program, vec![]);
        let tallies: Vec<_> = tallies.iter().zip(&edge.gains).map(|(a, b)| a.plus(b)).collect();
        let tip = match &graph.nodes[edge.to] {
            Node::Event { question, .. } => Tip::Question(question.clone()),
            Node::End(results) => {
                values.extend(asked.iter().map(|&(at, _)| match program.reports[at].reading {
                    Reading::Final(index) => results[index].clone(),
                    Reading::Tally(tally) => tallies[tally].clone(),
                }));
                Tip::End(values.iter().map(|value| program.show(value)).collect())
            }
            Node::Discarded => Tip::Discarded,
            Node::Endless => return None,
        };
        let above = parent.map(|parent| &self.branches[parent]);
        let branch = Branch {
            parent: parent.unwrap_or(0),
            depth: above.map_or(0, |above| above.depth + 1),
            outcome: edge.label(program),
            probability: edge.probability.clone(),
            path: above.map_or(RBig::ONE, |above| &above.path * &edge.probability),
            tip,
            values,
        };
        if branch.depth > MOST_DEPTH || self.leaves().count() == MOST_PATHS {
            return None;
        }
        let here = Some(self.branches.len());
        self.branches.push(branch);
        graph.edges(edge.to).iter().try_for_each(|on| self.grow(graph, asked, on, here, &tallies))
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| !matches!(branch.tip, Tip::Question(_)))
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (parent + 1..self.branches.len()).filter(move |&at| self.branches[at].parent == parent)
    }
}
