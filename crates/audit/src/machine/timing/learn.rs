//! Finds, in practice rounds, the delay at which some outcome is most or least likely.
//!
//! Two shapes are tried. A bump, which is a local average, suits slow machines. A wave pools all
//! the rounds, and so finds a faint effect of a fast counter.

use std::f64::consts::TAU;

/// An estimate must clear this many standard errors to convince, since very many are tried.
const CAUTION: f64 = 5.0;
/// Of the estimates that convince, each is taken to be this many standard errors too high.
const LUCK: f64 = 2.5;
/// A bump must rest on at least this many rounds.
const LEAST_ROUNDS: f64 = 15.0;
/// Widths of bumps, in timing errors.
const WIDTHS: [usize; 4] = [1, 3, 9, 27];
/// Delays are sorted into bins of half a timing error, of which there are at most this many.
const BINS: usize = 600;
/// A timing error flattens a wave with more than this many periods to the error.
const FASTEST_WAVE: f64 = 0.42;
/// A wave's period is at most this many times the range of the usual delays.
const SLOWEST_WAVE: usize = 2;

/// A practice round: how long the player waited, and what came of it.
#[derive(Clone, Copy)]
pub struct Try {
    pub delay: f64,
    pub outcome: usize,
}

/// What to aim for, and when.
#[derive(Clone, Copy, Debug)]
pub struct Tip {
    pub delay: f64,
    pub outcome: usize,
    /// How much likelier the outcome seemed then. It is negative for one to avoid.
    pub gain: f64,
    error: f64,
    /// About the least and the most that the outcome's share can be with no aim.
    pub usual: (f64, f64),
}

impl Tip {
    /// The gain that is left after allowing for luck.
    pub fn sure_gain(&self) -> f64 {
        // Getting an outcome is easier to explain than avoiding one.
        let preference = if self.gain > 0.0 { 1.0 } else { 0.8 };
        let convinces = self.gain.abs() > CAUTION * self.error;
        if convinces { preference * (self.gain.abs() - LUCK * self.error) } else { 0.0 }
    }

    /// Tips that convince go by their gain, and the others by their evidence.
    pub fn rank(&self) -> (f64, f64) {
        (self.sure_gain(), self.gain.abs() / self.error)
    }
}

/// The best tip for a player with this timing error. With `wanted`, it is for getting that outcome.
pub fn best_tip(
    tries: &[Try],
    outcomes: usize,
    timing_error: f64,
    wanted: Option<usize>,
) -> Option<Tip> {
    let practice = Practice::new(tries, outcomes, timing_error)?;
    let mut best: Option<Tip> = None;
    let mut offer = |delay: f64, outcome: usize, gain: f64, error: f64| {
        let tip = Tip { delay, outcome, gain, error, usual: practice.usual(outcome) };
        let is_wanted = wanted.is_none_or(|wanted| wanted == outcome && gain > 0.0);
        if is_wanted && error > 0.0 && best.is_none_or(|best| tip.rank() > best.rank()) {
            best = Some(tip);
        }
    };
    practice.bumps(&mut offer);
    practice.waves(&mut offer);
    best
}

type Offer<'a> = &'a mut dyn FnMut(f64, usize, f64, f64);

struct Practice {
    /// The delay of bin 0, and the width of a bin.
    first: f64,
    width: f64,
    /// The bin, outcome and number of rounds, in order, for each pair that came.
    cells: Vec<(usize, usize, f64)>,
    rounds: f64,
    shares: Vec<f64>,
    /// The bins a tenth, six tenths and nine tenths of the way through the rounds.
    landmarks: [usize; 3],
}

