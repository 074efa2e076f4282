//! Holds both methods to a search of every pure strategy, on small games with cycles.

use std::fmt::Write;

use fairground_base::Number;
use fairground_lang::{Source, compile};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::{Game, Strategy};

/// Places that lead to one another at random. Payments are made on the way out, and with
/// `tolls` the first player also pays for some steps.
fn maze(seed: u64, places: u32, players: usize, tolls: bool) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut rules = "players a, b\npay 0 from b to a\nvar at = 0\nloop {\n".to_owned();
    for place in 0..places {
        let mover = ["choose(a, ", "pick(", "choose(b, "][rng.random_range(0..=players)];
        writeln!(rules, "if at == {place} {{\nlet way = {mover}[0, 1])").unwrap();
        for way in 0..2 {
            let (prize, next) = (rng.random_range(-2..3), rng.random_range(0..places));
            match rng.random_range(0..6) {
                0 | 1 => writeln!(rules, "if way == {way} {{ pay {prize} from b to a; stop }}"),
                2 if tolls => {
                    writeln!(rules, "if way == {way} {{ pay 1 from a to b; at = {next} }}")
                }
                _ => writeln!(rules, "if way == {way} {{ at = {next} }}"),
            }
            .unwrap();
        }
        rules += "continue\n}\n";
    }
    rules + "}\n"
}

fn rank(number: Number) -> (i8, RBig) {
    match number {
        Number::Exact(value) => (0, value),
        Number::Infinite(Sign::Negative) => (-1, RBig::ZERO),
        other => panic!("{other:?}"),
    }
}

/// What the first player gets when bit `s` gives the option in situation `s`.
fn outcome(game: &Game, picks: u32) -> (i8, RBig) {
    let mut strategy = Strategy::default();
    (0..game.situations()).for_each(|situation| strategy.pick(situation, picks >> situation & 1));
    rank(game.best_play(&strategy, &Options::default()).unwrap().value())
}

#[test]
fn best_play_is_a_saddle_point_among_pure_strategies() {
    let (mut stalls, mut infinite) = (0, 0);
    for seed in 0..600 {
        let rules = maze(seed, 2 + seed as u32 % 6, 1 + seed as usize % 2, seed % 4 < 2);
        let program = compile(&Source::new("maze", &rules)).unwrap();
        let game = Game::explore(&program, &Options::default()).unwrap();
        let play = game.best_play(&Strategy::default(), &Options::default()).unwrap();
        let mask = |test: &dyn Fn(usize) -> bool| {
            (0..game.situations()).map(|s| u32::from(test(s)) << s).sum::<u32>()
        };
        let best = mask(&|situation| play.strategy().get(situation).unwrap()[0].0 == 1);
        let first = mask(&|situation| game.situation(situation).player == 0);
        let value = rank(play.value());
        assert_eq!(outcome(&game, best), value, "{rules}");
        for picks in 0..1 << game.situations() {
            if (picks ^ best) & !first == 0 {
                assert!(outcome(&game, picks) <= value, "{rules}");
            } else if (picks ^ best) & first == 0 {
                assert!(outcome(&game, picks) >= value, "{rules}");
            }
        }
        stalls += usize::from(!play.warnings().is_empty());
        infinite += usize::from(value.0 != 0);
    }
    assert!(stalls > 30 && infinite > 5, "{stalls} stalls, {infinite} infinite");
}

#[test]
fn the_bounds_hold_the_exact_values_tightly() {
    for seed in 0..500 {
        let rules = maze(seed, 2 + seed as u32 % 80, 1 + seed as usize % 2, seed % 4 < 2);
        let program = compile(&Source::new("maze", &rules)).unwrap();
        let options = Options::default();
        let game = Game::explore(&program, &options).unwrap();
        let objective = Objective::new(&game.states, 0, Some(1));
        let problem = Problem::new(game.graph(), &objective);
        let mut values = Values::bounded(&problem, &mut options.unlimited()).unwrap();
        let rates: Vec<bool> =
            game.graph().nodes().map(|n| values.rates.contains_key(&n)).collect();
        values.make_exact(&problem, &mut options.unlimited()).unwrap();
        for node in game.graph().nodes() {
            assert_eq!(values.rates.contains_key(&node), rates[node as usize], "{rules}");
            let at = problem.position(node);
            let (ball, exact) = (values.bounds[at], &values.exact.as_ref().unwrap()[at]);
            assert!(
                rates[node as usize] || ball.holds(exact) && ball.radius < 1e-7,
                "{ball:?}\n{rules}"
            );
        }
    }
}
