//! A game in progress, as text for the people who play it. The terminal and the web page both
//! drive this.

mod coach;
mod diary;
mod oracle;
mod round;

use fairground_base::words::counted;
use fairground_lang::program::{Instr, Operand};
use fairground_lang::{Program, Value};
use fairground_simulate::Luck;

use crate::failure::Outcome;
use oracle::Moment;
use round::Round;

pub use oracle::Oracle;

/// Rounds of one game, with their score.
pub struct Session<'a> {
    table: Table<'a>,
    /// There is none between rounds.
    round: Option<Round<'a>>,
    rounds: u64,
    score: Vec<Value>,
    /// For each player, the last choice that they were asked to make, and what they took.
    last_moves: Vec<Option<(Moment, usize)>>,
}

/// What a round needs from outside.
struct Table<'a> {
    program: &'a Program,
    /// The players whom people play.
    people: Vec<usize>,
    oracle: &'a dyn Oracle,
    luck: Luck,
}

/// All that happens up to a person's next choice, or to the end of the round.
pub struct Turn {
    /// Whole lines.
    pub news: String,
    /// There is none once the round is over.
    pub question: Option<Question>,
    /// Whether what was shown before must be hidden first, because somebody else is now looking.
    pub is_new_viewer: bool,
}

pub struct Question {
    pub player: usize,
    /// The variables that still matter. It is empty if one of them could be a secret.
    pub variables: String,
    pub options: Vec<String>,
}

impl<'a> Session<'a> {
    pub fn new(
        program: &'a Program,
        people: Vec<usize>,
        oracle: &'a dyn Oracle,
        seed: u64,
    ) -> Self {
        Session {
            table: Table { program, people, oracle, luck: Luck::new(seed) },
            round: None,
            rounds: 0,
            score: vec![Value::ZERO; program.players.len()],
            last_moves: vec![None; program.players.len()],
        }
    }

    /// Plays on, or starts the next round.
    pub fn advance(&mut self) -> Outcome<Turn> {
        let round = self.round.get_or_insert_with(|| Round::new(&self.table));
        let turn = round.advance(&mut self.table)?;
        if turn.question.is_none() {
            let totals = self.score.iter_mut().zip(round.tallies());
            totals.for_each(|(total, won)| *total = total.plus(won));
            self.rounds += 1;
            self.round = None;
        }
        Ok(turn)
    }

    /// Answers the question with one of its options.
    pub fn choose(&mut self, option: usize) {
        if let Some(moment) = self.round.as_mut().and_then(|round| round.choose(option)) {
            let player = moment.player;
            self.last_moves[player] = Some((moment, option));
        }
    }

    /// What each option of the question is worth.
    pub fn worth(&self) -> String {
        let moment = self.round.as_ref().and_then(Round::waiting);
        moment.map(|moment| coach::worth(&self.table, moment)).unwrap_or_default()
    }

    /// What the player's last move gave away, against the best one.
    pub fn cost(&self, player: usize) -> String {
        match &self.last_moves[player] {
            Some((moment, taken)) => coach::cost(&self.table, moment, *taken),
            None => "  You have made no move yet.".into(),
        }
    }

    /// How many rounds are over.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// It is empty if the game has no players.
    pub fn score(&self) -> String {
        let rounds = counted(self.rounds, "round");
        match amounts(self.table.program, &self.score) {
            amounts if amounts.is_empty() => amounts,
            amounts => format!("Score after {rounds}: {amounts}"),
        }
    }
}

/// The player called `human` or `you`, or else the first who may have a choice.
pub fn usual_seat(program: &Program) -> Option<usize> {
    let choosers = program.code.iter().filter_map(|instruction| match instruction {
        Instr::Choose { player: Operand::Constant(at), .. } => {
            Some(program.constants[*at as usize].to_f64() as usize)
        }
        Instr::Choose { .. } => Some(0),
        _ => None,
    });
    let person = program.players.iter().position(|name| name == "human" || name == "you");
    person.or(choosers.min()).or((!program.players.is_empty()).then_some(0))
}

/// `first +2, second -2`
fn amounts(program: &Program, amounts: &[Value]) -> String {
    let each = program.players.iter().zip(amounts).map(|(name, amount)| {
        format!("{name} {}{}", if *amount > Value::ZERO { "+" } else { "" }, program.show(amount))
    });
    each.collect::<Vec<_>>().join(", ")
}
