//! Native code against the interpreter, which defines the language.

use fairground_lang::Value;

use crate::random_programs::{Recipe, random_program};
use crate::{program, rounds, run, run_both};

/// Turns a list of numbers into one, so that a report shows a change to any element.
const DIGEST: &str = "
fn digest(xs) {
  var total = len(xs)
  for x in xs { total = (total * 31 + floor(x * 60)) % 1000003 }
  return total
}
";

#[track_caller]
fn assert_native(rules: &str) {
    let simulation = run_both(&program(&format!("{DIGEST}{rules}")), &rounds(400)).unwrap();
    assert_eq!(simulation.interpreted, 0, "native code gave up in:\n{rules}");
}

#[test]
fn random_rules_give_the_same_rounds_and_the_same_errors() {
    let programs = std::env::var("RANDOM_PROGRAMS").map_or(40, |count| count.parse().unwrap());
    let (mut played, mut interpreted, mut faulty) = (0, 0, 0);
    for seed in 0..programs {
        let recipe = Recipe {
            given: seed % 3 == 0,
            cycles: seed % 2 == 0,
            faults: seed % 4 == 1,
            ..Recipe::default()
        };
        match run_both(&program(&random_program(seed, recipe)), &rounds(100)) {
            Ok(simulation) => {
                (played, interpreted) =
                    (played + simulation.rounds, interpreted + simulation.interpreted)
            }
            Err(_) => faulty += 1,
        }
    }
    assert!(faulty > 0 && interpreted * 20 < played, "{faulty} faulty, {interpreted} of {played}");
}

