//! The parametric self-dual simplex method, in floats.
//!
//! Any basis is optimal once its values and reduced costs are raised by `μ` times a positive
//! shift. The method lowers `μ` to zero, and pivots whenever a value or a cost would turn negative.
//! Random shifts break the ties that games are full of, and no first phase is needed.

use dashu::integer::UBig;
use fairground_base::{Stop, Work};
use fairground_linear::{Field, Lines, Lu};

use super::program::Program;
use crate::numbers::{Jitter, quotient};

/// Numbers are cut down to this size, so that one huge payoff does not drown the others.
pub(super) const HUGE: f64 = 1e6;
const NEGLIGIBLE: f64 = 1e-14;
const FEASIBLE: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-9;
const MAX_SETBACKS: u32 = 8;

#[derive(Clone, Copy)]
struct Floats;

impl Field for Floats {
    type Number = f64;

    fn times(self, a: f64, b: f64) -> f64 {
        a * b
    }

    fn minus(self, a: f64, b: f64) -> f64 {
        a - b
    }

    fn inverse(self, a: f64) -> f64 {
        1.0 / a
    }

    fn size(self, a: f64) -> f64 {
        if a.abs() > NEGLIGIBLE { a.abs() } else { 0.0 }
    }
}

/// The program's matrix, with payoffs measured in its unit.
pub(super) struct Matrix<'a> {
    program: &'a Program,
    columns: Lines<f64>,
    rows: Lines<f64>,
}

/// A right-hand side, and an objective to maximise.
pub(super) struct Goal {
    right: Vec<f64>,
    objective: Vec<f64>,
}

impl<'a> Matrix<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (mut columns, one) = (Lines::default(), UBig::ONE);
        for (index, column) in program.columns.iter().enumerate() {
            for (row, value) in column {
                let is_payoff =
                    index < program.objective && *row as usize >= program.first_payoff_row;
                let value = quotient(value, if is_payoff { &program.unit } else { &one });
                columns.entries.push((*row, value.clamp(-HUGE, HUGE)));
            }
            columns.close();
        }
        let rows = columns.transposed(program.start.len(), |column| column as u32);
        Matrix { program, columns, rows }
    }

    pub fn own_goal(&self) -> Goal {
        let (rows, columns) = (self.program.start.len(), self.program.columns.len());
        Goal {
            right: unit_vector(rows, 0),
            objective: unit_vector(columns, self.program.objective),
        }
    }

    /// The goal for which `basis` has these values and reduced costs.
    pub fn goal_at(&self, basis: &[usize], values: &[f64], costs: &[f64]) -> Goal {
        let mut right = vec![0.0; basis.len()];
        for (&column, value) in
            basis.iter().zip(values).filter(|pair| !self.program.is_free(*pair.0))
        {
            self.columns
                .line(column)
                .iter()
                .for_each(|&(row, entry)| right[row as usize] += entry * value);
        }
        Goal { right, objective: costs.iter().map(|cost| -cost).collect() }
    }

    /// A basis that looks optimal, or else the last sound one on the way.
    pub fn optimise(
        &self,
        goal: &Goal,
        start: &[usize],
        work: &mut Work,
    ) -> Result<Vec<usize>, Stop> {
        let mut sound = start.to_vec();
        let mut simplex = Simplex::new(self, start);
        let (mut setbacks, max_pivots) = (0, 1000 + 20 * self.program.columns.len() as u64);
        while setbacks < MAX_SETBACKS && simplex.pivots < max_pivots {
            let columns = simplex.basis.iter().map(|&column| self.columns.line(column).to_vec());
            if let Some(factors) = Lu::new(Floats, columns.collect()) {
                sound.clone_from(&simplex.basis);
                match simplex.run(
                    goal,
                    Inverse { factors, updates: Lines::default(), pivots: Vec::new() },
                    work,
                )? {
                    Pause::Optimal => break,
                    Pause::Stale => continue,
                    Pause::Stuck => {}
                }
            }
            setbacks += 1;
            simplex.restart(&sound);
        }
        Ok(sound)
    }

    /// `prices · matrix`
    fn priced(&self, prices: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.program.columns.len()];
        for (row, price) in prices.iter().enumerate().filter(|pair| pair.1.abs() > NEGLIGIBLE) {
            self.rows
                .line(row)
                .iter()
                .for_each(|&(column, entry)| sums[column as usize] += price * entry);
        }
        sums
    }
}

