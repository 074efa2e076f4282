//! The arithmetic that native code calls for: fractions that need reducing, and rare operations.

use dashu::base::Gcd;
use fairground_lang::program::Op;
use fairground_lang::{Type, apply};

use super::memory::{DENOMINATOR, Heap, List, PLAIN};

impl Heap<'_> {
    /// Gives the numerator of a/b + c/d.
    pub fn add_fractions(&mut self, a: i64, b: i64, c: i64, d: i64) -> Option<i64> {
        sum([a, b], [c, d]).map(|parts| self.split(parts))
    }

    pub fn multiply_fractions(&mut self, a: i64, b: i64, c: i64, d: i64) -> Option<i64> {
        let [a, b, c, d] = [a, b, c, d].map(i128::from);
        reduced(a * c, b * d).map(|parts| self.split(parts))
    }

    fn split(&mut self, [numerator, denominator]: [i64; 2]) -> i64 {
        self.0[DENOMINATOR] = denominator;
        numerator
    }

    pub fn fraction_word(&mut self, numerator: i64, denominator: i64) -> Option<i64> {
        self.number(reduced(numerator.into(), denominator.into())?)
    }

    pub fn sum_of_wholes(&mut self, list: List) -> Option<i64> {
        let places = self.scan(list)?;
        self.0[places].iter().try_fold(0i64, |sum, &item| sum.checked_add(item))
    }

    /// Gives a word.
    pub fn sum_of_fractions(&mut self, list: List) -> Option<i64> {
        let places = self.scan(list)?;
        let total =
            self.0[places].iter().try_fold([0, 1], |total, &item| sum(total, self.parts(item)))?;
        self.number(total)
    }

    /// Takes and gives words, as do the next two.
    pub fn power(&mut self, base: i64, exponent: i64) -> Option<i64> {
        // Only 0, 1 and -1 have higher powers that fit, and the interpreter can find those.
        let times = u32::try_from(exponent.unsigned_abs()).ok()?;
        let [above, below] = self.parts(base).map(|part| part.checked_pow(times));
        match (above?, below?) {
            parts if exponent >= 0 => self.number(parts.into()),
            (0, _) => None,
            (above, below) => self.number([below * above.signum(), above.checked_abs()?]),
        }
    }

    pub fn floor_divide(&mut self, a: i64, b: i64) -> Option<i64> {
        self.as_interpreted(Op::FloorDivide, a, b)
    }

    pub fn remainder(&mut self, a: i64, b: i64) -> Option<i64> {
        self.as_interpreted(Op::Remainder, a, b)
    }

    fn as_interpreted(&mut self, op: Op, a: i64, b: i64) -> Option<i64> {
        let [a, b] = [a, b].map(|word| self.decode(word, &Type::Number));
        self.encode(&apply(op, &[&a, &b]).ok()?)
    }
}

fn sum(first: [i64; 2], second: [i64; 2]) -> Option<[i64; 2]> {
    let ([a, b], [c, d]) = (first.map(i128::from), second.map(i128::from));
    reduced(a * d + c * b, b * d)
}

/// The denominator is positive.
fn reduced(numerator: i128, denominator: i128) -> Option<[i64; 2]> {
    if let (Ok(numerator @ PLAIN..), Ok(denominator)) =
        (i64::try_from(numerator), i64::try_from(denominator))
    {
        let shared = numerator.unsigned_abs().gcd(denominator as u64) as i64;
        return Some([numerator / shared, denominator / shared]);
    }
    let shared = numerator.unsigned_abs().gcd(denominator as u128) as i128;
    Some([(numerator / shared).try_into().ok()?, (denominator / shared).try_into().ok()?])
}
