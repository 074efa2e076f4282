//! A choice that a strategy makes.

use fairground_base::{Diagnostic, Result};

use super::builder::Builder;
use crate::check::tree::{Expr, ExprKind, InstanceId};
use crate::program::{Chance, EVERYONE, Instr, Op, Operand};
use crate::run::{WATCHER, Watch, no_options};
use crate::{Type, Value};

impl Builder<'_, '_> {
    /// Without a decision, each different option is as likely.
    pub(super) fn follow(
        &mut self,
        offer: &[Expr; 2],
        decision: Option<&Expr>,
        of: Type,
    ) -> Result<Operand> {
        let (player, options) = (self.value(&offer[0])?, self.value(&offer[1])?);
        if self.lowerer.is_watched {
            decision.map(|decision| self.watch(decision)).transpose()?;
            let to = self.temporary(of);
            self.emit(Instr::Choose { to, player, options, audience: self.audience });
            return Ok(Operand::Slot(to));
        }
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

    /// Shows the watcher which function would decide, and on what.
    fn watch(&mut self, decision: &Expr) -> Result<()> {
        let (checked, instance) = (self.lowerer.checked, called(decision));
        let (mut values, mut types) =
            (vec![self.constant(self.lowerer.program.watches.len())], vec![Type::Number]);
        for arg in decision.children() {
            values.push(self.value(arg)?);
            types.push(self.type_of(arg));
        }
        let parameters =
            checked.instances[instance].parameters.iter().map(|&var| &checked.vars[var]);
        let parameters = parameters.map(|var| (var.name.clone(), var.span)).collect();
        let function = self.lowerer.function_of(instance);
        self.lowerer.program.watches.push(Watch { function, parameters });
        let value = self.apply(Op::Tuple, values, Type::Tuple(types), None);
        let audience = self.constant(Value::Int(WATCHER));
        self.emit(Instr::Show { value, audience });
        Ok(())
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
        let function = &self.lowerer.checked.instances[called(decision)];
        Diagnostic::error(format!("the result of `{}` is not among the options", function.name))
            .related(function.span, "this is the strategy")
            .hint("give it a parameter named `options`, and return one of those")
    }
}

fn called(decision: &Expr) -> InstanceId {
    let ExprKind::Call(instance, _) = decision.kind else {
        unreachable!("a strategy decides by a call")
    };
    instance
}
