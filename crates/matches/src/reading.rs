//! From weights to numbers with their errors.

use dashu::base::BitTest;
use dashu::integer::UBig;
use dashu::rational::RBig;
use fairground_base::Number;
use fairground_lang::Value;
use fairground_solve::Distribution;

use crate::spread::{Spread, Weight};
use crate::{FAN, Probability, Standing};

/// Floats are not trusted below this.
pub const TINY: f64 = 1e-300;

pub trait Reader<W> {
    fn read(&self, weight: &W) -> Number;

    /// For one of many values in a distribution. Gives nothing for one that is left unlisted.
    fn list(&self, weight: &W) -> Option<Number> {
        Some(self.read(weight))
    }

    /// What no weight accounts for.
    fn missing(&self) -> f64;
}

/// Whole-number weights are shares of a denominator.
pub struct Shares {
    pub denominator: UBig,
    /// Whether a distribution gets fractions too. Reducing them is the dearest part of all.
    pub in_full: bool,
}

impl Shares {
    /// Keeps fractions for the values of a distribution if they are few or short.
    pub fn new(denominator: UBig, values: usize, insist: bool) -> Self {
        let words = 1 + denominator.bit_len() / 64;
        Shares { in_full: insist || values.saturating_mul(words * words) <= 2_000_000, denominator }
    }
}

impl Reader<UBig> for Shares {
    fn read(&self, weight: &UBig) -> Number {
        Number::Exact(RBig::from_parts(weight.clone().into(), self.denominator.clone()))
    }

    fn list(&self, weight: &UBig) -> Option<Number> {
        if self.in_full {
            return Some(self.read(weight));
        }
        let leading = |number: &UBig| {
            let shift = number.bit_len().saturating_sub(64);
            ((number >> shift).to_f64().value(), shift as f64)
        };
        let ((above, up), (below, down)) = (leading(weight), leading(&self.denominator));
        let value = above / below * (up - down).exp2();
        (value > TINY).then_some(Number::Bounded { value, error: 4.0 * f64::EPSILON * value })
    }

    fn missing(&self) -> f64 {
        0.0
    }
}

/// How far float weights are from the truth. Each is within a factor of `1 ± relative` of a part of
/// its true weight, and the other parts come to at most `lost` in all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slack {
    pub relative: f64,
    pub lost: f64,
}

impl Slack {
    /// After this many more roundings of each weight.
    pub fn rounded(self, times: usize) -> Slack {
        self.joined(Slack { relative: times as f64 * f64::EPSILON, lost: 0.0 })
    }

    /// Of products of weights with these two slacks.
    pub fn joined(self, other: Slack) -> Slack {
        let relative = self.relative + other.relative + self.relative * other.relative;
        Slack { relative, lost: self.lost + other.lost }
    }

    /// After a convolution with at most `terms` products in each sum, and the trimming of `dropped`.
    pub fn convolved(self, other: Slack, terms: usize, dropped: f64) -> Slack {
        let slack = self.joined(other).rounded(terms + 1);
        // The doubling covers the rounding of what was dropped, and `TINY` every underflow.
        Slack { lost: slack.lost + 2.0 * dropped + TINY, ..slack }
    }

    /// For a sum of weights, each multiplied by at most `factor`.
    pub fn scaled(self, factor: u64) -> Slack {
        Slack { lost: self.lost * factor as f64, ..self }
    }
}

impl Reader<f64> for Slack {
    fn read(&self, &value: &f64) -> Number {
        Number::Bounded { value, error: value * self.relative / (1.0 - self.relative) + self.lost }
    }

    fn missing(&self) -> f64 {
        self.lost
    }
}

/// Takes in one player's totals, in ascending order.
pub struct Tally<'a, W> {
    reader: &'a dyn Reader<W>,
    unit: &'a RBig,
    /// Behind, level and ahead.
    sides: [W; 3],
    listed: Vec<(Value, Number)>,
    skipped: usize,
}

impl<'a, W: Weight> Tally<'a, W> {
    pub fn new(reader: &'a dyn Reader<W>, unit: &'a RBig) -> Self {
        Tally { reader, unit, sides: Default::default(), listed: vec![], skipped: 0 }
    }

    pub fn add(&mut self, total: i128, weight: &W) {
        self.sides[(total.signum() + 1) as usize].add(weight);
        match self.reader.list(weight) {
            Some(chance) => self.listed.push(((self.unit * RBig::from(total)).into(), chance)),
            None => self.skipped += 1,
        }
    }

    /// What the totals do not tell is left empty.
    pub fn finish(self) -> Standing {
        let [behind, level, ahead] =
            self.sides.map(|side| Probability::Plain(self.reader.read(&side)));
        let unlisted = match self.reader.missing() + 2.0 * TINY * self.skipped as f64 {
            0.0 => Number::ZERO,
            error => Number::Bounded { value: 0.0, error },
        };
        let (totals, mean) = (Distribution::new(self.listed, unlisted), Number::Undefined);
        Standing { ahead, level, behind, leads: None, ruined: None, mean, totals, fan: vec![] }
    }
}

/// The percentiles of a fan, from one player's totals.
pub fn percentiles(totals: &Spread<f64>, unit: &RBig) -> [f64; FAN.len()] {
    FAN.map(|percent| {
        let mut passed = 0.0;
        let reached = totals.iter().find(|&(_, weight)| {
            passed += weight;
            passed >= f64::from(percent) / 100.0 - 1e-9
        });
        reached.map_or(f64::NAN, |(total, _)| total as f64 * unit.to_f64().value())
    })
}

/// The chance of one or the other of two endings.
pub fn either(one: &Probability, other: &Probability) -> Probability {
    let (a, b) = (one.to_number(), other.to_number());
    match (one, other) {
        _ if a.is_zero() => other.clone(),
        _ if b.is_zero() => one.clone(),
        (
            &Probability::Tiny { log10: a, relative_error: a_error },
            &Probability::Tiny { log10: b, relative_error: b_error },
        ) => Probability::Tiny {
            log10: a.max(b) + (1.0 + 10f64.powf(-(a - b).abs())).log10(),
            relative_error: 2.0 * a_error.max(b_error),
        },
        _ => Probability::Plain(&a + &b),
    }
}
