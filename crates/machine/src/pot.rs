//! The coins that players stake in a machine's slots, from the draw to the payment.
//!
//! ```text
//! Undrawn --the opener goes down--> Drawing --it comes up--> Staking --the signal--> Over
//!    ^                                                                                |
//!    +----------------------------- the last coin comes out --------------------------+
//! ```
//!
//! While they stake, the pot is the coins in the slots, and the turn and the stakes follow from
//! their number. Only the coin that sets off the signal wins. A signal that no coin set off ends
//! the round with nobody paid.

use std::time::Duration;

use crate::{Blueprint, Kind, Panel, Step};

/// The time that a machine gets to answer a move, before any later move can.
pub(crate) const ANSWER_TIME: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Undrawn,
    Drawing,
    Staking,
    Over,
}

/// What the players of a pot should do next. Numbers are items of the panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    SwitchOn(usize),
    Press(usize),
    Release(usize),
    Insert,
    /// The round is over, and its coins must come out. Pressing this control sees to that.
    Clear(Option<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pot {
    pub(crate) slots: Vec<usize>,
    pub(crate) signal: usize,
    /// The control that makes a round's draw.
    pub(crate) opener: Option<usize>,
    stage: Stage,
    /// The slots whose coins are at stake, and those whose coins are left from a round that is over.
    staked: Vec<usize>,
    spent: Vec<usize>,
    /// Whether the last thing to move was a coin that may yet set off the signal.
    has_claim: bool,
    /// When the machine will have had its time to answer the last move, while coins are at stake.
    answer_due: Option<Duration>,
    /// Until then the signal is the echo of something earlier.
    deaf_until: Duration,
    settled: Vec<i64>,
    pots_taken: u64,
    taken: Option<(usize, i64)>,
}

/// The button that a round presses before its first coin, and never after.
fn opener(round: &[Step], panel: &Panel) -> Option<usize> {
    let moved = Step::flatten(round).into_iter().filter_map(|step| match step {
        Step::Hold { item, .. } | Step::Set { item, .. } => Some(*item),
        Step::Fill { slots, .. } => slots.first().copied(),
        _ => None,
    });
    let moved: Vec<usize> = moved.collect();
    let first_coin = moved.iter().position(|&item| panel.items[item].kind == Kind::Slot)?;
    let (before, after) = moved.split_at(first_coin);
    before.iter().copied().find(|item| panel.items[*item].kind.is_sprung() && !after.contains(item))
}

impl Pot {
    pub(crate) fn new(blueprint: &Blueprint, slots: &[usize], signal: usize) -> Pot {
        Pot {
            slots: slots.to_vec(),
            signal,
            opener: opener(blueprint.round(), blueprint.panel()),
            stage: Stage::Undrawn,
            staked: vec![],
            spent: vec![],
            has_claim: false,
            answer_due: None,
            deaf_until: Duration::ZERO,
            settled: vec![0; blueprint.players().len()],
            pots_taken: 0,
            taken: None,
        }
    }

    pub fn coins(&self) -> i64 {
        self.staked.len() as i64
    }

    /// The player who puts in the next coin.
    pub fn turn(&self) -> usize {
        self.staked.len() % self.settled.len()
    }

    /// Who took the last pot and how many coins, until the next round begins.
    pub fn taken(&self) -> Option<(usize, i64)> {
        self.taken
    }

    pub fn pots_taken(&self) -> u64 {
        self.pots_taken
    }

    /// What each player has won in the rounds that are over.
    pub fn settled(&self) -> &[i64] {
        &self.settled
    }

    /// As [`Pot::settled`], less what they have at stake.
    pub(crate) fn net(&self) -> Vec<i64> {
        let mut net = self.settled.clone();
        (0..self.staked.len()).for_each(|coin| net[coin % self.settled.len()] -= 1);
        net
    }

    pub(crate) fn cue(&self) -> Cue {
        let is_full = self.staked.len() == self.slots.len() && self.answer_due.is_none();
        match (self.stage, self.opener) {
            (Stage::Over, opener) => Cue::Clear(opener),
            (_, opener) if is_full => Cue::Clear(opener),
            (Stage::Undrawn, Some(opener)) => Cue::Press(opener),
            (Stage::Drawing, Some(opener)) => Cue::Release(opener),
            _ => Cue::Insert,
        }
    }

    pub(crate) fn answer_due(&self) -> Option<Duration> {
        self.answer_due
    }

    /// A control has moved. `is_echo` says that the signal is on, but about to stop.
    pub(crate) fn note_move(&mut self, item: usize, is_on: bool, now: Duration, is_echo: bool) {
        self.has_claim = false;
        match (self.slots.contains(&item), is_on, self.stage) {
            (true, true, Stage::Over) => self.spent.push(item),
            (true, true, _) => {
                self.staked.push(item);
                (self.stage, self.taken) = (Stage::Staking, None);
                self.has_claim = true;
                self.deaf_until = if is_echo { now + ANSWER_TIME } else { now };
            }
            (true, false, stage) => {
                self.staked.retain(|&slot| slot != item);
                self.spent.retain(|&slot| slot != item);
                if stage == Stage::Over && self.spent.is_empty() {
                    self.stage = Stage::Undrawn;
                }
            }
            (false, _, stage) if stage == Stage::Over || self.opener != Some(item) => {}
            (false, true, _) => (self.stage, self.taken) = (Stage::Drawing, None),
            (false, false, _) => self.stage = Stage::Staking,
        }
        self.await_answer(now);
    }

    /// Whatever sets off the signal from now on, it is not the last coin.
    pub(crate) fn drop_claim(&mut self, now: Duration) {
        self.has_claim = false;
        self.await_answer(now);
    }

    fn await_answer(&mut self, now: Duration) {
        self.answer_due = (!self.staked.is_empty()).then_some(now + ANSWER_TIME);
    }

    pub(crate) fn note_signal(&mut self, is_on: bool, now: Duration) {
        self.answer_due.take_if(|due| *due <= now);
        if !is_on || now < self.deaf_until || self.staked.is_empty() {
            return;
        }
        if self.has_claim {
            let winner = (self.staked.len() - 1) % self.settled.len();
            self.settled = self.net();
            self.settled[winner] += self.coins();
            self.taken = Some((winner, self.coins()));
            self.pots_taken += 1;
        }
        self.spent = std::mem::take(&mut self.staked);
        self.drop_claim(now);
        self.stage = Stage::Over;
    }
}
