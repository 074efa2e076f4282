//! Seeded random games with perfect recall.

use std::hash::{DefaultHasher, Hash, Hasher};

use dashu::rational::RBig;

use crate::games::Game;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    pub fn within(&mut self, size: usize) -> RBig {
        RBig::from(self.below(2 * size + 1) as i64 - size as i64)
    }
}

pub fn ten_to(power: usize) -> RBig {
    RBig::from(10).pow(power as isize)
}

#[derive(Clone, Copy, Debug)]
pub enum Numbers {
    /// Few different payoffs, so that there are many ties.
    Tied,
    Plain,
    /// Differences that floats cannot see.
    Close,
    /// Sizes too far apart for floats to add.
    Wild,
}

impl Numbers {
    pub const ALL: [Numbers; 4] = [Numbers::Tied, Numbers::Plain, Numbers::Close, Numbers::Wild];

    pub fn payoff(self, random: &mut Random) -> RBig {
        match self {
            Numbers::Tied => random.within(1),
            Numbers::Plain => random.within(50) / RBig::from(1 + random.below(4)),
            Numbers::Close => random.within(1) + random.within(9) / ten_to(30),
            Numbers::Wild => {
                random.within(9) * ten_to([0, 25, 30, 30, 40, 60][random.below(6)]) / ten_to(30)
            }
        }
    }

    fn weight(self, random: &mut Random) -> RBig {
        let power = if matches!(self, Numbers::Wild) { 12 * random.below(2) } else { 0 };
        RBig::from(random.below(4)) / ten_to(power)
    }
}

pub fn game(seed: u64, depth: usize, numbers: Numbers) -> Game {
    grow(&mut Random(seed), seed, depth, numbers, [String::new(), String::new()])
}

fn grow(
    random: &mut Random,
    seed: u64,
    depth: usize,
    numbers: Numbers,
    knows: [String; 2],
) -> Game {
    if depth == 0 || random.below(12) == 0 {
        return Game::Leaf(numbers.payoff(random));
    }
    let mover = (seed as usize + depth + usize::from(random.below(8) == 0)) % 3;
    // The number of actions may depend only on what the mover knows.
    let mut hasher = DefaultHasher::new();
    (seed, knows.get(mover), depth * (mover / 2)).hash(&mut hasher);
    let count = [1, 2, 2, 2, 2, 3, 3, 3][hasher.finish() as usize % 8];
    let sees = [0, 1].map(|player| player == mover || random.below(4) == 0);
    let children: Vec<Game> = (0..count)
        .map(|action| {
            let told = |player: usize| format!("{} {mover}:{action}", knows[player]);
            let knows = [0, 1]
                .map(|player| if sees[player] { told(player) } else { knows[player].clone() });
            grow(random, seed, depth - 1, numbers, knows)
        })
        .collect();
    if mover < 2 {
        return Game::Move(mover, knows[mover].clone(), children);
    }
    let mut weights: Vec<RBig> = (0..count).map(|_| numbers.weight(random)).collect();
    weights[random.below(count)] += RBig::ONE;
    let total = weights.iter().fold(RBig::ZERO, |sum, weight| sum + weight);
    Game::Chance(weights.into_iter().map(|weight| weight / &total).zip(children).collect())
}
