//! A lone player's total after many rounds, exactly.

use dashu::base::BitTest;
use dashu::integer::UBig;
use fairground_base::polynomial;

use crate::Standing;
use crate::reading::{Shares, Tally};
use crate::round::Round;
use crate::spread::{Spread, big_cost};
use crate::work::{Allowance, Result};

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
    work: &mut Allowance,
) -> Result<Standing> {
    let (count, each) = size(round, exact);
    work.hold(count as usize)?;
    work.foresee(count * each)?;
    let (rounds, degree) = (round.rounds, step.places[step.len() - 1]);
    let shares = Shares::new(denominator.pow(rounds as usize), count as usize, in_full);
    let mut tally = Tally::new(&shares, &round.unit);
    let terms: Vec<_> = step.iter().map(|(place, weight)| (place as usize, weight)).collect();
    for (k, ways) in (0..).zip(polynomial::power(&terms, rounds)) {
        if !ways.is_zero() {
            tally.add(round.key(rounds, k), &ways);
        }
        work.done = (k / degree.max(1)) as u64;
        work.spend(each)?;
    }
    Ok(tally.finish())
}
