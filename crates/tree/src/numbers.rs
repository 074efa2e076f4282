//! Small tools for exact numbers.

use dashu::base::BitTest;
use dashu::rational::RBig;
pub(crate) use fairground_linear::{Fractions, quotient};
use foldhash::HashMap;

/// Fractions, each kept once. A tree has millions of numbers but few different ones.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    pub values: Vec<RBig>,
    pub bits: u64,
    ids: HashMap<RBig, u32>,
}

impl Pool {
    pub fn intern(&mut self, value: RBig) -> u32 {
        *self.ids.entry(value).or_insert_with_key(|value| {
            self.bits += (value.numerator().bit_len() + value.denominator().bit_len()) as u64;
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}

/// A fixed stream of numbers (SplitMix64), for breaking ties the same way on every run.
#[derive(Default)]
pub(crate) struct Jitter(u64);

impl Jitter {
    /// A number from 2³² up to 2³³.
    pub fn whole(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 32) | 1 << 32
    }

    /// A number from 1 up to 2.
    pub fn float(&mut self) -> f64 {
        self.whole() as f64 / (1u64 << 32) as f64
    }
}
