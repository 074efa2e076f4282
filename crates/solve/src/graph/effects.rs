//! What happens along an edge that no later rule can read: payments, counts, and what is seen.

use fairground_lang::Value;
use fairground_lang::program::Pc;
use indexmap::{Equivalent, IndexSet};

/// The effect of an edge that has none.
pub const NOTHING: u32 = 0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sight {
    pub value: Value,
    /// Bit `p` stands for player `p`.
    pub audience: i64,
    /// The event or `show`.
    pub pc: Pc,
    pub chooser: Option<usize>,
}

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Effect {
    /// The change to each tally that has one.
    pub gains: Vec<(usize, Value)>,
    pub sights: Vec<Sight>,
}

impl Effect {
    pub fn gain(&self, tally: usize) -> Value {
        let found = self.gains.iter().find(|gain| gain.0 == tally);
        found.map_or(Value::ZERO, |gain| gain.1.clone())
    }
}

#[derive(Hash)]
struct Parts<'a>(&'a [(usize, Value)], &'a [Sight]);

impl Equivalent<Effect> for Parts<'_> {
    fn equivalent(&self, effect: &Effect) -> bool {
        self.0 == effect.gains && self.1 == effect.sights
    }
}

/// Each different effect, kept once.
#[derive(Debug)]
pub struct Effects(IndexSet<Effect, foldhash::fast::RandomState>);

impl Default for Effects {
    fn default() -> Self {
        Effects([Effect::default()].into_iter().collect())
    }
}

impl Effects {
    pub fn intern(&mut self, gains: &[(usize, Value)], sights: &[Sight]) -> u32 {
        let known = self.0.get_index_of(&Parts(gains, sights));
        let effect = || Effect { gains: gains.to_vec(), sights: sights.to_vec() };
        known.unwrap_or_else(|| self.0.insert_full(effect()).0) as u32
    }

    pub fn get(&self, effect: u32) -> &Effect {
        &self.0[effect as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Effect> {
        self.0.iter()
    }
}
