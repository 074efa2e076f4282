//! The total of many dice, as the coefficients of a polynomial's power.

use dashu::base::{Gcd, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use fairground_base::{Result, polynomial};

use super::Room;
use super::gauge::{Gauge, Rule};
use super::group::{Group, Stock};
use crate::Value;

/// The ways for `dice` dice, numbered from 0 to `sides - 1`, to make each total.
///
/// The power `P` of `(1 - x^s) / (1 - x)` has `(1 - x)(1 - x^s) P' = n (1 - s x^(s-1) + (s-1) x^s) P`,
/// so each coefficient follows from three earlier ones.
pub fn of_plain_dice(dice: usize, sides: usize) -> Vec<UBig> {
    let highest = dice * (sides - 1);
    if dice == 1 {
        return vec![UBig::ONE; sides];
    }
    let mut ways = vec![UBig::ONE];
    for k in 0..highest / 2 {
        let mut next = IBig::from(&ways[k] * (k + dice));
        if k >= sides {
            next += &ways[k - sides] * (highest + sides - k);
        }
        if k + 1 >= sides {
            next -= &ways[k + 1 - sides] * (dice * sides + sides - k - 1);
        }
        ways.push(next.unsigned_abs() / (k + 1));
    }
    for total in ways.len()..=highest {
        ways.push(ways[highest - total].clone());
    }
    ways
}

/// The sums that one gauge can read on a roll of all its dice.
pub struct Sums<'a> {
    stock: &'a Stock<'a>,
    groups: Vec<Group>,
    /// For each group, its mark less the lowest, in units of their common divisor.
    numbers: Vec<usize>,
}

impl<'a> Sums<'a> {
    /// `None` for other pools, and for marks so far apart that most totals cannot be made.
    pub fn of(stock: &'a Stock, gauges: &[Gauge]) -> Option<Self> {
        const WIDEST_GAP: usize = 64;
        let [Gauge { rule: Rule::Sum, window, .. }] = gauges else { return None };
        if stock.is_deck || window.len() < stock.size {
            return None;
        }
        let groups = stock.groups(gauges);
        let offsets =
            groups.iter().map(|group| group.marks[0].abs_diff(groups[0].marks[0]) as usize);
        let unit = offsets.clone().skip(1).reduce(Gcd::gcd)?;
        let numbers: Vec<_> = offsets.map(|offset| offset / unit).collect();
        (numbers[numbers.len() - 1] <= WIDEST_GAP * numbers.len()).then_some(Sums {
            stock,
            groups,
            numbers,
        })
    }

    /// One roll for each sum. With `in_short`, the list holds the sum in place of the dice.
    pub fn list(&self, in_short: bool, room: Room) -> Result<Vec<(Value, UBig)>> {
        let (dice, highest) = (self.stock.size, self.numbers[self.numbers.len() - 1]);
        let bits = self.stock.bits();
        room.admit(dice * highest + 1, if in_short { 1 } else { dice }, bits)?;
        let has_gaps = highest >= self.groups.len();
        let ways = if has_gaps || self.groups.iter().any(|one| one.weight != self.groups[0].weight)
        {
            room.admit(dice * highest / 16, 0, bits.saturating_mul(self.groups.len()))?;
            let weights = self.groups.iter().map(|group| &group.weight);
            let faces: Vec<_> = self.numbers.iter().copied().zip(weights).collect();
            polynomial::power(&faces, dice as u64).collect()
        } else {
            of_plain_dice(dice, highest + 1)
        };
        let shortest = has_gaps.then(|| self.shortest(ways.len()));
        let outcome = |(total, ways): (usize, UBig)| {
            let taken = self.made_of(total, shortest.as_deref());
            let taken = taken.iter().map(|&(group, times)| (&self.groups[group], times));
            if !in_short {
                return (self.stock.example(taken), ways);
            }
            let parts =
                taken.map(|(one, times)| self.stock.faces[one.faces[0]].times(&times.into()));
            (Value::list(vec![parts.fold(Value::ZERO, |sum, part| sum.plus(&part))]), ways)
        };
        Ok(ways.into_iter().enumerate().filter(|(_, ways)| !ways.is_zero()).map(outcome).collect())
    }

    /// For each total, the fewest dice above the lowest face that make it, and one of their groups.
    fn shortest(&self, totals: usize) -> Vec<(usize, usize)> {
        let mut shortest = vec![(0usize, 0)];
        for total in 1..totals {
            let groups = self.numbers.iter().enumerate().skip(1).filter(|(_, n)| **n <= total);
            let ways = groups.map(|(group, n)| (shortest[total - n].0.saturating_add(1), group));
            shortest.push(ways.min().unwrap_or((usize::MAX, 0)));
        }
        shortest
    }

    /// Groups, with how many dice of each, that make a total.
    fn made_of(
        &self,
        mut total: usize,
        shortest: Option<&[(usize, usize)]>,
    ) -> Vec<(usize, usize)> {
        let mut taken = Vec::new();
        while total > 0 {
            let group = shortest.map_or(total.min(self.groups.len() - 1), |all| all[total].1);
            let times = if shortest.is_some() { 1 } else { total / group };
            total -= times * self.numbers[group];
            taken.push((group, times));
        }
        taken.push((0, self.stock.size - taken.iter().map(|(_, times)| times).sum::<usize>()));
        taken
    }
}
