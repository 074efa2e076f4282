//! The few states of a small game, and the ways between them, found by playing every outcome.

use dashu::rational::RBig;
use fairground_base::Result;
use fairground_lang::{Pause, Program, Value, Variable};
use fairground_solve::walk::{Arrival, Order, Walk};
use fairground_solve::{Play, Tracker};

use super::too_large;

const MOST_STATES: usize = 200;
/// Of one chance event.
const MOST_OUTCOMES: usize = 100_000;

pub struct Graph<'p> {
    pub program: &'p Program,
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

impl<'p> Graph<'p> {
    pub fn of(program: &'p Program, play: &Play) -> Result<Self> {
        let edge = |outcomes, probability| Edge { outcomes, probability, gains: vec![], to: 0 };
        let mut graph = Graph { program, nodes: vec![], start: edge(vec![], RBig::ONE) };
        let first = (None, edge(vec![], RBig::ONE), play.game().tracker());
        let mut walk = Walk::new(program, Order::DeepestFirst, first);
        while let Some((arrival, (from, taken, mut tracker))) = walk.step()? {
            arrival.ledger.shown.iter().for_each(|(value, to)| tracker.observe(value, *to));
            // Where something is hidden, play depends on the way to a state as well.
            let way = (arrival.is_event() && play.game().is_hidden()).then_some(graph.nodes.len());
            let (to, is_new) = walk.enter(&arrival, way);
            let gains = arrival.added_to(vec![Value::ZERO; program.tallies]);
            graph.join(from, Edge { gains, to, ..taken });
            if !is_new {
                continue;
            }
            if to == MOST_STATES {
                return Err(too_large(format!("it is past the limit of {MOST_STATES} states")));
            }
            graph.nodes.push(Node::of(&arrival)?);
            if !arrival.is_event() {
                continue;
            }
            let audience = arrival.execution.audience();
            let ways =
                outcomes(&arrival, play, &mut tracker)?.into_iter().map(|(outcome, chance)| {
                    let mut tracker = tracker.clone();
                    tracker.observe(&outcome, audience);
                    (outcome.clone(), (Some(to), edge(vec![outcome], chance), tracker))
                });
            walk.fork(arrival, ways);
        }
        Ok(graph)
    }

    fn join(&mut self, from: Option<usize>, edge: Edge) {
        let Some(Node::Event { edges, .. }) = from.map(|from| &mut self.nodes[from]) else {
            self.start = edge;
            return;
        };
        match edges.iter_mut().find(|known| known.to == edge.to && known.gains == edge.gains) {
            Some(known) => {
                known.outcomes.extend(edge.outcomes);
                known.probability += edge.probability;
            }
            None => edges.push(edge),
        }
    }

    pub fn edges(&self, node: usize) -> &[Edge] {
        match &self.nodes[node] {
            Node::Event { edges, .. } => edges,
            _ => &[],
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

impl Node {
    fn of(Arrival { pause, execution, .. }: &Arrival) -> Result<Node> {
        let program = execution.program();
        let named = |words: fn(&str) -> String| {
            let slots = &program.function_at(execution.pc()).slots;
            let slot = execution.instruction().writes().first().map(|&to| &slots[to as usize]);
            slot.and_then(|slot| slot.name.as_deref()).map(words).unwrap_or_default()
        };
        let question = match pause {
            Pause::Finished => return Ok(Node::End(execution.results().cloned().collect())),
            Pause::Discarded => return Ok(Node::Discarded),
            Pause::Circling => return Ok(Node::Endless),
            Pause::Chance => {
                named(|name| format!("{name} = ")) + &program.source.quote(execution.span())
            }
            Pause::Choice => {
                let player = &program.players[execution.choice()?.0];
                format!("{player} chooses{}", named(|name| format!(" {name}")))
            }
        };
        let fact = |it: Variable| Some(format!("{} = {}", it.name?, program.show(&it.value)));
        let facts = execution.variables().filter_map(fact).collect::<Vec<_>>().join(", ");
        Ok(Node::Event { question, facts, edges: vec![] })
    }
}

/// What can come of an event in this play, with its chance.
fn outcomes(event: &Arrival, play: &Play, tracker: &mut Tracker) -> Result<Vec<(Value, RBig)>> {
    if event.pause == Pause::Chance {
        let all = event.execution.every_outcome(MOST_OUTCOMES)?;
        let share = |(value, weight)| (value, RBig::from(weight) / RBig::from(all.total.clone()));
        return Ok(all.listed.into_iter().map(share).collect());
    }
    let (player, options) = event.execution.choice()?;
    let played =
        tracker.situation(&event.packed(), player, options.items()).and_then(|situation| {
            let options = play.game().situation(situation).options;
            let mix = play.strategy().get(situation)?.into_iter();
            Some(mix.map(|(option, chance)| (options[option].clone(), chance)).collect())
        });
    played.ok_or_else(|| too_large("its states are endless".into()))
}
