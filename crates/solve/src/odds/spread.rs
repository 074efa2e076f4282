//! Distributions: in fractions as far as the work allows, and beyond that in floats.

use fairground_base::{Stop, Work};
use fairground_lang::Value;
use fairground_lang::program::{Reading, Report};

use super::Distribution;
use super::chain::{Chain, Drift};
use super::endings::{Endings, by_value, chance_of};
use super::levels::{Levels, Order};
use super::load::Channels;
use super::lump::lump;
use super::totals::{self, Request, Totals};
use crate::arithmetic::{Ball, Fraction, Quantity, Scalar};
use crate::options::{Options, Precision};

/// The probability that an endless list of values may leave out.
pub const TAIL: f64 = 1e-9;
/// The same, where each listed probability may lack that much too.
pub const DEEP_TAIL: f64 = 1e-14;
/// The work given to the floats.
const FLOAT_WORK: u64 = 4_000_000_000;
/// The components from which on alike states are looked for.
const WORTH_LUMPING: usize = 8;
/// The shares of the allowance for fractions that go to a finite and to an endless list.
const BOUNDED_SHARE: u64 = 2;
const ENDLESS_SHARE: u64 = 20;

/// Where the finite values that are not listed lie.
#[derive(Clone, Debug, PartialEq)]
pub enum Rest {
    Nowhere,
    AtLeast(Value),
    AtMost(Value),
    Anywhere,
}

/// A distribution, before the rounds that `given` discards or that are unexplored are allowed for.
pub struct Spread {
    pub listed: Vec<(Value, Quantity)>,
    pub rest: Rest,
    pub rest_chance: Quantity,
    /// The chances of minus infinity, of infinity, and of no value at all.
    pub below: Quantity,
    pub above: Quantity,
    pub valueless: Quantity,
    /// What each listed chance may lack. It is part of the rest.
    pub lacking: f64,
    pub is_enough: bool,
}

pub struct Lister<'a> {
    pub chain: &'a Chain<'a>,
    pub endings: &'a Endings,
    pub options: &'a Options<'a>,
    /// Whether fractions would mean anything.
    pub may_be_exact: bool,
}

/// What is asked of a list of totals.
#[derive(Default)]
pub struct Depth {
    pub tail: f64,
    /// Every total between these must be listed.
    pub horizon: Option<[Value; 2]>,
    /// The tallies whose means are wanted at each total and ending.
    pub channels: Option<Channels>,
}

