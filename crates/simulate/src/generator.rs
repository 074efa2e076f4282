//! The random numbers, and the exactly unbiased draws that are made from them.
//!
//! Native code inlines the common path of each draw, and leaves the rest to the interpreter.

use dashu::integer::UBig;
use dashu::rational::RBig;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// Several dice come from one word, while their outcomes together number no more than this.
pub const BATCH_OUTCOMES: u64 = 1 << 32;

/// With this, `MULTIPLIER × 2^64 − 1` is a safe prime, so the period is about 2^127.
pub const MULTIPLIER: u64 = 0xffeb_b71d_94fc_daf9;

/// Marsaglia's multiply-with-carry, with Vigna's multiplier: a word and its carry. A step takes half
/// the instructions of xoroshiro's, and a simple game does little else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Generator(pub [u64; 2]);

impl Generator {
    /// The stream of one block: a pair of outputs of SplitMix64, far from any other seed's.
    pub fn new(seed: u64, block: u64) -> Self {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let output = |start: u64, skipped: u64| {
            SplitMix64::seed_from_u64(start.wrapping_add(skipped.wrapping_mul(GOLDEN))).next_u64()
        };
        // `u64::MAX` steps back one, which mixes the seed itself.
        let start = output(seed, u64::MAX);
        // The carry must lie between 0 and the multiplier.
        Generator([output(start, 2 * block), output(start, 2 * block + 1) >> 1 | 1])
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        let [word, carry] = self.0;
        self.0 = word.carrying_mul(MULTIPLIER, carry).into();
        word
    }

    /// A word whose product with `outcomes` has a uniform high half (Lemire's method).
    #[inline]
    fn fair_word(&mut self, outcomes: u64) -> u64 {
        loop {
            let word = self.word();
            let low = word.wrapping_mul(outcomes);
            if low >= outcomes || low >= rejected(outcomes) {
                return word;
            }
        }
    }

    #[inline]
    pub fn below(&mut self, outcomes: usize) -> usize {
        self.fair_word(outcomes as u64).carrying_mul(outcomes as u64, 0).1 as usize
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let offset = match high.abs_diff(low).checked_add(1) {
            Some(outcomes) => self.fair_word(outcomes).carrying_mul(outcomes, 0).1,
            None => self.word(),
        };
        low.wrapping_add_unsigned(offset)
    }

    /// Rolls dice whose faces count from 0.
    #[inline]
    pub fn dice(&mut self, mut count: usize, sides: u64, mut each: impl FnMut(u64)) {
        while count > 0 {
            let (mut batch, mut outcomes) = (1, sides);
            while batch < count && outcomes.saturating_mul(sides) <= BATCH_OUTCOMES {
                (batch, outcomes) = (batch + 1, outcomes * sides);
            }
            let mut word = self.fair_word(outcomes);
            for _ in 0..batch {
                let (rest, face) = word.carrying_mul(sides, 0);
                word = rest;
                each(face);
            }
            count -= batch;
        }
    }

    /// Brings `count` random cards to the front, in random order.
    pub fn deal<T>(&mut self, cards: &mut [T], count: usize) {
        for place in 0..count {
            cards.swap(place, place + self.below(cards.len() - place));
        }
    }
}

/// How many of the 2^64 words must be thrown away to leave a multiple of `outcomes`.
pub fn rejected(outcomes: u64) -> u64 {
    outcomes.wrapping_neg() % outcomes
}

/// A draw with any exact weights. It cuts 0..1 into parts, and reads the words as the binary digits
/// of a point, for as long as the part is in doubt. So only the ratios of the weights matter, and
/// native code need not reduce a fraction to agree with it.
#[derive(Clone, Debug)]
pub struct Lottery {
    /// Where each part but the last ends.
    cuts: Vec<RBig>,
    /// The first word of each cut.
    words: Vec<u64>,
}

