//! A lone player's total after many rounds, exactly.
//!
//! The coefficients `c` of the `n`th power of a polynomial `a` follow from J. C. P. Miller's
//! recurrence, `k a[0] c[k] = Σ (j (n + 1) - k) a[j] c[k - j]`. It needs only the last few of them.

use std::collections::VecDeque;

use dashu::base::{BitTest, UnsignedAbs};
use dashu::integer::{IBig, UBig};

use crate::Standing;
use crate::reading::{Shares, Tally};
use crate::round::Round;
use crate::spread::{Spread, big_cost};
use crate::work::{Result, Work};

/// How many coefficients there are, and the work of each.
pub fn size(round: &Round, (step, denominator): &(Spread<UBig>, UBig)) -> (f64, f64) {
    let (rounds, bits) = (round.rounds as f64, denominator.bit_len() as f64);
    let degree = step.places[step.len() - 1] as f64;
    // The division and the tally cost about as much as four terms.
    (1.0 + rounds * degree, (step.len() + 4) as f64 * big_cost(rounds * bits, bits))
}

pub fn standing(
    round: &Round,
    exact @ (step, denominator): &(Spread<UBig>, UBig),
    in_full: bool,
    work: &mut Work,
) -> Result<Standing> {
    let (count, each) = size(round, exact);
    work.hold(count as usize)?;
    work.spend(count * each)?;
    let (rounds, degree) = (round.rounds, step.places[step.len() - 1]);
    let shares = Shares::new(denominator.pow(rounds as usize), count as usize, in_full);
    let mut tally = Tally::new(&shares, &round.unit);
    // The newest first.
    let mut recent = VecDeque::from([step.weights[0].pow(rounds as usize)]);
    tally.add(round.key(rounds, 0), &recent[0]);
    for k in 1..=degree * i128::from(rounds) {
        let terms = step.iter().skip(1).take_while(|&(j, _)| j <= k).map(|(j, weight)| {
            IBig::from(j * (i128::from(rounds) + 1) - k) * weight * &recent[j as usize - 1]
        });
        let next = terms.sum::<IBig>().unsigned_abs() / (UBig::from(k as u128) * &step.weights[0]);
        if !next.is_zero() {
            tally.add(round.key(rounds, k), &next);
        }
        recent.push_front(next);
        recent.truncate(degree as usize);
        work.done = (k / degree) as u64;
        work.spend(0.0)?;
    }
    Ok(tally.finish())
}