impl Practice {
    fn new(tries: &[Try], outcomes: usize, timing_error: f64) -> Option<Practice> {
        let mut tries = tries.to_vec();
        tries.sort_by(|a, b| a.delay.total_cmp(&b.delay));
        let width = timing_error / 2.0;
        let median = tries.get(tries.len() / 2)?.delay;
        let first = tries[0].delay.max(median - width * BINS as f64 / 2.0);
        let binned = tries.iter().filter(|one| one.delay >= first);
        let binned =
            binned.map(|one| (((one.delay - first) / width).round() as usize, one.outcome));
        let mut binned: Vec<(usize, usize)> = binned.filter(|&(bin, _)| bin < BINS).collect();
        binned.sort();
        let rounds = Some(binned.len() as f64).filter(|&rounds| rounds >= 2.0 * LEAST_ROUNDS)?;
        let cells: Vec<_> = binned
            .chunk_by(|a, b| a == b)
            .map(|same| (same[0].0, same[0].1, same.len() as f64))
            .collect();
        let mut shares = vec![0.0; outcomes];
        cells.iter().for_each(|&(_, outcome, count)| shares[outcome] += count / rounds);
        let landmarks = [1, 6, 9].map(|tenths| binned[binned.len() * tenths / 10].0);
        Some(Practice { first, width, cells, rounds, shares, landmarks })
    }

    fn usual(&self, outcome: usize) -> (f64, f64) {
        let margin = 2.0 * (variance(self.shares[outcome]) / self.rounds).sqrt();
        (self.shares[outcome] - margin, self.shares[outcome] + margin)
    }

    fn bumps(&self, offer: Offer) {
        let last = self.cells[self.cells.len() - 1].0;
        for errors in WIDTHS {
            let (spread, reach) = (2.0 * errors as f64, 6 * errors);
            let weights: Vec<f64> =
                (0..=reach).map(|apart| (-0.5 * (apart as f64 / spread).powi(2)).exp()).collect();
            for centre in (0..=last).step_by(errors) {
                let from = self.cells.partition_point(|cell| cell.0 + reach < centre);
                let (mut hits, mut all, mut squares) = (vec![0.0; self.shares.len()], 0.0, 0.0);
                let mut lean = 0.0;
                for &(bin, outcome, count) in
                    self.cells[from..].iter().take_while(|cell| cell.0 <= centre + reach)
                {
                    let weight = weights[bin.abs_diff(centre)];
                    hits[outcome] += weight * count;
                    all += weight * count;
                    squares += weight * weight * count;
                    lean += weight * count * (bin as f64 - centre as f64);
                }
                // Few rounds near the centre would make it a guess from those further out.
                // Rounds on one side only would make it look narrower than a hand can aim.
                if all < LEAST_ROUNDS || errors == 1 && (lean / all).abs() > spread / 4.0 {
                    continue;
                }
                for (outcome, (hits, &usual)) in hits.iter().zip(&self.shares).enumerate() {
                    let (share, gain) = (hits / all, hits / all - usual);
                    // On the scale of these angles, a share's error does not depend on the share.
                    let angle = |share: f64| share.min(1.0).sqrt().asin();
                    let errors = 2.0 * (angle(share) - angle(usual)) * all / squares.sqrt();
                    offer(self.first + centre as f64 * self.width, outcome, gain, gain / errors);
                }
            }
        }
    }

    fn waves(&self, offer: Offer) {
        let [early, pivot, late] = self.landmarks;
        // Wave number n has n periods in this many bins, which is fine enough to keep in step.
        let circle = (5 * (late - early + 1)).next_power_of_two();
        let turns: Vec<(f64, f64)> =
            (0..circle).map(|step| (TAU * step as f64 / circle as f64).sin_cos()).collect();
        // A slow wave says little about delays beyond the usual ones.
        let margin = (late - early) as f64 / 8.0;
        let (soonest, latest) =
            (-((pivot - early) as f64) - margin, (late - pivot) as f64 + margin);
        let slowest = circle.div_ceil(SLOWEST_WAVE * (late - early + 1));
        for number in slowest..=(FASTEST_WAVE / 2.0 * circle as f64) as usize {
            let (mut sums, mut wave) = (vec![(0.0, 0.0); self.shares.len()], Wave::default());
            for &(bin, outcome, count) in &self.cells {
                let (sine, cosine) = turns[(number * (bin + circle * BINS - pivot)) & (circle - 1)];
                sums[outcome].0 += count * sine;
                sums[outcome].1 += count * cosine;
                wave.add(sine, cosine, count / self.rounds);
            }
            let radians_per_bin = TAU * number as f64 / circle as f64;
            let damping = (-0.5 * (2.0 * radians_per_bin).powi(2)).exp();
            for (outcome, (sum, &usual)) in sums.iter().zip(&self.shares).enumerate() {
                let excess = |sum: f64, mean: f64| sum / self.rounds - usual * mean;
                let excess = (excess(sum.0, wave.sine), excess(sum.1, wave.cosine));
                let (sine, cosine) = wave.solve(excess);
                let turn = (sine.atan2(cosine) / radians_per_bin).clamp(soonest, latest);
                let phase = turn * radians_per_bin;
                let aim = (damping * phase.sin() - wave.sine, damping * phase.cos() - wave.cosine);
                let (gain, spread) = (dot(aim, (sine, cosine)), dot(aim, wave.solve(aim)));
                // Rare outcomes have long tails, which the second term allows for.
                let error =
                    (spread * variance(usual) / self.rounds).sqrt() + spread.sqrt() / self.rounds;
                let crest = pivot as f64 + turn;
                if gain > 0.0 && crest >= 0.0 {
                    offer(self.first + crest * self.width, outcome, gain.min(1.0 - usual), error);
                }
            }
        }
    }
}

