//! Exact odds and best play for programs in fairground's rules language.
//!
//! This is the interface alone. The engine behind it is not built yet.
#![allow(unused)]

mod number;

use std::marker::PhantomData;

use dashu::rational::RBig;
use fairground_lang::{Diagnostic, Program, Span, Type, Value};
pub use fairground_tree::Progress;
pub use number::Number;

/// The default for [`Options::max_states`].
pub const STATES: usize = 20_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    /// Exact, however long that takes.
    Exact,
    /// A proven error of at most this is enough.
    Within(f64),
    /// Exact unless a fixed amount of work is passed, and then a proven bound.
    #[default]
    Default,
}

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Options<'a> {
    pub precision: Precision,
    pub max_states: usize,
    /// Cancelled work gives a [`Diagnostic`] that counts as a limit.
    pub progress: Progress<'a>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options { precision: Precision::Default, max_states: STATES, progress: &|_, _| true }
    }
}

/// How much of the odds to work out. Whatever the claims need is worked out in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Detail {
    Claims,
    Means,
    /// Means and variances.
    Moments,
    #[default]
    Everything,
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Questions {
    pub detail: Detail,
    /// The report, by its index, for each of whose values the other reports' means are wanted.
    pub by: Option<usize>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Odds {
    /// In the order of [`Program::reports`].
    pub reports: Vec<ReportOdds>,
    pub never_ends: Number,
    /// A bound on the probability of the rounds that were not explored. It is 0 if all were.
    pub unexplored: f64,
    /// The probability that `given` keeps a round, if the rules use it.
    pub kept: Option<Number>,
    /// In the order of [`Program::claims`].
    pub claims: Vec<Verdict>,
    /// One row for each listed value of [`Questions::by`], ascending.
    pub by: Vec<Row>,
    /// Whole sentences that a reader must see beside the numbers.
    pub warnings: Vec<String>,
    pub states: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReportOdds {
    pub name: String,
    /// Absent for names and players, and where it was not asked for. So is the variance.
    pub mean: Option<Number>,
    pub variance: Option<Number>,
    pub distribution: Option<Distribution>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Distribution {
    /// Ascending.
    pub listed: Vec<(Value, Number)>,
    /// The probability of all other values together.
    pub unlisted: Number,
}

impl Distribution {
    /// The least value that is reached or undercut in at least `percent` of the rounds. There is
    /// none if that is not a listed value.
    pub fn percentile(&self, percent: u32) -> Option<&Value> {
        unimplemented!()
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// `None` if the statistics are not known closely enough to tell.
    pub holds: Option<bool>,
    /// In the order of the claim's statistics.
    pub statistics: Vec<Number>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    pub value: Value,
    pub probability: Number,
    /// For each report that has a mean, its mean in these rounds.
    pub means: Vec<Option<Number>>,
}

/// What a player knows when they choose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Situation {
    pub player: usize,
    /// The `choose`.
    pub place: Span,
    /// With nothing hidden, the live variables. Otherwise all that the player has seen and chosen,
    /// in order, each under the name of the variable that took it. Names may repeat.
    pub facts: Vec<Fact>,
    pub options: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fact {
    /// `None` for a value that the author gave no name.
    pub name: Option<String>,
    /// `None` for a fact that was shown, or that is a variable.
    pub chosen_by: Option<usize>,
    /// The event or `show` that gave it, or the instruction where its function waits.
    pub place: Span,
    pub value: Value,
}

/// What is played in some or all of the situations of one game.
#[derive(Clone, Debug, Default)]
pub struct Strategy {}

impl Strategy {
    /// The options that are played, by their index, with their probabilities.
    pub fn get(&self, situation: usize) -> Option<Vec<(usize, RBig)>> {
        unimplemented!()
    }

    /// The probabilities must be positive, and add up to 1.
    pub fn set(&mut self, situation: usize, mix: Vec<(usize, RBig)>) {
        unimplemented!()
    }
}

/// Every state that a round can reach.
pub struct Game<'p>(PhantomData<&'p Program>);

impl<'p> Game<'p> {
    pub fn explore(program: &'p Program, options: &Options) -> Result<Self, Diagnostic> {
        unimplemented!()
    }

    pub fn program(&self) -> &'p Program {
        unimplemented!()
    }

    pub fn states(&self) -> usize {
        unimplemented!()
    }

    /// Whether some event is hidden from a player who chooses.
    pub fn is_hidden(&self) -> bool {
        unimplemented!()
    }

    /// The players who choose in some round, in order.
    pub fn choosers(&self) -> &[usize] {
        unimplemented!()
    }

    /// Situations are numbered from 0.
    pub fn situations(&self) -> usize {
        unimplemented!()
    }

    pub fn situation(&self, number: usize) -> Situation {
        unimplemented!()
    }

    /// Follows a round that is being played, to tell which situation it is in.
    pub fn tracker(&self) -> Tracker<'_> {
        unimplemented!()
    }

    /// The game tree, for a game whose rounds are bounded. If the game is hidden, its information
    /// sets are numbered as the situations are.
    pub fn tree(&self, options: &Options) -> Result<fairground_tree::Tree, Diagnostic> {
        unimplemented!()
    }

    /// Best play in every situation that `given` leaves open.
    pub fn best_play(&self, given: &Strategy, options: &Options) -> Result<Play<'_>, Diagnostic> {
        unimplemented!()
    }
}

