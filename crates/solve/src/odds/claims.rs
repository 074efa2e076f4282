//! Judges claims, also where their statistics are known only within bounds.

use fairground_lang::program::{Claim, FunctionId, Op, Shape};
use fairground_lang::{Diagnostic, Machine, Program, Value, apply};

use super::spread::{Rest, Spread};
use crate::Number;
use crate::arithmetic::{Ball, Fraction, Quantity, Scalar};

/// The chance of the values that meet a condition. `horizon` is that of the claim's statistic.
pub fn chance_that(
    program: &Program,
    spread: &Spread,
    condition: FunctionId,
    horizon: &Option<[Value; 2]>,
) -> Result<Quantity, Diagnostic> {
    let meets = |value: &Value| {
        Machine::evaluate(program, condition, std::slice::from_ref(value)).map(|v| v.is_true())
    };
    let mut sure = Quantity::default();
    for (value, chance) in &spread.listed {
        if meets(value)? {
            sure.add(chance);
        }
    }
    let (mut low, mut high) = (None, None);
    let mut rest = None;
    if let Some([least, most]) = horizon.as_ref().filter(|ends| ends[0].is_number()) {
        low = Some(meets(&least.minus(&Value::Int(1)))?);
        high = Some(meets(&most.plus(&Value::Int(1)))?);
        rest = match &spread.rest {
            Rest::AtLeast(next) if next > most => high,
            Rest::AtMost(next) if next < least => low,
            _ => None,
        };
    }
    let mut open = 0.0;
    for (chance, is_met) in [
        (&spread.rest_chance, rest),
        (&spread.below, low),
        (&spread.above, high),
        (&spread.valueless, Some(false)),
    ] {
        match is_met {
            Some(true) => _ = sure.add(chance),
            Some(false) => {}
            None => open += chance.ball().high(),
        }
    }
    Ok(sure.or_more(open * (1.0 + 1e-9)))
}

/// Whether a claim holds for these statistics, if their errors leave no doubt.
pub fn holds(
    program: &Program,
    claim: &Claim,
    statistics: &[Number],
) -> Result<Option<bool>, Diagnostic> {
    judge(program, claim, statistics, &vec![f64::INFINITY; statistics.len()])
}

/// `doubts` say how far off each statistic that is a mere estimate may be taken to be.
pub fn judge(
    program: &Program,
    claim: &Claim,
    statistics: &[Number],
    doubts: &[f64],
) -> Result<Option<bool>, Diagnostic> {
    let exact = statistics.iter().map(|number| number.exact().cloned().map(Value::from));
    if let Some(values) = exact.collect::<Option<Vec<_>>>() {
        match Machine::evaluate(program, claim.function, &values) {
            Err(error) if error.is_limit => {}
            verdict => return verdict.map(|holds| Some(holds.is_true())),
        }
    }
    let known: Vec<Known> = statistics.iter().zip(doubts).map(Known::of).collect();
    Ok(match evaluate(&claim.shape, &known) {
        Known::Exactly(holds) => Some(holds.is_true()),
        _ => None,
    })
}

#[derive(Clone)]
enum Known {
    Exactly(Value),
    /// Both ends are the same infinity for an infinite number.
    Between(f64, f64),
    Nothing,
}

impl Known {
    fn of((number, &doubt): (&Number, &f64)) -> Known {
        match *number {
            Number::Exact(ref exact) => Known::Exactly(exact.clone().into()),
            Number::Infinite(_) => Known::Between(number.to_f64(), number.to_f64()),
            Number::Bounded { value, error } => {
                Known::around(Ball { middle: value, radius: error })
            }
            Number::Estimate(value) => Known::around(Ball { middle: value, radius: doubt }),
            Number::Undefined => Known::Nothing,
        }
    }

    fn around(ball: Ball) -> Known {
        if ball.is_finite() { Known::Between(ball.low(), ball.high()) } else { Known::Nothing }
    }

    fn ends(&self) -> Option<[f64; 2]> {
        match self {
            Known::Exactly(value) if value.is_number() => {
                Known::around(Ball::of(&Fraction::from(value))).ends()
            }
            Known::Between(low, high) => Some([*low, *high]),
            _ => None,
        }
    }
}

