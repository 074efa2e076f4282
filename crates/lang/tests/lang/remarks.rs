//! Rules that are sound but surprise, strategies that peek, and commas in numbers.

use fairground_lang::{Peek, peeks};

use crate::rounds::{assert_error, assert_odds, compiled, rules};

#[test]
fn surprises_get_one_remark() {
    let cases = [
        ("let x = pick(1..3, [0.9, 0.09, 0.001])", "0.991, not 1"),
        ("let x = pick(1..3, [1/2, 1/3, 1/4])", "13/12"),
        ("let x = pick(1..3, [90, 9, 0.1])", "99.1, not 100"),
        ("let rows = [(1, 0.5), (2, 0.4)]; let x = pick(1..2, [row[1] for row in rows])", "0.9,"),
        ("let (white, red) = roll(2, 6)", "`white` is always the lower"),
        ("let dice = roll(3, 2d6); let (a, b, c) = dice", "`a` is always the lowest"),
        ("var deck = 1..5; let (mine, yours) = draw(deck, 2)", "`mine`"),
        ("let x = roll(2, pick([4, 6, 8]))", "size"),
        ("let x = explode(2, pick([4, 6, 8]))", "size"),
        ("let die = d6; let x = roll(4, die)", "`die` was rolled once"),
        ("fn f(die) { return roll(4, die) }; let x = f(d6)", "`die` is rolled once"),
        ("var x = 0; for die in [d4, d6] { x += sum(roll(2, die)) }", "`die` was rolled once"),
        ("let dice = [d4, d8]; let x = roll(2, dice[1])", "`dice` was rolled once"),
        ("let (die, bonus) = (d6, 2); let x = roll(2, die)", "`die` was rolled once"),
        ("var die = 6; die = d6; let x = roll(2, die)", "`die` was rolled once"),
        ("let x = [roll(2, die) for die in [d6, d8]]", "`die` was rolled once"),
        ("let x = roll(2, if d20 == 20 { 8 } else { 6 })", "gives its face"),
        ("let sizes = [4, 6, 8]; let x = roll(2, sizes[d3 - 1])", "gives its face"),
        ("let x = [d6; 5]", "copied"),
    ];
    for (text, words) in cases {
        let remarks = compiled(&rules(text)).remarks;
        assert!(remarks.len() == 1 && remarks[0].text.contains(words), "{text}: {remarks:?}");
    }
}

#[test]
fn plain_rules_get_none() {
    let cases = [
        "let x = pick(1..3, [0.9, 0.09, 0.01])",
        "let x = pick(1..3, [90, 8, 1])",
        "let x = pick(1..2, [1, 0.5])",
        "let (low, high) = roll(2, 6)",
        "let (white, red) = (d6, d6)",
        "let (a, b) = sort([d6, d6])",
        "let x = roll(d4, d6)",
        "let x = roll(3, if d6 > 4 { 1 } else { 0 })",
        "let faces = roll(3, 6); let x = roll(2, faces)",
        "let sides = pick([4, 6]); let x = roll(2, sides)",
    ];
    for text in cases {
        assert_eq!(compiled(&rules(text)).remarks, [], "{text}");
    }
}

#[test]
fn a_comma_does_not_group_digits() {
    assert_error(&rules("let x = pick([0, 100, 1,000])"), ",000", "1_000");
    assert_error(&rules("let x = max(1,050.5, 2)"), ",050", "1_000");
    assert_error(&rules("param n = 1").set("n=1,000"), ",000", "1_000");
    assert_odds(&[("report n = len([1,0,05,0.25,100, 000])", "6")]);
}

/// The variable that ann's strategy is found to peek at.
fn peeked(game: &str, function: &str) -> Option<String> {
    let source = rules(game).library("mine.fair", &format!("fn f{function}")).strategy("ann=f");
    match peeks(&compiled(&source), 100_000).unwrap().pop()? {
        Peek::Found { variable, .. } => Some(variable),
        Peek::Unsure { .. } => Some("?".into()),
    }
}

#[test]
fn a_strategy_peeks_only_if_its_play_depends_on_the_unseen() {
    let game = "players ann, bob
        var deck = 1..3
        var cards = [0, 0]
        cards[ann] = draw(deck) seen by ann
        cards[bob] = draw(deck) seen by bob
        let told = cards[bob] == 3
        show told
        let bid = choose(bob, 1..2) seen by bob
        choose(ann, [false, true])";
    let cases = [
        ("(cards, me) { return cards[me] > 1 }", None),
        ("(told, bid) { return told and bid > 0 }", None),
        ("(cards) { return cards[bob] == 3 }", None),
        ("(cards) { return chance(cards[ann] / 3) }", None),
        ("(told, cards) { return cards[bob] == 1 }", Some("cards")),
        ("(cards) { return chance(cards[bob] / 3) }", Some("cards")),
        ("(deck) { return deck[0] == 1 }", Some("deck")),
        ("(cards, bid) { return bid > cards[ann] }", Some("bid")),
    ];
    for (function, variable) in cases {
        assert_eq!(peeked(game, function).as_deref(), variable, "{function}");
    }
}

#[test]
fn a_large_game_is_sampled_and_never_cleared() {
    let game = "players ann, bob
        var deck = 1..52
        let his = draw(deck, 5) seen by bob
        let hers = draw(deck, 5) seen by ann
        choose(ann, [false, true])";
    assert_eq!(peeked(game, "(hers, his) { return sum(hers) > sum(his) }").unwrap(), "his");
    assert_eq!(peeked(game, "(hers) { return sum(hers) > 130 }").unwrap(), "?");
}
