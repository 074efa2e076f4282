//! The solver's part in a game.

use dashu::rational::RBig;
use fairground_base::{Diagnostic, Number};
use fairground_lang::{Execution, Value};
use fairground_solve::{Game, Play, Situation};

use super::diary::Line;
use crate::failure::Outcome;

/// It is consulted only when needed, so that people can play each other at games that cannot be
/// solved.
pub trait Oracle {
    /// `None` if the game cannot be explored.
    fn game(&self) -> Option<&Game<'_>>;
    fn play(&self) -> Outcome<&Play<'_>>;
}

impl Oracle for Play<'_> {
    fn game(&self) -> Option<&Game<'_>> {
        Some(Play::game(self))
    }

    fn play(&self) -> Outcome<&Play<'_>> {
        Ok(self)
    }
}

/// A choice that is waiting to be made.
#[derive(Clone)]
pub(super) struct Moment {
    pub player: usize,
    pub options: Vec<Value>,
    state: Vec<u8>,
    /// The round so far. It may be left empty if nothing is secret.
    history: Vec<Line>,
}

/// What best play makes of one option.
pub(super) struct Opinion {
    pub probability: RBig,
    pub value: Number,
}

impl Moment {
    pub fn new(execution: &Execution, player: usize, options: &Value, history: Vec<Line>) -> Self {
        let mut state = Vec::new();
        execution.pack(&mut state);
        Moment { player, options: options.items().to_vec(), state, history }
    }

    /// What the player knows, if the game is hidden and can be explored.
    pub fn situation(&self, oracle: &dyn Oracle) -> Option<Situation> {
        let game = oracle.game().filter(|game| game.is_hidden())?;
        self.number(game).map(|number| game.situation(number))
    }

    /// One for each option.
    pub fn opinions(&self, oracle: &dyn Oracle) -> Outcome<Vec<Opinion>> {
        let play = oracle.play()?;
        let game = Play::game(play);
        let number = self.number(game).ok_or_else(|| {
            Diagnostic::error("this round has come to a state that was too unlikely to be explored")
        })?;
        let listed = game.situation(number).options;
        let (mix, values) = (play.strategy().get(number), play.option_values(number));
        let opinions = self.options.iter().map(|option| {
            let at = listed.iter().position(|known| known == option);
            let share = mix.iter().flatten().find(|(index, _)| Some(*index) == at);
            Opinion {
                probability: share.map(|(_, probability)| probability.clone()).unwrap_or_default(),
                value: at.and_then(|at| values.get(at).cloned()).unwrap_or(Number::Undefined),
            }
        });
        Ok(opinions.collect())
    }

    fn number(&self, game: &Game) -> Option<usize> {
        let mut tracker = game.tracker();
        self.history.iter().filter(|_| game.is_hidden()).for_each(|line| line.tell(&mut tracker));
        tracker.situation(&self.state, self.player, &self.options)
    }
}
