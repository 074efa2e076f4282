//! One outcome may stand for many, but the odds must be those of every outcome.

use crate::random_programs::{Recipe, random_program};
use crate::rounds::{Listing, compiled, play, rules};

/// Gives whether any outcomes were merged.
fn compare(text: &str) -> bool {
    let program = compiled(&rules(text));
    match (play(&program, Listing::Pooled), play(&program, Listing::Every)) {
        (Ok((pooled, fewer)), Ok((every, all))) => {
            assert!(pooled == every, "the odds differ in\n{text}");
            fewer < all
        }
        (Err(_), Err(_)) => false,
        _ => panic!("only one listing finds an error in\n{text}"),
    }
}

#[test]
fn random_rules_have_the_same_odds_and_choices_either_way() {
    let mut merged = 0;
    let n: u64 = std::env::var("N").map_or(600, |n| n.parse().unwrap());
    for seed in 0..n {
        let recipe = Recipe {
            choosers: (seed % 3 / 2) as usize,
            faults: seed % 4 == 0,
            ..Recipe::default()
        };
        merged += usize::from(compare(&random_program(seed, recipe)));
    }
    println!("{merged} {}", random_program(5, Recipe::default()));
    assert!(merged > 200, "only {merged} programs had outcomes merged");
}
