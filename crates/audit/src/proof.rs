//! What `fair` needs of the shares, and how far a sample is from it.
//!
//! Two bounds must be proven. No probability may be off by more than the tolerance and, as that says
//! nothing of a rare value, none may be off by more than a factor. A source outside a bound passes
//! only if the test of its worst value errs, so the doubt need not be shared among the values.

use std::ops::Range;

use statrs::function::erf::erfc;

use crate::settings::{DOUBT, looseness};
use crate::stats::{self, Binomial, Count};
use crate::words::{percent, times};
use crate::{Expected, Shares};

/// Rarer values than this are pooled. It is 1%, less room for rounding.
const POOL: f64 = 0.01 - 1e-12;
/// What carries more than this part of the mean absolute value is not lost in a pool.
const WEIGHTY: f64 = 0.05;
/// The results that are asked for give a sound source a verdict about this often.
const HOPE: f64 = 0.7;

/// A value, or some rare neighbours, whose chance must be proven within a factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    pub label: String,
    pub count: u64,
    pub chance: f64,
}

/// By how many times a chance may be too large or too small.
pub fn factor(tolerance: f64) -> f64 {
    (100.0 + 50.0 * looseness(tolerance)).round() / 100.0
}

/// The codes of each pool. Every value is in one, and some are in several.
pub fn pools(expected: &Expected) -> Vec<Range<usize>> {
    let (values, chances) = (expected.names().len(), &expected.chances);
    let carried: Vec<Option<f64>> =
        expected.values().map(|(name, chance)| Some(number(name)?.abs() * chance)).collect();
    let weighty = WEIGHTY * carried.iter().flatten().sum::<f64>();
    let is_minor =
        |code: usize| chances[code] < POOL && carried[code].is_some_and(|part| part <= weighty);
    let mut pools: Vec<_> =
        (0..values).filter(|&code| !is_minor(code)).map(|code| code..code + 1).collect();
    pools.extend((chances[values] >= POOL).then_some(values..values + 1));
    let mut pooled = 0;
    while let Some(first) = (pooled..values).find(|&code| is_minor(code)) {
        let mut pool = first..first + 1;
        let (mut chance, mut load) = (chances[first], carried[first].unwrap_or(0.0));
        while chance < POOL {
            let sides = [(pool.end < values).then_some(pool.end), pool.start.checked_sub(1)];
            let sides = sides.into_iter().flatten();
            let rarer = sides.clone().min_by(|&a, &b| chances[a].total_cmp(&chances[b]));
            let minor = sides.clone().find(|&code| is_minor(code));
            let Some(next) = minor.or(rarer.filter(|_| load <= weighty)) else { break };
            pool = pool.start.min(next)..pool.end.max(next + 1);
            chance += chances[next];
            load += carried[next].unwrap_or(0.0);
        }
        pooled = pool.end;
        pools.push(pool);
    }
    pools
}

