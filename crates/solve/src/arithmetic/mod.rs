//! The two kinds of number that the engines run on: exact fractions, and floats with a proven error.

mod ball;
mod fraction;
mod quantity;

pub use ball::{Ball, ROUNDING, TINY};
pub use fraction::Fraction;
pub use quantity::Quantity;

/// The default is zero. Operations that can be dear give the work that they took.
pub trait Scalar: Clone + Default {
    fn of(fraction: &Fraction) -> Self;
    fn is_zero(&self) -> bool;
    fn add(&mut self, other: &Self) -> usize;
    fn times(&self, other: &Self) -> Self;
    fn over(&self, divisor: &Self) -> Self;

    #[inline]
    fn add_product(&mut self, a: &Self, b: &Self) -> usize {
        self.add(&a.times(b))
    }

    /// Keeps a number that is about to be used many times from being needlessly slow.
    fn tidy(&mut self) -> usize {
        0
    }

    /// Machine words of memory.
    fn words(&self) -> usize {
        2
    }
}

/// Floats only suggest answers, which balls or fractions then prove.
impl Scalar for f64 {
    fn of(fraction: &Fraction) -> Self {
        fraction.rough()
    }

    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) -> usize {
        *self += other;
        2
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self * other
    }

    #[inline]
    fn over(&self, divisor: &Self) -> Self {
        self / divisor
    }
}