/// A game together with what is played in each of its situations.
pub struct Play<'g>(PhantomData<&'g ()>);

impl<'g> Play<'g> {
    pub fn game(&self) -> &'g Game<'g> {
        unimplemented!()
    }

    pub fn strategy(&self) -> &Strategy {
        unimplemented!()
    }

    /// The expected winnings of the first player.
    pub fn value(&self) -> Number {
        unimplemented!()
    }

    /// What a player could gain by changing what was left open, averaged over the choosers.
    pub fn exploitability(&self) -> Number {
        unimplemented!()
    }

    /// Whether this play ever comes to the situation.
    pub fn reaches(&self, situation: usize) -> bool {
        unimplemented!()
    }

    /// For each option, what its chooser expects to win from here on if they take it. In a hidden
    /// game it is what they expect from the whole round.
    pub fn option_values(&self, situation: usize) -> Vec<Number> {
        unimplemented!()
    }

    /// Whether play comes to a situation where options tie for best.
    pub fn has_ties(&self) -> bool {
        unimplemented!()
    }

    /// Whole sentences that a reader must see beside the value.
    pub fn warnings(&self) -> &[String] {
        unimplemented!()
    }

    pub fn odds(&self, questions: &Questions, options: &Options) -> Result<Odds, Diagnostic> {
        unimplemented!()
    }

    /// The joint distribution of some reports. Each listed value is a tuple.
    pub fn joint(&self, reports: &[usize], options: &Options) -> Result<Distribution, Diagnostic> {
        unimplemented!()
    }
}

#[derive(Clone)]
pub struct Tracker<'g>(PhantomData<&'g ()>);

impl Tracker<'_> {
    /// Forgets the last round.
    pub fn restart(&mut self) {
        unimplemented!()
    }

    /// Takes note of an outcome of chance, a choice or a `show`, in the order of the round. A game
    /// that is not hidden does not need this.
    pub fn observe(&mut self, value: &Value, audience: i64) {
        unimplemented!()
    }

    /// The situation at a `choose`, before its result is observed. `state` is what
    /// `Machine::pack` gives there, which a hidden game does not need. There is no situation in a
    /// state that was left unexplored. The situation's options may stand in another order.
    pub fn situation(&mut self, state: &[u8], player: usize, options: &[Value]) -> Option<usize> {
        unimplemented!()
    }
}

/// The odds of a game, under best play where players choose.
pub fn odds(
    program: &Program,
    questions: &Questions,
    options: &Options,
) -> Result<Odds, Diagnostic> {
    Game::explore(program, options)?
        .best_play(&Strategy::default(), options)?
        .odds(questions, options)
}
