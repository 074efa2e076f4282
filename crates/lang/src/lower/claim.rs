//! Claims become functions of their statistics.

use super::Lowerer;
use crate::Value;
use crate::check::tree::{self, Expr, ExprKind, VarId};
use crate::diagnostic::Result;
use crate::program::{Claim, Op, Shape, Statistic};

impl Lowerer<'_> {
    pub(super) fn claim(&mut self, claim: &tree::Claim) -> Result<Claim> {
        let vars: Vec<VarId> = claim.statistics.iter().map(|(var, _)| *var).collect();
        let statistic = |(var, statistic): &(VarId, _)| {
            Ok((self.statistic(statistic)?, self.checked.vars[*var].span))
        };
        let statistics = claim.statistics.iter().map(statistic).collect::<Result<_>>()?;
        let function = self.formula(&vars, &claim.condition)?;
        Ok(Claim {
            span: claim.span,
            statistics,
            function,
            shape: self.shape(&claim.condition, &vars),
        })
    }

    fn statistic(&mut self, statistic: &tree::Statistic) -> Result<Statistic> {
        Ok(match statistic {
            tree::Statistic::Mean(report) => Statistic::Mean(*report),
            tree::Statistic::Variance(report) => Statistic::Variance(*report),
            tree::Statistic::Probability { report, subject, condition } => {
                let mut thresholds = Vec::new();
                let horizon =
                    self.thresholds(condition, *subject, &mut thresholds).and_then(|()| {
                        Some([thresholds.iter().min()?.clone(), thresholds.iter().max()?.clone()])
                    });
                Statistic::Probability {
                    report: *report,
                    condition: self.formula(&[*subject], condition)?,
                    horizon,
                }
            }
        })
    }

    /// Collects the constants that `subject` is compared with. Gives `None` if it has any other use.
    fn thresholds(&mut self, expr: &Expr, subject: VarId, found: &mut Vec<Value>) -> Option<()> {
        use Op::*;
        let is_subject = |expr: &Expr| expr.kind == ExprKind::Var(subject);
        match &expr.kind {
            ExprKind::Apply(
                op @ (Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | In),
                sides,
            ) if sides.iter().any(is_subject) => {
                let other = self.fixed_value(sides.iter().find(|side| !is_subject(side))?)?;
                found.extend_from_slice(if *op == In {
                    other.items()
                } else {
                    std::slice::from_ref(&other)
                });
                Some(())
            }
            _ if is_subject(expr) => None,
            _ => {
                expr.children().iter().try_for_each(|child| self.thresholds(child, subject, found))
            }
        }
    }

    /// The value of an expression that reads no variable, unless it fails.
    pub(super) fn fixed_value(&mut self, expr: &Expr) -> Option<Value> {
        self.checked.free_vars(expr).is_empty().then(|| self.evaluate(expr).ok())?
    }

    fn shape(&mut self, expr: &Expr, statistics: &[VarId]) -> Shape {
        if self.checked.free_vars(expr).is_empty() {
            return self.fixed_value(expr).map_or(Shape::Opaque, Shape::Constant);
        }
        match &expr.kind {
            ExprKind::Var(var) => statistics
                .iter()
                .position(|known| known == var)
                .map_or(Shape::Opaque, Shape::Statistic),
            ExprKind::Apply(op, args) => {
                Shape::Apply(*op, args.iter().map(|arg| self.shape(arg, statistics)).collect())
            }
            ExprKind::If(parts) => {
                Shape::If(Box::new(parts.each_ref().map(|part| self.shape(part, statistics))))
            }
            _ => Shape::Opaque,
        }
    }
}
