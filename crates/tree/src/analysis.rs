//! Exact answers to questions about a given profile.

use dashu::integer::IBig;
use dashu::rational::RBig;

use crate::form::{Choice, Side};
use crate::numbers::Fractions;
use crate::off_path;
use crate::plan::{Plan, best_action};
use crate::profile::Profile;
use crate::tree::{Player, Tree};

#[derive(Clone, Debug)]
pub struct BestResponse {
    /// The profile given, with the responder's strategy replaced by pure choices.
    pub profile: Profile,
    /// The responder's own expected payoff.
    pub value: RBig,
}

/// An information set under a profile.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Situation {
    /// The probability that play comes here.
    pub reach: RBig,
    /// The mover's own expected payoff from each action, given that play has come here and follows
    /// the profile afterwards. `None` if chance or the opponent never lets play come here.
    pub action_values: Option<Vec<RBig>>,
}

/// Each of these panics if the profile belongs to another tree.
impl Tree {
    /// The first player's expected payoff.
    pub fn value(&self, profile: &Profile) -> RBig {
        let [first, second] = self.plans(profile);
        let gains = self.form.gains(Player::First, &second);
        let terms =
            gains.numerators.iter().zip(&first.numerators).map(|(gain, reach)| gain * reach);
        let gain = RBig::from_parts(terms.sum::<IBig>(), gains.denominator * first.denominator);
        self.payoff(Player::First, gain)
    }

    /// The best that `player` can do against the other player's strategy in `profile`.
    pub fn best_response(&self, player: Player, profile: &Profile) -> BestResponse {
        let opponent = self.form.side(player.other()).plan(profile);
        let gains = self.form.best_gains(player, &opponent);
        let replies = off_path::replies(&self.form, player, &gains, profile);
        let mut profile = profile.clone();
        for (choice, reply) in self.form.side(player).choices.iter().zip(replies) {
            profile.pick(choice, reply);
        }
        BestResponse { profile, value: self.payoff(player, gains.get(0)) }
    }

    /// One entry for each information set, at its [`index`](crate::InfoSetId::index).
    pub fn situations(&self, profile: &Profile) -> Vec<Situation> {
        let plans = self.plans(profile);
        let mut situations = vec![Situation::default(); self.parts.sets.len()];
        for player in Player::BOTH {
            let (own, opponent) = (&plans[player.index()], &plans[player.other().index()]);
            let side = self.form.side(player);
            let gains = expected(side, profile, &self.form.gains(player, opponent));
            let arrivals = self.arrivals(player, opponent);
            for choice in &side.choices {
                let arrival = arrivals.get(choice.actions().start);
                let value = |action: usize| self.payoff(player, &gains[action] / &arrival);
                situations[choice.id.index()] = Situation {
                    reach: own.get(choice.parent()) * &arrival,
                    action_values: (!arrival.is_zero())
                        .then(|| choice.actions().map(value).collect()),
                };
            }
        }
        situations
    }

    /// Whether, somewhere that play reaches, two or more actions tie for best. If none do, and the
    /// profile is an equilibrium, then every equilibrium leads to the same play.
    pub fn has_ties(&self, profile: &Profile) -> bool {
        let plans = self.plans(profile);
        Player::BOTH.into_iter().any(|player| {
            let (own, opponent) = (&plans[player.index()], &plans[player.other().index()]);
            let gains = self.form.best_gains(player, opponent).numerators;
            let arrivals = self.arrivals(player, opponent).numerators;
            let reached = |choice: &&Choice| {
                !own.numerators[choice.parent()].is_zero()
                    && !arrivals[choice.actions().start].is_zero()
            };
            self.form.side(player).choices.iter().filter(reached).any(|choice| {
                let best = &gains[best_action(choice, &gains)];
                gains[choice.actions()].iter().filter(|&gain| gain == best).count() > 1
            })
        })
    }

    pub(crate) fn plans(&self, profile: &Profile) -> [Plan; 2] {
        Player::BOTH.map(|player| self.form.side(player).plan(profile))
    }

    /// For each sequence, the probability that chance and the opponent let it be played.
    pub(crate) fn arrivals(&self, player: Player, opponent: &Plan) -> Fractions {
        let mut arrivals = self.form.against(player, &self.form.chances, opponent);
        for choice in self.form.side(player).choices.iter().rev() {
            let onward = arrivals.numerators[choice.actions().start].clone();
            arrivals.numerators[choice.parent()] += onward;
        }
        arrivals
    }
}

/// Adds to each sequence's own gain what the profile gains after it.
fn expected(side: &Side, profile: &Profile, gains: &Fractions) -> Vec<RBig> {
    let mut gains = gains.reduced();
    for choice in side.choices.iter().rev() {
        for (action, probability) in choice.actions().zip(profile.get(choice.id)) {
            let share = probability * &gains[action];
            gains[choice.parent()] += share;
        }
    }
    gains
}
