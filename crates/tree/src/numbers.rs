//! Small tools for exact numbers.

use dashu::base::{BitTest, Gcd, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;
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

/// Fractions over one denominator, which can be added and compared without any gcd.
#[derive(Clone, Debug)]
pub(crate) struct Fractions {
    pub numerators: Vec<IBig>,
    pub denominator: UBig,
}

impl Fractions {
    pub fn new(values: &[RBig]) -> Self {
        Self::within(values, u64::MAX).expect("there is no limit")
    }

    /// `None` if the numerators would take more than about `max_bits` in all.
    pub fn within(values: &[RBig], max_bits: u64) -> Option<Self> {
        let mut denominator = UBig::ONE;
        for other in values.iter().map(RBig::denominator) {
            if !(&denominator % other).is_zero() {
                denominator *= other / (&denominator).gcd(other);
                if denominator.bit_len() as u64 * values.len() as u64 > max_bits {
                    return None;
                }
            }
        }
        let scaled = |value: &RBig| match value.is_zero() {
            true => IBig::ZERO,
            false => value.numerator() * (&denominator / value.denominator()),
        };
        Some(Self { numerators: values.iter().map(scaled).collect(), denominator })
    }

    pub fn get(&self, index: usize) -> RBig {
        RBig::from_parts(self.numerators[index].clone(), self.denominator.clone())
    }

    pub fn reduced(&self) -> Vec<RBig> {
        (0..self.numerators.len()).map(|index| self.get(index)).collect()
    }
}

/// Nearly `a / b`, even where each is too large for a float.
pub(crate) fn quotient(a: &IBig, b: &UBig) -> f64 {
    let split = |n: &UBig| {
        let shift = n.bit_len().saturating_sub(64);
        ((n >> shift).to_f64().value(), shift as i64)
    };
    let ((top, up), (bottom, down)) = (split(&a.unsigned_abs()), split(b));
    let size = top / bottom * 2f64.powi((up - down).clamp(-2000, 2000) as i32);
    if *a < IBig::ZERO { -size } else { size }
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
