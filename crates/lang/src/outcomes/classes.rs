//! Counts the rolls or draws for each combination of readings, one group of faces at a time.
//!
//! A state is the number of dice placed so far, with each gauge's reading. Once the dice that
//! count are placed, the rest may show any later face, and are counted in one sum.

use std::ops::Range;

use dashu::integer::UBig;
use fairground_base::Result;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::Room;
use super::collection::Collections;
use super::gauge::{Gauge, Rule};
use super::group::{Group, Stock};
use crate::Value;

/// Each gauge's reading.
type Readings = SmallVec<[i64; 3]>;
/// For each state, its weight and the last [`Link`] of one way to reach it.
type States = IndexMap<Readings, (UBig, usize), FxBuildHasher>;

/// So many dice of one group, after those of an earlier link. Link 0 is the start.
struct Link {
    earlier: usize,
    group: u32,
    taken: u32,
}

struct Counter<'a> {
    stock: &'a Stock<'a>,
    groups: Vec<Group>,
    /// For each gauge. Windows count in the order of the groups.
    meters: Vec<(Range<usize>, Meter)>,
    /// No die counts from this place on.
    horizon: usize,
    links: Vec<Link>,
    /// By the number of dice placed. The last holds the finished classes.
    next: Vec<States>,
}

enum Meter {
    Sum,
    Max,
    Collection(Collections),
}

/// One example of each class, with the class's weight. `effort` bounds the steps taken.
pub fn list(
    stock: &Stock,
    gauges: &[Gauge],
    room: Room,
    mut effort: usize,
) -> Result<Vec<(Value, UBig)>> {
    let mut counter = Counter::new(stock, gauges);
    let horizon = counter.horizon;
    let mut rest: UBig = stock.weights.iter().sum();
    let bits = stock.bits();
    counter.next[0].insert(smallvec![0; gauges.len()], (UBig::ONE, 0));
    for group in 0..counter.groups.len() {
        rest -= &counter.groups[group].weight;
        counter.enter(group);
        let layer: Vec<_> = counter.next[..horizon].iter_mut().map(std::mem::take).collect();
        for (placed, states) in layer.iter().enumerate().filter(|(_, states)| !states.is_empty()) {
            let moves = counter.moves(group, placed, &rest);
            let cost = (states.len() * moves.len() + stock.size - placed)
                * (1 + bits / 1024 + gauges.len() / 4);
            effort = effort.checked_sub(cost).ok_or_else(|| room.refusal())?;
            for (taken, ways) in &moves {
                counter.advance(states, group, placed, *taken, ways);
                // A state takes more memory than a short outcome does.
                room.admit(8 * counter.links.len().saturating_sub(1024), 0, 0)?;
            }
            room.admit(counter.next[horizon].len(), stock.size, bits)?;
        }
    }
    let classes = std::mem::take(&mut counter.next[horizon]).into_values();
    Ok(classes.map(|(weight, link)| (counter.example(link), weight)).collect())
}

impl<'a> Counter<'a> {
    fn new(stock: &'a Stock, gauges: &[Gauge]) -> Self {
        let mut groups = stock.groups(gauges);
        let mut windows: Vec<_> = gauges.iter().map(|gauge| gauge.window.clone()).collect();
        let reach = |windows: &[Range<usize>]| windows.iter().fold(1, |end, one| one.end.max(end));
        let mirrored: Vec<_> = windows
            .iter()
            .map(|window| stock.size - window.end..stock.size - window.start)
            .collect();
        if reach(&mirrored) < reach(&windows) {
            groups.reverse();
            windows = mirrored;
        }
        let meter = |(index, gauge): (usize, &Gauge)| match gauge.rule {
            Rule::Sum => Meter::Sum,
            Rule::Max => Meter::Max,
            rule => {
                Meter::Collection(Collections::new(rule, groups.iter().map(|one| one.marks[index])))
            }
        };
        let horizon = reach(&windows);
        let meters = windows.into_iter().zip(gauges.iter().enumerate().map(meter)).collect();
        let links = vec![Link { earlier: 0, group: 0, taken: 0 }];
        Counter {
            stock,
            groups,
            meters,
            horizon,
            links,
            next: vec![States::default(); horizon + 1],
        }
    }

