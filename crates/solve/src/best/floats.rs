//! One component's values in floats, with proven bounds.
//!
//! A sweep in the component's order gives every value from those of its *anchors*, the nodes where
//! cycles close. Newton's method on the anchors is policy iteration. Values that one more sweep
//! would lower at every anchor are then upper bounds, and likewise from below.

use std::cmp::Ordering;

use fairground_base::{Stop, Work};

use super::{Problem, STAGE, Values};
use crate::arithmetic::{Ball, ROUNDING, Scalar, TINY};
use crate::graph::Node;
use crate::markov::{Direction, FloatSolver, Matrix};

/// With up to so many anchors, only the steps from anchor to anchor are solved for.
const FEW_ANCHORS: usize = 8;
const NEWTON_STEPS: usize = 60;
/// Two players' simultaneous improvements can go round in circles, which plain sweeps break.
const CALM_AFTER: usize = 10;
const PROOF_SWEEPS: usize = 8;
/// So many tries at a proof also show that every round leaves the component.
const STRICT_ATTEMPTS: usize = 3;

#[derive(Clone, Copy)]
struct Move {
    /// A member, or one past the last for all that lies outside, whose value is taken as 0.
    to: u32,
    /// The probability at a chance node, and at a choice what the option adds to the value.
    weight: f64,
}

#[derive(Clone, Copy)]
struct Member {
    preference: Ordering,
    moves: [u32; 2],
    /// What a chance node's step adds to the value on average.
    income: f64,
    /// How many roundings its value can suffer.
    roundings: f64,
    /// No edge leaves the component, and none pays.
    is_idle: bool,
    is_anchor: bool,
    pick: u32,
}

pub struct Floats<'a> {
    problem: &'a Problem<'a>,
    chances: Vec<Ball>,
    rewards: Vec<Ball>,
    members: Vec<Member>,
    moves: Vec<Move>,
    anchors: Vec<usize>,
    values: Vec<f64>,
    /// The largest reward or outside value, the largest error in one, and whether inner edges pay.
    scale: f64,
    outside_error: f64,
    pays_inside: bool,
}

