//! Ways of writing that need less of a list than their parts would one by one.

use super::{Analysis, Need, Needs, Step};
use crate::check::effects::Effects;
use crate::check::tree::*;
use crate::check::types::Form;
use crate::program::{Fold, Op};

/// A comprehension that only asks how often each value is in a list.
pub struct Repeats<'e> {
    pub list: VarId,
    pub value: VarId,
    /// The values that are asked about, unless they are the list's own.
    pub among: Option<&'e Expr>,
    pub needs: Needs,
}

impl Analysis<'_> {
    /// The needs of a loop that does nothing but add to totals, as in `if die > 7 { hits += 1 }`.
    pub(super) fn summing_loop(&self, pattern: &Pattern, body: &[Statement]) -> Option<Needs> {
        let mut totals = Vec::new();
        let needs = self.sums(pattern, body, &[], &mut totals)?;
        let mut read = needs.0.iter().flat_map(|need| need.free_vars(self.checked));
        if read.any(|var| totals.contains(&var)) {
            return None;
        }
        Some(needs.0.into_iter().chain([Need::new(vec![], Fold::Count)]).collect())
    }

    /// The same for a block of the loop that runs if all the conditions hold.
    fn sums(
        &self,
        pattern: &Pattern,
        block: &[Statement],
        conditions: &[Expr],
        totals: &mut Vec<VarId>,
    ) -> Option<Needs> {
        let need = |item: &Expr, fold| {
            let step = Step {
                pattern: pattern.clone(),
                conditions: conditions.to_vec(),
                item: item.clone(),
            };
            self.is_movable(item).then(|| Need::new(vec![step], fold))
        };
        let mut needs = Vec::new();
        for statement in block.iter().rev() {
            match &statement.kind {
                StatementKind::If { condition, then, otherwise } => {
                    let kind = ExprKind::Apply(Op::Not, vec![condition.clone()]);
                    let negated = Expr { kind, ty: condition.ty, span: condition.span };
                    // An `if` with nothing in it can still fail.
                    needs.push(need(condition, Fold::Count)?);
                    for (branch, holds) in [(then, condition.clone()), (otherwise, negated)] {
                        needs.extend(
                            self.sums(pattern, branch, &[conditions, &[holds]].concat(), totals)?.0,
                        );
                    }
                }
                StatementKind::Let(Pattern::Var(var), value)
                    if self.checked.vars[*var].role == Role::Let =>
                {
                    needs
                        .iter_mut()
                        .try_for_each(|need| need.move_before(self.checked, *var, value))?;
                    needs.push(need(value, Fold::Count)?);
                }
                StatementKind::Assign { place, op: Some(Op::Add | Op::Subtract), value }
                    if place.path.is_empty()
                        && *self.checked.types.form(value.ty) == Form::Number =>
                {
                    totals.push(place.var);
                    needs.push(need(value, Fold::Sum)?);
                }
                _ => return None,
            }
        }
        Some(Needs(needs))
    }

    /// Recognises `[… count(xs, v) … for v in xs]`, also over `unique(xs)` or over different values.
    pub(super) fn repeats<'e>(&self, step: &Step, over: &'e Expr) -> Option<Repeats<'e>> {
        let Pattern::Var(value) = step.pattern else { return None };
        let mut lists = Vec::new();
        step.expressions().try_for_each(|expr| counted_in(expr, value, &mut lists))?;
        let list = *lists.first().filter(|&&first| lists.iter().all(|&list| list == first))?;
        if self.checked.vars[list].is_card {
            return None;
        }
        let is_list = |expr: &Expr| expr.kind == ExprKind::Var(list);
        let among = match &over.kind {
            ExprKind::Apply(Op::Unique, args) if is_list(&args[0]) => None,
            _ if is_list(over) => None,
            ExprKind::Apply(Op::Range | Op::Unique, _) if self.is_movable(over) => Some(over),
            // The names of an enum, or the players.
            ExprKind::Literal(_) => Some(over),
            _ => return None,
        };
        let is_outside =
            step.expressions().any(|expr| self.checked.free_vars(expr).contains(&list));
        let filter = among.map(|among| Step::filter(self.checked.vars[value].ty, Op::In, among));
        let needs = Needs::of(filter.into_iter().collect(), Fold::Repeats);
        is_outside.then_some(Repeats { list, value, among, needs })
    }

    pub(super) fn is_counted(&self, args: &[Expr]) -> bool {
        let (ExprKind::Var(list), ExprKind::Var(value)) = (&args[0].kind, &args[1].kind) else {
            return false;
        };
        self.frame.counted.contains(&(*list, *value))
    }

    /// Splits an expression such as `card % 13` into a step and the card that it is applied to.
    pub(super) fn step_on_card<'e>(&self, expr: &'e Expr) -> Option<(Step, &'e Expr)> {
        let is_pure = match &expr.kind {
            ExprKind::Apply(..) => true,
            ExprKind::Call(callee, _) => self.checked.instances[*callee].effects == Effects::NONE,
            _ => false,
        };
        if !is_pure || !self.checked.draws_cards || self.is_list(expr.ty) {
            return None;
        }
        let parts = expr.children();
        let position = parts.iter().position(|part| self.checked.holds_card(part))?;
        let card = parts[position];
        let is_fixed = |part: &Expr| {
            std::ptr::eq(part, card)
                || self.is_movable(part) && self.checked.free_vars(part).is_empty()
        };
        if self.is_list(card.ty) && !self.is_card(card) || !parts.iter().all(|part| is_fixed(part))
        {
            return None;
        }
        let element = Expr { kind: ExprKind::Var(ELEMENT), ty: card.ty, span: card.span };
        let args = parts.iter().map(|&part| if std::ptr::eq(part, card) { &element } else { part });
        let kind = match expr.kind {
            ExprKind::Apply(op, _) => ExprKind::Apply(op, args.cloned().collect()),
            ExprKind::Call(callee, _) => {
                ExprKind::Call(callee, args.cloned().map(Argument::Value).collect())
            }
            _ => return None,
        };
        Some((Step::giving(Expr { kind, ty: expr.ty, span: expr.span }), card))
    }
}

/// Collects the variables in which `value` is counted. Gives `None` if it has any other use.
fn counted_in(expr: &Expr, value: VarId, lists: &mut Vec<VarId>) -> Option<()> {
    match &expr.kind {
        ExprKind::Apply(Op::Count, args) if args[1].kind == ExprKind::Var(value) => {
            let ExprKind::Var(list) = args[0].kind else { return None };
            lists.push(list);
            Some(())
        }
        ExprKind::Var(var) if *var == value => None,
        _ => expr.children().iter().try_for_each(|child| counted_in(child, value, lists)),
    }
}