    fn enter(&mut self, group: usize) {
        for ((_, meter), &mark) in self.meters.iter_mut().zip(&self.groups[group].marks) {
            if let Meter::Collection(collections) = meter {
                collections.enter(group, mark);
            }
        }
    }

    /// Each number of dice that can be taken from a group, with the ways to do so. All numbers that
    /// reach the horizon are one move, whose ways cover the later groups' dice too.
    fn moves(&self, group: usize, placed: usize, rest: &UBig) -> Vec<(usize, UBig)> {
        let (Group { weight, most, .. }, left) = (&self.groups[group], self.stock.size - placed);
        let (fewest, most) = (left.saturating_sub(self.stock.most(rest)), left.min(*most));
        let is_deck = self.stock.is_deck;
        if fewest == left && !is_deck {
            return vec![(left, weight.pow(left))];
        }
        let mut ways = vec![UBig::ONE];
        for taken in 0..most {
            ways.push(self.stock.one_more(&ways[taken], weight, left, taken));
        }
        let enough = self.horizon - placed;
        let (mut finishing, mut later) = (UBig::ZERO, UBig::ONE);
        for taken in (fewest.max(enough)..=left).rev() {
            finishing += ways.get(taken).map_or(UBig::ZERO, |ways| ways * &later);
            let others = left - taken;
            later = if is_deck { later * (rest - others) / (others + 1) } else { later * rest };
        }
        let short = ways.into_iter().enumerate().take(enough).skip(fewest);
        short.chain((!finishing.is_zero()).then_some((most, finishing))).collect()
    }

    fn advance(&mut self, states: &States, group: usize, placed: usize, taken: usize, ways: &UBig) {
        let reached = self.horizon.min(placed + taken);
        let is_last = reached == self.horizon;
        let (next, marks) = (&mut self.next[reached], &self.groups[group].marks);
        next.reserve(states.len().saturating_sub(next.len()));
        let within = |window: &Range<usize>| {
            reached.min(window.end).saturating_sub(placed.max(window.start))
        };
        let counts: Vec<usize> = self.meters.iter().map(|(window, _)| within(window)).collect();
        let (mut readings, is_sole_way) = (vec![0; marks.len()], ways.is_one());
        for (before, (weight, earlier)) in states {
            for (at, (reading, &before)) in readings.iter_mut().zip(before).enumerate() {
                let (mark, times) = (marks[at], counts[at]);
                *reading = match &mut self.meters[at].1 {
                    Meter::Sum => before + mark * times as i64,
                    Meter::Max if times > 0 => mark.max(before),
                    Meter::Max => before,
                    Meter::Collection(all) => all.after(before, times, is_last),
                };
            }
            let weight = if is_sole_way { weight.clone() } else { weight * ways };
            if let Some((known, _)) = next.get_mut(&readings[..]) {
                *known += weight;
                continue;
            }
            let link = if taken == 0 { *earlier } else { self.links.len() };
            next.insert(Readings::from_slice(&readings), (weight, link));
            if taken > 0 {
                let (group, taken) = (group as u32, taken as u32);
                self.links.push(Link { earlier: *earlier, group, taken });
            }
        }
    }

    fn example(&self, last: usize) -> Value {
        let earlier = |link: &&Link| (link.earlier != 0).then(|| &self.links[link.earlier]);
        let links = std::iter::successors(Some(&self.links[last]), earlier);
        let placed = links.map(|link| (&self.groups[link.group as usize], link.taken as usize));
        let mut left = self.stock.size - placed.clone().map(|(_, taken)| taken).sum::<usize>();
        let later = self.groups[self.links[last].group as usize + 1..].iter().map_while(|group| {
            let taken = left.min(group.most);
            left -= taken;
            (taken > 0).then_some((group, taken))
        });
        self.stock.example(placed.chain(later))
    }
}