impl<'a> Floats<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Self {
        Floats {
            problem,
            chances: problem.graph.chances.iter().map(Ball::of).collect(),
            rewards: problem.objective.rewards.iter().map(Ball::of).collect(),
            members: vec![],
            moves: vec![],
            anchors: vec![],
            values: vec![],
            scale: 0.0,
            outside_error: 0.0,
            pays_inside: false,
        }
    }

    /// Appends the values of the next component, without a proof.
    pub fn estimate(
        &mut self,
        nodes: &[Node],
        known: &mut Vec<Ball>,
        work: &mut Work,
    ) -> Result<(), Stop> {
        if !self.problem.graph.has_cycle_in(nodes) {
            known.push(self.single(nodes[0], known).0);
            return work.spend(50, STAGE, known.len() as u64);
        }
        self.load(nodes, known);
        self.converge(known.len(), work)?;
        known.extend(self.values[..nodes.len()].iter().copied().map(Ball::point));
        Ok(())
    }

    /// Appends bounds for the next component, if they can be proven. Sets its picks in any case.
    pub fn prove(
        &mut self,
        nodes: &[Node],
        out: &mut Values,
        work: &mut Work,
    ) -> Result<bool, Stop> {
        if !self.problem.graph.has_cycle_in(nodes) {
            let (value, pick) = self.single(nodes[0], &out.bounds);
            out.picks[nodes[0] as usize] = pick;
            out.bounds.push(value);
            return work.spend(50, STAGE, out.bounds.len() as u64).map(|()| true);
        }
        self.load(nodes, &out.bounds);
        let returns = self.converge(out.bounds.len(), work)?;
        let sides = [1.0, -1.0].map(|side| self.bound(side, &returns));
        for (&node, member) in nodes.iter().zip(&self.members) {
            out.picks[node as usize] = member.pick;
        }
        let [Some((highs, strict_above)), Some((lows, strict_below))] = sides else {
            return Ok(false);
        };
        out.may_stall |= !(strict_above && strict_below);
        let ball =
            |(high, low): (&f64, &f64)| Ball::between(-low, *high).widened(self.outside_error);
        out.bounds.extend(highs.iter().zip(&lows).take(nodes.len()).map(ball));
        Ok(true)
    }

    /// The value and best option of a node that is on no cycle.
    fn single(&self, node: Node, known: &[Ball]) -> (Ball, u32) {
        let Problem { graph, objective, .. } = self.problem;
        let preference = objective.preference(graph.kind(node));
        let (mut value, mut pick) = (Ball::default(), 0);
        for (edge, option) in graph.edges(node).iter().zip(0..) {
            let mut worth = known[self.problem.position(edge.target)];
            worth.add(&self.rewards[edge.effect as usize]);
            if preference.is_eq() {
                value.add_product(&worth, &self.chances[edge.chance as usize]);
                continue;
            }
            if option == 0 || worth.middle.partial_cmp(&value.middle) == Some(preference) {
                (value.middle, pick) = (worth.middle, option);
            }
            value.radius =
                value.radius.max(if worth.is_finite() { worth.radius } else { f64::INFINITY });
        }
        value.tidy();
        (value, pick)
    }

    fn load(&mut self, nodes: &[Node], known: &[Ball]) {
        let Problem { graph, objective, .. } = self.problem;
        let outside = nodes.len() as u32;
        self.members.clear();
        self.moves.clear();
        self.anchors.clear();
        (self.scale, self.outside_error, self.pays_inside) = (0.0, 0.0, false);
        for (index, &node) in nodes.iter().enumerate() {
            let preference = objective.preference(graph.kind(node));
            let (first, edges) = (self.moves.len() as u32, graph.edges(node));
            let (mut income, mut leak, mut pays, mut leaves) = (0.0, 0.0, false, false);
            for edge in edges {
                let position = self.problem.position(edge.target);
                let reward = self.rewards[edge.effect as usize];
                let (to, gain) = match known.get(position) {
                    Some(value) => {
                        let error = if value.is_finite() { value.radius } else { f64::INFINITY };
                        self.outside_error = self.outside_error.max(error);
                        self.scale = self.scale.max(value.middle.abs() + reward.middle.abs());
                        leaves = true;
                        (outside, reward.middle + value.middle)
                    }
                    None => {
                        self.scale = self.scale.max(reward.middle.abs());
                        self.pays_inside |= !reward.is_zero();
                        if position - known.len() >= index {
                            self.anchors.push(position - known.len());
                        }
                        ((position - known.len()) as u32, reward.middle)
                    }
                };
                pays |= !reward.is_zero();
                let chance = self.chances[edge.chance as usize].middle;
                income += chance * gain;
                match preference {
                    Ordering::Equal if to == outside => leak += chance,
                    Ordering::Equal => self.moves.push(Move { to, weight: chance }),
                    _ => self.moves.push(Move { to, weight: gain }),
                }
            }
            if leak > 0.0 {
                self.moves.push(Move { to: outside, weight: leak });
            }
            let roundings = match preference {
                Ordering::Equal => edges.len() as f64 + 12.0,
                _ => 8.0 * f64::from(u8::from(pays)),
            };
            let (moves, is_idle) = ([first, self.moves.len() as u32], !pays && !leaves);
            let is_anchor = false;
            self.members.push(Member {
                preference,
                moves,
                income,
                roundings,
                is_idle,
                is_anchor,
                pick: 0,
            });
        }
        self.anchors.sort_unstable();
        self.anchors.dedup();
        self.anchors.iter().for_each(|&anchor| self.members[anchor].is_anchor = true);
        self.values.clear();
        self.values.resize(nodes.len() + 1, 0.0);
    }

    #[inline]
    fn moves(&self, member: &Member) -> &[Move] {
        &self.moves[member.moves[0] as usize..member.moves[1] as usize]
    }

    /// A member's value from those of the others, all times `side`, and its best option.
    #[inline(always)]
    fn look_ahead(&self, member: &Member, values: &[f64], side: f64) -> (f64, u32) {
        let moves = self.moves(member);
        if member.preference.is_eq() {
            let onward: f64 = moves.iter().map(|step| step.weight * values[step.to as usize]).sum();
            return (side * member.income + onward, 0);
        }
        let taste = side * f64::from(member.preference as i8);
        let (mut best, mut pick) = (f64::NEG_INFINITY, 0);
        for (step, option) in moves.iter().zip(0..) {
            let worth = taste * (side * step.weight + values[step.to as usize]);
            if worth > best {
                (best, pick) = (worth, option);
            }
        }
        (taste * best, pick)
    }

    /// Picks the best options, updates all but the anchors, and gives the change due to each anchor.
    fn sweep(&mut self) -> (Vec<f64>, bool) {
        let (mut changes, mut repicked) = (Vec::with_capacity(self.anchors.len()), false);
        for index in 0..self.members.len() {
            let (value, pick) = self.look_ahead(&self.members[index], &self.values, 1.0);
            let member = &mut self.members[index];
            repicked |= std::mem::replace(&mut member.pick, pick) != pick;
            match member.is_anchor {
                true => changes.push(value - self.values[index]),
                false => self.values[index] = value,
            }
        }
        (changes, repicked)
    }

    /// Gives how often play under the picks comes to an anchor, starting from each.
    fn converge(&mut self, done: usize, work: &mut Work) -> Result<Vec<f64>, Stop> {
        let mut solver = None;
        let mut last_change = f64::INFINITY;
        for step in 0..NEWTON_STEPS {
            work.spend(6 * self.moves.len(), STAGE, done as u64)?;
            let (changes, repicked) = self.sweep();
            let change = changes.iter().fold(0.0, |most, change| change.abs().max(most));
            let size = self.anchors.iter().fold(0.0, |most, &at| self.values[at].abs().max(most));
            let is_stuck = !repicked && change > last_change / 4.0;
            if step > 0 && (change <= 16.0 * ROUNDING * size || is_stuck) {
                break;
            }
            if repicked || solver.is_none() {
                solver = Some(FloatSolver::new(&self.steps(), Direction::Backward, work)?);
            }
            let corrections = self.spread(solver.as_ref(), changes, work)?;
            self.anchors.iter().zip(corrections).for_each(|(&at, more)| self.values[at] += more);
            last_change = change;
            for _ in CALM_AFTER..step {
                let (changes, _) = self.sweep();
                self.anchors.iter().zip(changes).for_each(|(&at, more)| self.values[at] += more);
                (solver, last_change) = (None, f64::INFINITY);
            }
        }
        self.spread(solver.as_ref(), vec![1.0; self.anchors.len()], work)
    }

    /// For each anchor, the sum of the given amounts over the anchors that play comes to from it.
    fn spread(
        &self,
        solver: Option<&FloatSolver>,
        amounts: Vec<f64>,
        work: &mut Work,
    ) -> Result<Vec<f64>, Stop> {
        let Some(solver) = solver else { return Ok(amounts) };
        if self.anchors.len() <= FEW_ANCHORS {
            return solver.solve(Direction::Backward, amounts, work);
        }
        let mut known = vec![0.0; self.members.len()];
        self.anchors.iter().zip(amounts).for_each(|(&at, amount)| known[at] = amount);
        let sums = solver.solve(Direction::Backward, known, work)?;
        Ok(self.anchors.iter().map(|&at| sums[at]).collect())
    }

    /// A member's steps under the picks, with their probabilities.
    #[inline]
    fn played(&self, member: &Member) -> impl Iterator<Item = (usize, f64)> {
        let (moves, is_chance) = (self.moves(member), member.preference.is_eq());
        let played = if is_chance { moves } else { &moves[member.pick as usize..][..1] };
        played.iter().map(move |step| (step.to as usize, if is_chance { step.weight } else { 1.0 }))
    }

    /// The steps under the picks: between the anchors if they are few, and else between all members.
    fn steps(&self) -> Matrix<f64> {
        match self.anchors.len() {
            ..=3 => self.anchor_steps::<4>(),
            4..=FEW_ANCHORS => self.anchor_steps::<{ FEW_ANCHORS + 1 }>(),
            _ => {
                let mut matrix = Matrix::default();
                let inside = |to: usize| (to < self.members.len()).then_some(to as u32);
                for member in &self.members {
                    matrix.push_row(self.played(member).map(|(to, chance)| (inside(to), chance)));
                }
                matrix
            }
        }
    }

    fn anchor_steps<const WIDTH: usize>(&self) -> Matrix<f64> {
        // For each member, the chance that each anchor comes next, and then the chance of leaving.
        let mut nexts = vec![[0.0; WIDTH]; self.members.len() + 1];
        for (column, &at) in self.anchors.iter().chain([&self.members.len()]).enumerate() {
            nexts[at][column] = 1.0;
        }
        let mut matrix = Matrix::default();
        for (index, member) in self.members.iter().enumerate() {
            let mut next = [0.0; WIDTH];
            for (to, chance) in self.played(member) {
                next.iter_mut().zip(nexts[to]).for_each(|(sum, share)| *sum += chance * share);
            }
            let anchor = |column: usize| (column < self.anchors.len()).then_some(column as u32);
            match member.is_anchor {
                true => matrix.push_row((0..WIDTH).map(|column| (anchor(column), next[column]))),
                false => nexts[index] = next,
            }
        }
        matrix
    }

    /// Upper bounds on the values times `side`, and whether a sweep lowers every anchor strictly.
    /// The player who wants those values low gets picks that hold the other to these bounds.
    fn bound(&mut self, side: f64, returns: &[f64]) -> Option<(Vec<f64>, bool)> {
        let size = self.values.iter().fold(0.0, |most, value| value.abs().max(most));
        let rounding = ROUNDING * 1.01 * (self.scale + size) + TINY;
        let ceiling = size + 0.005 * (self.scale + size) + 1e20 * TINY;
        let mut bounds = vec![0.0; self.values.len()];
        let mut slack = 256.0 * rounding;
        for attempt in 0..PROOF_SWEEPS {
            let may_circle = attempt >= STRICT_ATTEMPTS && !self.pays_inside;
            for (&at, returns) in self.anchors.iter().zip(returns) {
                bounds[at] = side * self.values[at] + slack * returns;
            }
            let mut worst = 0.0;
            for _ in 0..PROOF_SWEEPS.min(self.anchors.len()) {
                match self.raise(&mut bounds, side, [rounding, slack], may_circle) {
                    Some(excess) => worst = excess.max(worst),
                    None if bounds.iter().all(|bound| bound.abs() <= ceiling) => {
                        return Some((bounds, !may_circle));
                    }
                    None => return None,
                }
            }
            slack = 1.5 * (slack + worst);
        }
        None
    }

    /// One sweep that rounds upward. Anchors that prove too low are raised, and the greatest such
    /// excess is given. An anchor that a sweep leaves as it is may lie on a circle that play never
    /// leaves. That pays 0, so a bound of at least 0 still holds there.
    fn raise(
        &mut self,
        bounds: &mut [f64],
        side: f64,
        [rounding, slack]: [f64; 2],
        may_circle: bool,
    ) -> Option<f64> {
        let mut excess = None;
        for index in 0..self.members.len() {
            let member = self.members[index];
            let (value, pick) = self.look_ahead(&member, bounds, side);
            let mut value = value + member.roundings * rounding;
            let circles = may_circle && member.is_idle;
            if circles && member.preference.is_eq() {
                let targets = self.moves(&member).iter().map(|step| bounds[step.to as usize]);
                value = value.min(targets.fold(f64::NEG_INFINITY, f64::max));
            } else if side * f64::from(member.preference as i8) < 0.0 {
                self.members[index].pick = pick;
            }
            let bound = &mut bounds[index];
            if !member.is_anchor {
                *bound = value;
            } else if !(value < *bound || may_circle && value == *bound && value >= 0.0) {
                excess = Some((value - *bound).max(excess.unwrap_or(0.0)));
                *bound = if circles { value } else { value + slack };
            }
        }
        excess
    }
}
