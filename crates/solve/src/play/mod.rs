//! A game together with what is played in it, and the questions that can then be asked.

mod open;
mod secret;
mod stakes;

use std::borrow::Cow;
use std::sync::OnceLock;

use dashu::base::Sign;
use fairground_base::{Diagnostic, Number};
use fairground_lang::program::{Claim, Reading, Report, Statistic};

use crate::arithmetic::{Quantity, Scalar};
use crate::graph::Graph;
use crate::odds::{Chain, Detail, Inquiry, Verdict, holds};
use crate::options::stopped;
use crate::{Distribution, Game, Odds, Options, Precision, Questions, Strategy};
use open::OpenPlay;
use secret::SecretPlay;

enum Method {
    /// Nobody has anything to choose.
    Chance,
    Open(Box<OpenPlay>),
    Secret(Box<SecretPlay>),
}

/// A game together with what is played in each of its situations.
pub struct Play<'g> {
    game: &'g Game<'g>,
    given: Strategy,
    strategy: Strategy,
    /// Those who were left to choose.
    players: Vec<usize>,
    method: Method,
    precision: Precision,
    warnings: Vec<String>,
    reached: OnceLock<Vec<bool>>,
}

impl<'g> Play<'g> {
    pub(crate) fn best(
        game: &'g Game,
        given: &Strategy,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let graph = game.fixed(Cow::Borrowed(game.graph()), given);
        let (players, remaining) = game.rivals(&graph)?;
        let mut strategy = given.clone();
        let method = match &game.unfolded {
            _ if game.choices.is_empty() => Method::Chance,
            Some(_) => SecretPlay::new(game, &graph, &players, &remaining, &mut strategy, options)
                .map(|play| Method::Secret(play.into()))?,
            None => OpenPlay::new(game, &graph, &players, remaining, &mut strategy, options)
                .map(|play| Method::Open(play.into()))?,
        };
        let (given, precision, reached) = (given.clone(), options.precision, OnceLock::new());
        let mut play =
            Play { game, given, strategy, players, method, precision, warnings: vec![], reached };
        if game.states.is_cut && !play.players.is_empty() {
            play.warnings.push(
                "The states of this game seem to have no end. Best play was found among those explored, \
                 with the others worth nothing, so it is not proven."
                    .into(),
            );
        }
        if play.may_stall()
            && let Some(share) = play.inquiry(options)?.never_ends(options)?
        {
            let share = share.roughly();
            play.warnings.push(format!("With this play, a round may go on for ever: {share} do."));
        }
        stakes::check(&play).map(|()| play)
    }

    pub fn game(&self) -> &'g Game<'g> {
        self.game
    }

    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// The expected winnings of the first player.
    pub fn value(&self) -> Number {
        self.value_to(0)
    }

    pub fn value_to(&self, player: usize) -> Number {
        let program = self.game.program();
        if player >= program.players.len() {
            return Number::ZERO;
        }
        self.solved_value(player).unwrap_or_else(|| {
            let mut options = Options::default();
            options.precision = self.precision;
            let winnings = |report: &Report| report.reading == Reading::Tally(player);
            let report =
                program.reports.iter().rposition(winnings).expect("each player has a report");
            let mean = self.inquiry(&options).and_then(|inquiry| inquiry.mean(report, &options));
            mean.unwrap_or(Number::Undefined)
        })
    }

    /// A player's expected winnings, if finding best play has given them.
    fn solved_value(&self, player: usize) -> Option<Number> {
        let seat = self.players.iter().position(|&p| p == player)?;
        match &self.method {
            Method::Open(open) if !self.may_stall() => Some(self.number(open.value(seat))),
            Method::Secret(secret) => Some(self.number(Ok(secret.value(seat)))),
            _ => None,
        }
    }

    /// The verdict on each claim. Claims about the choosers' means alone need no further work.
    pub fn claims(&self, options: &Options) -> Result<Vec<Verdict>, Diagnostic> {
        let program = self.game.program();
        let known = |(statistic, _): &(Statistic, _)| match statistic {
            Statistic::Mean(of) if let Reading::Tally(player) = program.reports[*of].reading => {
                self.solved_value(player).filter(|value| value.error().is_some())
            }
            _ => None,
        };
        let verdict = |claim: &Claim| {
            let statistics: Vec<_> = claim.statistics.iter().map(known).collect::<Option<_>>()?;
            Some(holds(program, claim, &statistics).map(|holds| Verdict { holds, statistics }))
        };
        if let Some(verdicts) = program.claims.iter().map(verdict).collect() {
            return verdicts;
        }
        let questions = Questions { detail: Detail::Claims, ..Questions::default() };
        Ok(self.odds(&questions, options)?.claims)
    }

