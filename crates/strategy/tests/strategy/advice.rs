use dashu::rational::RBig;
use fairground_solve::{Game, Options, Strategy};
use fairground_strategy::{Passage, Sheet};

use crate::reader::follow;
use crate::{GRID, explore, made_up, noise, numbers, program};

/// The advice on best play, as one line.
fn advice(rules: &str) -> String {
    let program = program(rules);
    let game = explore(&program);
    let play = game.best_play(&Strategy::default(), &Options::default()).unwrap();
    text(&game, play.strategy())
}

fn text(game: &Game, strategy: &Strategy) -> String {
    let passages = Sheet::of_game(game).advice(strategy, &|_| true, None, 60);
    let lines = passages.iter().flat_map(|passage| &passage.lines);
    lines.map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

#[test]
fn following_the_words_plays_the_strategy() {
    let program = program(GRID);
    let game = explore(&program);
    let sheet = Sheet::of_game(&game);
    let (mut tables, mut remarks) = (0, 0);
    for seed in 0..56 {
        let strategy = made_up(&game, seed);
        let wanted = |at: usize| noise(seed + 1000, at as u64) % 4 >= seed % 3;
        for most_lines in [usize::MAX, 0] {
            let passage = &sheet.advice(&strategy, &wanted, None, most_lines)[0];
            for situation in 0..game.situations() {
                let played = ["x", "y", "z"][strategy.get(situation).unwrap()[0].0];
                let told = follow(&passage.lines, numbers(&game, situation));
                let whole = passage.lines.join("\n");
                assert!(told.iter().all(|option| option == played), "seed {seed}:\n{whole}");
                assert!(told.len() == 1 || !passage.is_complete, "seed {seed}:\n{whole}");
            }
            tables += passage.lines.iter().filter(|line| line.contains("as below")).count();
            remarks += usize::from(!passage.is_complete);
        }
    }
    assert!(tables > 10 && remarks > 5, "{tables} tables, {remarks} passages of remarks");
}

#[test]
fn advice_on_best_play_holds_where_that_play_never_comes() {
    let mut unreached = 0;
    for seed in 0..24 {
        let [goal, sides, turns] =
            [(10, 20), (3, 5), (2, 4)].map(|(least, more)| least + noise(seed, more) % more);
        // Pig, with `a` in the bank and `b` at stake.
        let program = program(&format!(
            "players p; enum Move {{ x, y }}
            var a = 0
            for c in 1..{turns} {{
              var b = 0
              while a + b < {goal} {{
                let face = d{sides}
                if face == 1 {{ b = 0; break }}
                b += face
                if choose(p, Move) == y {{ pay c / 100 from p; break }}
              }}
              a += b
            }}
            pay a to p"
        ));
        let game = explore(&program);
        let play = game.best_play(&Strategy::default(), &Options::default()).unwrap();
        for most_lines in [usize::MAX, 0] {
            let advice = Sheet::of_game(&game).advice(
                play.strategy(),
                &|at| play.reaches(at),
                None,
                most_lines,
            );
            let Passage { lines, is_complete, .. } = &advice[0];
            for at in 0..game.situations() {
                let best = ["x", "y"][play.strategy().get(at).unwrap()[0].0];
                let told = follow(lines, numbers(&game, at));
                assert!(told.iter().all(|option| option == best), "seed {seed}: {lines:#?}");
                assert!(told.len() == 1 || !is_complete, "seed {seed}: {lines:#?}");
                unreached += usize::from(!play.reaches(at));
            }
        }
    }
    assert!(unreached > 100);
}

#[test]
fn thresholds_sums_and_remainders_are_found() {
    let program = program(GRID);
    let game = explore(&program);
    let said = |rule: fn([i64; 3]) -> bool| {
        let mut strategy = Strategy::default();
        for at in 0..game.situations() {
            strategy.set(at, vec![(usize::from(rule(numbers(&game, at))), RBig::ONE)]);
        }
        text(&game, &strategy)
    };
    assert_eq!(said(|_| true), "Choose y.");
    assert_eq!(said(|[_, b, _]| b >= 7), "Choose y if b is 7 or more, otherwise x.");
    assert_eq!(said(|[a, b, _]| a + b >= 9), "Choose y if a + b is 9 or more, otherwise x.");
    assert_eq!(said(|[a, ..]| a % 3 == 2), "Choose y if a % 3 is 2, otherwise x.");
}

#[test]
fn probabilities_are_spelled_out_or_rounded() {
    let program = program(GRID);
    let game = explore(&program);
    let said = |shares: &[&str]| {
        let mut strategy = Strategy::default();
        strategy.set(0, shares.iter().map(|share| share.parse().unwrap()).enumerate().collect());
        text(&game, &strategy)
    };
    assert_eq!(said(&["3/5", "2/5"]), "Choose y two times in five, and otherwise x.");
    assert_eq!(said(&["1/3"; 3]), "Choose x, y or z at random, each one time in three.");
    assert_eq!(said(&["11/37", "26/37"]), "Choose x 30% of the time, and otherwise y.");
    assert_eq!(said(&["1/1000", "999/1000"]), "Choose y almost always.");
}

#[test]
fn a_choice_is_named_by_what_it_has_in_common_with_others() {
    let monty = "players guest
        let car = pick(1..3) seen by nobody
        let picked = choose(guest, 1..3)
        let opened = pick(without(1..3, [car, picked]))
        if choose(guest, without(1..3, [opened])) == car { win guest }";
    assert!(
        advice(monty).ends_with(". Choose the option that is not picked."),
        "{}",
        advice(monty)
    );
    // A fresh die is worth 3.5, and 4.25 if it may be rolled once more.
    let total = "players p
        var dice = roll(3, 6)
        for rolled in 1..2 {
          let kept = choose(p, subsets(dice))
          dice = sort(kept + roll(3 - len(kept), 6))
        }
        pay sum(dice) to p";
    let said = advice(total);
    assert!(said.contains("rolled 1, choose all of dice that are 5 or more."), "{said}");
    assert!(said.contains("rolled 2, choose all of dice that are 4 or more."), "{said}");
}

#[test]
fn an_option_that_is_not_always_offered_gets_a_second_best() {
    let rules = "players p
        enum Move { hit, stand, double }
        let total = pick(1..9)
        let moves = pick([[hit, stand], [hit, stand, double]])
        let move = choose(p, moves)
        if move != stand { pay (total - 9/2) * (if move == double { 2 } else { 1 }) to p }
        pay len(moves) to p";
    let said = "Choose double (hit if you cannot) if total is 5 or more, otherwise stand.";
    assert_eq!(advice(rules), said);
}