impl Lister<'_> {
    pub fn spread(&self, report: &Report, depth: &Depth) -> Result<Spread, Stop> {
        let index = match report.reading {
            Reading::Final(index) => index,
            Reading::Tally(tally) => {
                let (totals, order) = self.totals(&[tally], depth)?;
                let listed =
                    totals.rows.iter().map(|((total, _), load)| (total.clone(), load[0].clone()));
                return Ok(self.of_totals(&[tally], listed.collect(), &totals, order));
            }
        };
        let arrivals = &self.endings.arrivals;
        let groups = by_value(arrivals, index).into_iter();
        Ok(Spread {
            listed: groups.map(|(value, group)| (value, chance_of(group))).collect(),
            rest: Rest::Nowhere,
            rest_chance: Quantity::default(),
            below: Quantity::default(),
            above: Quantity::default(),
            valueless: chance_of(arrivals.iter().filter(|a| a.value(index).is_none())),
            lacking: 0.0,
            is_enough: true,
        })
    }

    pub fn of_totals(
        &self,
        tallies: &[usize],
        listed: Vec<(Value, Quantity)>,
        totals: &Totals,
        order: Order,
    ) -> Spread {
        let rest = match (&totals.next, order) {
            (None, _) => Rest::Nowhere,
            (Some(next), Order::Rising) => Rest::AtLeast(next.clone()),
            (Some(next), Order::Falling) => Rest::AtMost(Value::ZERO.minus(next)),
            (Some(_), Order::Mixed) => Rest::Anywhere,
        };
        let rest_chance = match rest {
            Rest::Nowhere => Quantity::default(),
            _ => self.finite(tallies).minus(&Quantity::sum(listed.iter().map(|row| &row.1))),
        };
        let [below, above, valueless] = [Drift::Down, Drift::Up, Drift::Swings].map(|drift| {
            let first_drift = |node| {
                tallies
                    .iter()
                    .map(|&tally| self.chain.drift(node, tally))
                    .find(|&d| d != Drift::Still)
            };
            chance_of(self.endings.arrivals.iter().filter(|a| first_drift(a.node) == Some(drift)))
        });
        let Totals { lacking, is_enough, .. } = *totals;
        Spread { listed, rest, rest_chance, below, above, valueless, lacking, is_enough }
    }

    /// The chance of the rounds that count and in which these tallies stay finite.
    fn finite(&self, tallies: &[usize]) -> Quantity {
        let Endings { arrivals, open, kept, .. } = self.endings;
        match *open == 0.0 && arrivals.iter().all(|a| self.chain.settles(a.node, tallies)) {
            true => kept.clone(),
            false => chance_of(arrivals.iter().filter(|a| self.chain.settles(a.node, tallies))),
        }
    }

    pub fn totals(&self, tallies: &[usize], depth: &Depth) -> Result<(Totals, Order), Stop> {
        let Lister { chain, options, .. } = *self;
        let tracked = depth.channels.iter().flat_map(|channels| &channels.tallies);
        let all: Vec<usize> = tallies.iter().chain(tracked).copied().collect();
        let is_large = chain.components.len() > WORTH_LUMPING;
        let lumped = is_large.then(|| chain.on(lump(chain, &all, depth.channels.is_some())));
        let chain = lumped.as_ref().unwrap_or(chain);
        let levels = Levels::new(chain, tallies, &mut options.unlimited())?;
        let is_mixed = levels.order == Order::Mixed;
        let mut tail = if is_mixed { depth.tail.min(DEEP_TAIL) } else { depth.tail };
        if let Precision::Within(error) = options.precision {
            tail = tail.min(error / 4.0);
        }
        let horizon =
            depth.horizon.as_ref().map(|ends| ends.iter().map(|end| levels.oriented(end)));
        let request = Request {
            levels: &levels,
            channels: &depth.channels.clone().unwrap_or_default(),
            by_ending: depth.channels.is_some(),
            finite: self.finite(tallies).ball().middle,
            tail,
            horizon: horizon.and_then(Iterator::max),
        };
        if request.finite == 0.0 && self.finite(tallies).is_zero() {
            return Ok((Totals { is_enough: true, ..Totals::default() }, levels.order));
        }

        let mut exact = Totals::default();
        if self.may_be_exact && (levels.is_bounded || !is_mixed) {
            let is_likely = levels.is_bounded && self.endings.is_exact;
            let ample =
                options.exact_work(if is_likely { BOUNDED_SHARE } else { ENDLESS_SHARE }).left();
            let mut work = match request.horizon {
                Some(_) => options.exact_work(1),
                None => Work::new(ample, options.progress),
            };
            exact = totals::list::<Fraction>(chain, &request, ample, &mut work)?;
            if exact.is_enough {
                return Ok((exact, levels.order));
            }
        }
        let mut work =
            Work::new(FLOAT_WORK / if chain.states.is_cut { 4 } else { 1 }, options.progress);
        let mut totals = totals::list::<Ball>(chain, &request, u64::MAX, &mut work)?;
        if !is_mixed {
            if totals.next.is_some() && exact.next > totals.next {
                totals.next = exact.next;
            }
            totals.rows.extend(exact.rows);
        }
        Ok((totals, levels.order))
    }
}

impl Spread {
    pub fn finished(&self, endings: &Endings) -> Distribution {
        let probability = |chance| endings.probability(chance, self.lacking);
        let listed = self.listed.iter().map(|(value, chance)| (value.clone(), probability(chance)));
        let lower = match self.rest {
            Rest::AtMost(_) => self.below.plus(&self.rest_chance),
            _ => self.below.clone(),
        };
        // What is unexplored or lacking counts as unlisted, though it may belong to listed values.
        let mut elsewhere = Quantity::sum([&self.rest_chance, &self.below, &self.above]);
        if endings.open + self.lacking > 0.0 {
            elsewhere.add(&Ball::point(endings.open).widened(endings.open + self.lacking).into());
        }
        Distribution {
            listed: listed.collect(),
            unlisted: elsewhere.plus(&self.valueless).over(&endings.kept).probability(),
            elsewhere: elsewhere.over(&endings.kept).probability(),
            lower: lower.over(&endings.kept).probability(),
        }
    }
}
