mod advice;
mod files;
mod reader;

use dashu::rational::RBig;
use fairground_lang::{Program, Source, compile};
use fairground_solve::{Game, Options, Strategy};

/// Three numbers and three options, for strategies that the tests make up.
const GRID: &str = "players p
enum Move { x, y, z }
let a = pick(0..11)
let b = pick(-3..14)
let c = pick(1..2)
if choose(p, [x, y, z]) == x { pay a + b + c to p }
";

fn program(text: &str) -> Program {
    compile(&Source::new("rules", text)).unwrap()
}

fn explore(program: &Program) -> Game<'_> {
    Game::explore(program, &Options::default()).unwrap()
}

fn best(game: &Game) -> Strategy {
    game.best_play(&Strategy::default(), &Options::default()).unwrap().strategy().clone()
}

fn numbers(game: &Game, situation: usize) -> [i64; 3] {
    let facts = game.situation(situation).facts;
    ["a", "b", "c"].map(|name| {
        facts.iter().find(|fact| fact.name.as_deref() == Some(name)).unwrap().value.to_f64() as i64
    })
}

/// A strategy for [`GRID`] with thresholds, remainders or noise, as the seed decides.
fn made_up(game: &Game, seed: u64) -> Strategy {
    let mut strategy = Strategy::default();
    for situation in 0..game.situations() {
        let [a, b, c] = numbers(game, situation);
        let roll = |salt: i64, bound: u64| (noise(seed, salt as u64) % bound) as i64;
        let option = match seed % 7 {
            0 => i64::from(b > roll(a, 16) - 2),
            1 => i64::from(a + b > roll(0, 12)) * c,
            2 => (b + 12) % (2 + roll(0, 4)) % 3,
            3 => i64::from((roll(a / 2, 5)..roll(a / 2 + 50 * c, 20)).contains(&b)),
            4 => i64::from(a > roll(1, 9) && b < roll(2, 9)) + i64::from(c == 2 && b > a),
            5 => roll(a / 4 * 100 + (b + 3) / 5, 3),
            _ => roll(situation as i64, 3),
        };
        strategy.set(situation, vec![(option as usize, RBig::ONE)]);
    }
    strategy
}

/// SplitMix64.
fn noise(seed: u64, salt: u64) -> u64 {
    let state = (seed << 32 ^ salt).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
