//! Exact solutions of whole-number linear systems, by Dixon's p-adic lifting: factor once modulo a
//! prime, find the solution's digits in that base one by one, and read fractions from them.

use std::borrow::Borrow;

use dashu::base::{BitTest, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use fairground_base::{Stop, Work};

use crate::fractions::Fractions;
use crate::lu::{Column, Field, Lu};

const STAGE: &str = "finding exact fractions";

#[derive(Clone, Copy)]
struct Prime(u64);

impl Prime {
    /// Numbers below 2⁶² that pass Fermat's test. Every solution is checked, so that is enough.
    fn all() -> impl Iterator<Item = Prime> {
        let odd = (1..1 << 60).map(|step: u64| Prime((1 << 62) + 1 - 2 * step));
        odd.filter(|p| [2, 3, 5].iter().all(|&base| p.power(base, p.0 - 1) == 1))
    }

    fn power(self, base: u64, exponent: u64) -> u64 {
        (0..62).rev().fold(1, |result, bit| {
            let square = self.times(result, result);
            if exponent >> bit & 1 == 1 { self.times(square, base) } else { square }
        })
    }

    fn reduce(self, number: &IBig) -> u64 {
        let rest = number.unsigned_abs() % self.0;
        if *number < IBig::ZERO { self.minus(0, rest) } else { rest }
    }
}

impl Field for Prime {
    type Number = u64;

    fn times(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    fn minus(self, a: u64, b: u64) -> u64 {
        if a >= b { a - b } else { a + self.0 - b }
    }

    fn inverse(self, a: u64) -> u64 {
        if a == 1 || a == self.0 - 1 { a } else { self.power(a, self.0 - 2) }
    }

    fn size(self, a: u64) -> f64 {
        f64::from(u8::from(a != 0))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    /// `matrix · x = right`
    Column,
    /// `y · matrix = right`
    Row,
}

/// A square matrix, ready to solve with. It may own its columns or borrow them.
pub struct System<C> {
    columns: Vec<C>,
    prime: Prime,
    factors: Lu<Prime>,
    /// The work of multiplying the matrix by one digit of each unknown.
    cost: usize,
}

impl<C: Borrow<Column<IBig>>> System<C> {
    /// `None` if the matrix is singular modulo each of the first `tries` primes.
    pub fn new(columns: Vec<C>, tries: usize, work: &mut Work) -> Result<Option<Self>, Stop> {
        let entries = columns.iter().flat_map(C::borrow);
        let cost = entries.map(|entry| 20 + entry.1.bit_len() / 32).sum();
        for prime in Prime::all().take(tries) {
            let reduce = |column: &C| {
                column.borrow().iter().map(|(row, value)| (*row, prime.reduce(value))).collect()
            };
            let factors = Lu::new(prime, columns.iter().map(reduce).collect());
            work.spend(cost + factors.as_ref().map_or(0, |factors| 2 * factors.cost), STAGE, 0)?;
            if let Some(factors) = factors {
                return Ok(Some(System { columns, prime, factors, cost }));
            }
        }
        Ok(None)
    }

    pub fn solve(
        &self,
        unknown: Unknown,
        right: &[IBig],
        work: &mut Work,
    ) -> Result<Fractions, Stop> {
        let mut residual = right.to_vec();
        let (mut lifted, mut modulus) = (vec![UBig::ZERO; right.len()], UBig::ONE);
        let (mut digits_known, mut next_try) = (0, 1);
        loop {
            let reduced = residual.iter().map(|value| self.prime.reduce(value)).collect();
            let digits = match unknown {
                Unknown::Column => self.factors.solve(reduced),
                Unknown::Row => self.factors.solve_transposed(reduced),
            };
            for (sum, &digit) in lifted.iter_mut().zip(&digits).filter(|pair| *pair.1 != 0) {
                *sum += &modulus * digit;
            }
            modulus *= self.prime.0;
            let digits: Vec<IBig> = digits.into_iter().map(IBig::from).collect();
            self.subtract_product(unknown, &digits, &mut residual);
            residual.iter_mut().for_each(|value| *value /= self.prime.0);
            digits_known += 1;
            let cost = self.cost + 4 * self.factors.entries() + right.len() * (40 + digits_known);
            work.spend(cost, STAGE, digits_known as u64)?;

            if digits_known == next_try {
                next_try += 1 + next_try / 2;
                work.spend(64 * digits_known * digits_known, STAGE, digits_known as u64)?;
                if let Some(solution) = fractions(&lifted, &modulus) {
                    let mut rest: Vec<IBig> =
                        right.iter().map(|value| value * &solution.denominator).collect();
                    self.subtract_product(unknown, &solution.numerators, &mut rest);
                    if rest.iter().all(IBig::is_zero) {
                        return Ok(solution);
                    }
                }
            }
        }
    }

    fn subtract_product(&self, unknown: Unknown, vector: &[IBig], from: &mut [IBig]) {
        for (index, column) in self.columns.iter().enumerate() {
            for (row, value) in column.borrow() {
                let (source, target) = match unknown {
                    Unknown::Column => (index, *row as usize),
                    Unknown::Row => (*row as usize, index),
                };
                if !vector[source].is_zero() {
                    from[target] -= value * &vector[source];
                }
            }
        }
    }
}

/// Small fractions with these residues. Most share a denominator, so few need Euclid's algorithm.
fn fractions(residues: &[UBig], modulus: &UBig) -> Option<Fractions> {
    let bits = (modulus.bit_len() - 2) / 2;
    let small = |residue: UBig| match residue.bit_len() <= bits {
        true => Ok(IBig::from(residue)),
        false if (modulus - &residue).bit_len() <= bits => Ok(-IBig::from(modulus - residue)),
        false => Err(residue),
    };
    let mut denominator = UBig::ONE;
    for residue in residues {
        if let Err(residue) = small(residue * &denominator % modulus) {
            denominator *= denominator_of(residue, modulus, bits);
            if denominator.bit_len() > bits {
                return None;
            }
        }
    }
    let numerators = residues.iter().map(|residue| small(residue * &denominator % modulus).ok());
    Some(Fractions { numerators: numerators.collect::<Option<_>>()?, denominator })
}

/// The least multiplier that Euclid's algorithm finds to bring a residue within `bits`.
fn denominator_of(residue: UBig, modulus: &UBig, bits: usize) -> UBig {
    let (mut before, mut now) = ((modulus.clone(), UBig::ZERO), (residue, UBig::ONE));
    while now.0.bit_len() > bits {
        let (times, rest) = dashu::base::DivRem::div_rem(before.0, &now.0);
        let next = (rest, before.1 + times * &now.1);
        before = std::mem::replace(&mut now, next);
    }
    now.1
}