/// The means of a wave's sine and cosine over the rounds, and of their products, for least squares.
#[derive(Default)]
struct Wave {
    sine: f64,
    cosine: f64,
    sine_squared: f64,
    product: f64,
}

impl Wave {
    fn add(&mut self, sine: f64, cosine: f64, share: f64) {
        self.sine += share * sine;
        self.cosine += share * cosine;
        self.sine_squared += share * sine * sine;
        self.product += share * sine * cosine;
    }

    /// Divides by the covariance of the sine and the cosine.
    fn solve(&self, (a, b): (f64, f64)) -> (f64, f64) {
        let sines = self.sine_squared - self.sine * self.sine;
        let cosines = 1.0 - self.sine_squared - self.cosine * self.cosine;
        let mixed = self.product - self.sine * self.cosine;
        let determinant = sines * cosines - mixed * mixed;
        ((cosines * a - mixed * b) / determinant, (sines * b - mixed * a) / determinant)
    }
}

fn dot(a: (f64, f64), b: (f64, f64)) -> f64 {
    a.0 * b.0 + a.1 * b.1
}

fn variance(share: f64) -> f64 {
    (share * (1.0 - share)).max(0.0)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::SplitMix64;

    use super::*;

    /// Six faces that go by in `period` seconds.
    fn wheel(period: f64) -> Tip {
        let mut luck = SplitMix64::seed_from_u64(1);
        let delays = (0..4000).map(|_| 0.3 + 0.7 * luck.random::<f64>());
        let tries = delays.map(|delay| Try { delay, outcome: (delay / period * 6.0) as usize % 6 });
        best_tip(&tries.collect::<Vec<_>>(), 6, 0.02, Some(2)).unwrap()
    }

    #[test]
    fn it_aims_at_the_middle_of_a_face_unless_the_wheel_is_too_fast() {
        for period in [0.07, 0.15, 0.6] {
            let tip = wheel(period);
            let face = (tip.delay / period * 6.0) % 6.0;
            assert!(tip.sure_gain() > 0.02 && (face - 2.5).abs() < 0.4, "{period}: {tip:?}");
        }
        assert_eq!(wheel(0.006).sure_gain(), 0.0);
    }

    #[test]
    fn it_finds_a_faint_wave_as_long_as_the_usual_delays() {
        for seed in 0..20 {
            let mut luck = SplitMix64::seed_from_u64(seed);
            let attempt = |_| {
                let delay = 2.0 + luck.random::<f64>();
                let chance = 1.0 / 3.0 + 0.11 * (TAU * delay).cos();
                Try { delay, outcome: luck.random_bool(chance).into() }
            };
            let tries: Vec<Try> = (0..2400).map(attempt).collect();
            let tip = best_tip(&tries, 2, 0.02, Some(1)).unwrap();
            assert!(tip.sure_gain() > 0.0 && (TAU * tip.delay).cos() > 0.5, "{seed}: {tip:?}");
        }
    }
}
