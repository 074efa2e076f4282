//! What is state, and what is not.

use fairground_lang::program::Reading;
use fairground_lang::{Execution, Ledger, Snapshot, Value};

use crate::rounds::{assert_odds, compiled, rules};

/// The named variables at the first event.
fn variables(text: &str) -> Vec<String> {
    let program = compiled(&rules(text));
    let mut execution = Execution::new(&program);
    execution.next_event(&mut Ledger::default()).unwrap();
    execution.variables().filter_map(|variable| variable.name.map(String::from)).collect()
}

#[test]
fn a_variable_that_will_not_be_read_is_not_state() {
    assert_eq!(variables("var a = 1; var b = 2; var c = 3; c = d6; report x = b + c"), ["b"]);
    assert!(variables("var unread = 1; while d6 > 1 { unread = unread * 2 + 1 }").is_empty());
}

#[test]
fn an_add_only_variable_is_a_tally() {
    let is_tally = |text: &str| {
        let program = compiled(&rules(&format!("var n = 0; while d6 > 1 {{ {text} }}; report n")));
        matches!(program.reports[0].reading, Reading::Tally(_))
    };
    assert!(is_tally("n += 2; n -= d4"));
    assert!(!is_tally("n += 1; if n > 9 { break }"));
    assert!(!is_tally("n += n"));
    assert!(!is_tally("n += 1; n *= 2"));
    assert!(variables("let total = explode(2, 6) + 1; report total").is_empty());
}

#[test]
fn recursion_that_only_passes_on_or_adds_up_leaves_no_calls_waiting() {
    let bodies =
        ["return if d2 == 1 { f(a, b) } else { 0 }", "if d2 == 1 { return a + f(b, a) }; return 0"];
    for body in bodies {
        let program =
            compiled(&rules(&format!("fn f(a, b) {{ {body} }}; let x = f(1, 2); report x")));
        let mut execution = Execution::new(&program);
        for _ in 0..5 {
            execution.next_event(&mut Ledger::default()).unwrap();
            assert_eq!(execution.depth(), 1);
            execution.resume(Value::Int(1));
        }
    }
    assert_odds(&[(
        "fn f(n, a, b) { return if n == 0 { 100 } else if d2 == 1 { f(0, a, b) } else { a + f(n - 1, b, a) } }
        let x = f(3, 1, 10) + f(0, 0, 0); report x",
        "200: 1/2, 201: 1/4, 211: 1/8, 212: 1/8",
    )]);
}

#[test]
fn every_kind_of_value_survives_packing() {
    let program = compiled(&rules(
        "enum C { red, blue }; players a, b
        param x = ([0, 245, 246, -1, 2^63 - 1, -2^63, 2^63, -1/3], [true; 9] + [false], [[blue], []], b, true)",
    ));
    let mut bytes = Vec::new();
    program.params[0].1.pack(&mut bytes);
    assert_eq!(Value::unpack(&mut &bytes[..]), program.params[0].1);
}

#[test]
fn restoring_undoes_every_change() {
    let program = compiled(&rules(
        "fn f(ys) { return ys + [d6] }
        var grid = [[0, 0], [0]]; var xs = [0, 0]
        loop { xs[0] += d6; grid[0][1] += 1; grid[1] = f(xs); if grid[0] == xs { break } }",
    ));
    let (mut execution, mut ledger) = (Execution::new(&program), Ledger::default());
    let mut snapshot = Snapshot::default();
    let after = |execution: &mut Execution, ledger: &mut Ledger, face| {
        let mut bytes = Vec::new();
        execution.resume(Value::Int(face));
        execution.next_event(ledger).unwrap();
        execution.pack(&mut bytes);
        bytes
    };
    execution.next_event(&mut ledger).unwrap();
    for _ in 0..6 {
        let (fresh, mut state) = (execution.clone(), Vec::new());
        execution.save(&mut snapshot);
        for face in 1..=6 {
            execution.restore(&snapshot);
            state = after(&mut execution, &mut ledger, face);
            assert_eq!(state, after(&mut fresh.clone(), &mut ledger, face));
        }
        execution.unpack(&state);
    }
}