impl Lottery {
    /// There is none if a weight is negative, or if none is positive.
    pub fn new(weights: &[RBig]) -> Option<Self> {
        let total = weights.iter().fold(RBig::ZERO, |total, weight| total + weight);
        if total.is_zero() || weights.iter().any(|weight| *weight < RBig::ZERO) {
            return None;
        }
        let mut reached = RBig::ZERO;
        let cut = |weight| {
            reached += weight;
            &reached / &total
        };
        let cuts: Vec<_> = weights[..weights.len() - 1].iter().map(cut).collect();
        let first_word = |cut: &RBig| {
            u64::try_from((cut.numerator() << 64) / cut.denominator()).unwrap_or(u64::MAX)
        };
        Some(Lottery { words: cuts.iter().map(first_word).collect(), cuts })
    }

    /// Part 0 has this probability.
    pub fn coin(probability: RBig) -> Option<Self> {
        let against = RBig::ONE - &probability;
        Lottery::new(&[probability, against])
    }

    /// A word below this falls in the first of several parts, and a word above it in a later one.
    pub fn first_cut(&self) -> u64 {
        self.words[0]
    }

    pub fn draw(&self, generator: &mut Generator) -> usize {
        let word = generator.word();
        let part = self.words.partition_point(|&cut| cut < word);
        if self.words.get(part) == Some(&word) { self.settle(word, generator) } else { part }
    }

    #[cold]
    fn settle(&self, word: u64, generator: &mut Generator) -> usize {
        let (mut digits, mut scale) = (UBig::from(word), UBig::ONE << 64);
        loop {
            let [low, high] =
                [0u8, 1].map(|end| RBig::from_parts((&digits + end).into(), scale.clone()));
            let part = self.cuts.partition_point(|cut| *cut <= low);
            if self.cuts.get(part).is_none_or(|cut| *cut >= high) {
                return part;
            }
            (digits, scale) = ((digits << 64) + generator.word(), scale << 64);
        }
    }
}

#[cfg(test)]
mod tests {
    use dashu::integer::fast_div::ConstDivisor;

    use super::*;

    #[test]
    fn the_state_is_multiplied_modulo_a_safe_prime() {
        let prime = (UBig::from(MULTIPLIER) << 64usize) - 1u8;
        for number in [prime.clone(), &prime >> 1] {
            let (ring, below) = (ConstDivisor::new(number.clone()), number - 1u8);
            assert!((2u8..20).all(|base| ring.reduce(base).pow(&below).residue().is_one()));
        }
        let number = |state: Generator| (UBig::from(state.0[1]) << 64usize) + state.0[0];
        let mut generator = Generator::new(7, 3);
        for _ in 0..1000 {
            let due = number(generator) * MULTIPLIER % &prime;
            generator.word();
            assert_eq!(number(generator), due);
        }
    }

    #[test]
    fn a_huge_range_is_not_biased() {
        // Without rejection, every third value would come up twice as often as the others.
        let mut generator = Generator::new(1, 0);
        let high = (3u64 << 62) as i128 + i64::MIN as i128 - 1;
        let mut remainders = [0i32; 3];
        for _ in 0..30_000 {
            let value = generator.between(i64::MIN, high as i64).abs_diff(i64::MIN);
            remainders[(value % 3) as usize] += 1;
        }
        assert!(remainders.iter().all(|count| (count - 10_000).abs() < 400), "{remainders:?}");
    }

    #[test]
    fn a_word_on_a_cut_is_settled_by_the_next_words() {
        // After its first word, 1/3 goes on as 1/3.
        let coin = Lottery::coin(RBig::from_parts(1.into(), 3u8.into())).unwrap();
        let mut generator = Generator::new(1, 0);
        let heads = (0..9000).filter(|_| coin.settle(coin.first_cut(), &mut generator) == 0);
        assert!(heads.count().abs_diff(3000) < 200);
        assert_eq!(Lottery::coin(RBig::ZERO).unwrap().settle(0, &mut generator), 1);
        assert_eq!(Lottery::coin(RBig::ONE).unwrap().settle(u64::MAX, &mut generator), 0);
    }
}
