//! Floats that carry a proven bound on their error.

use super::{Fraction, Scalar};

/// More than the relative error of one operation on floats.
pub const ROUNDING: f64 = f64::EPSILON * 0.501;
/// More than underflow can lose, and far above the subnormal floats, which are slow.
pub const TINY: f64 = 1e-270;
/// Makes up for the rounding in working out a radius.
const OUTWARD: f64 = 1.0 + 16.0 * ROUNDING;

/// Some number within `radius` of `middle`. If either is not finite, nothing is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ball {
    pub middle: f64,
    pub radius: f64,
}

impl Ball {
    pub const fn point(middle: f64) -> Ball {
        Ball { middle, radius: 0.0 }
    }

    pub fn between(low: f64, high: f64) -> Ball {
        Ball::rounded(low / 2.0 + high / 2.0, high / 2.0 - low / 2.0)
    }

    #[inline]
    fn rounded(middle: f64, radius: f64) -> Ball {
        Ball { middle, radius: (radius + ROUNDING * middle.abs() + TINY) * OUTWARD }
    }

    pub fn widened(self, by: f64) -> Ball {
        Ball { radius: (self.radius + by) * OUTWARD, ..self }
    }

    pub fn negated(self) -> Ball {
        Ball { middle: -self.middle, ..self }
    }

    pub fn is_finite(self) -> bool {
        self.middle.is_finite() && self.radius.is_finite()
    }

    #[cfg(test)]
    pub fn holds(self, exact: &Fraction) -> bool {
        let end = |end: f64| dashu::rational::RBig::try_from(end).unwrap();
        (end(self.low())..=end(self.high())).contains(&exact.to_ratio())
    }

    pub fn low(self) -> f64 {
        if self.radius == 0.0 { self.middle } else { (self.middle - self.radius).next_down() }
    }

    pub fn high(self) -> f64 {
        -self.negated().low()
    }
}

impl Scalar for Ball {
    fn of(fraction: &Fraction) -> Self {
        let middle = fraction.rough();
        match fraction.is_zero() || fraction.denominator.is_one() && middle.abs() < 1e15 {
            true => Ball::point(middle),
            false => Ball::rounded(middle, 4.0 * ROUNDING * middle.abs()),
        }
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.middle == 0.0 && self.radius == 0.0
    }

    #[inline]
    fn add(&mut self, other: &Self) -> usize {
        if self.is_zero() {
            *self = *other;
        } else if !other.is_zero() {
            *self = Ball::rounded(self.middle + other.middle, self.radius + other.radius);
        }
        6
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Ball::default();
        }
        let radius =
            (self.middle.abs() + self.radius) * other.radius + other.middle.abs() * self.radius;
        Ball::rounded(self.middle * other.middle, radius)
    }

    fn over(&self, divisor: &Self) -> Self {
        if self.is_zero() {
            return *self;
        }
        let middle = self.middle / divisor.middle;
        let least = (divisor.middle.abs() - divisor.radius).max(0.0);
        Ball::rounded(middle, (self.radius + middle.abs() * divisor.radius) / least)
    }

    #[inline]
    fn tidy(&mut self) -> usize {
        if self.middle.abs() < TINY && self.middle != 0.0 {
            *self = Ball::rounded(0.0, self.radius);
        }
        0
    }
}
