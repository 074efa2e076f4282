//! A roll as the die of another.

use crate::rounds::{assert_errors, assert_odds, compiled, odds_of, rules};

#[test]
fn a_plain_die_is_its_number_of_sides() {
    for call in ["sum(roll(40, @))", "sum(reroll(3, @, [1]))", "explode(2, @, 1)"] {
        let code =
            |die| compiled(&rules(&format!("let t = {}; report t", call.replace('@', die)))).code;
        assert_eq!(format!("{:?}", code("d6")), format!("{:?}", code("6")));
    }
}

#[test]
fn a_roll_is_the_die_with_its_faces() {
    let start = "fn best() { return max(roll(2, 2)) }
        fn plus(n) { return d2 + n }
        var one = 1\n";
    // Those that read `one` are rolled one by one, and the others are listed beforehand.
    let dice = [
        ("2d2", "[2, 3, 3, 4]"),
        ("d3 - 2", "[-1, 0, 1]"),
        ("best()", "[1, 2, 2, 2]"),
        ("explode(1, 2, 1)", "[1, 1, 3, 4]"),
        ("d2 + pick([0, 2])", "[1, 2, 3, 4]"),
        ("2d2 * one", "[2, 3, 3, 4]"),
        ("plus(one)", "[2, 3]"),
        ("sum(roll(one + 1, d2 * one))", "[2, 3, 3, 4]"),
    ];
    for (die, faces) in dice {
        for call in ["roll(3, @)", "roll(d2 + 1, @)", "reroll(2, @, [1, 2])"] {
            for reports in ["t = sum(xs)", "a = xs[0], b = xs[1]", "n = count(xs, 3), m = max(xs)"]
            {
                let odds = |die| {
                    let call = call.replace('@', die);
                    odds_of(&rules(&format!("{start}let xs = {call}; report {reports}")))
                };
                assert_eq!(odds(die), odds(faces), "{die} in {call}");
            }
        }
    }
}

#[test]
fn a_roll_explodes_on_its_top_face() {
    let twice = "2: 1/4, 3: 1/2, 6: 1/16, 7: 1/8, 8: 1/16";
    assert_odds(&[
        ("let t = explode(1, 2d2, 1); report t", twice),
        ("fn die() { return d2 + d2 }; let t = explode(1, die(), 1); report t", twice),
        ("var n = 2; let t = explode(1, sum(roll(n, 2)), 1); report t", twice),
        ("var n = 3; let t = explode(1, n - d2, 1); report t", "1: 1/2, 3: 1/4, 4: 1/4"),
    ]);
}

#[test]
fn other_chance_is_a_size() {
    assert_odds(&[(
        "let xs = roll(2, pick([1, 2])); report t = sum(xs)",
        "2: 5/8, 3: 1/4, 4: 1/8",
    )]);
    let chosen =
        rules("players p; fn f() { return d2 }; let t = sum(roll(2, choose(p, 1..2))); report t");
    assert_eq!(odds_of(&chosen.strategy("f")), "2 0: 5/8, 3 0: 1/4, 4 0: 1/8");
}

#[test]
fn faults_are_explained() {
    let nested = format!("let x = {}2d2{}", "sum(reroll(1, ".repeat(40), ", [1]))".repeat(40));
    assert!(crate::rounds::assert_error(&rules(&nested), "…", "more parts").is_limit());
    assert_errors(&[
        ("let x = explode(1, explode(1, 6))", "explode(1, 6)", "top face"),
        ("let x = roll(-1, 2d6)", "roll(-1, 2d6)", "negative"),
        ("var k = 1; let x = roll(1/2, d6 + k)", "roll(1/2, d6 + k)", "whole number"),
    ]);
}
