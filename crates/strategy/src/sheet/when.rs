//! Picks out situations by a condition in the rules language.

use fairground_base::Diagnostic;
use fairground_lang::{Execution, Program, Source, Type, Value, compile};

use super::rules::is_in_name;
use super::{Decision, Sheet};
use crate::column::{Classes, Column};
use crate::term::{Family, Term};

/// A fault in a condition, and the source that its place refers to.
type Fault = Box<(Diagnostic, Source)>;

impl Sheet {
    /// For each situation of the game that `program` describes, whether the condition holds there.
    /// It does not where the player lacks one of its variables. Messages call its text `name`.
    pub fn when(&self, program: &Program, name: &str, condition: &str) -> Result<Vec<bool>, Fault> {
        let words: Vec<_> = condition.split(|c| !is_in_name(c)).collect();
        let is_named = |column: &Column| words.contains(&column.name.as_str());
        let (mut holds, mut faults, mut fits_somewhere) =
            (vec![false; self.situations()], Vec::new(), false);
        for decision in &self.decisions {
            let is_new = |new: &&Column| decision.columns.iter().all(|it| it.name != new.name);
            let typed = decision.columns.iter().chain(Some(&decision.options).filter(is_new));
            let typed: Vec<_> = typed.filter_map(|c| Some((c, type_of(program, c)?))).collect();
            let variables = typed.iter().map(|(column, of)| (column.name.clone(), of.clone()));
            let source = program.source.clone().query(name, condition, variables.collect());
            let columns: Vec<_> = typed.iter().map(|&(c, _)| is_named(c).then_some(c)).collect();
            match compile(&source).and_then(|query| mark(&query, decision, &columns, &mut holds)) {
                Ok(()) => fits_somewhere = true,
                Err(error) => faults.push((columns.iter().flatten().count(), (error, source))),
            }
        }
        // The decision that has most of the variables is the one that was meant.
        match faults.into_iter().rev().max_by_key(|(named, _)| *named) {
            Some((_, fault)) if !fits_somewhere => Err(Box::new(fault)),
            _ => Ok(holds),
        }
    }
}

/// `columns` has an entry for each argument of the query, which is `None` if it is never read.
/// A fault such as an index out of range counts only if the condition holds nowhere.
fn mark(
    query: &Program,
    decision: &Decision,
    columns: &[Option<&Column>],
    holds: &mut [bool],
) -> Result<(), Diagnostic> {
    let function = *query.queries.last().expect("a query was added");
    if query.functions[function as usize].results != [Type::Bool] {
        return Err(Diagnostic::error("the condition is not true or false")
            .hint("compare it with something, as in `score == 40`"));
    }
    let classes = Classes::by(decision.situations.len(), columns.iter().flatten().copied());
    let (mut answers, mut fault) = (vec![None; classes.count], None);
    for (row, &class) in classes.of.iter().enumerate() {
        let answer = answers[class as usize].get_or_insert_with(|| {
            let argument = |column: &Option<&Column>| {
                column.map_or(Some(Value::ZERO), |column| value(query, column.get(row)))
            };
            let Some(arguments) = columns.iter().map(argument).collect::<Option<Vec<_>>>() else {
                return false;
            };
            let answer = Execution::evaluate(query, function, &arguments);
            answer.map_err(|error| fault = Some(error)).is_ok_and(|answer| answer.is_true())
        });
        holds[decision.situations[row] as usize] = *answer;
    }
    fault.filter(|_| !answers.contains(&Some(true))).map_or(Ok(()), Err)
}

/// `None` if its values are of several types.
fn type_of(program: &Program, column: &Column) -> Option<Type> {
    let known: Vec<_> = column.values.iter().filter(|&value| *value != Term::Unknown).collect();
    common_type(program, &known)
}

fn common_type(program: &Program, terms: &[&Term]) -> Option<Type> {
    let Some(first) = terms.first() else { return Some(Type::Number) };
    if terms.iter().any(|term| term.kind() != first.kind()) {
        return None;
    }
    Some(match first {
        Term::List(_) => {
            let items: Vec<_> = terms.iter().flat_map(|list| list.items()).collect();
            Type::List(Box::new(common_type(program, &items)?))
        }
        Term::Tuple(parts) => {
            let part = |at| {
                let own = terms.iter().map(|tuple| tuple.items().get(at));
                common_type(program, &own.collect::<Option<Vec<_>>>()?)
            };
            Type::Tuple((0..parts.len()).map(part).collect::<Option<_>>()?)
        }
        plain => match value(program, plain)? {
            Value::Bool(_) => Type::Bool,
            Value::Player(_) => Type::Player,
            Value::Name { of, .. } => Type::Name(of),
            _ => Type::Number,
        },
    })
}

fn value(program: &Program, term: &Term) -> Option<Value> {
    let items = || term.items().iter().map(|item| value(program, item)).collect::<Option<Vec<_>>>();
    Some(match term {
        Term::Unknown => return None,
        Term::Number(number) => number.clone().into(),
        Term::List(_) => Value::list(items()?),
        Term::Tuple(_) => Value::Tuple(items()?.into()),
        Term::Name(name) => match &name.family {
            Family::Truth => Value::Bool(name.rank == 1),
            Family::Player => Value::Player(name.rank),
            Family::Enum(family) => {
                let of = program.enums.iter().position(|each| *each.name == **family)?;
                Value::Name { of: of as u32, position: name.rank }
            }
            Family::Label => return None,
        },
    })
}
