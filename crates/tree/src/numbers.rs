//! Small tools for exact numbers.

use dashu::base::BitTest;
use dashu::rational::RBig;
use foldhash::HashMap;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

pub(crate) use fairground_linear::{Fractions, quotient};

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

/// A fixed stream of numbers, for breaking ties the same way on every run.
pub(crate) struct Jitter(SplitMix64);

impl Default for Jitter {
    fn default() -> Self {
        Jitter(SplitMix64::seed_from_u64(0))
    }
}

impl Jitter {
    /// A number from 2³² up to 2³³.
    pub fn whole(&mut self) -> u64 {
        (self.0.next_u64() >> 32) | 1 << 32
    }

    /// A number from 1 up to 2.
    pub fn float(&mut self) -> f64 {
        self.whole() as f64 / (1u64 << 32) as f64
    }
}
