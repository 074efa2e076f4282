//! The numbers inside a claim: the value of a formula, and how far a condition is from holding.

use dashu::base::Sign;
use fairground_lang::program::{Claim, Op, Shape};
use fairground_lang::{Program, Type, Value, apply};
use fairground_solve::{Number, Verdict};

pub fn reports_with_means(program: &Program) -> Vec<usize> {
    let has_mean = |&index: &usize| matches!(program.reports[index].of, Type::Number | Type::Bool);
    (0..program.reports.len()).filter(has_mean).collect()
}

/// The solver works out what claims need, so a formula is put to it as one side of one.
pub fn as_claim(formula: &str) -> String {
    format!("0 <= ({formula})")
}

/// The value of a formula that went through [`as_claim`].
pub fn value((claim, verdict): (&Claim, &Verdict)) -> Number {
    match &claim.shape {
        Shape::Apply(_, sides) => evaluate(&sides[1], &verdict.statistics),
        _ => Number::Undefined,
    }
}

/// By how much the comparisons of a condition miss, added over `and`, and the least over `or`.
pub fn miss(shape: &Shape, statistics: &[Number]) -> Number {
    let excess = |a, b| combine(Op::Subtract, &[evaluate(a, statistics), evaluate(b, statistics)]);
    let positive = |number: Number| if number.to_f64() < 0.0 { Number::ZERO } else { number };
    let both = |op, a, b| combine(op, &[miss(a, statistics), miss(b, statistics)]);
    match shape {
        Shape::Apply(Op::Equal, sides) => combine(Op::Abs, &[excess(&sides[0], &sides[1])]),
        Shape::Apply(Op::Less | Op::LessOrEqual, sides) => positive(excess(&sides[0], &sides[1])),
        Shape::Apply(Op::Greater | Op::GreaterOrEqual, sides) => {
            positive(excess(&sides[1], &sides[0]))
        }
        Shape::Constant(Value::Bool(true)) => Number::ZERO,
        Shape::Constant(_) => Number::Infinite(Sign::Positive),
        // `and` and `or` are lowered to `if`.
        Shape::If(parts) => match &**parts {
            [Shape::Constant(test), yes, no] => {
                miss(if test.is_true() { yes } else { no }, statistics)
            }
            [a, b, Shape::Constant(Value::Bool(false))] => both(Op::Add, a, b),
            [a, Shape::Constant(Value::Bool(true)), b] => both(Op::Min, a, b),
            _ => Number::Undefined,
        },
        _ => Number::Undefined,
    }
}

/// Whether [`value`] can follow the formula in a claim, and the formula asks anything of the odds.
pub fn is_plain(claim: &Claim) -> bool {
    fn follows(shape: &Shape) -> bool {
        match shape {
            Shape::Apply(op, args) => is_arithmetic(*op) && args.iter().all(follows),
            Shape::If(parts) => parts.iter().all(follows),
            Shape::Constant(_) | Shape::Statistic(_) => true,
            Shape::Opaque => false,
        }
    }
    !claim.statistics.is_empty() && follows(&claim.shape)
}

fn is_arithmetic(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Subtract | Multiply | Divide | Power | Negate | Abs | Min | Max)
        || matches!(op, Floor | Ceil | FloorDivide | Remainder)
        || matches!(op, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn evaluate(shape: &Shape, statistics: &[Number]) -> Number {
    match shape {
        Shape::Constant(value) if value.items().is_empty() => Number::Exact(value.to_ratio()),
        Shape::Statistic(index) => statistics[*index].clone(),
        Shape::Apply(op, args) => {
            combine(*op, &args.iter().map(|arg| evaluate(arg, statistics)).collect::<Vec<_>>())
        }
        Shape::If(parts) => match evaluate(&parts[0], statistics) {
            Number::Exact(test) => evaluate(&parts[1 + usize::from(test.is_zero())], statistics),
            _ => Number::Undefined,
        },
        _ => Number::Undefined,
    }
}

fn combine(op: Op, args: &[Number]) -> Number {
    let exact: Option<Vec<Value>> =
        args.iter().map(|arg| Some(arg.exact()?.clone().into())).collect();
    match exact {
        _ if args.contains(&Number::Undefined) => Number::Undefined,
        Some(values) if is_arithmetic(op) => apply(op, &values.iter().collect::<Vec<_>>())
            .map_or(Number::Undefined, |value| Number::Exact(value.to_ratio())),
        _ => in_floats(op, args).unwrap_or(Number::Undefined),
    }
}

fn in_floats(op: Op, args: &[Number]) -> Option<Number> {
    let (first, last) = (args.first()?, args.last()?);
    let (a, b) = (first.to_f64(), last.to_f64());
    // An error that is not known spreads as NaN. An exact number is rounded on its way in.
    let error =
        |number: &Number| number.error().unwrap_or(f64::NAN) + f64::EPSILON * number.to_f64().abs();
    let (da, db) = (error(first), error(last));
    let (value, error) = match op {
        Op::Add => (a + b, da + db),
        Op::Subtract => (a - b, da + db),
        Op::Multiply => (a * b, a.abs() * db + b.abs() * da + da * db),
        Op::Divide => (a / b, (da + (a / b).abs() * db) / (b.abs() - db)),
        Op::Power if b >= 1.0 => (a.powf(b), b * (a.abs() + da).powf(b - 1.0) * da),
        Op::Negate => (-a, da),
        Op::Abs => (a.abs(), da),
        Op::Min | Op::Max => {
            let pick = if op == Op::Min { f64::min } else { f64::max };
            let finite = args.iter().filter(|arg| arg.to_f64().is_finite());
            (args.iter().map(Number::to_f64).reduce(pick)?, finite.map(error).sum())
        }
        _ => return None,
    };
    Some(match value {
        _ if value.is_nan() => Number::Undefined,
        f64::INFINITY => Number::Infinite(Sign::Positive),
        f64::NEG_INFINITY => Number::Infinite(Sign::Negative),
        _ if error >= 0.0 => {
            Number::Bounded { value, error: error + f64::EPSILON * (value.abs() + 4.0 * error) }
        }
        _ => Number::Estimate(value),
    })
}
