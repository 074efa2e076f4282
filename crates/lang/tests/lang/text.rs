//! Lines, comments and names.

use crate::rounds::{assert_errors, assert_odds, odds_of, rules};

#[test]
fn a_statement_ends_at_a_line_end_or_a_semicolon() {
    assert_odds(&[
        ("var x = 1; x += 1;; x *= 3;\nreport x;", "6"),
        ("var x = 1\nif x == 1 { x = 2; x += 1 }\nreport x", "3"),
        ("let xs = [5]\nlet x = xs\nreport y = x[0]", "5"),
        ("", ""),
        ("# only a comment", ""),
    ]);
    assert_errors(&[("let x = 1\n+ 2", "+", "at its end"), ("let x = 1 let y = 2", "let", "`;`")]);
}

#[test]
fn a_line_goes_on_inside_brackets_and_after_operators_and_commas() {
    assert_odds(&[
        ("report x = (1\n+ 2\n)", "3"),
        ("report x = sum([\n1, # one\n\n2,\n])", "3"),
        ("report x = max(\n1\n,\n2,\n)", "2"),
        ("report x = [\nk\nfor k\nin 1..3\nif k > 1\n][\n0\n]", "2"),
        ("enum Side {\n  heads,\n  tails,\n}\nreport x = tails", "tails"),
        ("report x = if true {\n1\n+ 1\n}\nelse\nif false { 3 } else {\n4\n}", "2"),
        ("report x =\n1 +\n2 *\n3 ^\n2 -\n8 //\n2 %\n3", "18"),
        ("report x = 1 <\n2 and\n2 in\n1 ..\n3 or\nfalse", "true"),
        ("report x = 1 not in\n[2]", "true"),
        ("var x =\n1\nx +=\n2\nx =\nx + 1\nreport x", "4"),
        ("param n =\n4\nreport n", "4"),
        ("players a,\n  b\nlet x = d1 seen by a,\n b\nshow x to a,\n b\nwin b", "0 1"),
        ("fn f(a,\n b,\n) {\n return a +\n b\n}\nreport x = f(1,\n2)", "3"),
    ]);
}

#[test]
fn else_and_braces_may_stand_on_the_next_line() {
    assert_odds(&[
        ("var x = 0\nif false { x = 1 }\nelse { x = 2 }\nreport x", "2"),
        ("var x = 0\nif false { x = 1 } # no\n\n# so\nelse if true { x = 3 }\nreport x", "3"),
        ("var x = 0\nwhile x < 2\n{\nx += 1\n}\nreport x", "2"),
    ]);
}

#[test]
fn names_are_unicode_identifiers_and_dice_are_not_names() {
    assert_odds(&[
        ("let würfel = 2; let 点数 = 3; let _x1 = 4; report z = würfel * 点数 * _x1", "24"),
        ("let d = 1; let d6x = 2; let ad6 = 3; let d_6 = 4; report x = d + d6x + ad6 + d_6", "10"),
        ("let into = 1; let If = 2; let today = 3; report x = into + If + today", "6"),
    ]);
}

#[test]
fn no_reserved_word_or_die_can_be_a_name() {
    let words = "and bank break by continue else enum expect false fn for from given if in let loop \
        nobody not or param pay players report return seen show stop to true var while win within \
        d1 d20 3d6";
    let uses = [
        "let _ = 1",
        "var _ = 1",
        "_ = 1",
        "param _ = 1",
        "players _",
        "enum _ { a }",
        "enum E { _ }",
        "fn _() { }",
        "fn f(_) { }",
        "for _ in [] { }",
        "report _ = 1",
    ];
    for word in words.split_whitespace() {
        let kind = if word.ends_with(char::is_numeric) { "is a die" } else { "is a reserved word" };
        uses.iter().for_each(|text| assert_errors(&[(&text.replace('_', word), word, kind)]));
    }
}

#[test]
fn functions_have_their_own_names_and_variables_may_shadow() {
    assert_odds(&[
        ("let sum = sum([1, 2]); report x = sum + sum([4])", "7"),
        ("fn max(a, b) { return 0 }\nreport x = max(1, 2)", "0"),
        ("fn roll() { return 4 }\nlet roll = roll()\nreport roll", "4"),
        ("fn pick(x) { return x }\nparam n = pick(3)\nreport n", "3"),
        ("let x = 1; let x = x + 1; var x = x > 1; report x", "true"),
        ("var x = 1; if true { var x = 5; x += 1 }; report x", "1"),
        ("param n = 2; let n = n * 2; report n", "4"),
        ("enum E { a }; let a = 3; report a", "3"),
        ("let k = 9; report x = sum([k for k in 1..2]) + k", "12"),
    ]);
}

#[test]
fn declarations_are_visible_in_the_whole_file() {
    assert_odds(&[
        (
            "let x = f(); win ann; report x; fn f() { return red }; enum C { red }; players ann",
            "red 1",
        ),
        ("let x = b; param a = 2; param b = twice(a); fn twice(n) { return 2 * n }; report x", "4"),
    ]);
    assert_errors(&[("param a = b; param b = 1", "b", "only earlier params")]);
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let clean = "# two dice\nlet x = d2 +\n  d2\nif x > 9 {\n  stop\n}\nelse { }\nreport x\n";
    let variants = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace('\n', "  \n\n"),
        clean.trim_end().into(),
    ];
    for variant in variants {
        assert_eq!(odds_of(&rules(&variant)), "2: 1/4, 3: 1/2, 4: 1/4", "{variant:?}");
    }
    let source = rules("\u{feff}let a = 1\r\n\r\nlet b = c\r\n");
    assert_eq!(source.line(crate::rounds::error_of(&source).span.unwrap()), 3);
}
