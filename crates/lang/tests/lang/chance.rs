//! Each kind of chance event, and the faults that a round can reach.

use crate::rounds::{assert_errors, assert_odds};

#[test]
fn chance_happens_anew_each_time_and_gives_a_plain_value() {
    assert_odds(&[
        ("let x = d2; report t = x + x", "2: 1/2, 4: 1/2"),
        ("let t = d2 + d2; report t", "2: 1/4, 3: 1/2, 4: 1/4"),
        ("let xs = [d2; 3]; report t = sum(xs)", "3: 1/2, 6: 1/2"),
        ("let xs = [d2 for i in 1..2]; report t = xs[0] - xs[1]", "-1: 1/4, 0: 1/2, 1: 1/4"),
    ]);
}

#[test]
fn dice() {
    assert_odds(&[
        ("let t = 3d3; report t", "3: 1/27, 4: 1/9, 5: 2/9, 6: 7/27, 7: 2/9, 8: 1/9, 9: 1/27"),
        ("let t = 0d6 + 5d1; report t", "5"),
        ("let xs = roll(2, 2); report a = xs[0], b = xs[1]", "1 1: 1/4, 1 2: 1/2, 2 2: 1/4"),
        ("let xs = roll(2, [5, 0, 0]); report t = sum(xs)", "0: 4/9, 5: 4/9, 10: 1/9"),
        (
            "enum F { hit, miss }; let xs = roll(2, [miss, hit]); report x = xs[0]",
            "hit: 3/4, miss: 1/4",
        ),
        ("let xs = roll(0, 6) + roll(0, []); report none = xs == []", "true"),
        (
            "fn r(die) { return roll(1, die)[0] }; let a = r(1); let b = r([true]); report a, b",
            "1 true",
        ),
    ]);
}

#[test]
fn coins_and_picks() {
    assert_odds(&[
        ("let x = chance(0.3); report x", "false: 7/10, true: 3/10"),
        ("let x = chance(0); let y = chance(1); report x, y", "false true"),
        ("let x = pick([2, 1, 2]); report x", "1: 1/3, 2: 2/3"),
        ("let x = pick(-1..0); report x", "-1: 1/2, 0: 1/2"),
        ("let x = pick([1, 2, 3, 1], [1/2, 0, 1, 0.25]); report x", "1: 3/7, 3: 4/7"),
    ]);
}

#[test]
fn a_draw_takes_the_first_match_out_of_its_deck() {
    assert_odds(&[
        (
            "var d = [2, 1, 2]; let x = draw(d); report x, a = d[0], b = d[1]",
            "1 2 2: 1/3, 2 1 2: 2/3",
        ),
        (
            "var d = [2, 1, 2]; let h = draw(d, 2); report a = h[0], left = d[0]",
            "1 2: 2/3, 2 1: 1/3",
        ),
        ("var d = [1]; let h = draw(d, 0); draw(d); report a = len(h), b = len(d)", "0 0"),
        ("var ds = [[1], [2]]; let x = draw(ds[1]); report x, n = len(ds[1])", "2 0"),
        (
            "fn deal(var d) { return draw(d) }; var d = 1..2; let t = deal(d) + deal(d); report t",
            "3",
        ),
    ]);
}

#[test]
fn exploding_rerolled_and_shuffled() {
    assert_odds(&[
        ("let t = explode(1, 2, 2); report t", "1: 1/2, 3: 1/4, 5: 1/8, 6: 1/8"),
        ("let t = explode(2, 2, 0); report big = t > 2", "false: 1/4, true: 3/4"),
        ("let xs = reroll(1, 3, [1]); report x = xs[0]", "1: 1/9, 2: 4/9, 3: 4/9"),
        (
            "let xs = shuffle([1, 1, 2]); report a = xs[0], b = xs[1]",
            "1 1: 1/3, 1 2: 1/3, 2 1: 1/3",
        ),
    ]);
}

#[test]
fn a_fault_is_an_error_if_a_round_can_reach_it() {
    assert_errors(&[
        ("let x = [1][d2 - 1]", "[1][d2 - 1]", "out of range"),
        ("var xs = [1]; xs[d2] = 0", "xs[d2] = 0", "out of range"),
        ("let x = [1][d2 - 2]", "[1][d2 - 2]", "len(xs) - 1"),
        ("let x = [1, 2][0..d2]", "[1, 2][0..d2]", "out of range"),
        ("let x = 1 / (d2 - 1)", "1 / (d2 - 1)", "division by zero"),
        ("let x = 1 % (d2 - 1)", "1 % (d2 - 1)", "division by zero"),
        ("let x = 0 ^ -d2", "0 ^ -d2", "division by zero"),
        ("let x = 2 ^ (d2 / 2)", "2 ^ (d2 / 2)", "whole number"),
        ("let x = roll(d2 / 2, 6)", "roll(d2 / 2, 6)", "whole number"),
        ("let x = roll(-1, 6)", "roll(-1, 6)", "negative"),
        ("let x = roll(1, 0)", "roll(1, 0)", "0 sides"),
        ("let x = roll(1, [])", "roll(1, [])", "no faces"),
        ("let x = [0; d2 / 2]", "[0; d2 / 2]", "whole number"),
        ("for i in 1..d2 / 2 { }", "1..d2 / 2", "whole number"),
        ("let x = highest([1], -d2)", "highest([1], -d2)", "negative"),
        ("let x = min([])", "min([])", "empty"),
        ("let x = pick([])", "pick([])", "empty"),
        ("let x = pick(2..1)", "pick(2..1)", "empty"),
        ("var d = []; draw(d)", "draw(d)", "empty deck"),
        ("var d = [1]; draw(d, 2)", "draw(d, 2)", "2 cards"),
        ("players a; let x = choose(a, [])", "choose(a, [])", "empty"),
        ("let x = chance(30)", "chance(30)", "outside 0..1"),
        ("let x = chance(-0.1)", "chance(-0.1)", "outside 0..1"),
        ("let x = pick([1], [-1])", "pick([1], [-1])", "negative"),
        ("let x = pick([1], [0])", "pick([1], [0])", "every weight is 0"),
        ("let x = pick([1], [1, 2])", "pick([1], [1, 2])", "2 weights"),
        ("players a; let x = 1 / choose(a, [1, 0])", "1 / choose(a, [1, 0])", "division by zero"),
        ("fn f(x) { if x > 1 { return 1 } }; let y = f(d2)", "f", "without returning"),
        ("let (a, b) = roll(3, 2)", "let (a, b) = roll(3, 2)", "cannot fill"),
    ]);
}

#[test]
fn an_outcome_of_probability_0_cannot_be_reached() {
    assert_odds(&[
        ("if chance(0) { let x = 1 / 0 }; report ok = true", "true"),
        ("let x = 1 / pick([0, 1], [0, 1]); report x", "1"),
        ("param n = 0; if n == 0 { stop }; let x = 1 / n; report ok = true", "true"),
    ]);
}
