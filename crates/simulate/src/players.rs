//! Choices that are looked up in a strategy. Those that a function makes are ordinary code.

use fairground_lang::Value;
use fairground_solve::{Game, Strategy, Tracker};

use crate::generator::{Generator, Lottery};

/// What is played at each `choose`: best play, or a strategy file.
#[derive(Clone, Copy)]
pub struct Players<'a> {
    pub game: &'a Game<'a>,
    pub strategy: &'a Strategy,
}

/// What a round has come to, at a `choose`.
pub(crate) enum Knowledge<'k> {
    /// With nothing hidden: the bytes of `Execution::pack`.
    State(&'k [u8]),
    /// Otherwise: all that has happened before.
    History(&'k [Sight]),
}

pub(crate) enum Sight {
    /// An outcome, a choice or a `show`, with its audience.
    Value(Value, i64),
    /// A player was offered these options.
    Offer(usize, Value),
}

/// Which option is taken, by its position in the list that was offered.
pub(crate) enum Decision {
    Sure(usize),
    Mixed(Box<(Lottery, Vec<usize>)>),
}

impl Decision {
    #[inline]
    pub fn take(&self, generator: &mut Generator) -> usize {
        match self {
            Decision::Sure(position) => *position,
            Decision::Mixed(mix) => mix.1[mix.0.draw(generator)],
        }
    }
}

/// One thread's way to ask the players.
pub(crate) struct Chooser<'a> {
    players: Players<'a>,
    tracker: Tracker<'a>,
}

impl<'a> Chooser<'a> {
    pub fn new(players: Players<'a>) -> Self {
        Chooser { players, tracker: players.game.tracker() }
    }

    pub fn needs_history(&self) -> bool {
        self.players.game.is_hidden()
    }

    /// There is no decision in a situation that the strategy does not cover.
    pub fn decide(
        &mut self,
        knowledge: Knowledge,
        player: usize,
        options: &[Value],
    ) -> Option<Decision> {
        self.tracker.restart();
        let state = match knowledge {
            Knowledge::State(state) => state,
            Knowledge::History(history) => {
                for sight in history {
                    match sight {
                        Sight::Value(value, audience) => self.tracker.observe(value, *audience),
                        Sight::Offer(to, list) => {
                            _ = self.tracker.situation(&[], *to, list.items())
                        }
                    }
                }
                &[]
            }
        };
        let situation = self.tracker.situation(state, player, options)?;
        let listed = self.players.game.situation(situation).options;
        let (indices, weights): (Vec<_>, Vec<_>) =
            self.players.strategy.get(situation)?.into_iter().unzip();
        let position = |&index: &usize| options.iter().position(|option| *option == listed[index]);
        let positions: Vec<_> = indices.iter().map(position).collect::<Option<_>>()?;
        Some(match positions[..] {
            [only] => Decision::Sure(only),
            _ => Decision::Mixed(Box::new((Lottery::new(&weights)?, positions))),
        })
    }
}