    /// What a player could gain by changing what was left open, averaged over the choosers.
    pub fn exploitability(&self) -> Number {
        self.number(Ok(match &self.method {
            Method::Chance => return Number::ZERO,
            Method::Open(open) => Quantity::default().or_more(open.margin()),
            Method::Secret(secret) => secret.exploitability(),
        }))
    }

    /// Whether this play ever comes to the situation.
    pub fn reaches(&self, situation: usize) -> bool {
        let find = || {
            let components = self.played(Cow::Borrowed(self.game.graph())).components();
            let mut reached = vec![false; self.game.situations()];
            for &(node, situation) in &self.game.choices {
                reached[situation as usize] |= components.reaches(node);
            }
            reached
        };
        self.reached.get_or_init(find)[situation]
    }

    /// For each option, what its chooser expects to win from here on if they take it. In a hidden
    /// game it is what they expect from the whole round, and undefined where play never comes.
    pub fn option_values(&self, situation: usize) -> Vec<Number> {
        let values = match &self.method {
            Method::Chance => Some(vec![]),
            Method::Open(open) => open.option_values(self.game, situation, &self.players),
            Method::Secret(secret) => secret.option_values(situation),
        };
        match values {
            Some(values) => values.into_iter().map(|value| self.number(value)).collect(),
            None => vec![Number::Undefined; self.game.situation(situation).options.len()],
        }
    }

    /// Whether play comes to a situation where options tie for best, so that other play may be
    /// just as good.
    pub fn has_ties(&self) -> bool {
        match &self.method {
            Method::Chance => false,
            Method::Secret(secret) => secret.has_ties(),
            Method::Open(open) => (0..self.game.situations()).any(|situation| {
                !self.given.covers(situation)
                    && self.reaches(situation)
                    && open.ties(self.game, situation)
            }),
        }
    }

    /// Whole sentences that a reader must see beside the value.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What a reader must know beside any figure other than the choosers' means.
    pub fn caveat(&self) -> Option<String> {
        let sentences = if self.is_only_nearly_best() {
            "Best play is known only within a bound. The means of those who choose allow for \
             that; the other figures are those of the strategy that was found."
        } else if self.has_ties() {
            "Some options tie for best. Other best play would give those who choose the same \
             means, but the other figures could differ."
        } else {
            return None;
        };
        Some(sentences.into())
    }

    pub fn odds(&self, questions: &Questions, options: &Options) -> Result<Odds, Diagnostic> {
        let mut inquiry = self.inquiry(options)?;
        let others = self.game.program().reports.len() > self.players.len();
        if others || matches!(questions.detail, Detail::Moments | Detail::Everything) {
            inquiry.warnings.extend(self.caveat());
        }
        inquiry.odds(questions, options)
    }

    /// The joint distribution of some reports. Each listed value is a tuple.
    pub fn joint(&self, reports: &[usize], options: &Options) -> Result<Distribution, Diagnostic> {
        self.inquiry(options)?.joint(reports, options)
    }

    fn is_only_nearly_best(&self) -> bool {
        !self.players.is_empty()
            && match &self.method {
                Method::Chance => false,
                Method::Open(open) => open.margin() != 0.0,
                Method::Secret(secret) => !secret.exploitability().is_zero(),
            }
    }

    fn may_stall(&self) -> bool {
        matches!(&self.method, Method::Open(open) if open.may_stall())
    }

    fn number(&self, value: Result<Quantity, Sign>) -> Number {
        match value {
            Ok(value) if self.game.states.is_cut => Number::Unknown(value.ball().middle),
            Ok(value) => value.number(),
            Err(sign) => Number::Infinite(sign),
        }
    }

    fn played<'a>(&self, graph: Cow<'a, Graph>) -> Cow<'a, Graph> {
        self.game.fixed(graph, &self.strategy)
    }

    fn inquiry(&self, options: &Options) -> Result<Inquiry<'g>, Diagnostic> {
        let (states, graph) = (&self.game.states, self.game.graph());
        let origins = self.game.unfolded.as_ref().map(|unfolded| &unfolded.origins[..]);
        let chain = |graph| {
            Chain::new(states, self.played(graph), origins, &mut options.unlimited())
                .map_err(stopped)
        };
        let shallow =
            states.is_cut.then(|| chain(Cow::Owned(graph.earlier(graph.edges.len() / 2))));
        let best_mean = |(seat, &player)| match &self.method {
            Method::Chance => None,
            Method::Open(open) => Some((player, open.value(seat).ok()?)),
            Method::Secret(secret) => Some((player, secret.value(seat))),
        };
        let seats = self.players.iter().enumerate().filter(|_| self.is_only_nearly_best());
        Ok(Inquiry {
            chain: chain(Cow::Borrowed(graph))?,
            shallow: shallow.transpose()?,
            best_means: seats.filter_map(best_mean).collect(),
            warnings: self.warnings.clone(),
        })
    }
}
