//! Rules past a limit are refused, and no text makes the compiler panic.

use fairground_lang::{Execution, Ledger, Pause, compile, limits};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random_programs::{Recipe, random_program};
use crate::rounds::{assert_error, assert_odds, compiled, rules};

#[track_caller]
fn assert_limit(text: &str, words: &str) {
    assert!(assert_error(&rules(text).max_steps(5_000_000), "…", words).is_limit(), "{text:.200}");
}

#[test]
fn what_grows_is_named() {
    assert_limit("var i = 0; while i >= 0 { i += 1 }", "`i` keeps growing");
    assert_limit("var x = 2; while x > 0 { x = x * x }", "`x` grows");
    assert_limit("var xs = [1]; while len(xs) > 0 { xs = xs + xs }", "`xs` grows");
    assert_limit("fn f(n) { return 1 + f(n) }; let x = f(d2)", "calls of `f`");
    assert_limit(
        "fn f(n) { return if n == 0 { 1 } else { f(n - 1) + f(n - 1) } }; let x = f(99)",
        "`f`",
    );
}

#[test]
fn values_that_are_too_large_are_refused_before_they_are_made() {
    for value in [
        "10 ^ 10 ^ 10",
        "1e999999999",
        "1..10^12",
        "[[0; 10^4]; 10^4]",
        "subsets(1..99)",
        "99999999d6",
    ] {
        assert_limit(&format!("let x = {value}"), "limit");
    }
    assert_limit(&"#".repeat(limits::FILE_BYTES + 1), "size limit");
    assert_limit("fn f(x) { return f([x]) }; f(1)", "type");
    assert_limit(&(0..64).map(|n| format!("players p{n}\n")).collect::<String>(), "players");
}

#[test]
fn too_many_outcomes_are_refused() {
    let events = [
        "d10000000000",
        "900000d6",
        "pick(1..10^15)",
        "roll(40, 40)",
        "shuffle(1..52)",
        "draw(deck, 13)",
    ];
    for event in events {
        assert_limit(&format!("var deck = 1..52; let x = {event}; show x"), "`max_states` raises");
    }
    let program = compiled(&rules("let x = roll(3, 6); show x"));
    let mut execution = Execution::new(&program);
    execution.next_event(&mut Ledger::default()).unwrap();
    assert_eq!(execution.outcomes(56).unwrap().listed.len(), 56);
    assert_eq!(
        program.source.quote(execution.outcomes(55).unwrap_err().span.unwrap()),
        "roll(3, 6)"
    );
}

#[test]
fn deep_nesting_works_or_is_refused() {
    let shapes = [
        ("let x = ", "(", "d1", ")"),
        ("let x = ", "-", "d1", ""),
        ("let x = ", "not ", "true", ""),
        ("let x = ", "d1 + ", "1", ""),
        ("let x = ", "1 ^ ", "d1", ""),
        ("let x = ", "true and ", "true", ""),
        ("let x = ", "abs(", "d1", ")"),
        ("let x = ", "sum([k for k in [", "d1", "]])"),
        ("var deck = [1]; let x = ", "1 + (", "draw(deck)", ")"),
        ("let x = ", "if false { 0 } else ", "{ 1 }", ""),
        ("expect ", "1 + (", "1", ") "),
        ("", "if true { ", "", "}"),
        ("var xs = [1]; ", "for i in xs { xs = roll(1, 1); ", "", "}"),
    ];
    for (start, open, middle, close) in shapes {
        let end = if start == "expect " { "> 0" } else { "" };
        let text =
            |depth| format!("{start}{}{middle}{}{end}", open.repeat(depth), close.repeat(depth));
        compiled(&rules(&text(200)));
        assert_limit(&text(20_000), "nested");
    }
    assert_limit(&format!("let x = {}1{}", "[".repeat(500), "]".repeat(500)), "type");
    let chain = (0..5000).map(|n| format!("fn f{n}() {{ return 1 + f{}() }}\n", n + 1));
    assert_limit(&(chain.collect::<String>() + "fn f5000() { return 0 }; f0()"), "nested");
}

#[test]
fn long_rules_compile() {
    let table = (0..20_000).map(|n| format!("{n}, ")).collect::<String>();
    let lines = (0..1500).map(|n| format!("let xs{n} = roll(1, 1)\n")).collect::<String>();
    let uses = (0..1500).map(|n| format!("t += sum(xs{n})\n")).collect::<String>();
    assert_odds(&[
        (&format!("let xs = [{table}]; report x = xs[19999]"), "19999"),
        (&format!("var t = 0\n{lines}{uses}report t"), "1500"),
    ]);
}

/// Gives whether the text compiles. If it does, it is run for a few events.
fn survives(text: &str, generator: &mut impl Rng) -> bool {
    let source = rules(text).max_steps(20_000);
    let run = || {
        let program = compile(&source)?;
        let mut execution = Execution::new(&program);
        for _ in 0..20 {
            let outcomes = match execution.next_event(&mut Ledger::default())? {
                Pause::Chance => {
                    execution.outcomes(5000)?.listed.into_iter().map(|(value, _)| value).collect()
                }
                Pause::Choice => execution.choice()?.1.items().to_vec(),
                _ => break,
            };
            execution.resume(outcomes[generator.random_range(0..outcomes.len())].clone());
        }
        Ok::<_, fairground_lang::Diagnostic>(())
    };
    let ran = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
    let Err(error) = ran.unwrap_or_else(|_| panic!("in\n{text}")) else { return true };
    assert!(!error.hints.is_empty(), "{error:?} in\n{text}");
    source.quote(error.span.expect("an error has a place"));
    false
}

#[test]
fn damaged_rules_get_an_error_with_a_place_and_a_hint() {
    const NOISE: [&str; 16] = [
        "é",
        "\u{0}",
        "\"",
        "\n",
        "[]",
        "(1, 2)",
        "2^63",
        "-1",
        "seen by ann",
        "var",
        "..",
        "1e",
        "d0",
        "stop",
        "{",
        "\u{301}",
    ];
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut valid = 0;
    for seed in 0..1200 {
        let recipe = Recipe {
            choosers: 2,
            secrets: seed % 2 == 0,
            cycles: true,
            faults: true,
            given: false,
        };
        let text = random_program(seed, recipe) + "expect prob(count > 1) == mean(ann) within 1";
        let breaks = |c: char| !c.is_alphanumeric();
        let mut pieces: Vec<&str> = text
            .split_inclusive(breaks)
            .flat_map(|piece| {
                let (word, sign) = piece.split_at(piece.find(breaks).unwrap_or(0));
                [word, sign].into_iter().filter(|part| !part.is_empty())
            })
            .collect();
        let [at, other] = [(); 2].map(|()| generator.random_range(0..pieces.len()));
        let is_word = |piece: &&str| !piece.starts_with(breaks);
        let [word, other_word] =
            [at, other].map(|from| pieces[..from].iter().rposition(is_word).unwrap_or(0));
        match seed % 5 {
            0 => _ = pieces.remove(at),
            1 => pieces.truncate(at),
            2 => pieces[word] = NOISE[other % NOISE.len()],
            3 => pieces[at] = pieces[other],
            _ => pieces[word] = pieces[other_word],
        }
        valid += usize::from(survives(&pieces.concat(), &mut generator));
    }
    assert!(valid > 30, "only {valid} damaged programs ran");
}
