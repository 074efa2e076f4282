//! Arithmetic on results, which stays exact for as long as every operand is.

use dashu::integer::{IBig, UBig};
use fairground_base::Number;

use super::{Ball, Fraction, Scalar};

#[derive(Clone, Debug)]
pub enum Quantity {
    Exact(Fraction),
    Near(Ball),
}

impl Default for Quantity {
    fn default() -> Self {
        Quantity::Exact(Fraction::default())
    }
}

impl Quantity {
    pub const ONE: Quantity = Quantity::Exact(Fraction::ONE);

    pub fn ball(&self) -> Ball {
        match self {
            Quantity::Exact(fraction) => Ball::of(fraction),
            Quantity::Near(ball) => *ball,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Quantity::Exact(_))
    }

    pub fn negated(&self) -> Quantity {
        match self {
            Quantity::Exact(fraction) => Quantity::Exact(fraction.negated()),
            Quantity::Near(ball) => Quantity::Near(ball.negated()),
        }
    }

    pub fn plus(&self, other: &Quantity) -> Quantity {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    pub fn minus(&self, other: &Quantity) -> Quantity {
        self.plus(&other.negated())
    }

    pub fn halved(&self) -> Quantity {
        self.times(&Quantity::Exact(Fraction::new(IBig::ONE, UBig::from(2u8))))
    }

    /// This, or up to `more` above it.
    pub fn or_more(&self, more: f64) -> Quantity {
        if more > 0.0 { self.plus(&Ball::between(0.0, more).into()) } else { self.clone() }
    }

    pub fn sum<'a>(terms: impl IntoIterator<Item = &'a Quantity>) -> Quantity {
        let mut sum = Quantity::default();
        for term in terms {
            sum.add(term);
        }
        sum
    }

    /// Rounding can carry a probability just outside 0..1. Moving it back brings it nearer the truth.
    pub fn probability(&self) -> Number {
        match self.number() {
            Number::Bounded { value, error } => {
                Number::Bounded { value: value.clamp(0.0, 1.0), error }
            }
            other => other,
        }
    }

    pub fn number(&self) -> Number {
        match *self {
            Quantity::Exact(ref fraction) => Number::Exact(fraction.to_ratio()),
            Quantity::Near(ball) if ball.is_zero() => Number::ZERO,
            Quantity::Near(ball) if ball.is_finite() => {
                Number::Bounded { value: ball.middle, error: ball.radius }
            }
            Quantity::Near(ball) if ball.middle.is_finite() => Number::Unknown(ball.middle),
            Quantity::Near(_) => Number::Undefined,
        }
    }
}

impl Scalar for Quantity {
    fn of(fraction: &Fraction) -> Self {
        Quantity::Exact(fraction.clone())
    }

    fn is_zero(&self) -> bool {
        match self {
            Quantity::Exact(fraction) => fraction.is_zero(),
            Quantity::Near(ball) => ball.is_zero(),
        }
    }

    fn add(&mut self, other: &Self) -> usize {
        if other.is_zero() {
            return 0;
        }
        if let (Quantity::Exact(sum), Quantity::Exact(other)) = (&mut *self, other) {
            return sum.add(other);
        }
        let mut sum = self.ball();
        let work = sum.add(&other.ball());
        *self = sum.into();
        work
    }

    fn times(&self, other: &Self) -> Self {
        match (self, other) {
            (Quantity::Exact(a), Quantity::Exact(b)) => a.times(b).into(),
            _ => self.ball().times(&other.ball()).into(),
        }
    }

    fn over(&self, divisor: &Self) -> Self {
        match (self, divisor) {
            (Quantity::Exact(a), Quantity::Exact(b)) => a.over(b).into(),
            _ => self.ball().over(&divisor.ball()).into(),
        }
    }
}

impl From<Fraction> for Quantity {
    fn from(fraction: Fraction) -> Self {
        Quantity::Exact(fraction)
    }
}

impl From<Ball> for Quantity {
    fn from(ball: Ball) -> Self {
        Quantity::Near(ball)
    }
}
