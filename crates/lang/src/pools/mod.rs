//! Finds how much of each roll, draw or random list the rest of the round looks at.
//!
//! The analysis walks the rules backward and carries [`Needs`] from each use of a list to where the
//! list is made, through `let`s and calls. It changes no rule: a solver may use the result to let
//! one roll stand for all that agree on every need. Where it is unsure, it needs the whole list.

mod need;

use std::collections::HashMap;

use crate::check::effects::Effects;
use crate::check::tree::*;
use crate::check::types::Form;
use crate::program::{Chance, Fold, Op};
use crate::{Span, Value};
pub use need::{Need, Needs, Step};

/// The needs of each list that chance makes, by its function instance and its place in the text.
pub type Sites = HashMap<(Option<InstanceId>, Span), Needs>;

/// Deeper calls, and further ways to use one function, get the whole list.
const MOST_VISITS: usize = 16;

pub fn analyse(checked: &Checked) -> Sites {
    let mut analysis = Analysis {
        checked,
        sites: Sites::new(),
        visits: vec![vec![]; checked.instances.len()],
        active: vec![],
        postponed: vec![],
        frame: Frame::default(),
    };
    for (_, report) in checked.reports.iter().rev() {
        analysis.whole(report);
    }
    // A report is no `let` of the rules, so nothing can be moved ahead of it.
    analysis.forget(|var| checked.reports.iter().any(|(report, _)| report == var));
    analysis.block(&checked.rules);
    while let Some(instance) = analysis.postponed.pop() {
        analysis.visit(instance, Needs::whole());
    }
    analysis.sites
}

struct Analysis<'c> {
    checked: &'c Checked,
    sites: Sites,
    /// For each instance: the needs of its result, and what they came to for its parameters.
    visits: Vec<Vec<(Needs, Vec<Needs>)>>,
    active: Vec<InstanceId>,
    postponed: Vec<InstanceId>,
    frame: Frame,
}

#[derive(Default)]
struct Frame {
    /// What the rules after this point need of each list variable.
    pending: HashMap<VarId, Needs>,
    result: Needs,
    /// The innermost loop. Variables declared above it live through its turns.
    loop_start: Option<Span>,
    /// The variables changed, and whether anyone chose, since the innermost loop's end.
    changed: Vec<VarId>,
    chose: bool,
}

