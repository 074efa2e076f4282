//! The committed Tin Can Alley firmware, as the emulator's largest real test.

use std::collections::HashSet;

use fairground_avr::Board;

use crate::tools::{serial, tap, tin_can_alley};

fn log_until(board: &mut Board, wanted: &str) -> String {
    let mut log = String::new();
    while !log[log.len().saturating_sub(1000)..].contains(wanted) {
        assert!(board.seconds() < 1e5, "{log}");
        log += &serial(board, 1.0);
    }
    log
}

fn assert_agrees_with_theory(size: &str, mean: f64, deviation: f64) {
    let mut board = tin_can_alley(size, 1000, 1);
    let log = log_until(&mut board, "Batch done");
    let last = log.lines().find(|line| line.starts_with("Round 1000: ")).unwrap();
    let (average, theory) = last.split_once("average ").unwrap().1.split_once(", theory ").unwrap();
    assert_eq!(theory.parse(), Ok(mean));
    let error = deviation / 1000_f64.sqrt();
    assert!((average.parse::<f64>().unwrap() - mean).abs() < 3.0 * error, "{last}");
    assert_eq!(board.warnings(), []);
    println!("{size}: {last}");
}

#[test]
fn a_thousand_rounds_agree_with_theory_on_the_small_display() {
    assert_agrees_with_theory("16x2", 129.87, 39.026);
}

#[test]
fn a_thousand_rounds_agree_with_theory_on_the_large_display() {
    assert_agrees_with_theory("20x4", 397.24, 100.254);
}

#[test]
fn the_display_shows_the_round_that_the_log_reports() {
    for (size, cells) in [("16x2", 32), ("20x4", 80)] {
        let mut board = tin_can_alley(size, 1, 2);
        let mut frames = vec![];
        while board.seconds() < 120.0 {
            board.advance(0.005).unwrap();
            frames.push(board.screen().unwrap().rows().concat());
        }
        frames.dedup();
        let start = frames.iter().position(|frame| *frame == "x".repeat(cells)).unwrap();
        let end = start + frames[start..].iter().position(|frame| frame.trim().is_empty()).unwrap();
        let throws = frames[start..end].iter().filter(|frame| frame.contains('o')).count();
        assert!(serial(&mut board, 0.0).contains(&format!("Round 1: {throws} throws")));
        assert!(frames[end..].iter().any(|frame| frame.contains(&format!(" {throws} throws"))));
        assert!(frames[..start].iter().any(|frame| frame.contains("Tin Can Alley")));
    }
}

#[test]
fn one_bouncing_press_starts_one_batch() {
    let mut board = tin_can_alley("16x2", 2, 3);
    assert_eq!(serial(&mut board, 500.0).matches("Round").count(), 2);
    tap(&mut board);
    assert_eq!(serial(&mut board, 500.0).matches("Round").count(), 2);
}

#[test]
fn clones_agree_until_they_are_reseeded_and_power_cycles_differ() {
    let mut board = tin_can_alley("16x2", 4, 4);
    let log = |board: &Board| log_until(&mut board.clone(), "Batch done");
    let mut logs = HashSet::from([log(&board), log(&board)]);
    assert_eq!(logs.len(), 1);
    for seed in 10..20 {
        board.reseed(seed);
        assert!(logs.insert(log(&board)));
    }
    for _ in 0..10 {
        serial(&mut board, 1.0);
        board.reseed(0);
        board.power_cycle();
        assert!(logs.insert(log(&board)));
    }
}
