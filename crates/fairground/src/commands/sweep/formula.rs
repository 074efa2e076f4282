//! The numbers inside a claim: the value of a formula, and how far a condition is from holding.

use dashu::base::Sign;
use fairground_base::Number;
use fairground_lang::program::{Claim, Op, Shape};
use fairground_lang::{Program, Type, Value};
use fairground_solve::{Verdict, value_of};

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
        Shape::Apply(_, sides) => value_of(&sides[1], &verdict.statistics),
        _ => Number::Undefined,
    }
}

/// By how much the comparisons of a condition miss, added over `and`, and the least over `or`.
pub fn miss(shape: &Shape, statistics: &[Number]) -> Number {
    let excess = |a, b| &value_of(a, statistics) - &value_of(b, statistics);
    let positive = |number: Number| if number.to_f64() < 0.0 { Number::ZERO } else { number };

    match shape {
        Shape::Apply(Op::Equal, sides) => excess(&sides[0], &sides[1]).abs(),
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
            [a, b, Shape::Constant(Value::Bool(false))] => {
                &miss(a, statistics) + &miss(b, statistics)
            }
            [a, Shape::Constant(Value::Bool(true)), b] => {
                miss(a, statistics).min(&miss(b, statistics))
            }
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
