//! The value of a formula on the odds.

use fairground_base::Number;
use fairground_lang::program::{Claim, Op, Shape};
use fairground_solve::{Verdict, value_of};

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
