//! What flows through a chain: probability, and with it the moments of some tallies.
//!
//! A *load* is a few numbers about the rounds that come to a node, each weighted by probability: 1,
//! then each tracked tally so far, then the square of each.

use std::ops::Range;

use super::chain::Chain;
use crate::arithmetic::{Fraction, Scalar};
use crate::graph::Edge;

/// The layout of a load.
#[derive(Clone, Debug, Default)]
pub struct Channels {
    pub tallies: Vec<usize>,
    pub squares: bool,
}

impl Channels {
    pub fn width(&self) -> usize {
        self.of_power(2).end
    }

    /// The channels of the tallies raised to this power. Each depends on the lower powers only.
    pub fn of_power(&self, power: usize) -> Range<usize> {
        let count = self.tallies.len();
        match power {
            0 => 0..1,
            1 => 1..1 + count,
            _ => 1 + count..1 + count + if self.squares { count } else { 0 },
        }
    }

    /// A tally that is not tracked has no channel.
    pub fn find(&self, tally: usize, power: usize) -> Option<usize> {
        self.of_power(power).nth(self.tallies.iter().position(|&tracked| tracked == tally)?)
    }
}

/// Moves loads along edges.
pub struct Carrier<N> {
    pub channels: Channels,
    pub chances: Vec<N>,
    /// For each effect, its gains by the channel of their first power.
    gains: Vec<Box<[(usize, N)]>>,
}

impl<N: Scalar> Carrier<N> {
    pub fn new(chain: &Chain, channels: &Channels) -> Self {
        let gains = chain.states.effects.iter().map(|effect| {
            let tracked = |(tally, gain): &(usize, _)| {
                Some((channels.find(*tally, 1)?, N::of(&Fraction::from(gain))))
            };
            effect.gains.iter().filter_map(tracked).collect()
        });
        let chances = chain.graph.chances.iter().map(N::of).collect();
        Carrier { channels: channels.clone(), chances, gains: gains.collect() }
    }

    pub fn gains_along(&self, edge: &Edge) -> bool {
        !self.gains[edge.effect as usize].is_empty()
    }

    /// Adds the share of a load that takes an edge, and gives the work that this took.
    #[inline]
    pub fn send(&self, load: &[N], edge: &Edge, into: &mut [N]) -> usize {
        let chance = &self.chances[edge.chance as usize];
        if let ([load], [into]) = (load, &mut *into) {
            return into.add_product(load, chance);
        }
        let mut units = into.iter_mut().zip(load).map(|(sum, x)| sum.add_product(x, chance)).sum();
        for (channel, gain) in &self.gains[edge.effect as usize] {
            let share = gain.times(chance);
            units += into[*channel].add_product(&load[0], &share);
            if self.channels.squares {
                // (total + gain)² = total² + (2 total + gain) gain
                let mut doubled = load[0].times(gain);
                units += doubled.add(&load[*channel]) + doubled.add(&load[*channel]);
                units += into[channel + self.channels.tallies.len()].add_product(&doubled, &share);
            }
        }
        units
    }
}

/// Loads side by side in one vector, with room reused.
pub struct Loads<N> {
    width: usize,
    numbers: Vec<N>,
    free: Vec<u32>,
}

impl<N: Scalar> Loads<N> {
    pub fn new(width: usize) -> Self {
        Loads { width, numbers: vec![], free: vec![] }
    }

    /// A slot that holds zeros.
    #[inline]
    pub fn add(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.numbers.resize(self.numbers.len() + self.width, N::default());
            (self.numbers.len() / self.width - 1) as u32
        })
    }

    #[inline]
    pub fn get(&mut self, slot: u32) -> &mut [N] {
        &mut self.numbers[slot as usize * self.width..][..self.width]
    }

    /// Moves a load to the end of a vector.
    #[inline]
    pub fn take(&mut self, slot: u32, into: &mut Vec<N>) {
        into.extend(self.get(slot).iter_mut().map(std::mem::take));
        self.free.push(slot);
    }

    pub fn numbers_in_use(&self) -> usize {
        self.numbers.len() - self.free.len() * self.width
    }
}