fn unit_vector(length: usize, at: usize) -> Vec<f64> {
    let mut vector = vec![0.0; length];
    vector[at] = 1.0;
    vector
}

/// The factors of an earlier basis, and the pivots since.
struct Inverse {
    factors: Lu<Floats>,
    updates: Lines<f64>,
    pivots: Vec<(usize, f64)>,
}

impl Inverse {
    fn solve(&self, right: Vec<f64>) -> Vec<f64> {
        let mut solution = self.factors.solve(right);
        for (step, &(place, pivot)) in self.pivots.iter().enumerate() {
            let value = solution[place] / pivot;
            if value.abs() > NEGLIGIBLE {
                self.updates
                    .line(step)
                    .iter()
                    .for_each(|&(at, entry)| solution[at as usize] -= entry * value);
            }
            solution[place] = value;
        }
        solution
    }

    fn solve_transposed(&self, mut right: Vec<f64>) -> Vec<f64> {
        for (step, &(place, pivot)) in self.pivots.iter().enumerate().rev() {
            let sum: f64 =
                self.updates.line(step).iter().map(|&(at, entry)| entry * right[at as usize]).sum();
            right[place] = (right[place] - sum) / pivot;
        }
        self.factors.solve_transposed(right)
    }

    fn replace(&mut self, place: usize, column: &[f64]) {
        let others = column
            .iter()
            .enumerate()
            .filter(|&(at, entry)| entry.abs() > NEGLIGIBLE && at != place);
        self.updates.entries.extend(others.map(|(at, &entry)| (at as u32, entry)));
        self.updates.close();
        self.pivots.push((place, column[place]));
    }
}

/// Numbers of the form `base + μ · shift`, which must not be negative. A base is infinite where
/// there is no such rule: the value of a free column, and the cost of a basic one.
struct Shifted {
    base: Vec<f64>,
    shift: Vec<f64>,
}

impl Shifted {
    /// The `μ` at which the first number turns negative, and which that is.
    fn first_to_fail(&mut self, mu: f64, jitter: &mut Jitter) -> Option<(f64, usize)> {
        let mut first = None;
        for (at, (&base, shift)) in self.base.iter().zip(&mut self.shift).enumerate() {
            if base < -FEASIBLE {
                // Shifts are ours to choose, so they absorb rounding errors.
                if *shift * mu <= -base {
                    *shift = -base / mu * (1.0 + 1e-7 * jitter.float());
                }
                if first.is_none_or(|(highest, _)| -base > highest * *shift) {
                    first = Some((-base / *shift, at));
                }
            }
        }
        first
    }

    /// The first to reach zero when each falls at `sign` times its rate. Among near ties it is the
    /// fastest, which makes the steadiest pivot (Harris's rule).
    fn blocking(&mut self, mu: f64, rates: &[f64], sign: f64) -> Option<usize> {
        let height = |at: usize| (self.base[at] + mu * self.shift[at]).max(0.0);
        let falling: Vec<usize> = (0..rates.len())
            .filter(|&at| sign * rates[at] > SMALLEST_PIVOT && self.base[at].is_finite())
            .collect();
        let leeway = 1e-5 * mu.min(1.0) + 1e-12;
        let limit = falling
            .iter()
            .map(|&at| (height(at) + leeway) / rates[at].abs())
            .fold(f64::INFINITY, f64::min);
        let near = falling.into_iter().filter(|&at| height(at) / rates[at].abs() <= limit);
        let chosen = near.max_by(|&a, &b| rates[a].abs().total_cmp(&rates[b].abs()))?;
        self.shift[chosen] = self.shift[chosen].max(-self.base[chosen] / mu);
        Some(chosen)
    }

    /// Moves along `rates` until the number `at` is zero, and returns the step's base and shift.
    fn eliminate(&mut self, rates: &[f64], at: usize) -> (f64, f64) {
        let step = (self.base[at] / rates[at], self.shift[at] / rates[at]);
        for ((base, shift), rate) in self.base.iter_mut().zip(&mut self.shift).zip(rates) {
            *base -= step.0 * rate;
            *shift -= step.1 * rate;
        }
        step
    }
}

enum Pause {
    Optimal,
    /// The basis should be factored afresh.
    Stale,
    Stuck,
}

struct Simplex<'a> {
    matrix: &'a Matrix<'a>,
    basis: Vec<usize>,
    /// By place in the basis.
    values: Shifted,
    /// By column.
    costs: Shifted,
    mu: f64,
    jitter: Jitter,
    pivots: u64,
}

