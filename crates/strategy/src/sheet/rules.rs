//! The sheet of a game that is written in the rules language.

use std::collections::BTreeMap;

use fairground_lang::{Program, Span, Value};
use fairground_solve::{Game, Situation};

use super::{Choose, Decision, Sheet, fingerprint};
use crate::column::{Column, Numbering};
use crate::term::{Family, Term};

/// The column of all that a player has seen and that no variable took. It is a reserved word.
pub(crate) const SEEN: &str = "seen";
/// The same with nothing hidden, where it holds the parts of unfinished expressions and loops.
const UNNAMED: &str = "unnamed";

impl Sheet {
    pub fn of_game(game: &Game) -> Sheet {
        let situations = (0..game.situations()).map(|number| game.situation(number));
        Sheet::of_situations(game.program(), game.is_hidden(), situations)
    }

    fn of_situations(
        program: &Program,
        is_hidden: bool,
        situations: impl Iterator<Item = Situation>,
    ) -> Sheet {
        let mut drafts = BTreeMap::new();
        for (number, situation) in situations.enumerate() {
            let key = (situation.player, situation.place.start);
            let draft = drafts.entry(key).or_insert_with(|| Draft::new(situation.place));
            draft.push(number, situation, if is_hidden { SEEN } else { UNNAMED });
        }
        let decisions =
            drafts.into_iter().map(|((player, _), draft)| draft.finish(player, program));

        let members = program.enums.iter().zip(0..).flat_map(|(each, of)| {
            (0..each.members.len() as u32).map(move |position| Value::Name { of, position })
        });
        let players = (0..program.players.len() as u32).map(Value::Player);
        let names = members.chain(players).chain([false, true].map(Value::Bool));
        let params =
            program.params.iter().map(|(name, value)| (name.clone(), term(program, value)));
        Sheet {
            players: program.players.clone(),
            decisions: decisions.collect(),
            is_hidden,
            fingerprint: fingerprint(essence(program.source.text())),
            params: params.collect(),
            names: names.map(|name| (program.show(&name), term(program, &name))).collect(),
        }
    }
}

struct Draft {
    place: Span,
    situations: Vec<u32>,
    variables: Vec<Variable>,
    option_lists: Numbering<Vec<Value>>,
    options: Vec<u32>,
}

/// A situation may have any number of values under one name.
struct Variable {
    name: String,
    is_move: bool,
    cells: Numbering<Vec<Value>>,
    codes: Vec<u32>,
    current: Vec<Value>,
}

impl Draft {
    fn new(place: Span) -> Draft {
        let option_lists = Numbering::default();
        Draft { place, situations: vec![], variables: vec![], option_lists, options: vec![] }
    }

    fn push(&mut self, number: usize, situation: Situation, unnamed: &str) {
        for fact in situation.facts {
            let name = fact.name.as_deref().unwrap_or(unnamed);
            let known = self.variables.iter().position(|variable| variable.name == name);
            let index = known.unwrap_or_else(|| {
                self.variables.push(Variable::new(name, self.situations.len()));
                self.variables.len() - 1
            });
            self.variables[index].is_move |= fact.chosen_by.is_some();
            self.variables[index].current.push(fact.value);
        }
        for variable in &mut self.variables {
            variable.codes.push(variable.cells.number(&variable.current));
            variable.current.clear();
        }
        self.options.push(self.option_lists.number(&situation.options));
        self.situations.push(number as u32);
    }

    fn finish(self, player: usize, program: &Program) -> Decision {
        let lists = self.option_lists.items.iter().map(|options| list(program, options));
        let mut decision = Decision {
            player,
            choose: Some(choose(program, self.place)),
            situations: self.situations,
            columns: self.variables.into_iter().map(|each| each.column(program)).collect(),
            options: Column::new("options", lists.collect(), self.options),
        };
        decision.separate_twins();
        decision
    }
}

impl Variable {
    fn new(name: &str, earlier_rows: usize) -> Variable {
        let mut cells = Numbering::default();
        let codes = (0..earlier_rows).map(|_| cells.number(&Vec::new())).collect();
        Variable { name: name.to_owned(), is_move: false, cells, codes, current: Vec::new() }
    }

    /// A name that ever has several values stands for the list of them.
    fn column(self, program: &Program) -> Column {
        let is_history = self.name == SEEN || self.cells.items.iter().any(|cell| cell.len() > 1);
        let values = self.cells.items.iter().map(|cell| match cell.first() {
            _ if is_history => list(program, cell),
            Some(value) => term(program, value),
            None => Term::Unknown,
        });
        let is_move = self.is_move || self.name == SEEN;
        Column { is_move, ..Column::new(self.name, values.collect(), self.codes) }
    }
}

fn term(program: &Program, value: &Value) -> Term {
    let name = |family, rank: u32| Term::name(family, rank as usize, &program.show(value));
    match value {
        Value::Int(_) | Value::Big(_) => Term::Number(value.to_ratio()),
        Value::Bool(truth) => name(Family::Truth, u32::from(*truth)),
        Value::Player(player) => name(Family::Player, *player),
        Value::Name { of, position } => {
            name(Family::Enum(program.enums[*of as usize].name.as_str().into()), *position)
        }
        Value::List(items) => list(program, items),
        Value::Tuple(items) => Term::Tuple(items.iter().map(|item| term(program, item)).collect()),
    }
}

fn list(program: &Program, values: &[Value]) -> Term {
    Term::List(values.iter().map(|value| term(program, value)).collect())
}

fn choose(program: &Program, place: Span) -> Choose {
    let located = program.source.locate(place);
    let before = &located.text[..located.range.start];
    let words = code(before).flat_map(|line| line.split(|c| !is_in_name(c)));
    let assigned = before.trim_end().strip_suffix('=').map(str::trim_end);
    let target = assigned.and_then(|left| left.rsplit(|c| !is_in_name(c)).next());
    Choose {
        ordinal: 1 + words.filter(|&word| word == "choose").count(),
        line: program.source.line(place),
        text: program.source.quote(place),
        target: target.filter(|name| !name.is_empty()).map(str::to_owned),
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn code(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split('#').next())
}

/// The rules without their comments, layout, reports and claims, none of which change the game.
fn essence(text: &str) -> impl Iterator<Item = &str> {
    let is_remark = |line: &str| {
        matches!(line.trim_start().split(|c| !is_in_name(c)).next(), Some("report" | "expect"))
            && !line.contains(';')
    };
    code(text).filter(move |line| !is_remark(line)).flat_map(str::split_whitespace)
}
