//! Takes the floats' basis to an exact optimum: by refinement while that helps, then by pivoting.

use dashu::base::{BitTest, UnsignedAbs};
use dashu::integer::{IBig, UBig};
use dashu::rational::RBig;
use fairground_base::{Stop, Work};
use fairground_linear::{Column, System, Unknown};

use super::float::{HUGE, Matrix};
use super::program::Program;
use crate::numbers::{Fractions, Jitter, quotient};

const MAX_REFINEMENTS: usize = 60;
/// Refinement ends after this many rounds that do not halve the worst error.
const MAX_IDLE_REFINEMENTS: usize = 3;
/// Pivots that leave `μ` where it was, before new shifts are drawn.
const MAX_STALLS: usize = 50;

/// A basis, with its exact values (by place in the basis) and reduced costs (by column).
pub(super) struct Vertex {
    pub basis: Vec<usize>,
    pub values: Fractions,
    pub costs: Fractions,
}

pub(super) fn optimise(program: &Program, work: &mut Work) -> Result<Vertex, Stop> {
    let matrix = Matrix::new(program);
    let guess = matrix.optimise(&matrix.own_goal(), &program.start, work)?;
    let mut vertex = match Vertex::new(program, guess, 2, work)? {
        Some(vertex) => vertex,
        None => Vertex::new(program, program.start.clone(), usize::MAX, work)?
            .expect("the start is a basis"),
    };
    let (mut least_error, mut idle) = (None, 0);
    for _ in 0..MAX_REFINEMENTS {
        let (values, costs) = vertex.in_units(program);
        let worst = |numbers: &Fractions| {
            numbers.numerators.iter().fold(&IBig::ZERO, Ord::min).unsigned_abs()
        };
        let errors = [&values, &costs]
            .map(|numbers| RBig::from_parts(worst(numbers).into(), numbers.denominator.clone()));
        let error = errors.into_iter().fold(RBig::ZERO, Ord::max);
        if error.is_zero() {
            return Ok(vertex);
        }
        if least_error.as_ref().is_none_or(|least| &error + &error < *least) {
            least_error = Some(error);
        } else {
            idle += 1;
        }
        let magnified = |numbers: &Fractions| -> Vec<f64> {
            let scale = Some(worst(numbers))
                .filter(|worst| !worst.is_zero())
                .unwrap_or(numbers.denominator.clone());
            numbers.numerators.iter().map(|number| quotient(number, &scale).min(HUGE)).collect()
        };
        let goal = matrix.goal_at(&vertex.basis, &magnified(&values), &magnified(&costs));
        let guess = matrix.optimise(&goal, &vertex.basis, work)?;
        if idle == MAX_IDLE_REFINEMENTS || guess == vertex.basis {
            break;
        }
        let Some(next) = Vertex::new(program, guess, 2, work)? else { break };
        vertex = next;
    }
    pivot_to_optimum(program, vertex, work)
}

fn system<'a>(
    program: &'a Program,
    basis: &[usize],
    tries: usize,
    work: &mut Work,
) -> Result<Option<System<&'a Column<IBig>>>, Stop> {
    System::new(basis.iter().map(|&column| &program.columns[column]).collect(), tries, work)
}

fn unit_vector(length: usize, at: usize) -> Vec<IBig> {
    (0..length).map(|index| IBig::from(u8::from(index == at))).collect()
}

/// The row of the simplex tableau for one place in the basis.
fn tableau_row(
    program: &Program,
    system: &System<&Column<IBig>>,
    place: usize,
    work: &mut Work,
) -> Result<Fractions, Stop> {
    let prices = system.solve(Unknown::Row, &unit_vector(program.start.len(), place), work)?;
    let numerators = program.columns.iter().map(|column| {
        let terms = column.iter().map(|(row, entry)| (&prices.numerators[*row as usize], entry));
        terms.filter(|term| !term.0.is_zero()).map(|(price, entry)| price * entry).sum()
    });
    Ok(Fractions { numerators: numerators.collect(), denominator: prices.denominator })
}

impl Vertex {
    /// `None` if `basis` seems singular after that many tries.
    fn new(
        program: &Program,
        basis: Vec<usize>,
        tries: usize,
        work: &mut Work,
    ) -> Result<Option<Vertex>, Stop> {
        let Some(system) = system(program, &basis, tries, work)? else { return Ok(None) };
        let values = system.solve(Unknown::Column, &unit_vector(basis.len(), 0), work)?;
        let place = basis.iter().position(|&column| column == program.objective);
        let mut costs =
            tableau_row(program, &system, place.expect("free columns stay basic"), work)?;
        costs.numerators[program.objective] = IBig::ZERO;
        Ok(Some(Vertex { basis, values, costs }))
    }

