//! Intervals, doubts and histograms, against closed forms.

use fairground_base::Number;
use fairground_simulate::{Doubt, Estimate, limits};

use crate::{program, rounds, run};

fn estimate(rules: &str, count: u64) -> Estimate {
    run(&program(rules), &rounds(count)).unwrap().reports[0].estimate.unwrap()
}

#[test]
fn intervals_cover_the_truth_in_95_runs_of_100() {
    let program = program(
        "var rolls = 1\nwhile d6 != 6 { rolls += 1 }\nreport rolls\nreport quick = rolls == 1",
    );
    let mut options = rounds(200);
    options.interpret = true;
    let mut covered = [0; 2];
    for seed in 0..300 {
        options.seed = seed;
        for (index, (report, truth)) in
            run(&program, &options).unwrap().reports.iter().zip([6.0, 1.0 / 6.0]).enumerate()
        {
            let [low, high] = report.estimate.unwrap().interval();
            covered[index] += i32::from((low..=high).contains(&truth));
        }
    }
    assert!(covered.iter().all(|covered| (272..=296).contains(covered)), "{covered:?}");
}

#[test]
fn the_standard_error_is_that_of_the_variance() {
    let die = estimate("let x = d6 + 1000000000\nreport x", 100_000);
    assert!((die.standard_error / (35.0 / 12.0 / 1e5f64).sqrt() - 1.0).abs() < 0.01);
    assert_eq!(die.doubt, None);
}

#[test]
fn doubts_have_their_causes() {
    let petersburg = "var pot = 1\nwhile chance(1/2) { pot *= 2 }\nreport pot";
    assert_eq!(estimate(petersburg, 10_000).doubt, Some(Doubt::HeavyTail));
    assert_eq!(estimate(petersburg, 1_000_000).doubt, Some(Doubt::HeavyTail));
    assert_eq!(estimate("let x = explode(1, 6)\nreport x", 10_000).doubt, None);
    assert_eq!(estimate("let x = d6\nreport x", 20).doubt, Some(Doubt::FewRounds));
    assert_eq!(
        estimate("let x = d1000000000 // 1000000000\nreport x", 1000).doubt,
        Some(Doubt::Constant)
    );
    for huge in ["10 ^ 18 + d6", "10 ^ 400 * d6"] {
        assert_eq!(
            estimate(&format!("let x = {huge}\nreport x"), 1000).doubt,
            Some(Doubt::OutOfRange)
        );
    }
}

#[test]
fn a_wrong_mean_disagrees_and_a_missing_jackpot_does_not() {
    let exact = |above: i32, below: u32| {
        Number::Exact(dashu::rational::RBig::from_parts(above.into(), below.into()))
    };
    let die = estimate("let x = d6\nreport x", 100_000);
    assert_eq!(die.agrees(&exact(7, 2), None), Some(true));
    assert_eq!(die.agrees(&exact(355, 100), Some(&exact(35, 12))), Some(false));
    let lottery = estimate("let x = if d100000000 == 1 { 100000000 } else { 0 }\nreport x", 1000);
    assert_eq!(lottery.agrees(&exact(1, 1), Some(&exact(99_999_999, 1))), Some(true));
    assert_eq!(lottery.agrees(&exact(1, 1), None), None);
}

#[test]
fn a_histogram_of_many_values_stays_small_and_true() {
    let simulation =
        run(&program("let x = pick(-1000000..1000000)\nreport x"), &rounds(100_000)).unwrap();
    let report = &simulation.reports[0];
    assert!(report.is_rounded && report.histogram.is_sorted());
    assert!((500..=limits::HISTOGRAM_VALUES).contains(&report.histogram.len()));
    let above = |least: f64| {
        report.histogram.iter().filter(|bar| bar.0.to_f64() >= least).map(|bar| bar.1).sum::<u64>()
    };
    assert_eq!(above(f64::MIN), 100_000);
    assert!(above(500_000.0).abs_diff(25_000) < 700);
}
