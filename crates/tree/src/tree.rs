//! The game tree, stored as flat arrays.

use std::ops::Range;

use dashu::rational::RBig;

use crate::form::Form;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    First,
    Second,
}

impl Player {
    pub const BOTH: [Player; 2] = [Player::First, Player::Second];

    /// 0 for the first player, 1 for the second.
    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Player {
        Player::BOTH[1 - self.index()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InfoSetId(pub(crate) u32);

impl InfoSetId {
    /// Information sets are counted from 0, in the order in which they were added.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The decision nodes that a player cannot tell apart.
#[derive(Clone, Copy)]
pub struct InfoSet<'a> {
    id: InfoSetId,
    parts: &'a Parts,
}

impl<'a> InfoSet<'a> {
    pub fn id(self) -> InfoSetId {
        self.id
    }

    pub fn player(self) -> Player {
        self.parts.sets[self.id.index()].player
    }

    pub fn label(self) -> &'a str {
        self.parts.labels.get(self.parts.sets[self.id.index()].label)
    }

    pub fn actions(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        let set = &self.parts.sets[self.id.index()];
        (set.label + 1..set.label + 1 + set.actions).map(move |id| self.parts.labels.get(id))
    }
}

/// A finite constant-sum game with perfect recall, made by a [`Builder`](crate::Builder).
#[derive(Debug)]
pub struct Tree {
    pub(crate) parts: Parts,
    pub(crate) numbers: Vec<RBig>,
    pub(crate) root: NodeId,
    pub(crate) size: usize,
    pub(crate) players: Vec<String>,
    pub(crate) total: RBig,
    pub(crate) form: Form,
}

impl Tree {
    /// The names of the one or two players.
    pub fn players(&self) -> &[String] {
        &self.players
    }

    /// What the payoffs add up to. The second player gets this less the first player's payoff.
    pub fn total(&self) -> &RBig {
        &self.total
    }

    pub fn node_count(&self) -> usize {
        self.size
    }

    pub fn info_set(&self, id: InfoSetId) -> InfoSet<'_> {
        InfoSet { id, parts: &self.parts }
    }

    pub fn info_sets(&self) -> impl ExactSizeIterator<Item = InfoSet<'_>> {
        (0..self.parts.sets.len() as u32).map(|id| self.info_set(InfoSetId(id)))
    }

    /// A player's payoff, from their gain: the first player's payoff less the form's offset,
    /// negated for the second.
    pub(crate) fn payoff(&self, player: Player, gain: RBig) -> RBig {
        match player {
            Player::First => gain + &self.form.offset,
            Player::Second => gain + &self.total - &self.form.offset,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub nodes: Vec<Node>,
    pub children: Vec<NodeId>,
    pub outcomes: Vec<Outcome>,
    pub sets: Vec<SetRecord>,
    pub labels: Labels,
}

/// `payoff` indexes the tree's numbers, and `first` its children or outcomes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Leaf { payoff: u32 },
    Chance { first: u32, count: u32 },
    Decision { set: InfoSetId, first: u32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub label: u32,
    pub probability: u32,
    pub child: NodeId,
}

/// The actions' labels follow the set's own.
#[derive(Debug)]
pub(crate) struct SetRecord {
    pub player: Player,
    pub label: u32,
    pub actions: u32,
}

pub(crate) fn span(first: u32, count: u32) -> Range<usize> {
    first as usize..first as usize + count as usize
}

/// Many short texts in one allocation.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    text: String,
    ends: Vec<usize>,
}

impl Labels {
    pub fn push(&mut self, label: &str) -> u32 {
        self.text.push_str(label);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    pub fn get(&self, id: u32) -> &str {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[id as usize]]
    }
}
