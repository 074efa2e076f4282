//! Proves how far a solution in floats is from the truth, however it was found.
//!
//! The inverse of `I - P` has no negative entry. So if `z(I - P)` is at least the size of the
//! residual in every state, then `z` is at least the error in every state.

use fairground_base::{Stop, Work};

use super::{Direction, FloatSolver, Matrix, STAGE};
use crate::arithmetic::{Ball, Scalar};

const TRIES: usize = 6;
/// Leaves room for the rounding of the check. Errors compound from one solution to the next, so it
/// must be slight.
const MARGIN: f64 = 1.0 + 1e-6;

pub struct Prover {
    matrix: Matrix<Ball>,
    outflows: Vec<Ball>,
    solver: FloatSolver,
}

impl Prover {
    pub fn new(matrix: Matrix<Ball>, work: &mut Work) -> Result<Self, Stop> {
        let solver = FloatSolver::new(&matrix.map(|ball| ball.middle), Direction::Forward, work)?;
        let outflows = (0..matrix.len()).map(|state| matrix.outflow(state)).collect();
        Ok(Prover { matrix, outflows, solver })
    }

    /// The radius is infinite where no proof was found.
    pub fn visits(&self, inflow: &[Ball], work: &mut Work) -> Result<Vec<Ball>, Stop> {
        if inflow.iter().all(Ball::is_zero) {
            return Ok(inflow.to_vec());
        }
        let middles = inflow.iter().map(|ball| ball.middle).collect();
        let visits = self.solver.solve(Direction::Forward, middles, work)?;
        let residual = self.residual(inflow.to_vec(), &visits, work)?;
        let size = |ball: &Ball| Ball::point(Ball { middle: ball.middle.abs(), ..*ball }.high());
        let sizes: Vec<Ball> = residual.iter().map(size).collect();

        let mut errors = vec![0.0; visits.len()];
        let mut wanted: Vec<f64> = sizes.iter().map(|size| size.middle * MARGIN).collect();
        for _ in 0..TRIES {
            let more = self.solver.solve(Direction::Forward, wanted, work)?;
            errors.iter_mut().zip(more).for_each(|(error, more)| *error += more);
            let shortfalls = self.residual(sizes.clone(), &errors, work)?;
            if shortfalls.iter().all(|shortfall| shortfall.high() <= 0.0) {
                let ball = |(middle, radius)| Ball { middle, radius };
                return Ok(visits.into_iter().zip(errors).map(ball).collect());
            }
            // Iteration is accurate only next to the largest entry.
            let floor = match self.solver {
                FloatSolver::Eliminated(_) => 0.0,
                FloatSolver::Iterated(_) => shortfalls.iter().map(|s| s.high()).fold(0.0, f64::max),
            };
            let want = |short: &Ball| 2.0 * (short.high().max(0.0) + short.radius) + floor;
            wanted = shortfalls.iter().map(want).collect();
        }
        Ok(visits.into_iter().map(|middle| Ball { middle, radius: f64::INFINITY }).collect())
    }

    /// `inflow - visits (I - P)`.
    fn residual(
        &self,
        mut inflow: Vec<Ball>,
        visits: &[f64],
        work: &mut Work,
    ) -> Result<Vec<Ball>, Stop> {
        work.spend(8 * (self.matrix.steps.len() + 2 * visits.len()), STAGE, 0)?;
        for (state, visits) in visits.iter().copied().map(Ball::point).enumerate() {
            inflow[state].add_product(&visits.negated(), &self.outflows[state]);
            for (target, probability) in self.matrix.row(state) {
                inflow[*target as usize].add_product(&visits, probability);
            }
        }
        Ok(inflow)
    }
}