    /// The values and costs with payoffs measured in the program's unit, and free values as zero.
    fn in_units(&self, program: &Program) -> (Fractions, Fractions) {
        let (mut values, mut costs) = (self.values.clone(), self.costs.clone());
        for (value, &column) in values.numerators.iter_mut().zip(&self.basis) {
            if column < program.objective {
                *value *= &program.unit;
            } else if program.is_free(column) {
                *value = IBig::ZERO;
            }
        }
        costs.numerators[program.objective..].iter_mut().for_each(|cost| *cost *= &program.unit);
        values.denominator *= &program.unit;
        costs.denominator *= &program.unit;
        (values, costs)
    }
}

/// Numbers of the form `base + μ · shift`, as in the float method. `None` is one with no bound.
struct Shifted(Vec<Option<(RBig, RBig)>>);

impl Shifted {
    fn bounded(&self) -> impl Iterator<Item = (usize, &RBig, &RBig)> {
        self.0
            .iter()
            .enumerate()
            .filter_map(|(at, number)| number.as_ref().map(|(base, shift)| (at, base, shift)))
    }

    fn first_to_fail(&self) -> Option<(RBig, usize)> {
        self.bounded()
            .filter(|number| *number.1 < RBig::ZERO)
            .map(|(at, base, shift)| (-base / shift, at))
            .max()
    }

    fn blocking(&self, mu: &RBig, rates: &Fractions, sign: i8) -> usize {
        let rates =
            self.bounded().map(|(at, base, shift)| (&rates.numerators[at] * sign, at, base, shift));
        let falling = rates.filter(|number| number.0 > IBig::ZERO);
        let first = falling
            .map(|(rate, at, base, shift)| ((base + mu * shift) / RBig::from(rate), at))
            .min();
        first.expect("a game's program and its dual are both feasible").1
    }

    fn eliminate(&mut self, rates: &Fractions, at: usize) -> (RBig, RBig) {
        let (base, shift) = self.0[at].take().expect("a pivot is bounded");
        let step = (base / rates.get(at), shift / rates.get(at));
        for (index, number) in self.0.iter_mut().enumerate() {
            if let Some((base, shift)) =
                number.as_mut().filter(|_| !rates.numerators[index].is_zero())
            {
                let rate = rates.get(index);
                *base -= &step.0 * &rate;
                *shift -= &step.1 * rate;
            }
        }
        step
    }
}

/// The self-dual method again, with nothing rounded.
fn pivot_to_optimum(
    program: &Program,
    mut vertex: Vertex,
    work: &mut Work,
) -> Result<Vertex, Stop> {
    let (mut jitter, mut pivots) = (Jitter::default(), 0);
    loop {
        let mut shifted = |base: RBig, is_payoff: bool| {
            (
                base,
                RBig::from(
                    if is_payoff { program.unit.clone() } else { UBig::ONE } * jitter.whole(),
                ),
            )
        };
        let mut basis = vertex.basis;
        let values = basis.iter().enumerate().map(|(place, &column)| {
            (!program.is_free(column))
                .then(|| shifted(vertex.values.get(place), column >= program.objective))
        });
        let mut values = Shifted(values.collect());
        let costs = (0..program.columns.len())
            .map(|column| Some(shifted(vertex.costs.get(column), column < program.objective)));
        let mut costs = Shifted(costs.collect());
        basis.iter().for_each(|&column| costs.0[column] = None);

        let (mut last_mu, mut stalls) = (RBig::ZERO, 0);
        while stalls < MAX_STALLS {
            let (value, cost) = (values.first_to_fail(), costs.first_to_fail());
            let leaves_first = value > cost;
            let Some((mu, failing)) = value.max(cost) else { break };
            let system = system(program, &basis, usize::MAX, work)?.expect("a pivot keeps a basis");
            let column_of = |column: usize, work: &mut Work| {
                let mut right = vec![IBig::ZERO; basis.len()];
                program.columns[column]
                    .iter()
                    .for_each(|(row, entry)| right[*row as usize] = entry.clone());
                system.solve(Unknown::Column, &right, work)
            };
            let (place, entering, row, column) = if leaves_first {
                let row = tableau_row(program, &system, failing, work)?;
                let entering = costs.blocking(&mu, &row, -1);
                (failing, entering, row, column_of(entering, work)?)
            } else {
                let column = column_of(failing, work)?;
                let place = values.blocking(&mu, &column, 1);
                (place, failing, tableau_row(program, &system, place, work)?, column)
            };
            values.0[place] = Some(values.eliminate(&column, place));
            let step = costs.eliminate(&row, entering);
            costs.0[basis[place]] = Some((-step.0, -step.1));
            basis[place] = entering;

            stalls = if mu == last_mu { stalls + 1 } else { 0 };
            let words = 1 + mu.denominator().bit_len() / 64;
            let touched = row
                .numerators
                .iter()
                .chain(&column.numerators)
                .filter(|rate| !rate.is_zero())
                .count();
            (last_mu, pivots) = (mu, pivots + 1);
            work.spend(touched * words * (1000 + 20 * words), "pivoting exactly", pivots)?;
        }
        vertex = Vertex::new(program, basis, usize::MAX, work)?.expect("a pivot keeps a basis");
        if stalls < MAX_STALLS {
            return Ok(vertex);
        }
    }
}
