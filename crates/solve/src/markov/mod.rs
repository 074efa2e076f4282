//! The linear equations of a set of states that every round leaves sooner or later.

mod elimination;
mod exact;
mod floats;
mod iteration;
mod long_run;
mod proof;
#[cfg(test)]
mod tests;

pub use exact::ExactSolver;
pub use floats::FloatSolver;
pub use long_run::LongRun;

use fairground_base::{Stop, Work};

use crate::arithmetic::{Ball, Fraction, Quantity, Scalar};

const STAGE: &str = "solving equations";

/// The probabilities `P` of the steps between some states.
#[derive(Clone, Debug)]
pub struct Matrix<S> {
    starts: Vec<usize>,
    /// Steps that stay in place are left out, so that nothing need ever be subtracted from 1.
    steps: Vec<(u32, S)>,
    /// The probability of leaving these states altogether.
    leaks: Vec<S>,
}

impl<S> Default for Matrix<S> {
    fn default() -> Self {
        Matrix { starts: vec![0], steps: vec![], leaks: vec![] }
    }
}

impl<S: Scalar> Matrix<S> {
    /// Adds the next state. A step without a target leaves the set.
    pub fn push_row(&mut self, steps: impl IntoIterator<Item = (Option<u32>, S)>) {
        let mut leak = S::default();
        for (target, probability) in steps {
            match target {
                None => _ = leak.add(&probability),
                Some(target) if target as usize == self.len() => {}
                Some(target) => self.steps.push((target, probability)),
            }
        }
        self.leaks.push(leak);
        self.starts.push(self.steps.len());
    }

    fn map<T>(&self, convert: impl Fn(&S) -> T) -> Matrix<T> {
        Matrix {
            starts: self.starts.clone(),
            steps: self.steps.iter().map(|(target, step)| (*target, convert(step))).collect(),
            leaks: self.leaks.iter().map(convert).collect(),
        }
    }

    fn len(&self) -> usize {
        self.leaks.len()
    }

    fn row(&self, state: usize) -> &[(u32, S)] {
        &self.steps[self.starts[state]..self.starts[state + 1]]
    }

    /// The probability of not staying in place.
    fn outflow(&self, state: usize) -> S {
        let mut outflow = self.leaks[state].clone();
        for (_, probability) in self.row(state) {
            outflow.add(probability);
        }
        outflow
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// `x = b + xP`: how often each state is visited, given what flows into it.
    Forward,
    /// `x = b + Px`: what each state is worth, given what its next step pays.
    Backward,
}

/// A kind of number in which probability can flow through a graph.
pub trait Amount: Scalar + Into<Quantity> {
    type Solver;
    const IS_EXACT: bool;

    fn solver(matrix: Matrix<Self>, work: &mut Work) -> Result<Self::Solver, Stop>;
    fn visits(solver: &Self::Solver, inflow: Vec<Self>, work: &mut Work)
    -> Result<Vec<Self>, Stop>;
    fn rough(&self) -> f64;
}

impl Amount for Fraction {
    type Solver = ExactSolver;
    const IS_EXACT: bool = true;

    fn solver(matrix: Matrix<Self>, work: &mut Work) -> Result<ExactSolver, Stop> {
        ExactSolver::new(&matrix, work)
    }

    fn visits(solver: &ExactSolver, inflow: Vec<Self>, work: &mut Work) -> Result<Vec<Self>, Stop> {
        solver.solve(Direction::Forward, inflow, work)
    }

    fn rough(&self) -> f64 {
        Fraction::rough(self)
    }
}

impl Amount for Ball {
    type Solver = proof::Prover;
    const IS_EXACT: bool = false;

    fn solver(matrix: Matrix<Self>, work: &mut Work) -> Result<Self::Solver, Stop> {
        proof::Prover::new(matrix, work)
    }

    fn visits(
        solver: &Self::Solver,
        inflow: Vec<Self>,
        work: &mut Work,
    ) -> Result<Vec<Self>, Stop> {
        solver.visits(&inflow, work)
    }

    fn rough(&self) -> f64 {
        self.middle
    }
}
