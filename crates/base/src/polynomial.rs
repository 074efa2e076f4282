//! Powers of polynomials with whole coefficients: the ways to reach each total in many draws.

use std::collections::VecDeque;

use dashu::base::UnsignedAbs;
use dashu::integer::{IBig, UBig};

/// The coefficients of the `n`th power, from the lowest. `terms` are degrees with their
/// coefficients, ascending from degree 0.
///
/// By J. C. P. Miller's recurrence, `k a[0] c[k] = Σ (j (n + 1) - k) a[j] c[k - j]`, only the last
/// few are kept.
pub fn power<'a>(terms: &'a [(usize, &UBig)], n: u64) -> impl Iterator<Item = UBig> + 'a {
    let (lowest, degree) = (terms[0].1, terms[terms.len() - 1].0);
    // The newest first.
    let mut recent: VecDeque<UBig> = VecDeque::new();
    (0..=degree as i128 * i128::from(n)).map(move |k| {
        let terms = terms[1..].iter().take_while(|&&(j, _)| j as i128 <= k).map(|&(j, weight)| {
            IBig::from(j as i128 * (i128::from(n) + 1) - k) * weight * &recent[j - 1]
        });
        let next = match k {
            0 => lowest.pow(n as usize),
            _ => terms.sum::<IBig>().unsigned_abs() / (lowest * k as u128),
        };
        recent.push_front(next.clone());
        recent.truncate(degree);
        next
    })
}
