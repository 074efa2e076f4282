//! The few states of a small game, and the ways between them, found by playing every outcome.

use std::collections::HashMap;

use dashu::rational::RBig;
use fairground_base::{Diagnostic, Mention, wording};
use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Pause, Program, Value};
use fairground_solve::{Play, Tracker};

const MOST_STATES: usize = 200;
/// Of one chance event.
const MOST_OUTCOMES: usize = 100_000;

type Result<T> = std::result::Result<T, Diagnostic>;

pub struct Graph {
    pub nodes: Vec<Node>,
    /// What happens before the first event.
    pub start: Edge,
}

pub enum Node {
    Event {
        /// `d6`, or `ann chooses`.
        question: String,
        /// The variables that still matter.
        facts: String,
        edges: Vec<Edge>,
    },
    /// With the values of the final reports.
    End(Vec<Value>),
    Discarded,
    Endless,
}

/// All the outcomes of an event that have the same effect.
pub struct Edge {
    pub outcomes: Vec<Value>,
    pub probability: RBig,
    /// What it adds to each tally.
    pub gains: Vec<Value>,
    pub to: usize,
}

impl Graph {
    pub fn of(play: &Play) -> Result<Graph> {
        let mut walk = Walk { play, nodes: vec![], known: HashMap::new() };
        let start = walk.advance(Execution::new(play.game().program()), play.game().tracker())?;
        Ok(Graph { nodes: walk.nodes, start })
    }

    pub fn edges(&self, node: usize) -> &[Edge] {
        match &self.nodes[node] {
            Node::Event { edges, .. } => edges,
            _ => &[],
        }
    }

    /// What taking an edge adds to a report's value, counting a final report as it ends the round.
    pub fn gain(&self, program: &Program, edge: &Edge, report: usize) -> RBig {
        match (program.reports[report].reading, &self.nodes[edge.to]) {
            (Reading::Tally(tally), _) => edge.gains[tally].to_ratio(),
            (Reading::Final(index), Node::End(results)) => results[index].to_ratio(),
            _ => RBig::ZERO,
        }
    }
}

impl Edge {
    /// `2, 3, 8..12`, or the first outcome and how many others there are.
    pub fn label(&self, program: &Program) -> String {
        const LONGEST: usize = 24;
        let is_next = |a: &Value, b: &Value| a.is_number() && a.plus(&Value::Int(1)) == *b;
        let runs = self.outcomes.chunk_by(is_next).flat_map(|run| match run {
            [first, _, .., last] => {
                vec![format!("{}..{}", program.show(first), program.show(last))]
            }
            _ => run.iter().map(|outcome| program.show(outcome)).collect(),
        });
        match (runs.collect::<Vec<_>>().join(", "), &self.outcomes[..]) {
            (all, [first, others @ ..]) if all.len() > LONGEST && others.len() > 1 => {
                format!("{} and {} others", program.show(first), others.len())
            }
            (all, _) => all,
        }
    }
}

pub fn too_large(reason: String) -> Diagnostic {
    Diagnostic::limit(format!("this game is too large to explain: {reason}")).hint(wording(
        "make it smaller with `{}`, or drop `{}`",
        [Mention::Setting("set"), Mention::Setting("explain")],
    ))
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    State(Vec<u8>),
    End(Vec<Value>),
    Discarded,
    Endless,
}

struct Walk<'a> {
    play: &'a Play<'a>,
    nodes: Vec<Node>,
    known: HashMap<Key, usize>,
}

