use dashu::integer::UBig;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::iteration::Iteration;
use super::*;

/// A ring with random shortcuts, and a way out of every tenth state.
fn tangle(size: u32, shortcuts: usize, seed: u64) -> (Matrix<Fraction>, Vec<Fraction>) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut matrix = Matrix::default();
    for state in 0..size {
        let mut targets = vec![Some((state + 1) % size)];
        targets.extend((0..shortcuts).map(|_| Some(rng.random_range(0..size))));
        targets.extend((state % 10 == 0).then_some(None));
        let weights: Vec<u32> = targets.iter().map(|_| rng.random_range(1..10)).collect();
        let total = UBig::from(weights.iter().sum::<u32>());
        let chances = weights.iter().map(|&weight| Fraction::new(weight.into(), total.clone()));
        matrix.push_row(targets.into_iter().zip(chances));
    }
    let known = (0..size).map(|_| Fraction::new(rng.random_range(-5..9).into(), 7u8.into()));
    (matrix, known.collect())
}

fn work() -> Work<'static> {
    Work::new(u64::MAX, &|_, _| true)
}

fn assert_solves(
    matrix: &Matrix<Fraction>,
    direction: Direction,
    known: &[Fraction],
    x: &[Fraction],
) {
    let mut sums = known.to_vec();
    for state in 0..matrix.len() {
        for (target, chance) in matrix.row(state) {
            match direction {
                Direction::Forward => sums[*target as usize].add_product(&x[state], chance),
                Direction::Backward => sums[state].add_product(&x[*target as usize], chance),
            };
        }
    }
    for (state, sum) in sums.iter().enumerate() {
        assert!(sum.compare(&x[state].times(&matrix.outflow(state))).is_eq(), "state {state}");
    }
}

#[test]
fn both_exact_methods_satisfy_the_equations() {
    for (size, shortcuts, is_lifted) in [(1, 1, false), (12, 2, false), (150, 4, true)] {
        let (matrix, known) = tangle(size, shortcuts, size.into());
        let solver = ExactSolver::new(&matrix, &mut work()).unwrap();
        assert_eq!(matches!(solver, ExactSolver::Lifted { .. }), is_lifted);
        for direction in [Direction::Forward, Direction::Backward] {
            let x = solver.solve(direction, known.clone(), &mut work()).unwrap();
            assert_solves(&matrix, direction, &known, &x);
        }
    }
}

#[test]
fn proven_floats_hold_the_exact_solution_tightly() {
    for seed in 0..40 {
        let (matrix, known) = tangle(1 + seed as u32, seed as usize % 4, seed);
        let solver = ExactSolver::new(&matrix, &mut work()).unwrap();
        let exact = solver.solve(Direction::Forward, known.clone(), &mut work()).unwrap();
        let prover = Ball::solver(matrix.map(Ball::of), &mut work()).unwrap();
        let balls =
            Ball::visits(&prover, known.iter().map(Ball::of).collect(), &mut work()).unwrap();
        for (ball, exact) in balls.iter().zip(&exact) {
            assert!(ball.holds(exact) && ball.radius < 1e-9, "seed {seed}: {ball:?}");
        }
    }
}

#[test]
fn iteration_agrees_with_elimination() {
    let (matrix, known) = tangle(300, 3, 1);
    let (matrix, known) = (matrix.map(f64::of), known.iter().map(f64::of).collect::<Vec<_>>());
    for direction in [Direction::Forward, Direction::Backward] {
        let solver = FloatSolver::new(&matrix, direction, &mut work()).unwrap();
        assert!(matches!(solver, FloatSolver::Eliminated(_)));
        let direct = solver.solve(direction, known.clone(), &mut work()).unwrap();
        let (iterated, settled) =
            Iteration::new(&matrix, direction).solve(&known, 500, &mut work()).unwrap();
        assert!(settled && direct.iter().zip(iterated).all(|(a, b)| (a - b).abs() < 1e-9));
    }
}

#[test]
fn a_tangle_too_large_to_eliminate_is_still_proven() {
    let (matrix, _) = tangle(5_000, 4, 2);
    let prover = Ball::solver(matrix.map(Ball::of), &mut work()).unwrap();
    let mut inflow = vec![Ball::default(); matrix.len()];
    inflow[1] = Ball::point(1.0);
    let mut leaving = Ball::default();
    for (visits, leak) in
        Ball::visits(&prover, inflow, &mut work()).unwrap().iter().zip(&matrix.leaks)
    {
        leaving.add_product(visits, &Ball::of(leak));
    }
    assert!(leaving.holds(&Fraction::ONE) && leaving.radius < 1e-9, "{leaving:?}");
}
