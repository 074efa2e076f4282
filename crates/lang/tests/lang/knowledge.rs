//! Who sees what.

use crate::rounds::{assert_odds, compiled, rules, seen_by};

/// What each of three players sees of the rules, before the first of them makes a last choice.
#[track_caller]
fn assert_seen(text: &str, seen: [&str; 3]) {
    let source = rules(&format!("players a, b, c\n{text}\nchoose(a, [0])"));
    for (player, seen) in seen.iter().enumerate() {
        assert_eq!(seen_by(&source, player, &[]), format!("{seen} 0").trim(), "{text}");
    }
}

#[test]
fn events_are_seen_by_all_unless_a_clause_says_otherwise() {
    assert_seen("let x = 3d6; let y = roll(2, 6)", ["3 [1, 1]"; 3]);
    assert_seen("let x = d6 seen by a", ["1", "", ""]);
    assert_seen("var x = 2d6 + d6 seen by a, c", ["2 1", "", "2 1"]);
    assert_seen("let x = d6 seen by nobody", [""; 3]);
    assert_seen("var x = [0, 0]; x[d1] += 2d6 seen by next(a)", ["1", "1 2", "1"]);
}

#[test]
fn a_chooser_sees_their_own_choice() {
    assert_seen("let x = choose(b, [5]) seen by nobody", ["", "5", ""]);
    assert_seen("let x = choose(b, [5]) seen by c", ["", "5", "5"]);
}

#[test]
fn nested_clauses_intersect() {
    let text = "fn f() { let x = 2d6 seen by b, c; return x + 3d6 }; let y = f() seen by a, b";
    assert_seen(text, ["3", "2 3", ""]);
}

#[test]
fn a_clause_governs_events_and_show_reveals_values() {
    assert_seen("let x = d6 seen by nobody; let y = x + 7 seen by a", [""; 3]);
    assert_seen("let x = d6 seen by nobody; show x + 1; show x + 2 to b, c", ["2", "2 3", "2 3"]);
    assert_seen("fn f() { show 4; return d6 }; let x = f() seen by a", ["4 1", "4", "4"]);
    assert_seen("pay 5 from a to b", [""; 3]);
}

#[test]
fn repeated_options_count_once() {
    assert_odds(&[("players a; let x = choose(a, [2, 2, 1]); report x", "1 0: 1/2, 2 0: 1/2")]);
    assert_odds(&[("players a; let x = choose(a, [2; 20] + [1]); report x", "1 0: 1/2, 2 0: 1/2")]);
}

#[test]
fn nothing_is_secret_where_nobody_chooses() {
    assert!(compiled(&rules("players a; let x = d6 seen by nobody")).secret.is_none());
}
