//! Explores and solves a game only once that is needed.

use std::cell::OnceCell;

use fairground_lang::Program;
use fairground_solve::{Game, Play};

use crate::failure::Outcome;
use crate::rules::{self, Rules};
use crate::views::play::Oracle;

pub struct LazySolver<'a> {
    pub rules: &'a Rules,
    pub program: &'a Program,
    /// It holds `None` if exploring has failed.
    pub game: &'a OnceCell<Option<Game<'a>>>,
    pub play: OnceCell<Play<'a>>,
}

impl<'a> LazySolver<'a> {
    fn explore(&self) -> Outcome<Game<'a>> {
        self.rules.solving(self.program, |options| Game::explore(self.program, options))
    }
}

impl Oracle for LazySolver<'_> {
    fn game(&self) -> Option<&Game<'_>> {
        self.game.get_or_init(|| self.explore().ok()).as_ref()
    }

    fn play(&self) -> Outcome<&Play<'_>> {
        if let Some(play) = self.play.get() {
            return Ok(play);
        }
        if !matches!(self.game.get(), Some(Some(_))) {
            // If exploring has failed before, it fails again, and this time says why.
            let _ = self.game.set(Some(self.explore()?));
        }
        let game = self.game.get().and_then(Option::as_ref).expect("the game has been explored");
        let given = self.rules.flags.given(game)?;
        let play =
            self.rules.solving(self.program, |options| rules::best_play(game, &given, options))?;
        Ok(self.play.get_or_init(|| play))
    }
}
