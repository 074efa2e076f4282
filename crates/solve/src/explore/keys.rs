//! Each node's state as bytes, and the way back from the bytes to the node.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::graph::Node;

/// The first byte of a key.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Start,
    Chance,
    Choice,
    /// In a loop that has no events.
    Circling,
    End,
    Discard,
}

const TAGS: [Tag; 6] =
    [Tag::Start, Tag::Chance, Tag::Choice, Tag::Circling, Tag::End, Tag::Discard];

pub struct Keys {
    bytes: Vec<u8>,
    starts: Vec<usize>,
    /// Half of each hash is kept, so that the table can grow without reading the keys.
    nodes: HashTable<(Node, u32)>,
}

impl Default for Keys {
    fn default() -> Self {
        Keys { bytes: vec![], starts: vec![0], nodes: HashTable::new() }
    }
}

#[inline]
fn hash(key: &[u8]) -> u32 {
    (FixedState::default().hash_one(key) >> 32) as u32
}

/// The table looks at both ends of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_0000_0001)
}

impl Keys {
    /// The node with this key, and whether it is new. Nodes are numbered in order of arrival.
    #[inline]
    pub fn intern(&mut self, key: &[u8]) -> (Node, bool) {
        let (Keys { bytes, starts, nodes }, hash) = (self, hash(key));
        let same = |&(node, other): &(Node, u32)| {
            hash == other && bytes[starts[node as usize]..starts[node as usize + 1]] == *key
        };
        match nodes.entry(spread(hash), same, |entry| spread(entry.1)) {
            Entry::Occupied(known) => (known.get().0, false),
            Entry::Vacant(place) => {
                let node = starts.len() as Node - 1;
                place.insert((node, hash));
                bytes.extend_from_slice(key);
                starts.push(bytes.len());
                (node, true)
            }
        }
    }

    /// The choice whose machine packs to this.
    pub fn choice(&self, state: &[u8]) -> Option<Node> {
        let key = [&[Tag::Choice as u8], state].concat();
        self.nodes.find(spread(hash(&key)), |entry| self.key(entry.0) == key).map(|entry| entry.0)
    }

    #[inline]
    fn key(&self, node: Node) -> &[u8] {
        &self.bytes[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    pub fn tag(&self, node: Node) -> Tag {
        TAGS[self.key(node)[0] as usize]
    }

    /// A packed machine, or at an ending its packed results.
    #[inline]
    pub fn contents(&self, node: Node) -> &[u8] {
        &self.key(node)[1..]
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }
}
