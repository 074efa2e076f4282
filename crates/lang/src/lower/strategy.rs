//! A choice that a strategy makes.

use super::builder::Builder;
use crate::check::tree::{Expr, ExprKind};
use crate::diagnostic::Result;
use crate::program::{Chance, EVERYONE, Instr, Op, Operand};
use crate::run::no_options;
use crate::{Diagnostic, Type, Value};

impl Builder<'_, '_> {
    /// Without a decision, each different option is as likely.
    pub(super) fn follow(
        &mut self,
        offer: &[Expr; 2],
        decision: Option<&Expr>,
        of: Type,
    ) -> Result<Operand> {
        let (player, options) = (self.value(&offer[0])?, self.value(&offer[1])?);
        let (empty, everyone) =
            (self.constant(Value::list(vec![])), self.constant(Value::Int(EVERYONE)));
        self.insist(options, Op::NotEqual, empty, no_options());
        let is_secret = self.lowerer.program.secret.is_some();
        let chooser = self.apply(Op::Restrict, vec![everyone, player], Type::Number, None);
        if is_secret {
            self.emit(Instr::Show { value: options, audience: chooser });
        }
        let onlookers = self.audience;
        let Some(decision) = decision else {
            let different = self.apply(Op::Unique, vec![options], self.type_of(&offer[1]), None);
            return self.chance(Chance::Pick, vec![different], of, None);
        };
        // With nothing else hidden, a strategy's own dice tell no more than its move does. Hiding
        // them would only make the game one that must be bounded.
        if is_secret {
            self.audience = chooser;
        }
        let chosen = self.value(decision)?;
        self.audience = onlookers;
        self.insist(chosen, Op::In, options, self.not_an_option(decision));
        if self.lowerer.program.choice.is_some() {
            self.emit(Instr::Show { value: chosen, audience: onlookers });
        }
        if is_secret {
            let told = self.apply(Op::Restrict, vec![onlookers, player], Type::Number, None);
            let is_told = self.jump_unless_compared(told, Op::NotEqual, chooser);
            self.emit(Instr::Show { value: chosen, audience: chooser });
            self.land([is_told]);
        }
        Ok(chosen)
    }

    /// Fails unless a comparison holds.
    fn insist(&mut self, a: Operand, op: Op, b: Operand, error: Diagnostic) {
        let holds = self.apply(op, vec![a, b], Type::Bool, None);
        let fails = self.apply(Op::Not, vec![holds], Type::Bool, None);
        let goes_on = self.jump_unless(fails);
        self.emit(Instr::Fail(Box::new(error)));
        self.land([goes_on]);
    }

    fn not_an_option(&self, decision: &Expr) -> Diagnostic {
        let ExprKind::Call(instance, _) = decision.kind else {
            unreachable!("a strategy decides by a call")
        };
        let function = &self.lowerer.checked.instances[instance];
        Diagnostic::error(format!("the result of `{}` is not among the options", function.name))
            .related(function.span, "this is the strategy")
            .hint("give it a parameter named `options`, and return one of those")
    }
}
