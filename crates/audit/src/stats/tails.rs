//! Exact tails of counts, and the intervals that follow from them.

use statrs::function::factorial::ln_binomial;

/// The law of a count that has one peak.
pub trait Count: Sized {
    fn mean(&self) -> f64;
    /// The least and the greatest count that can come.
    fn range(&self) -> (u64, u64);
    fn ln_chance(&self, count: u64) -> f64;
    /// The chance of `count + 1` over that of `count`.
    fn ratio(&self, count: u64) -> f64;

    /// The chance of this count, or one further from the mean on the same side.
    fn tail(&self, count: u64) -> f64 {
        let (least, most) = self.range();
        if count < least || count > most {
            return 0.0;
        } else if least == most {
            return 1.0;
        }
        let is_high = count as f64 >= self.mean();
        let (mut at, mut term, mut sum) = (count, 1.0, 1.0);
        while at != if is_high { most } else { least } && term > 1e-12 * sum {
            (term, at) = match is_high {
                true => (term * self.ratio(at), at + 1),
                false => (term / self.ratio(at - 1), at - 1),
            };
            sum += term;
        }
        (self.ln_chance(count).exp() * sum).min(1.0)
    }

    /// The two-sided chance: twice the tail.
    fn surprise(&self, count: u64) -> f64 {
        (2.0 * self.tail(count)).min(1.0)
    }
}

pub struct Binomial {
    pub trials: u64,
    pub chance: f64,
}

impl Count for Binomial {
    fn mean(&self) -> f64 {
        self.trials as f64 * self.chance
    }

    fn range(&self) -> (u64, u64) {
        let all_if = |condition: bool| if condition { self.trials } else { 0 };
        (all_if(self.chance >= 1.0), all_if(self.chance > 0.0))
    }

    fn ln_chance(&self, count: u64) -> f64 {
        ln_binomial(self.trials, count)
            + count as f64 * self.chance.ln()
            + (self.trials - count) as f64 * (-self.chance).ln_1p()
    }

    fn ratio(&self, count: u64) -> f64 {
        (self.trials - count) as f64 * self.chance / ((count + 1) as f64 * (1.0 - self.chance))
    }
}

/// How many marked things are among those drawn from all.
pub struct Hypergeometric {
    pub all: u64,
    pub marked: u64,
    pub drawn: u64,
}

impl Count for Hypergeometric {
    fn mean(&self) -> f64 {
        self.drawn as f64 * self.marked as f64 / self.all as f64
    }

    fn range(&self) -> (u64, u64) {
        ((self.drawn + self.marked).saturating_sub(self.all), self.drawn.min(self.marked))
    }

    fn ln_chance(&self, count: u64) -> f64 {
        ln_binomial(self.marked, count) + ln_binomial(self.all - self.marked, self.drawn - count)
            - ln_binomial(self.all, self.drawn)
    }

    fn ratio(&self, count: u64) -> f64 {
        let plain_left = self.all + count + 1 - self.marked - self.drawn;
        (self.marked - count) as f64 * (self.drawn - count) as f64
            / ((count + 1) as f64 * plain_left as f64)
    }
}

/// Clopper and Pearson's interval for a probability. Each end is wrong with the chance `doubt`.
pub fn interval(hits: u64, trials: u64, doubt: f64) -> (f64, f64) {
    let end = |mut beyond: f64| {
        let mut within = hits as f64 / trials as f64;
        for _ in 0..32 {
            let chance = (within + beyond) / 2.0;
            let is_ruled_out = Binomial { trials, chance }.tail(hits) < doubt;
            *if is_ruled_out { &mut beyond } else { &mut within } = chance;
        }
        beyond
    };
    if trials == 0 { (0.0, 1.0) } else { (end(0.0), end(1.0)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn near(found: f64, wanted: f64) {
        assert!((found / wanted - 1.0).abs() < 1e-6, "{found} is not {wanted}");
    }

    #[test]
    fn tails_match_closed_forms() {
        let coins = Binomial { trials: 10, chance: 0.5 };
        near(coins.tail(8), 56.0 / 1024.0);
        near(coins.tail(1), 11.0 / 1024.0);
        near(Binomial { trials: 600, chance: 1.0 / 6.0 }.tail(0), (5f64 / 6.0).powi(600));
        near(Hypergeometric { all: 8, marked: 4, drawn: 4 }.tail(3), 17.0 / 70.0);
        assert_eq!(Binomial { trials: 10, chance: 0.0 }.tail(1), 0.0);
    }

    #[test]
    fn an_interval_without_hits_matches_its_closed_form() {
        let (low, high) = interval(0, 100, 0.005);
        assert_eq!(low, 0.0);
        near(high, 1.0 - 0.005f64.powf(0.01));
        near(interval(100, 100, 0.005).0, 0.005f64.powf(0.01));
    }
}