#[test]
fn arithmetic() {
    assert_native(
        "let a = pick(-9..9); let b = pick([-7, -2, -1, 1, 3, 8])
        let p = a / b; let q = pick([-5/2, 1/3, 2, 7/4])
        report wholes = digest([a // b, a % b, a // 4, a % 4, a // -3, a * b, a - b, -a, abs(a), a ^ 3, min(a, b, 2)])
        report fractions = digest([p + q, p - q, p * q, p / q, p // q, p % q, q ^ b, abs(p), floor(p), ceil(p)])
        report extremes = max(p, q, 1/7) - min(p, a) + sum([p, q, a]) + min([p, q]) * max([q, a])
        report orders = count([p < q, p <= a, p == a, q != 2, p > 1/2, p >= q, p in [1, 2], q in [p, 1/3]], true)
        report exact = p",
    );
}

#[test]
fn fractions_are_reduced_before_they_overflow() {
    assert_native(
        "players a, b
        var total = 0
        var share = 1
        for i in 1..200 {
          total += pick([1/2, 1/3, 1/5])
          share = share * 7 / 3 * 3 / 7
          if chance(share * 2 / 3) { pay 1 / d4 from pick([a, b]) to b }
        }
        report total = total + share",
    );
}

#[test]
fn lists() {
    assert_native(
        "let xs = [d6 for i in 1..pick(0..20)]; let ys = roll(3, [1/2, 2, 3]); let n = pick(0..4)
        report ordered = digest(sort(xs) + unique(xs) + highest(xs, n) + lowest(xs + ys, n) + unique(ys))
        report parts = digest(without(xs, ys) + without(ys, xs) + [n; n] + (n..3) + ys[1..] + ys[0..n - 2])
        report found = count(xs, n) + count(ys, 1/2) + max(xs + [0]) + min(xs + [9]) + sum(xs)
        report truths = count([xs < ys, ys == [1/2, 2, 3], n in xs, any([x > 5 for x in xs]), all([x > 1 for x in xs])], true)
        report sets = digest([digest(set) for set in subsets(lowest(xs, 5) + ys[0..0])])",
    );
}

#[test]
fn nested_lists_and_tuples() {
    assert_native(
        "enum Suit { hearts, spades }
        var grid = [[0; 3]; 3]
        let before = grid
        for i in 1..4 { grid[d3 - 1][d3 - 1] += d4 / 2 }
        let row = grid[1]
        grid[1][1] = 99
        grid[0] = grid[2]
        grid[2][0] = 77
        var cards = [(suit, rank) for suit in [hearts, spades] for rank in 1..3]
        let (suit, rank) = draw(cards)
        let (low, high) = draw(cards, 2)
        report kept = digest(before[1] + row + grid[0] + grid[2] + max(grid) + min(row, grid[0]) + sort(grid)[1])
        report suit
        report rest = rank + len(unique(grid + grid)) + count(grid, row) + len(without(cards, [low, (spades, 1)]))
        report order = low < high and (hearts, 2) in cards",
    );
}

#[test]
fn a_changed_list_leaves_its_copies_alone() {
    assert_native(
        "fn mark(var xs, ys) { xs[0] += d6; return ys[0] }
        fn same(xs) { return xs }
        fn changed(xs) { var copy = xs; copy[1] = 50; return copy }
        fn take(var deck) { return draw(deck) }
        var xs = [d6, d6, d6]
        let early = xs
        var met = [mark(xs, xs)]
        let passed = same(xs)
        xs[2] = 40
        let other = changed(xs)
        let nested = [xs]
        for x in xs { xs[2] += x; met += [x] }
        var ys = xs
        ys += ys
        ys = without(ys, [take(xs)])
        var own = [1, 2, 3]
        own[d3 - 1] = 0
        var zs = ys
        zs = without(zs, zs)
        report all = digest(early + met + passed + other + nested[0] + xs + ys + zs) + own[0] + own[1]",
    );
}

#[test]
fn every_kind_of_chance() {
    assert_native(
        "var deck = 1..9
        let n = d4
        let dice = [d1, 2d6, 12d6, 13d6, 3d1000000, d8, 30d20, pick(n..2 * n), pick(-5..5), pick(0..n)]
        let pools = roll(n, 6) + roll(0, 6) + roll(20, n) + roll(n, [5, 5, 1/2]) + reroll(n, 6, [1, 2]) + [explode(n, 4)]
        let coins = [chance(1/2), chance(0), chance(1), chance(n / 4), chance((5/6) ^ 40), chance(n // 4)]
        let weighted = [pick(1..3, [1, 0, 2]), pick([1, 2], [0.001, 0.0001]), pick([1, 2], [123456, 654321]),
          pick([1, 2, 3], [n, 0, 1]), pick([1, 2], [1 / n, 1 / 3])]
        let cards = [draw(deck)] + draw(deck, n) + shuffle(deck) + pick([[1], [2, 3]])
        report all = digest(dice + pools + weighted + cards + [if coin { 1 } else { 0 } for coin in coins])",
    );
}

#[test]
fn calls() {
    assert_native(
        "players a, b, c
        fn burst() { let x = d4; return if x == 4 { x + burst() } else { x / 2 } }
        fn count_down(n, total) { if n == 0 { return total }; return count_down(n - 1, total + 1) }
        fn halves(n) { if n == 1 { return 1 }; return finally(n) }
        fn finally(n) { return n / 2 }
        fn risk(p) { given d6 > 1; if d6 == 1 { win p }; pay 1 from p to next(p) }
        fn many(x1, x2, x3, x4, x5, x6, x7, x8, x9) { return [x1, x2, x3, x4, x5, x6, x7, x8, x9] }
        var total = 0
        total = burst() + count_down(d20, 0) + halves(d3) + digest(many(1, d2, 3, 4, 1/2, 6, 7, 8, d9))
        risk(pick([a, b, c]))
        report total",
    );
}

#[test]
fn tail_calls_take_no_stack() {
    let rules = "fn down(n) { if n == 0 { return d6 }; return down(n - 1) }\nlet x = down(300000 + d2)\nreport x";
    assert_eq!(run(&program(rules), &rounds(3)).unwrap().interpreted, 0);
}

#[test]
fn short_branches() {
    assert_native(
        "players a, b
        var xs = [0, 0, 0]; var none = [0; d2 - 1]
        var x = 1 / d2; var y = 0; var turn = a; var hits = 0
        for step in 1..6 {
          let i = pick(-1..4)
          if i < len(none) and i >= 0 { none[i] = 1 }
          if i == 1 { xs[i] = step; y += 1 } else { y -= i }
          if i >= 3 { x = 2; hits += i } else if i < 0 { turn = next(turn) }
          if i in 0..2 { xs[i] = y }
          if chance(1/2) { pay y from turn } else { pay 1 to turn; continue }
          y = if y > 3 { 0 } else { max(y, i) }
        }
        report all = x + y + xs[0] + 10 * xs[1] + 100 * xs[2] + sum(none)
        report hits",
    );
}

#[test]
fn marks_in_a_list() {
    assert_native(
        "var hit = [false; 6]; var up = [true; 6]; var count = 0
        for step in 1..5 {
          var i = pick(0..4)
          if not hit[i] { count += 1; hit[i] = true }
          if up[i] { up[i] = false; count += 10 } else { up[i] = true }
          if hit[i + 1] { hit[i + 1] = true; count += 100 }
          if up[i] { i += 1; up[i] = false }
          if not up[i] { up[5] = true; up[i] = true } else { up[5] = false }
        }
        report all = count * 5000 + sum([2 ^ i * (if hit[i] { 1 } else { 0 } + if up[i] { 64 } else { 0 }) for i in 0..5])",
    );
}

#[test]
fn an_overflow_is_played_again_exactly() {
    let operations = [
        "top + n",
        "top - 1 + n * n",
        "bottom - n",
        "n - bottom",
        "top * n",
        "-(bottom + n - 1)",
        "abs(bottom + n - 1)",
        "(bottom + n - 1) // (0 - n)",
        "n / (bottom + n - 1)",
        "(top / n) * (top / 3)",
        "1 / top + 1 / (top - n)",
        "(n + 1) ^ 63",
        "sum([top, n])",
        "[bottom + n][0]",
        "len(bottom + n..bottom + 5)",
        "ceil((bottom + n - 1) / 3)",
        "10 ^ 30 + n",
        "[10 ^ 30, 1][n - 1]",
        "pick(bottom..top)",
        "pick(n..top)",
    ];
    for operation in operations {
        let rules = format!(
            "let top = 2 ^ 63 - 1; let bottom = -(2 ^ 63); let n = d2\nlet x = {operation}\nreport x"
        );
        assert!(run_both(&program(&rules), &rounds(20)).unwrap().interpreted > 0, "{operation}");
    }
    let doubling =
        program("players p\nvar x = 1\nfor i in 1..62 + d2 { x *= 2; pay x to p }\nreport x");
    let values = Vec::from_iter(
        run_both(&doubling, &rounds(20)).unwrap().reports[0]
            .histogram
            .iter()
            .map(|bar| doubling.show(&bar.0)),
    );
    assert_eq!(values, ["9223372036854775808", "18446744073709551616"]);
}

#[test]
fn faults_are_those_of_the_interpreter() {
    let faults = [
        ("[1, 2][n]", "out of range"),
        ("[1, 2][n - 2]", "out of range"),
        ("[1, 2][n / 2]", "whole number"),
        ("1 / (n - 1)", "division by zero"),
        ("1 % (n - 1)", "division by zero"),
        ("(1/2) // (n - 1)", "division by zero"),
        ("(n - 1) ^ -1", "division by zero"),
        ("2 ^ (n / 2)", "exponent"),
        ("min([0; n - 1])", "empty list"),
        ("pick([0; n - 1])", "empty list"),
        ("pick(2..n)", "empty list"),
        ("pick([1, 2], [n - 2, 3])", "negative"),
        ("pick([1, 2], [0, n - 1])", "every weight"),
        ("pick([1; n], [1, 2])", "weights"),
        ("pick([1, 2], [0, 0])", "every weight"),
        ("chance(n * 0.6)", "outside"),
        ("chance(1 - n)", "outside"),
        ("chance(2)", "outside"),
        ("len(roll(n - 2, 6))", "negative"),
        ("len(roll(1, n - 1))", "sides"),
        ("len(roll(1, [0; n - 1]))", "no faces"),
        ("len(highest([1], n - 2))", "negative"),
        ("len([1, 2][0..n])", "out of range"),
        ("len([[n; 2000]; 2000])", "limit"),
        ("len(subsets(n..30))", "limit"),
        ("endless(n)", "nested"),
    ];
    for (expression, message) in faults {
        let rules = format!(
            "fn endless(n) {{ return 1 + endless(n) }}\nlet n = d2\nlet x = {expression}\nreport x"
        );
        let error = run_both(&program(&rules), &rounds(20)).expect_err(expression);
        assert!(error.message.contains(message), "{expression}: {error}");
        assert!(error.notes.iter().any(|note| note.contains("line 2: d2 gives")), "{error:?}");
    }
}

#[test]
fn a_round_that_fills_the_heap_is_interpreted() {
    let rules = "var total = 0\nfor i in 1..50 { total += len([i; 100000 + d1]) }\nreport total";
    let simulation = run(&program(rules), &rounds(1)).unwrap();
    assert_eq!(
        (simulation.interpreted, &simulation.reports[0].histogram[..]),
        (1, &[(Value::Int(5_000_050), 1)][..])
    );
}
