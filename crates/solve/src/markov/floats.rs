//! Solutions in floats, by whichever method suits the shape of the states.

use fairground_base::{Stop, Work};

use super::elimination::Elimination;
use super::iteration::Iteration;
use super::{Direction, Matrix};
use crate::arithmetic::{Fraction, Scalar};

/// The work that elimination is given where iteration is slow too.
const LONG_ELIMINATION: u64 = 60_000_000_000;
/// Iteration that settles within so many steps is quicker than any elimination that fills in.
const FEW_ITERATIONS: usize = 60;
const MOST_ITERATIONS: usize = 50_000;
/// The leak given to states that have none. A policy under trial may hold a round for ever.
pub(super) const FALSE_LEAK: f64 = 1e-4;

pub enum FloatSolver {
    Eliminated(Elimination<f64>),
    Iterated(Iteration),
}

impl FloatSolver {
    /// It will solve in this direction only.
    pub fn new(matrix: &Matrix<f64>, direction: Direction, work: &mut Work) -> Result<Self, Stop> {
        let short = 20_000_000 + 150 * matrix.steps.len() as u64;
        if let Some(elimination) = eliminate(matrix, short, work)? {
            return Ok(FloatSolver::Eliminated(elimination));
        }
        let iteration = Iteration::new(matrix, direction);
        let (_, settled) = iteration.solve(&vec![1.0; matrix.len()], FEW_ITERATIONS, work)?;
        if !settled && let Some(elimination) = eliminate(matrix, LONG_ELIMINATION, work)? {
            return Ok(FloatSolver::Eliminated(elimination));
        }
        Ok(FloatSolver::Iterated(iteration))
    }

    /// Whether factoring these equations takes only a small part of the work that is left.
    pub(super) fn can_factor(matrix: &Matrix<Fraction>, work: &mut Work) -> Result<bool, Stop> {
        Ok(eliminate(&matrix.map(f64::of), work.left() / 50, work)?.is_some())
    }

    pub fn solve(
        &self,
        direction: Direction,
        known: Vec<f64>,
        work: &mut Work,
    ) -> Result<Vec<f64>, Stop> {
        match self {
            FloatSolver::Eliminated(elimination) => elimination.solve(direction, known, work),
            FloatSolver::Iterated(iteration) => {
                Ok(iteration.solve(&known, MOST_ITERATIONS, work)?.0)
            }
        }
    }
}

fn eliminate(
    matrix: &Matrix<f64>,
    allowance: u64,
    work: &mut Work,
) -> Result<Option<Elimination<f64>>, Stop> {
    let settle = |entry: &mut f64, is_outflow: bool| {
        if *entry < 1e-280 {
            *entry = if is_outflow { FALSE_LEAK } else { 0.0 };
        }
        Some(2)
    };
    Elimination::new(matrix, allowance, settle, work)
}