impl Analysis<'_> {
    fn block(&mut self, statements: &[Statement]) {
        statements.iter().rev().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Let(Pattern::Var(var), value) => {
                let needs = self.frame.pending.remove(var).unwrap_or_default();
                if self.checked.vars[*var].role == Role::Let && self.is_movable(value) {
                    let checked = self.checked;
                    self.change_pending(|needs| needs.before_let(checked, *var, value));
                }
                self.forget(|other| other == var);
                self.expression(value, needs.avoiding(self.checked, |other| other == var));
            }
            StatementKind::Let(pattern, value) => {
                self.unbind(pattern);
                self.whole(value);
            }
            StatementKind::Assign { place, op, value } => {
                let needs = self.change(place);
                if op.is_some() || !place.path.is_empty() {
                    self.frame.pending.insert(place.var, Needs::whole());
                }
                self.expression(value, if op.is_none() { needs } else { Needs::whole() });
                place.indices().rev().for_each(|index| self.whole(index));
            }
            StatementKind::If { condition, then, otherwise } => {
                self.block(otherwise);
                self.block(then);
                self.whole(condition);
            }
            StatementKind::Loop { condition, body } => self.repeated(statement.span, |analysis| {
                analysis.block(body);
                condition.iter().for_each(|condition| analysis.whole(condition));
            }),
            StatementKind::For { pattern, list, body } => {
                self.repeated(statement.span, |analysis| {
                    analysis.block(body);
                    analysis.unbind(pattern);
                });
                self.expression(
                    list,
                    self.summing_loop(pattern, body).unwrap_or_else(Needs::whole),
                );
            }
            StatementKind::Return(Some(value)) => self.expression(value, self.frame.result.clone()),
            StatementKind::Pay { amount, from, to } => {
                to.iter().chain(from).chain([amount]).for_each(|part| self.whole(part));
            }
            StatementKind::Show { value, to } => {
                to.iter().flatten().rev().chain([value]).for_each(|part| self.whole(part));
            }
            StatementKind::Win(value)
            | StatementKind::Given(value)
            | StatementKind::Evaluate(value) => {
                self.whole(value);
            }
            StatementKind::Break
            | StatementKind::Continue
            | StatementKind::Stop
            | StatementKind::Return(None) => {}
        }
    }

    /// What is changed anywhere in a loop is changed before every use in it.
    fn repeated(&mut self, span: Span, body: impl FnOnce(&mut Self)) {
        let outer_start = self.frame.loop_start.replace(span);
        let outer_changed = std::mem::take(&mut self.frame.changed);
        let outer_chose = std::mem::take(&mut self.frame.chose);
        body(self);
        let mut changed = std::mem::replace(&mut self.frame.changed, outer_changed);
        changed.sort_unstable();
        changed.dedup();
        self.forget(|var| changed.binary_search(var).is_ok());
        if self.frame.chose {
            self.choice();
        }
        self.frame.changed.extend(changed);
        self.frame.chose |= outer_chose;
        self.frame.loop_start = outer_start;
    }

    /// Notes a change to a place, and gives the needs of its new value.
    fn change(&mut self, place: &Place) -> Needs {
        self.frame.changed.push(place.var);
        self.forget(|var| *var == place.var);
        let declared = self.checked.vars[place.var].span;
        let outlives_turn = self.frame.loop_start.is_some_and(|start| declared.start < start.start);
        if outlives_turn || !place.path.is_empty() {
            return Needs::whole();
        }
        self.frame.pending.get(&place.var).cloned().unwrap_or_default()
    }

    fn unbind(&mut self, pattern: &Pattern) {
        let vars = pattern.vars();
        self.frame.pending.retain(|var, _| !vars.contains(var));
        self.forget(|var| vars.contains(var));
    }

    /// These variables have another value, or none, ahead of this point.
    fn forget(&mut self, unknown: impl Fn(&VarId) -> bool) {
        let checked = self.checked;
        self.change_pending(|needs| needs.avoiding(checked, &unknown));
    }

    /// A strategy is written in terms of the real dice, so lists that outlast a choice stay whole.
    fn choice(&mut self) {
        self.frame.chose = true;
        self.change_pending(|_| Needs::whole());
    }

    fn change_pending(&mut self, change: impl Fn(Needs) -> Needs) {
        for needs in self.frame.pending.values_mut() {
            *needs = change(std::mem::take(needs));
        }
    }

    /// Whether evaluating it earlier gives the same value, given the same variables.
    fn is_movable(&self, expr: &Expr) -> bool {
        self.checked.effects(expr) == Effects::NONE
            && self.checked.free_vars(expr).iter().all(|&var| !self.checked.vars[var].is_deck)
    }

    /// The needs of a loop that does nothing but add to totals, as in `if die > 7 { hits += 1 }`.
    fn summing_loop(&self, pattern: &Pattern, body: &[Statement]) -> Option<Needs> {
        let (mut needs, mut totals) = (Needs::default(), Vec::new());
        let mut blocks = vec![(body, vec![])];
        while let Some((block, conditions)) = blocks.pop() {
            for statement in block {
                let (item, fold) = match &statement.kind {
                    StatementKind::If { condition, then, otherwise } => {
                        let negated = Expr {
                            kind: ExprKind::Apply(Op::Not, vec![condition.clone()]),
                            ..condition.clone()
                        };
                        blocks.push((
                            then,
                            [&conditions[..], std::slice::from_ref(condition)].concat(),
                        ));
                        blocks.push((otherwise, [&conditions[..], &[negated]].concat()));
                        // An `if` with nothing in it can still fail.
                        if !then.is_empty() {
                            continue;
                        }
                        (condition, Fold::Count)
                    }
                    StatementKind::Assign { place, op: Some(Op::Add | Op::Subtract), value }
                        if place.path.is_empty()
                            && *self.checked.types.form(value.ty) == Form::Number =>
                    {
                        totals.push(place.var);
                        (value, Fold::Sum)
                    }
                    _ => return None,
                };
                let step = Step::Each {
                    pattern: pattern.clone(),
                    conditions: conditions.clone(),
                    item: item.clone(),
                };
                step.expressions().iter().all(|expr| self.is_movable(expr)).then_some(())?;
                needs.add(Needs(vec![Need::new(vec![step], fold)]));
            }
        }
        let reads_total =
            |need: &Need| need.free_vars(self.checked).iter().any(|var| totals.contains(var));
        (!needs.0.iter().any(reads_total)).then_some(if needs.0.is_empty() {
            Needs::only(Fold::Count)
        } else {
            needs
        })
    }

    fn whole(&mut self, expr: &Expr) {
        self.expression(expr, Needs::whole());
    }

    fn expression(&mut self, expr: &Expr, needs: Needs) {
        let is_list = matches!(self.checked.types.form(expr.ty), Form::List(_));
        match &expr.kind {
            ExprKind::Var(var) if is_list && !self.checked.vars[*var].is_constant() => {
                self.frame.pending.entry(*var).or_default().add(needs);
            }
            ExprKind::Apply(op, args) => self.operation(*op, args, needs),
            ExprKind::If(parts) if is_list => {
                self.expression(&parts[2], needs.clone());
                self.expression(&parts[1], needs);
                self.whole(&parts[0]);
            }
            ExprKind::Seen { value, by } => {
                self.expression(value, needs);
                by.iter().rev().for_each(|player| self.whole(player));
            }
            ExprKind::Comprehension { item, clauses } => {
                self.comprehension(expr, item, clauses, needs)
            }
            ExprKind::Draw { deck, count } => self.draw(expr, deck, count.as_deref(), needs),
            ExprKind::Call(instance, args) => {
                self.call(*instance, args, if is_list { needs } else { Needs::whole() })
            }
            kind => {
                match kind {
                    ExprKind::Chance(Chance::Roll | Chance::Reroll, _) => self.record(expr, needs),
                    ExprKind::Choose(_) => self.choice(),
                    _ => {}
                }
                expr.children().iter().rev().for_each(|child| self.whole(child));
            }
        }
    }

    fn record(&mut self, site: &Expr, needs: Needs) {
        self.sites.entry((self.active.last().copied(), site.span)).or_default().add(needs);
    }

    fn operation(&mut self, op: Op, args: &[Expr], needs: Needs) {
        let equal_to =
            |value: &Expr, fold| Needs(vec![Need::new(vec![Step::Equals(value.clone())], fold)]);
        let (list, needs) = match (op, args) {
            (Op::Len, _) => (0, Needs::only(Fold::Count)),
            (Op::Sum, _) => (0, Needs::only(Fold::Sum)),
            (Op::Min | Op::All, [_]) => (0, Needs::only(Fold::Min)),
            (Op::Max | Op::Any, [_]) => (0, Needs::only(Fold::Max)),
            (Op::Count, [_, value]) if self.is_movable(value) => (0, equal_to(value, Fold::Count)),
            (Op::In, [value, _]) if self.is_movable(value) => (1, equal_to(value, Fold::Max)),
            (Op::Unique, _) if needs.0.iter().all(|need| need.is_plain(Fold::Count)) => {
                (0, Needs::only(Fold::Distinct))
            }
            (Op::Unique, _) => (0, Needs::only(Fold::Set)),
            (Op::Sort, _) => (
                0,
                needs.map(
                    |need| if need.minds_order() { Need::new(vec![], Fold::Bag) } else { need },
                ),
            ),
            (Op::Highest | Op::Lowest, [_, count]) if self.is_movable(count) => {
                let keep = |mut need: Need| {
                    need.keeps.insert(0, (op, count.clone()));
                    need
                };
                (0, needs.map(keep))
            }
            (Op::Index, [list, index]) if self.ascends(list) && self.is_movable(index) => {
                (0, self.ranked(index))
            }
            (Op::Add, [first, second])
                if matches!(self.checked.types.form(first.ty), Form::List(_)) =>
            {
                let of_each = needs.map(of_part);
                self.expression(second, of_each.clone());
                let disturbed = self.checked.effects(second).includes(Effects::CHOICE);
                return self.expression(first, if disturbed { Needs::whole() } else { of_each });
            }
            _ => (0, Needs::whole()),
        };
        for (position, arg) in args.iter().enumerate().rev() {
            if position == list { self.expression(arg, needs.clone()) } else { self.whole(arg) }
        }
    }

    /// Whether a list is sure to be in ascending order.
    fn ascends(&self, list: &Expr) -> bool {
        match &list.kind {
            ExprKind::Var(var) => self.checked.vars[*var].ascends,
            _ => list.ascends(),
        }
    }

    /// Element `i` of an ascending list is the highest of its `i + 1` lowest, if it has so many.
    fn ranked(&self, index: &Expr) -> Needs {
        let number = |kind| Expr { kind, ty: crate::check::types::Ty::NUMBER, span: index.span };
        if *self.checked.types.form(index.ty) != Form::Number {
            return Needs::whole();
        }
        let one = number(ExprKind::Literal(Value::Int(1)));
        let mut need = Need::new(vec![], Fold::Bag);
        need.keeps = vec![
            (Op::Lowest, number(ExprKind::Apply(Op::Add, vec![index.clone(), one.clone()]))),
            (Op::Highest, one),
        ];
        Needs(vec![need, Need::new(vec![], Fold::Count)])
    }

    fn comprehension(&mut self, expr: &Expr, item: &Expr, clauses: &[Clause], needs: Needs) {
        self.record(expr, needs.clone());
        let step = Step::of(item, clauses)
            .filter(|(step, _)| step.expressions().iter().all(|expr| self.is_movable(expr)));
        let parts = expr.children();
        self.repeated(expr.span, |analysis| {
            parts[1..].iter().rev().for_each(|part| analysis.whole(part));
            for clause in clauses {
                if let Clause::For(pattern, _) = clause {
                    analysis.unbind(pattern);
                }
            }
        });
        match step {
            Some((step, list)) => self.expression(list, needs.before_step(&step)),
            None => self.whole(parts[0]),
        }
    }

    fn draw(&mut self, expr: &Expr, deck: &Place, count: Option<&Expr>, mut needs: Needs) {
        let rest = self.change(deck);
        if count.is_none() {
            needs = Needs::whole();
        }
        // Cards are alike if no need can tell them apart, in this hand or in any later one.
        let alike = |need: Need| match need.keeps.is_empty()
            && !matches!(need.fold, Fold::Sequence | Fold::Distinct)
        {
            true if need.is_plain(Fold::Count) => need,
            true => need.with_fold(Fold::Remainder),
            false => Need::new(vec![], Fold::Sequence),
        };
        needs.add(rest.map(alike));
        self.record(expr, needs.clone());
        let before = self.frame.pending.entry(deck.var).or_default();
        before.add(if deck.path.is_empty() { needs.map(alike) } else { Needs::whole() });
        before.add(Needs::only(Fold::Count));
        count.into_iter().chain(deck.indices().rev()).for_each(|part| self.whole(part));
    }

    fn call(&mut self, instance: InstanceId, args: &[Argument], result: Needs) {
        let checked = self.checked;
        let callee = &checked.instances[instance];
        let mut needs = self.visit(instance, result.avoiding(checked, |_| true));
        let chooses = |arg: &Argument| matches!(arg, Argument::Value(value) if checked.effects(value).includes(Effects::CHOICE));
        if callee.effects.includes(Effects::CHOICE) || args.iter().any(chooses) {
            self.choice();
            needs.fill(Needs::whole());
        }
        // A recursive call's arguments are written in the parameters' own names, but its needs are whole.
        for (&parameter, arg) in callee.parameters.iter().zip(args) {
            for needs in &mut needs {
                *needs = match (std::mem::take(needs), arg) {
                    (needs, Argument::Value(value)) if self.is_movable(value) => {
                        needs.before_let(checked, parameter, value)
                    }
                    (needs, _) => needs.avoiding(checked, |var| *var == parameter),
                };
            }
        }
        for (arg, needs) in args.iter().zip(needs).rev() {
            match arg {
                Argument::Value(value) => self.expression(value, needs),
                Argument::Shared(place) => {
                    self.change(place);
                    self.frame.pending.insert(place.var, Needs::whole());
                    place.indices().rev().for_each(|index| self.whole(index));
                }
            }
        }
    }

    /// What an instance needs of each parameter, when its caller has these needs of its result.
    fn visit(&mut self, instance: InstanceId, mut result: Needs) -> Vec<Needs> {
        let callee = &self.checked.instances[instance];
        if self.visits[instance].len() >= MOST_VISITS {
            result = Needs::whole();
        }
        let known = self.visits[instance].iter().find(|(visited, _)| *visited == result);
        if self.active.contains(&instance) || self.active.len() >= MOST_VISITS {
            if !self.visits[instance].iter().any(|(visited, _)| *visited == Needs::whole()) {
                self.postponed.push(instance);
            }
            return vec![Needs::whole(); callee.parameters.len()];
        } else if let Some((_, needs)) = known {
            return needs.clone();
        }
        let shared =
            callee.parameters.iter().filter(|&&var| self.checked.vars[var].role == Role::Var);
        let pending = shared.map(|&var| (var, Needs::whole())).collect();
        let caller = std::mem::replace(
            &mut self.frame,
            Frame { pending, result: result.clone(), ..Frame::default() },
        );
        self.active.push(instance);
        self.block(&callee.body);
        self.active.pop();
        let mut frame = std::mem::replace(&mut self.frame, caller);
        let needs: Vec<_> = callee
            .parameters
            .iter()
            .map(|var| frame.pending.remove(var).unwrap_or_default())
            .collect();
        self.visits[instance].push((result, needs.clone()));
        needs
    }
}

/// What a need of two joined lists needs of each of them.
fn of_part(mut need: Need) -> Need {
    if !need.keeps.is_empty() {
        need.keeps.truncate(1);
        need.steps.clear();
        return need.with_fold(Fold::Bag);
    }
    if need.fold == Fold::Distinct { need.with_fold(Fold::Set) } else { need }
}
