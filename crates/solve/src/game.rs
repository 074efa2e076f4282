//! A game whose states have been explored, and its situations.

use std::borrow::Cow;

use fairground_base::{Diagnostic, Mention, wording};
use fairground_lang::{Program, Value};
use fairground_tree::Tree;

use crate::best::{Remaining, constant_sum};
use crate::explore::States;
use crate::graph::{Graph, Kind, Node, ROOT};
use crate::hidden::{History, Unfolded, build_tree};
use crate::{Options, Play, Situation, Strategy};

/// Every state that a round can reach.
pub struct Game<'p> {
    pub(crate) states: States<'p>,
    /// Only for a hidden game.
    pub(crate) unfolded: Option<Unfolded>,
    /// Each choice in [`Game::graph`] with its situation, in order of node.
    pub(crate) choices: Vec<(Node, u32)>,
    choosers: Vec<usize>,
}

impl<'p> Game<'p> {
    pub fn explore(program: &'p Program, options: &Options) -> Result<Self, Diagnostic> {
        let states = States::explore(program, program.secret.is_some(), options)?;
        let is_hidden = states.hidden.is_some();
        Game::new(states, is_hidden, options)
    }

    fn new(states: States<'p>, unfolds: bool, options: &Options) -> Result<Self, Diagnostic> {
        let players = 0..states.program.players.len();
        let choosers: Vec<usize> =
            players.filter(|player| states.choosers >> player & 1 == 1).collect();
        let unfolded = unfolds.then(|| Unfolded::new(&states, &choosers, options)).transpose()?;
        let graph = unfolded.as_ref().map_or(&states.graph, |unfolded| &unfolded.graph);
        let nodes = graph.nodes().filter(|&node| matches!(graph.kind(node), Kind::Choice(_)));
        let choices = match &unfolded {
            Some(unfolded) => nodes.map(|node| (node, unfolded.situations[&node])).collect(),
            None => nodes.zip(0..).collect(),
        };
        Ok(Game { states, unfolded, choices, choosers })
    }

