//! What is played in each situation.

use dashu::rational::RBig;
use foldhash::HashMap;

use crate::graph::{Edge, Graph, Kind, Node};

const OPEN: u32 = u32::MAX;
const MIXED: u32 = u32::MAX - 1;

/// What is played in some or all of the situations of one game.
#[derive(Clone, Debug, Default)]
pub struct Strategy {
    picks: Vec<u32>,
    mixes: HashMap<usize, Vec<(usize, RBig)>>,
}

impl Strategy {
    /// The options that are played, by their index, with their probabilities.
    pub fn get(&self, situation: usize) -> Option<Vec<(usize, RBig)>> {
        match *self.picks.get(situation)? {
            OPEN => None,
            MIXED => self.mixes.get(&situation).cloned(),
            option => Some(vec![(option as usize, RBig::ONE)]),
        }
    }

    /// The probabilities must be positive, and add up to 1.
    pub fn set(&mut self, situation: usize, mix: Vec<(usize, RBig)>) {
        match mix[..] {
            [(option, _)] => self.pick(situation, option as u32),
            _ => {
                self.pick(situation, MIXED);
                self.mixes.insert(situation, mix);
            }
        }
    }

    pub(crate) fn pick(&mut self, situation: usize, option: u32) {
        if situation >= self.picks.len() {
            self.picks.resize(situation + 1, OPEN);
        }
        self.picks[situation] = option;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.picks.is_empty()
    }

    pub(crate) fn covers(&self, situation: usize) -> bool {
        self.picks.get(situation).is_some_and(|&pick| pick != OPEN)
    }

    /// Turns a choice into chance, if this says what to do in its situation.
    pub(crate) fn apply(&self, situation: usize, node: Node, graph: &mut Graph) {
        match self.picks.get(situation) {
            None | Some(&OPEN) => {}
            Some(&MIXED) => {
                let options = graph.edges(node).to_vec();
                let edge = |(option, chance): &(usize, RBig)| Edge {
                    chance: graph.add_chance(chance.clone().into()),
                    ..options[*option]
                };
                let edges: Vec<Edge> = self.mixes[&situation].iter().map(edge).collect();
                graph.expand(node, Kind::Chance, edges);
            }
            Some(&option) => graph.settle(node, option as usize),
        }
    }
}
