//! The total of many dice, as the coefficients of a polynomial's power.

use dashu::base::UnsignedAbs;
use dashu::integer::{IBig, UBig};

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