impl Walk<'_> {
    /// Runs to the next event. The edge has no outcome yet, and is certain.
    fn advance(&mut self, mut execution: Execution, mut tracker: Tracker) -> Result<Edge> {
        let mut ledger = Ledger::default();
        let pause = execution.next_event(&mut ledger)?;
        let mut gains = vec![Value::ZERO; execution.program().tallies];
        for (tally, amount) in &ledger.gains {
            gains[*tally] = gains[*tally].plus(amount);
        }
        ledger.shown.iter().for_each(|(value, audience)| tracker.observe(value, *audience));
        let to = self.node(pause, &execution, tracker)?;
        Ok(Edge { outcomes: vec![], probability: RBig::ONE, gains, to })
    }

    fn node(&mut self, pause: Pause, execution: &Execution, tracker: Tracker) -> Result<usize> {
        let results = || execution.results().cloned().collect::<Vec<_>>();
        let (key, node) = match pause {
            Pause::Finished => (Key::End(results()), Node::End(results())),
            Pause::Discarded => (Key::Discarded, Node::Discarded),
            Pause::Circling => (Key::Endless, Node::Endless),
            Pause::Chance | Pause::Choice => (Key::State(packed(execution)), Node::Endless),
        };
        let is_event = matches!(key, Key::State(_));
        // Where something is hidden, play depends on the way to a state as well.
        if !(is_event && self.play.game().is_hidden()) {
            let known = *self.known.entry(key).or_insert(self.nodes.len());
            if known < self.nodes.len() {
                return Ok(known);
            }
        }
        let index = self.nodes.len();
        if index == MOST_STATES {
            return Err(too_large(format!("it is past the limit of {MOST_STATES} states")));
        }
        self.nodes.push(node);
        if is_event {
            self.nodes[index] = self.event(pause, execution, tracker)?;
        }
        Ok(index)
    }

    fn event(&mut self, pause: Pause, execution: &Execution, mut tracker: Tracker) -> Result<Node> {
        let program = execution.program();
        let slots = &program.function_at(execution.pc()).slots;
        let variable = execution
            .instruction()
            .writes()
            .first()
            .and_then(|&to| slots[to as usize].name.as_ref());
        let (question, outcomes) = if pause == Pause::Chance {
            let all = execution.every_outcome(MOST_OUTCOMES)?;
            let share =
                |(value, weight)| (value, RBig::from(weight) / RBig::from(all.total.clone()));
            let named = variable.map(|name| format!("{name} = ")).unwrap_or_default();
            (
                named + &program.source.quote(execution.span()),
                all.listed.into_iter().map(share).collect(),
            )
        } else {
            let (player, options) = execution.choice()?;
            let situation = tracker.situation(&packed(execution), player, options.items());
            let played = situation.and_then(|situation| {
                let options = self.play.game().situation(situation).options;
                let mix = self.play.strategy().get(situation)?.into_iter();
                Some(mix.map(|(option, p)| (options[option].clone(), p)).collect::<Vec<_>>())
            });
            let played = played.ok_or_else(|| too_large("its states are endless".into()))?;
            let named = variable.map(|name| format!(" {name}")).unwrap_or_default();
            (format!("{} chooses{named}", program.players[player]), played)
        };
        let mut edges: Vec<Edge> = vec![];
        for (outcome, probability) in outcomes {
            let (mut execution, mut tracker) = (execution.clone(), tracker.clone());
            tracker.observe(&outcome, execution.audience());
            execution.resume(outcome.clone());
            let edge = self.advance(execution, tracker)?;
            match edges.iter_mut().find(|known| known.to == edge.to && known.gains == edge.gains) {
                Some(known) => {
                    known.outcomes.push(outcome);
                    known.probability += probability;
                }
                None => edges.push(Edge { outcomes: vec![outcome], probability, ..edge }),
            }
        }
        let fact = |variable: fairground_lang::Variable| {
            let value = program.show(&variable.value);
            variable.name.map(|name| format!("{name} = {value}"))
        };
        let facts = execution.variables().filter_map(fact).collect::<Vec<_>>().join(", ");
        Ok(Node::Event { question, facts, edges })
    }
}

fn packed(execution: &Execution) -> Vec<u8> {
    let mut bytes = vec![];
    execution.pack(&mut bytes);
    bytes
}
