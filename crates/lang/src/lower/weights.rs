//! Remarks on weights that are plainly chances, but do not add up.

use dashu::rational::RBig;
use fairground_base::Span;

use super::Lowerer;
use super::builder::Builder;
use crate::Value;
use crate::check::effects::Effects;
use crate::check::tree::Expr;
use crate::program::{Operand, Remark};

impl Builder<'_, '_> {
    /// Weights that are the same in every round are looked at now, or once they can be worked out.
    pub(super) fn note_weights(&mut self, written: &Expr, weights: Operand) {
        let checked = self.lowerer.checked;
        if let Some(weights) = self.known(weights).cloned() {
            self.lowerer.remark_on_weights(&weights, written.span);
        } else if checked.effects(written) == Effects::NONE && checked.free_vars(written).is_empty()
        {
            self.lowerer.weights.push(written.clone());
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn remark_on_waiting_weights(&mut self) {
        while let Some(written) = self.weights.pop() {
            if let Ok(weights) = self.evaluate(&written) {
                self.remark_on_weights(&weights, written.span);
            }
        }
    }

    fn remark_on_weights(&mut self, weights: &Value, span: Span) {
        let weights = weights.items();
        let sum = weights.iter().fold(RBig::ZERO, |sum, weight| sum + weight.to_ratio());
        let near = sum.to_f64().value();
        // Whole numbers count tickets or stops, whatever their sum.
        let are_counts = weights.iter().all(|weight| matches!(weight, Value::Int(_)));
        let whole = match near {
            _ if are_counts || weights.len() < 2 => return,
            0.7..=1.3 if weights.iter().all(|weight| *weight <= Value::Int(1)) => 1,
            90.0..=110.0 => 100,
            _ => return,
        };
        if sum != RBig::from(whole) {
            let is_short_decimal = (&sum * RBig::from(10u64.pow(12))).is_int();
            let sum = if is_short_decimal { near.to_string() } else { sum.to_string() };
            let text = format!(
                "these weights add up to {sum}, not {whole}, so each chance is its weight divided by {sum}"
            );
            self.program.remarks.push(Remark { span, text });
        }
    }
}