    pub fn program(&self) -> &'p Program {
        self.states.program
    }

    pub fn states(&self) -> usize {
        self.graph().len()
    }

    /// Whether some event is hidden from a player who chooses.
    pub fn is_hidden(&self) -> bool {
        self.unfolded.is_some()
    }

    /// The players who choose in some round, in order.
    pub fn choosers(&self) -> &[usize] {
        &self.choosers
    }

    /// Situations are numbered from 0.
    pub fn situations(&self) -> usize {
        self.unfolded.as_ref().map_or(self.choices.len(), |unfolded| unfolded.offers.len())
    }

    pub fn situation(&self, number: usize) -> Situation {
        match &self.unfolded {
            Some(unfolded) => Situation::of_history(&self.states, unfolded, number),
            None => Situation::of_state(&self.states, self.choices[number].0),
        }
    }

    /// Follows a round that is being played, to tell which situation it is in.
    pub fn tracker(&self) -> Tracker<'_> {
        let mut tracker = Tracker { game: self, histories: vec![] };
        tracker.restart();
        tracker
    }

    /// The game tree, for a game whose rounds are bounded. If the game is hidden, its information
    /// sets are numbered as the situations are.
    pub fn tree(&self, options: &Options) -> Result<Tree, Diagnostic> {
        let Some(unfolded) = &self.unfolded else {
            self.check_finite()?;
            let states = States::explore(self.program(), true, options)?;
            return Game::new(states, true, options)?.tree(options);
        };
        let (players, remaining) = self.rivals(&unfolded.graph)?;
        let label = |number: usize| {
            let facts = self.situation(number).facts.into_iter().map(|fact| {
                let value = self.program().show(&fact.value);
                fact.name.map_or(value.clone(), |name| format!("{name} = {value}"))
            });
            facts.collect::<Vec<_>>().join(", ")
        };
        let total = remaining.from(ROOT);
        Ok(build_tree(&self.states, unfolded, &unfolded.graph, &players, &total, Some(&label))?.0)
    }

    fn check_finite(&self) -> Result<(), Diagnostic> {
        if let Some(given) = self.program().given {
            return Err(Diagnostic::error("a game tree has no place for `given`").at(given));
        }
        let error = Diagnostic::error("this game has no finite tree")
            .hint("limit the repeats, as in `for attempt in 1..10`");
        match self.states.cycle() {
            Some(span) => {
                Err(error.at(span).note("a round can come back here any number of times"))
            }
            None if self.states.is_cut => Err(error.note("its states have no end")),
            None => Ok(()),
        }
    }

    /// Best play in every situation that `given` leaves open. It is refused for a player whom no
    /// line pays.
    pub fn best_play(&self, given: &Strategy, options: &Options) -> Result<Play<'_>, Diagnostic> {
        Play::best(self, given, options)
    }

    /// The graph in which the choices are made.
    pub(crate) fn graph(&self) -> &Graph {
        self.unfolded.as_ref().map_or(&self.states.graph, |unfolded| &unfolded.graph)
    }

    /// That graph, or an earlier form of it, with chance in place of the choices that are given.
    pub(crate) fn fixed<'g>(
        &self,
        mut graph: Cow<'g, Graph>,
        strategy: &Strategy,
    ) -> Cow<'g, Graph> {
        for &(node, situation) in self.choices.iter().filter(|_| !strategy.is_empty()) {
            if (node as usize) < graph.len() && graph.kind(node) != Kind::Open {
                strategy.apply(situation as usize, node, graph.to_mut());
            }
        }
        graph
    }

    /// The players who still choose in such a graph, if best play means anything for them.
    pub(crate) fn rivals(&self, graph: &Graph) -> Result<(Vec<usize>, Remaining), Diagnostic> {
        let chooses = |player: &usize| graph.kinds.contains(&Kind::Choice(*player as u8));
        let players: Vec<usize> = self.choosers.iter().copied().filter(chooses).collect();
        let remaining = match players[..] {
            [] | [_] => Remaining::default(),
            [first, second] => constant_sum(&self.states, graph, [first, second])?,
            _ => {
                let names: Vec<&str> =
                    players.iter().map(|&p| &*self.program().players[p]).collect();
                let error = Diagnostic::error(format!(
                    "{} players choose ({}), and best play is defined for one or two",
                    names.len(),
                    names.join(", ")
                ));
                let error = error.hint(wording(
                    "give the others a strategy, as in `{} {}=random`",
                    [Mention::Setting("strategy"), Mention::plain(names[2])],
                ));
                return Err(self.program().choice.into_iter().fold(error, Diagnostic::at));
            }
        };
        Ok((players, remaining))
    }
}

#[derive(Clone)]
pub struct Tracker<'g> {
    game: &'g Game<'g>,
    /// For each chooser of a hidden game.
    histories: Vec<Option<History>>,
}

impl Tracker<'_> {
    /// Forgets the last round.
    pub fn restart(&mut self) {
        let seats = if self.game.is_hidden() { self.game.choosers.len() } else { 0 };
        self.histories.clear();
        self.histories.extend((0..seats as History).map(Some));
    }

    /// Takes note of an outcome of chance, a choice or a `show`, in the order of the round. A game
    /// that is not hidden does not need this.
    pub fn observe(&mut self, value: &Value, audience: i64) {
        let Some(unfolded) = &self.game.unfolded else { return };
        for (history, player) in self.histories.iter_mut().zip(&self.game.choosers) {
            if audience >> player & 1 == 1 {
                *history =
                    history.and_then(|before| unfolded.histories.after_seeing(before, value));
            }
        }
    }

    /// The situation at a `choose`, before its result is observed. `state` is what
    /// `Execution::pack` gives there, which a hidden game does not need. There is no situation in a
    /// state that was left unexplored. The situation's options may stand in another order.
    pub fn situation(&mut self, state: &[u8], player: usize, options: &[Value]) -> Option<usize> {
        let Game { states, unfolded, choices, choosers } = self.game;
        let Some(unfolded) = unfolded else {
            let node = states.keys.choice(state)?;
            return choices.binary_search_by_key(&node, |choice| choice.0).ok();
        };
        let history = &mut self.histories[choosers.iter().position(|&p| p == player)?];
        *history = unfolded.histories.after_offer((*history)?, options);
        unfolded.offer_numbers.get(&(*history)?).map(|&number| number as usize)
    }
}
