//! Carries needs through the author's functions.

use super::{Analysis, Frame, Needs};
use crate::check::effects::Effects;
use crate::check::tree::{Argument, InstanceId, Role};

/// Deeper calls, and further ways to use one function, get whole lists.
const MOST_VISITS: usize = 16;

/// What a caller needs of a function's result, and of each of its `var` parameters.
#[derive(Clone, PartialEq)]
pub struct After {
    result: Needs,
    shared: Vec<Needs>,
}

impl Analysis<'_> {
    pub(super) fn call(&mut self, instance: InstanceId, args: &[Argument], result: Needs) {
        let checked = self.checked;
        let callee = &checked.instances[instance];
        let places = args.iter().filter_map(|arg| match arg {
            Argument::Shared(place) => Some(place),
            Argument::Value(_) => None,
        });
        // The function cannot read its caller's variables.
        let inside = |needs: Needs| needs.avoiding(checked, |_| true);
        let shared = places.map(|place| inside(self.change(place))).collect();
        let mut needs = self.visit(instance, After { result: inside(result), shared });
        let chooses = |arg: &Argument| match arg {
            Argument::Value(value) => self.chooses(value),
            Argument::Shared(place) => place.indices().any(|index| self.chooses(index)),
        };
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
        // A `var` argument is read after all the others.
        for (arg, needs) in args.iter().zip(&needs) {
            if let Argument::Shared(place) = arg {
                self.want(
                    place.var,
                    if place.path.is_empty() { needs.clone() } else { Needs::whole() },
                );
            }
        }
        for (arg, needs) in args.iter().zip(needs).rev() {
            match arg {
                Argument::Value(value) => self.expression(value, needs),
                Argument::Shared(place) => {
                    place.indices().rev().for_each(|index| self.whole(index))
                }
            }
        }
    }

    pub(super) fn visit_postponed(&mut self) {
        while let Some(instance) = self.postponed.pop() {
            self.visit(instance, self.everything(instance));
        }
    }

    fn shared_parameters(&self, instance: InstanceId) -> Vec<usize> {
        let parameters = self.checked.instances[instance].parameters.iter().copied();
        parameters.filter(|&var| self.checked.vars[var].role == Role::Var).collect()
    }

    fn everything(&self, instance: InstanceId) -> After {
        let shared = vec![Needs::whole(); self.shared_parameters(instance).len()];
        After { result: Needs::whole(), shared }
    }

    /// What an instance needs of each parameter.
    fn visit(&mut self, instance: InstanceId, mut after: After) -> Vec<Needs> {
        let (callee, everything) = (&self.checked.instances[instance], self.everything(instance));
        let visits = &self.visits[instance];
        if self.active.contains(&instance) || self.active.len() >= MOST_VISITS {
            if visits.iter().all(|(visited, _)| *visited != everything) {
                self.postponed.push(instance);
            }
            return vec![Needs::whole(); callee.parameters.len()];
        }
        if visits.len() >= MOST_VISITS {
            after = everything;
        }
        if let Some((_, needs)) = visits.iter().find(|(visited, _)| *visited == after) {
            return needs.clone();
        }
        let pending = self.shared_parameters(instance).into_iter().zip(after.shared.clone());
        let frame =
            Frame { pending: pending.collect(), result: after.result.clone(), ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        self.active.push(instance);
        self.block(&callee.body);
        self.active.pop();
        let needs: Vec<_> = callee.parameters.iter().map(|&var| self.needs_of(var)).collect();
        self.frame = caller;
        self.visits[instance].push((after, needs.clone()));
        needs
    }
}
