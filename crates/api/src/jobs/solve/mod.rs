//! Best play and what it is worth, for rules or a Gambit file.

mod gambit;
mod listing;
mod pure;
mod rules;
mod solved;

use fairground_base::{Diagnostic, Mention, Number, Result, wording};
use fairground_solve::Strategy;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

pub use listing::{Listing, OptionValues, StrategyRow};
pub use pure::{PureSide, PureStrategies};

use crate::game::{Claim, Heading, player_named};
use crate::{Host, Rules};
use solved::Solved;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    #[serde(flatten)]
    pub rules: Rules,
    /// Finds the best reply to this saved strategy or function.
    pub against: Option<String>,
    /// Gives this player's strategy alone. With `against`, this is who replies.
    #[serde(rename = "as")]
    pub player: Option<String>,
    /// Gives the value of each option wherever this holds. In a Gambit file, it is part of a label.
    pub when: Option<String>,
    /// Leaves out the strategy.
    pub no_strategy: bool,
    /// Skips the work for `given`, `parameters` and `claims`, and takes a game with no players.
    pub play_only: bool,
    /// Works out what each pure strategy wins in a small game, which only the text shows.
    pub pure: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct BestPlay {
    /// What the first player wins on average.
    pub value: Number,
    /// What each player wins on average.
    #[serde(serialize_with = "by_name")]
    #[schemars(with = "IndexMap<String, Number>")]
    pub values: Vec<(String, Number)>,
    /// What a best reply would gain against this play.
    pub exploitability: Number,
    /// Sentences that a reader must see beside the numbers.
    pub warnings: Vec<String>,
    /// For each player who was given a strategy, how it compares with best play.
    #[serde(serialize_with = "by_name", skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "IndexMap<String, Standing>")]
    pub given: Vec<(String, Standing)>,
    #[serde(flatten)]
    pub heading: Option<Heading>,
    /// That of a Gambit file, which has no heading.
    #[serde(skip)]
    pub title: String,
    /// The claims of the rules. A strategy leaves them out, as they speak of best play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Vec<Claim>>,
    /// A row for each situation in which a player chooses.
    #[serde(skip_serializing_if = "Listing::is_left_out")]
    #[schemars(with = "Vec<StrategyRow<'static>>")]
    pub strategy: Listing,
    #[serde(skip)]
    pub pure: Option<PureStrategies>,
    /// Where nobody chooses, how to ask for the odds instead.
    #[serde(skip)]
    pub instead: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Standing {
    /// What the player wins by it, if the other replies as well as can be.
    pub wins: Number,
    /// What they win by best play.
    pub best: Number,
    /// The difference.
    pub loses: Number,
}

/// How strategies that were given are to be set against best play.
#[derive(Default)]
struct Comparison {
    /// The player who, in the answer, disregards what was given for them.
    replier: Option<usize>,
    /// For each player who was given a strategy: what best play wins them, and what their strategy
    /// wins against the best reply, unless the answer itself will tell.
    sides: Vec<(usize, Number, Option<Number>)>,
}

pub fn run(request: &Request, host: Host) -> Result<BestPlay> {
    let rules = &request.whole_rules();
    match rules.is_gambit_file() {
        true => gambit::solve(request, rules, host),
        false => rules::solve(request, rules, host),
    }
}

impl Request {
    /// The rules, with `against` as their last strategy.
    pub fn whole_rules(&self) -> Rules {
        let mut rules = self.rules.clone();
        rules.strategy.extend(self.against.clone());
        rules
    }

    fn player(&self, players: &[String]) -> Result<Option<usize>> {
        self.player.as_deref().map(|name| player_named(players, name)).transpose()
    }

    /// `bound` are the players who were given a strategy. `against_reply(player, replier)` is what
    /// the one wins when the other is free.
    fn compare(
        &self,
        best: &dyn Solved,
        bound: &[usize],
        against_reply: impl Fn(usize, usize) -> Result<Number>,
    ) -> Result<Comparison> {
        let named = self.player(best.players())?.filter(|_| self.against.is_some());
        if let Some(replier) = named.filter(|&replier| bound == [replier]) {
            let name = &best.players()[replier];
            let message = format!("the strategy is for {name}, who cannot reply to it");
            let hint = wording("leave out `{}`", [Mention::Setting("as")]);
            return Err(Diagnostic::error(message).hint(hint));
        }
        let &[first, second] = bound else {
            let sides = bound.iter().map(|&player| (player, best.value_to(player), None));
            return Ok(Comparison { replier: None, sides: sides.collect() });
        };
        let replier = self.against.as_ref().map(|_| named.unwrap_or(first));
        let sides = [(first, second), (second, first)].into_iter().map(|(player, other)| {
            let wins = (replier != Some(other)).then(|| against_reply(player, other));
            Ok((player, best.value_to(player), wins.transpose()?))
        });
        Ok(Comparison { replier, sides: sides.collect::<Result<_>>()? })
    }

    /// What rules and Gambit files have in common.
    fn answer(&self, mut strategy: Listing, comparison: Comparison) -> Result<BestPlay> {
        strategy.player = self.player(strategy.solved.players())?.or(comparison.replier);
        strategy.is_left_out = self.no_strategy;
        let (solved, players) = (&strategy.solved, strategy.solved.players());
        let given = comparison.sides.into_iter().map(|(player, best, wins)| {
            let wins = wins.unwrap_or_else(|| solved.value_to(player));
            (players[player].clone(), Standing { loses: &best - &wins, wins, best })
        });
        let values = players.iter().zip(0..).map(|(name, at)| (name.clone(), solved.value_to(at)));
        Ok(BestPlay {
            value: solved.value_to(0),
            values: values.collect(),
            exploitability: solved.exploitability(),
            warnings: solved.warnings(),
            given: given.collect(),
            heading: None,
            title: String::new(),
            claims: None,
            strategy,
            pure: None,
            instead: None,
        })
    }
}

/// What a strategy says of some situations.
fn part(strategy: &Strategy, situations: impl Iterator<Item = usize>) -> Strategy {
    let mut part = Strategy::default();
    for (situation, mix) in situations.filter_map(|at| Some((at, strategy.get(at)?))) {
        part.set(situation, mix);
    }
    part
}

/// Not a map, since two options, or two players of a Gambit file, may have one name.
fn by_name<S: Serializer>(all: &[(String, impl Serialize)], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(all.iter().map(|(name, it)| (name, it)))
}