fn evaluate(shape: &Shape, statistics: &[Known]) -> Known {
    match shape {
        Shape::Constant(value) => Known::Exactly(value.clone()),
        Shape::Statistic(index) => statistics[*index].clone(),
        Shape::Opaque => Known::Nothing,
        Shape::If(parts) => match parts.each_ref().map(|part| evaluate(part, statistics)) {
            [Known::Exactly(condition), yes, no] => {
                if condition.is_true() {
                    yes
                } else {
                    no
                }
            }
            [_, Known::Exactly(yes), Known::Exactly(no)] if yes == no => Known::Exactly(yes),
            _ => Known::Nothing,
        },
        Shape::Apply(op, args) => {
            let args: Vec<Known> = args.iter().map(|arg| evaluate(arg, statistics)).collect();
            fn exact(known: &Known) -> Option<&Value> {
                if let Known::Exactly(value) = known { Some(value) } else { None }
            }
            let values: Option<Vec<&Value>> = args.iter().map(exact).collect();
            let result = values.and_then(|values| apply(*op, &values).ok()).map(Known::Exactly);
            result.or_else(|| on_bounds(*op, &args)).unwrap_or(Known::Nothing)
        }
    }
}

fn on_bounds(op: Op, args: &[Known]) -> Option<Known> {
    let ends: Vec<[f64; 2]> = args.iter().map(Known::ends).collect::<Option<_>>()?;
    let (&[low, high], others) = ends.split_first()?;
    let [other_low, other_high] = others.first().copied().unwrap_or_default();
    let hull = |results: &[f64]| {
        let low = results.iter().copied().fold(f64::INFINITY, f64::min);
        let high = results.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let outward = |end: f64, side: f64| end * (1.0 + side * end.signum() * 1e-15);
        let is_known = !results.iter().any(|result| result.is_nan());
        is_known.then(|| Known::Between(outward(low, -1.0), outward(high, 1.0)))
    };
    let corners = |f: fn(f64, f64) -> f64| {
        hull(&[f(low, other_low), f(low, other_high), f(high, other_low), f(high, other_high)])
    };
    let decided = |yes: bool, no: bool| (yes || no).then_some(Known::Exactly(Value::Bool(yes)));
    let is_apart = high < other_low || other_high < low;
    let is_same = low == other_high && high == other_low;
    match op {
        Op::Add => corners(|a, b| a + b),
        Op::Subtract => corners(|a, b| a - b),
        Op::Multiply => corners(|a, b| a * b),
        Op::Divide if other_low > 0.0 || other_high < 0.0 => corners(|a, b| a / b),
        Op::Power if other_low == other_high && other_low.fract() == 0.0 => {
            let through_zero = (low <= 0.0 && high >= 0.0).then_some(0.0);
            let bases = [low, high].into_iter().chain(through_zero);
            let powers: Vec<f64> = bases.map(|base| base.powf(other_low)).collect();
            hull(&powers).filter(|_| through_zero.is_none() || other_low >= 0.0)
        }
        Op::Negate => Some(Known::Between(-high, -low)),
        Op::Abs => Some(Known::Between(low.max(-high).max(0.0), high.max(-low))),
        Op::Floor => Some(Known::Between(low.floor(), high.floor())),
        Op::Ceil => Some(Known::Between(low.ceil(), high.ceil())),
        Op::Min | Op::Max => {
            let pick = if op == Op::Min { f64::min } else { f64::max };
            let [low, high] =
                ends.into_iter().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])])?;
            Some(Known::Between(low, high))
        }
        Op::Less => decided(high < other_low, low >= other_high),
        Op::LessOrEqual => decided(high <= other_low, low > other_high),
        Op::Greater => decided(low > other_high, high <= other_low),
        Op::GreaterOrEqual => decided(low >= other_high, high < other_low),
        Op::Equal => decided(is_same, is_apart),
        Op::NotEqual => decided(is_apart, is_same),
        _ => None,
    }
}
