//! Remarks on rules that are sound, but may not mean what their author thinks.

use fairground_base::Span;

use super::Checker;
use super::effects::Effects;
use super::tree::{Argument, Expr, ExprKind, InstanceId, Pattern, VarId};
use super::types::Form;
use crate::Value;
use crate::program::{Chance, Op, Remark};

/// An author who has such a word in the first name knows that it takes the lowest.
const LOW_WORDS: &str = "lo low lower lowest min small smaller smallest least lesser worse worst";

const SIZE: &str = "the size, or number of sides,";

impl Checker<'_> {
    fn remark(&mut self, span: Span, text: String) {
        self.out.remarks.extend(self.is_in_game.then_some(Remark { span, text }));
    }

    /// The chance in a strategy does not count.
    fn has_written_chance(&self, expr: &Expr) -> bool {
        self.out.effects(expr).includes(Effects::CHANCE)
            && !expr.contains(&|part| matches!(part.kind, ExprKind::Follow { .. }))
    }

    /// For the `x` of `[x; n]`.
    pub(super) fn remark_on_copies(&mut self, copied: &Expr) {
        if self.has_written_chance(copied) {
            let text = "this chance happens once, and is copied; `[… for i in 1..n]` has it happen each time";
            self.remark(copied.span, text.into());
        }
    }

    /// A variable in an expression that may hold what dice have shown.
    fn rolled_var(&self, expr: &Expr) -> Option<VarId> {
        self.out.free_vars(expr).into_iter().find(|&var| self.out.vars[var].is_rolled)
    }

    /// For variables that take a value, or its parts.
    pub(super) fn note_rolls(&mut self, vars: impl IntoIterator<Item = VarId>, value: &Expr) {
        let is_rolled =
            |part: &Expr| matches!(part.kind, ExprKind::Var(var) if self.out.vars[var].is_rolled);
        if self.out.effects(value).includes(Effects::ROLL) || value.contains(&is_rolled) {
            vars.into_iter().for_each(|var| self.out.vars[var].is_rolled = true);
        }
    }

    /// For a die that is a roll, but whose dice only pick what could be a number of sides.
    pub(super) fn remark_on_face(&mut self, die: &Expr) {
        let is_size = |part: &Expr| matches!(part.kind, ExprKind::Literal(Value::Int(2..)));
        let is_picked = match &die.kind {
            ExprKind::If(parts) => parts[1..].iter().all(is_size),
            ExprKind::Apply(Op::Index, parts) => !self.has_written_chance(&parts[0]),
            _ => false,
        };
        if is_picked {
            let text = "this is rolled anew for each die, and gives its face; for a size, name it first with `let`";
            self.remark(die.span, text.into());
        }
    }

    /// For the die of a roll, where that is not itself a roll.
    pub(super) fn remark_on_size(&mut self, die: &Expr) {
        if let ExprKind::Var(var) = die.kind {
            self.out.vars[var].is_size = true;
        }
        let is_number = matches!(self.out.types.form(die.ty), Form::Number);
        if let Some(var) = self.rolled_var(die).filter(|_| is_number) {
            let name = &self.out.vars[var].name;
            self.remark(
                die.span,
                format!("`{name}` was rolled once, and gives {SIZE} of all the dice"),
            );
        } else if self.has_written_chance(die) {
            let gives = match self.out.types.form(die.ty) {
                Form::List(_) => "the faces",
                _ => SIZE,
            };
            let text =
                format!("the chance in this die happens once, and gives {gives} of all the dice");
            self.remark(die.span, text);
        }
    }

    /// An argument is a value, so `best_of(d6)` hands no die to the function.
    pub(super) fn remark_on_arguments(&mut self, callee: InstanceId, args: &[Argument]) {
        for (var, arg) in self.out.instances[callee].parameters.clone().into_iter().zip(args) {
            if let Argument::Value(value) = arg
                && self.out.vars[var].is_size
                && (self.is_roll(value) || self.rolled_var(value).is_some())
            {
                let (name, function) = (&self.out.vars[var].name, &self.out.instances[callee].name);
                let text = format!(
                    "`{name}` is rolled once, and `{function}` takes the result as a size, or number of sides"
                );
                self.remark(value.span, text);
            }
        }
    }

    /// Whether it is a list of dice or cards, which ascends without the author having sorted it.
    pub(super) fn is_pool(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Chance(Chance::Roll | Chance::Reroll, _) => true,
            ExprKind::Draw { count, .. } => count.is_some(),
            // A roll of rolls is sorted by a step that has no text of its own.
            ExprKind::Apply(Op::Sort, list) => list[0].span == expr.span,
            ExprKind::Seen { value, .. } => self.is_pool(value),
            ExprKind::Var(var) => self.out.vars[*var].is_pool,
            _ => false,
        }
    }

    /// `let (white, red) = roll(2, 6)` does not name two dice of different colours.
    pub(super) fn remark_on_order(&mut self, pattern: &Pattern, value: &Expr) {
        let Pattern::Parts(parts, _) = pattern else { return };
        let [Pattern::Var(first), _, ..] = parts[..] else { return };
        let name = &self.out.vars[first].name;
        let says_so = |word: &str| LOW_WORDS.split(' ').any(|low| low == word);
        if self.is_pool(value) && !name.to_lowercase().split('_').any(says_so) {
            let lowest = if parts.len() == 2 { "lower" } else { "lowest" };
            let text = format!(
                "`{name}` is always the {lowest}, since dice and cards come sorted in ascending order; \
                 to tell them apart, roll or draw each by itself"
            );
            self.remark(value.span, text);
        }
    }
}