/// A whole number, a decimal or a fraction. Anything else is a word.
fn number(name: &str) -> Option<f64> {
    let (above, below) = name.split_once('/').unwrap_or((name, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|value| value.is_finite())
}

/// That a count's chance is between two limits.
struct Claim {
    count: u64,
    chance: f64,
    low: f64,
    high: f64,
    /// For each limit.
    doubt: f64,
}

impl Claim {
    fn is_proven(&self, trials: u64) -> bool {
        let (low, high) = stats::interval(self.count, trials, self.doubt);
        self.low <= low && high <= self.high
    }

    /// About how likely it is to be proven after `more` results that follow the rules.
    fn hope(&self, total: u64, more: f64) -> f64 {
        let spread = |trials: f64, chance: f64| (trials * chance * (1.0 - chance)).sqrt();
        let (all, sure) = (total as f64 + more, stats::score(self.doubt));
        let mean = self.count as f64 + more * self.chance;
        let crosses = |limit: f64, side: f64| {
            let room = side * (all * limit - mean) - sure * spread(all, limit) - 1.0;
            erfc(room / (2.0f64.sqrt() * spread(more, self.chance)).max(1e-9)) / 2.0
        };
        let limits = [(self.low, -1.0), (self.high, 1.0)];
        let binding = limits.into_iter().filter(|&(limit, _)| 0.0 < limit && limit < 1.0);
        (1.0 - binding.map(|(limit, side)| crosses(limit, side)).sum::<f64>()).max(0.0)
    }
}

/// What a sample lacks for `fair`.
pub struct Shortfall {
    /// Ends a sentence that begins "`fair` needs".
    pub need: String,
    /// About how many more results, if they follow the rules.
    pub more: u64,
}

impl Shares {
    fn relative(&self, pool: &Pool, tolerance: f64) -> Claim {
        let (&Pool { count, chance, .. }, factor) = (pool, factor(tolerance));
        let doubt = DOUBT * self.look / 2.0;
        Claim { count, chance, low: chance / factor, high: chance * factor, doubt }
    }

    fn unproven(&self, tolerance: f64) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(move |pool| !self.relative(pool, tolerance).is_proven(self.total))
    }

    pub(crate) fn is_proven(&self, tolerance: f64) -> bool {
        self.bound <= tolerance && self.unproven(tolerance).next().is_none()
    }

    pub(crate) fn shortfall(&self, tolerance: f64) -> Option<Shortfall> {
        if self.is_proven(tolerance) {
            return None;
        }
        let absolute = self.rows.iter().map(|row| Claim {
            count: row.count,
            chance: row.expected,
            low: row.expected - tolerance,
            high: row.expected + tolerance,
            doubt: DOUBT * self.look.min(0.5),
        });
        let relative = self.pools.iter().map(|pool| self.relative(pool, tolerance));
        let claims: Vec<Claim> = absolute.chain(relative).collect();
        let more = enough(&claims, self.total);

        let lack = |pool: &Pool| {
            let law = Binomial { trials: self.total, chance: pool.chance };
            let off = (pool.count as f64 - law.mean()).abs();
            (enough(&[self.relative(pool, tolerance)], self.total), off as u64)
        };
        let for_bound = enough(&claims[..self.rows.len()], self.total);
        let worst = self.unproven(tolerance).max_by_key(|pool| lack(pool));
        let need = match worst.filter(|pool| self.bound <= tolerance || lack(pool).0 > for_bound) {
            None => tolerance.to_string(),
            Some(pool) => format!(
                "the chance that `{}` is {} to be proven within a factor of {} of the rules' {}. \
                 It came up {} in {}",
                self.name,
                pool.label,
                factor(tolerance),
                percent(pool.chance),
                times(pool.count),
                self.total
            ),
        };
        Some(Shortfall { need, more })
    }
}

/// A round number of further results that is likely to prove all the claims.
fn enough(claims: &[Claim], total: u64) -> u64 {
    let leads = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];
    let round_numbers: Vec<f64> =
        (1..19).flat_map(|power| leads.map(|lead| lead * 10f64.powi(power))).collect();
    let hope = |more| claims.iter().map(|claim| claim.hope(total, more)).product::<f64>();
    let too_few = round_numbers.partition_point(|&more| hope(more) < HOPE);
    round_numbers.get(too_few).map_or(u64::MAX, |&more| more as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(expression: &str) -> Vec<String> {
        let expected = Expected::of_expression(expression).unwrap();
        pools(&expected).iter().map(|pool| expected.label(pool)).collect()
    }

    #[test]
    fn rare_values_are_pooled_unless_they_are_words_or_prizes() {
        assert_eq!(labels("d100").len(), 100);
        assert_eq!(labels("d1000")[..2], ["1 to 10", "11 to 20"]);
        assert_eq!(labels("3d6")[14..], ["3 to 4", "17 to 18"]);
        assert_eq!(labels("pick([0, 1000], [999, 1])"), ["0", "1000"]);
        assert_eq!(labels("pick([blank, prize], [999, 1])"), ["blank", "prize"]);
        assert_eq!(labels("if chance(1/1000) { 1000 + d100 } else { 0 }"), ["0", "1001 to 1100"]);
    }
}