impl<'a> Simplex<'a> {
    fn new(matrix: &'a Matrix<'a>, basis: &[usize]) -> Self {
        let zeros = |length| Shifted { base: vec![0.0; length], shift: vec![0.0; length] };
        let (values, costs) = (zeros(basis.len()), zeros(matrix.program.columns.len()));
        let mut simplex = Simplex {
            matrix,
            basis: Vec::new(),
            values,
            costs,
            mu: 0.0,
            jitter: Jitter::default(),
            pivots: 0,
        };
        simplex.restart(basis);
        simplex
    }

    fn restart(&mut self, basis: &[usize]) {
        self.basis = basis.to_vec();
        self.mu = f64::INFINITY;
        self.values.shift.fill_with(|| self.jitter.float());
        self.costs.shift.fill_with(|| self.jitter.float());
    }

    fn recompute(&mut self, goal: &Goal, inverse: &Inverse) {
        self.values.base = inverse.solve(goal.right.clone());
        let prices = inverse
            .solve_transposed(self.basis.iter().map(|&column| goal.objective[column]).collect());
        self.costs.base = self.matrix.priced(&prices);
        self.costs.base.iter_mut().zip(&goal.objective).for_each(|(cost, gain)| *cost -= gain);
        for (place, &column) in self.basis.iter().enumerate() {
            self.costs.base[column] = f64::INFINITY;
            if self.matrix.program.is_free(column) {
                self.values.base[place] = f64::INFINITY;
            }
        }
    }

    /// Pivots for as long as one factorisation serves.
    fn run(&mut self, goal: &Goal, mut inverse: Inverse, work: &mut Work) -> Result<Pause, Stop> {
        const STAGE: &str = "pivoting";
        work.spend(inverse.factors.cost, STAGE, self.pivots)?;
        self.recompute(goal, &inverse);
        let (matrix, size) = (self.matrix, self.basis.len());
        let mut spent_on_updates = 0;
        while inverse.pivots.len() < 200 && spent_on_updates < 2 * inverse.factors.cost {
            let or_if_fresh = |pause| if inverse.pivots.is_empty() { pause } else { Pause::Stale };
            let column_of = |column: usize| {
                let mut right = vec![0.0; size];
                matrix
                    .columns
                    .line(column)
                    .iter()
                    .for_each(|&(row, entry)| right[row as usize] = entry);
                inverse.solve(right)
            };
            let row_of =
                |place: usize| matrix.priced(&inverse.solve_transposed(unit_vector(size, place)));

            let value = self.values.first_to_fail(self.mu, &mut self.jitter);
            let cost = self.costs.first_to_fail(self.mu, &mut self.jitter);
            let pivot = match (value, cost) {
                (Some((mu, place)), _) if cost.is_none_or(|cost| cost.0 < mu) => {
                    self.mu = mu;
                    let row = row_of(place);
                    self.costs
                        .blocking(mu, &row, -1.0)
                        .map(|entering| (place, entering, row, column_of(entering)))
                }
                (_, Some((mu, entering))) => {
                    self.mu = mu;
                    let column = column_of(entering);
                    self.values
                        .blocking(mu, &column, 1.0)
                        .map(|place| (place, entering, row_of(place), column))
                }
                _ => return Ok(or_if_fresh(Pause::Optimal)),
            };
            // The pivot is worked out twice, by row and by column, and the two must agree.
            let Some((place, entering, row, column)) =
                pivot.filter(|(place, entering, row, column)| {
                    (row[*entering] - column[*place]).abs() < 1e-5 * column[*place].abs()
                })
            else {
                return Ok(or_if_fresh(Pause::Stuck));
            };

            (self.values.base[place], self.values.shift[place]) =
                self.values.eliminate(&column, place);
            let (leaving, step) = (self.basis[place], self.costs.eliminate(&row, entering));
            (self.costs.base[leaving], self.costs.shift[leaving]) = (-step.0, -step.1);
            self.costs.base[entering] = f64::INFINITY;
            self.basis[place] = entering;
            inverse.replace(place, &column);

            self.pivots += 1;
            spent_on_updates += inverse.updates.entries.len();
            let solving = inverse.factors.entries() + inverse.updates.entries.len();
            work.spend(
                2 * solving + 4 * (size + row.len()) + matrix.rows.entries.len() / 2,
                STAGE,
                self.pivots,
            )?;
        }
        Ok(Pause::Stale)
    }
}
