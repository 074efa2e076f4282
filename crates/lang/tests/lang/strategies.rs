//! Strategies written as functions, and queries.

use fairground_lang::{Execution, Source, Type, Value};

use crate::rounds::{assert_error, compiled, odds_of, rules, seen_by};

/// Each player in turn bets, and then says whether to double.
fn game(library: &str, specs: &[&str]) -> Source {
    let source = rules(
        "players ann, bob
        param most = 3
        var pot = 0
        for turn in players {
          let bet = choose(turn, 1..most)
          pay if choose(turn, [false, true]) { 2 * bet } else { bet } to turn
          pot += bet
        }",
    );
    specs.iter().fold(source.library("library.fair", library), |source, spec| source.strategy(spec))
}

const LIBRARY: &str = "fn raise(pot) { return pot + 1 }
    fn top(options) { return max(options) }
    fn small(bet) { return bet < most - 1 }
    fn by_seat(me) { return if me == ann { 3 } else { 1 } }
    fn mixed() { return if chance(1/3) { 1 } else { 2 } }";

#[test]
fn a_function_chooses_wherever_its_names_and_its_type_fit() {
    let cases: [(&[&str], &str); 6] = [
        (&["raise", "small"], "2 2"),
        (&["top"], "6 6"),
        (&["by_seat", "top"], "6 2"),
        (&["top", "bob=by_seat", "bob=raise"], "6 2"),
        (&["ann=top", "bob=by_seat", "random"], "6 1: 1/2, 6 2: 1/2"),
        (&["ann=mixed", "top"], "2 6: 1/3, 4 6: 2/3"),
    ];
    for (specs, odds) in cases {
        assert_eq!(odds_of(&game(LIBRARY, specs)), odds, "{specs:?}");
        assert!(compiled(&game(LIBRARY, specs)).choice.is_none());
    }
}

#[test]
fn other_choices_stay_open() {
    assert!(compiled(&game(LIBRARY, &["raise"])).choice.is_some());
    assert!(compiled(&game(LIBRARY, &["ann=top"])).choice.is_some());
    let free = game(LIBRARY, &["top"]).free("bob").set("most=1");
    assert_eq!(odds_of(&free), "2 1: 1/2, 2 2: 1/2");
}

#[test]
fn random_takes_each_different_option_equally_often() {
    let source = rules("players a; let x = choose(a, [1, 1, 2]); given x > 0; report x");
    assert_eq!(odds_of(&source.strategy("random")), "1 0: 1/2, 2 0: 1/2");
}

#[test]
fn the_authors_names_come_first() {
    let source = rules(
        "players a; fn random(options) { return options }
        let options = 2; let x = choose(a, 1..3); report x",
    );
    assert_eq!(odds_of(&source.strategy("random")), "2 0");
}

#[test]
fn a_function_that_does_not_fit_one_choice_leaves_no_trace_there() {
    let source = rules(
        "players a; var log = []
        let x = choose(a, [true]); log = [true]
        let y = choose(a, [5]); report x, y",
    );
    let source = source.library("l", "fn f(options) { return options[0] * 1 }");
    assert_eq!(odds_of(&source.strategy("f")), "true 5 0");
}

#[test]
fn others_see_the_move_as_they_would_the_choice_but_not_the_dice_behind_it() {
    let source = rules(
        "players a, b
        let open = choose(a, [7, 8])
        let hidden = choose(a, [7, 8]) seen by nobody
        choose(b, [0])",
    );
    let source = source.library("l", "fn f() { return 6 + d2 }");
    assert_eq!(seen_by(&source.clone().strategy("a=f"), 1, &[1]), "8 0");
    assert_eq!(seen_by(&source.clone().strategy("a=f"), 0, &[1]), "[7, 8] 2 8 [7, 8] 1 7 0");
    assert_eq!(seen_by(&source.strategy("a=random"), 1, &[1]), "8 0");
}

#[test]
fn a_mixed_strategy_does_not_make_an_open_game_secret() {
    assert!(compiled(&game(LIBRARY, &["ann=mixed"])).secret.is_none());
}

#[test]
fn mistakes_are_explained() {
    let cases = [
        ("", "rais", "rais", "no function named `rais`"),
        (LIBRARY, "rais", "rais", "did you mean `raise`"),
        (LIBRARY, "anne=raise", "anne", "did you mean `ann`"),
        (LIBRARY, "ann=", "", "player=function"),
        ("fn f(score) { return 1 }", "f", "score", "pot, turn, options, me"),
        ("fn f() { return [1] }", "f", "f", "each option is a number"),
        ("fn f() { }", "f", "f", "returns no value"),
        ("fn f() { pay 1 to ann; return 1 }", "f", "f", "pays"),
        ("fn f() { return 9 }", "f", "choose(turn, 1..most)", "not among the options"),
        ("fn f() { return mosr }", "f", "mosr", "did you mean `most`"),
        ("let x = 1", "random", "let", "only functions"),
        ("fn max(a) { return 1 }", "random", "max", "built-in"),
    ];
    for (library, spec, place, words) in cases {
        assert_error(&game(library, &[spec]), place, words);
    }
    assert_error(
        &rules("players a, b; choose(a, [1])").strategy("b=random"),
        "random",
        "never chooses",
    );
    assert_error(&rules("players a; choose(a, [])").strategy("random"), "choose(a, [])", "empty");
}

#[test]
fn a_query_reads_the_variables_that_it_is_given() {
    let variables =
        vec![("pot".into(), Type::Number), ("xs".into(), Type::List(Box::new(Type::Player)))];
    let query = |text| game(LIBRARY, &[]).query("--when", text, variables.clone());
    let program = compiled(&query("raise(pot) == most and xs[0] == bob"));
    let answer = |pot| {
        let values = [Value::Int(pot), Value::list(vec![Value::Player(1)])];
        Execution::evaluate(&program, program.queries[0], &values).unwrap()
    };
    assert_eq!([answer(2), answer(3)], [Value::Bool(true), Value::Bool(false)]);
    assert!(program.spans.starts_with(&compiled(&game(LIBRARY, &[])).spans));
    assert_error(&query("score > 1"), "score", "pot, xs");
    assert_error(&query("pot > d6"), "pot > d6", "chance");
}
