//! What the rest of a round needs to know about a list.

use crate::check::tree::{Checked, Clause, Expr, ExprKind, Pattern, VarId};
use crate::program::{Fold, Op};

/// More needs than this cost more to track than listing the dice does.
const MOST_NEEDS: usize = 32;
/// How many `let`s an expression may be moved ahead of.
const MOST_MOVES: usize = 16;

/// Keep some elements, pass each through the steps, and fold the results.
#[derive(Clone, PartialEq)]
pub struct Need {
    pub keeps: Vec<(Op, Expr)>,
    pub steps: Vec<Step>,
    pub fold: Fold,
    moves: usize,
}

#[derive(Clone, PartialEq)]
pub enum Step {
    /// One turn of `[item for pattern in … if condition]`.
    Each { pattern: Pattern, conditions: Vec<Expr>, item: Expr },
    /// Only elements equal to this go on.
    Equals(Expr),
}

/// Lists that agree on each of these needs lead to the same future.
#[derive(Clone, Default, PartialEq)]
pub struct Needs(pub Vec<Need>);

impl Need {
    pub fn new(steps: Vec<Step>, fold: Fold) -> Need {
        Need { keeps: vec![], steps, fold, moves: 0 }
    }

    pub fn with_fold(self, fold: Fold) -> Need {
        Need { fold, ..self }
    }

    pub fn is_plain(&self, fold: Fold) -> bool {
        *self == Need::new(vec![], fold)
    }

    pub fn minds_order(&self) -> bool {
        self.fold == Fold::Sequence && self.keeps.is_empty()
    }

    /// The variables that it reads.
    pub fn free_vars(&self, checked: &Checked) -> Vec<VarId> {
        let keeps = self.keeps.iter().flat_map(|(_, count)| checked.free_vars(count));
        keeps.chain(self.steps.iter().flat_map(|step| step.free_vars(checked))).collect()
    }

    /// Stops before the first stage that reads an unwanted variable, and needs all that gets there.
    fn cut(mut self, checked: &Checked, unwanted: &impl Fn(&VarId) -> bool) -> Need {
        let keep =
            self.keeps.iter().position(|(_, count)| checked.free_vars(count).iter().any(unwanted));
        let step = self.steps.iter().position(|step| step.free_vars(checked).iter().any(unwanted));
        if keep.is_none() && step.is_none() {
            return self;
        }
        self.fold =
            if keep.is_none() && self.fold == Fold::Sequence { Fold::Sequence } else { Fold::Bag };
        self.keeps.truncate(keep.unwrap_or(usize::MAX));
        self.steps.truncate(keep.map_or(step.unwrap_or(0), |_| 0));
        self
    }

    fn expressions(&mut self) -> Vec<&mut Expr> {
        let steps = self.steps.iter_mut().flat_map(|step| match step {
            Step::Each { conditions, item, .. } => conditions.iter_mut().chain([item]).collect(),
            Step::Equals(value) => vec![value],
        });
        self.keeps.iter_mut().map(|(_, count)| count).chain(steps).collect()
    }
}

impl Step {
    /// The step of a comprehension with one `for`, and the list that it runs over.
    pub fn of<'e>(item: &Expr, clauses: &'e [Clause]) -> Option<(Step, &'e Expr)> {
        let (Clause::For(pattern, list), rest) = clauses.split_first()? else { return None };
        let condition = |clause: &Clause| match clause {
            Clause::If(condition) => Some(condition.clone()),
            Clause::For(..) => None,
        };
        let conditions = rest.iter().map(condition).collect::<Option<_>>()?;
        Some((Step::Each { pattern: pattern.clone(), conditions, item: item.clone() }, list))
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Step::Each { conditions, item, .. } => conditions.iter().chain([item]).collect(),
            Step::Equals(value) => vec![value],
        }
    }

    fn free_vars(&self, checked: &Checked) -> Vec<VarId> {
        let mut free: Vec<_> =
            self.expressions().iter().flat_map(|expr| checked.free_vars(expr)).collect();
        if let Step::Each { pattern, .. } = self {
            free.retain(|var| !pattern.vars().contains(var));
        }
        free
    }
}

impl Needs {
    pub fn whole() -> Needs {
        Needs::only(Fold::Sequence)
    }

    pub fn only(fold: Fold) -> Needs {
        Needs(vec![Need::new(vec![], fold)])
    }

    /// Whether a list that is known to ascend is needed in full.
    pub fn is_every_element(&self) -> bool {
        let folds = [Fold::Sequence, Fold::Bag, Fold::Remainder];
        self.0.iter().any(|need| folds.iter().any(|&fold| need.is_plain(fold)))
    }

    pub fn add(&mut self, more: Needs) {
        for need in more.0 {
            if !self.0.contains(&need) {
                self.0.push(need);
            }
        }
        if self.0.len() > MOST_NEEDS || self.0.iter().any(|need| need.is_plain(Fold::Sequence)) {
            *self = Needs::whole();
        }
    }

    pub fn map(self, change: impl FnMut(Need) -> Need) -> Needs {
        let mut changed = Needs::default();
        changed.add(Needs(self.0.into_iter().map(change).collect()));
        changed
    }

    /// The needs that do not depend on certain variables, and are at least as fine as these.
    pub fn avoiding(self, checked: &Checked, unwanted: impl Fn(&VarId) -> bool) -> Needs {
        self.map(|need| need.cut(checked, &unwanted))
    }

    /// The same needs, ahead of the `let` that gives `var` its value.
    pub fn before_let(self, checked: &Checked, var: VarId, value: &Expr) -> Needs {
        self.map(|mut need| {
            if need.moves >= MOST_MOVES {
                return need.cut(checked, &|&other| other == var);
            }
            if !need.free_vars(checked).contains(&var) {
                return need;
            }
            need.moves += 1;
            for expr in need.expressions() {
                if checked.free_vars(expr).contains(&var) {
                    expr.kind = ExprKind::With {
                        var,
                        value: Box::new(value.clone()),
                        body: Box::new(expr.clone()),
                    };
                }
            }
            need
        })
    }

    /// What these needs of a comprehension's result need of the list that it runs over.
    pub fn before_step(self, step: &Step) -> Needs {
        // Even an unused result can fail for some element.
        let needs = if self.0.is_empty() { Needs::only(Fold::Count) } else { self };
        needs.map(|mut need| {
            if !need.keeps.is_empty() || need.steps.len() >= MOST_MOVES {
                need = Need::new(vec![], Fold::Bag);
            }
            need.steps.insert(0, step.clone());
            need
        })
    }
}
