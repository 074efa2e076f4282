//! The exact worth of a set of states, even where play never leaves it.
//!
//! Such play has a *rate*, which is what it wins on each step in the long run, and a *bias*, which is
//! what it wins beyond that. Where the rate is 0 the bias is the expected total.

use fairground_base::{Stop, Work};

use super::{Direction, ExactSolver, Matrix};
use crate::arithmetic::{Fraction, Scalar};
use crate::graph::Components;

/// A member's steps: the member that each leads to, unless it leaves, and its probability.
pub type Steps<'a> = Vec<(Option<u32>, &'a Fraction)>;

pub struct LongRun<'a> {
    steps: Vec<Steps<'a>>,
    /// The sets of members that play never leaves. The first of each is its *gate*, where the
    /// solver lets play stop.
    traps: Vec<Vec<u32>>,
    solver: ExactSolver,
}

impl<'a> LongRun<'a> {
    pub fn new(steps: Vec<Steps<'a>>, work: &mut Work) -> Result<Self, Stop> {
        let targets = |member: u32| steps[member as usize].iter().map(|step| step.0);
        let components =
            Components::new(steps.len(), 0..steps.len() as u32, |at| targets(at).flatten());
        let is_trap = |members: &&[u32]| {
            let stays = |to: Option<u32>| {
                to.is_some_and(|to| components.of(to) == components.of(members[0]))
            };
            members.iter().all(|&member| targets(member).all(stays))
        };
        let traps: Vec<Vec<u32>> = components.iter().filter(is_trap).map(<[u32]>::to_vec).collect();
        let mut is_gate = vec![false; steps.len()];
        traps.iter().for_each(|trap| is_gate[trap[0] as usize] = true);
        let mut matrix = Matrix::default();
        for (steps, is_gate) in steps.iter().zip(is_gate) {
            matrix.push_row(
                steps.iter().map(|&(to, chance)| (to.filter(|_| !is_gate), chance.clone())),
            );
        }
        Ok(LongRun { solver: ExactSolver::new(&matrix, work)?, steps, traps })
    }

    pub fn has_traps(&self) -> bool {
        !self.traps.is_empty()
    }

    /// `incomes` are what each member's step pays, and `rates` what it gains from the rates outside.
    pub fn rates(
        &self,
        incomes: &[Fraction],
        rates: Vec<Fraction>,
        work: &mut Work,
    ) -> Result<Vec<Fraction>, Stop> {
        let averages = self.averages(incomes, work)?;
        self.until_gates(rates, averages, work)
    }

    /// The incomes must average 0 in each trap.
    pub fn biases(&self, incomes: Vec<Fraction>, work: &mut Work) -> Result<Vec<Fraction>, Stop> {
        if self.traps.is_empty() {
            return self.solver.solve(Direction::Backward, incomes, work);
        }
        let relative = self.until_gates(incomes.clone(), self.at_every_gate_zero(), work)?;
        let shifts: Vec<_> =
            self.averages(&relative, work)?.iter().map(Fraction::negated).collect();
        match shifts.iter().all(Fraction::is_zero) {
            true => Ok(relative),
            false => self.until_gates(incomes, shifts, work),
        }
    }

    fn at_every_gate_zero(&self) -> Vec<Fraction> {
        vec![Fraction::default(); self.traps.len()]
    }

    /// The expected sum of the incomes up to a gate, and of that gate's prize.
    fn until_gates(
        &self,
        mut incomes: Vec<Fraction>,
        prizes: Vec<Fraction>,
        work: &mut Work,
    ) -> Result<Vec<Fraction>, Stop> {
        for (trap, prize) in self.traps.iter().zip(prizes) {
            incomes[trap[0] as usize] = prize;
        }
        self.solver.solve(Direction::Backward, incomes, work)
    }

    /// The long-run average of the amounts in each trap: their sum over one lap from the gate, for
    /// each step of that lap.
    fn averages(&self, amounts: &[Fraction], work: &mut Work) -> Result<Vec<Fraction>, Stop> {
        if self.traps.iter().flatten().all(|&member| amounts[member as usize].is_zero()) {
            return Ok(self.at_every_gate_zero());
        }
        let mut laps = |amounts: &[Fraction]| {
            let onward = self.until_gates(amounts.to_vec(), self.at_every_gate_zero(), work)?;
            let lap = |trap: &Vec<u32>| {
                let mut sum = amounts[trap[0] as usize].clone();
                for (to, chance) in &self.steps[trap[0] as usize] {
                    sum.add_product(&onward[to.expect("a trap has no way out") as usize], chance);
                }
                sum
            };
            Ok::<Vec<Fraction>, Stop>(self.traps.iter().map(lap).collect())
        };
        let (sums, lengths) = (laps(amounts)?, laps(&vec![Fraction::ONE; amounts.len()])?);
        Ok(sums.iter().zip(&lengths).map(|(sum, length)| sum.over(length)).collect())
    }
}
