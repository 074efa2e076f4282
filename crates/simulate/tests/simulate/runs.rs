//! Seeds, threads, lengths, limits and interruptions.

use fairground_lang::{Execution, Pause, Value};
use fairground_simulate::{Ending, Length, Luck, Options, Step, simulate, tell};

use crate::{program, rounds, run, run_both};

const WAIT: &str = "var rolls = 1\nwhile d6 != 6 { rolls += 1 }\nlet share = d1000 / d1000\nreport rolls\nreport share";

fn precision<'a>(margin: f64, most_rounds: Option<u64>) -> Options<'a> {
    Options::new(Length::Precision { margin, most_rounds }, 1)
}

#[test]
fn the_threads_make_no_difference_and_the_seed_does() {
    let program = program(WAIT);
    for mut options in [rounds(20_001), precision(0.5, None)] {
        let alone = run(&program, &options).unwrap();
        assert!(alone.reports[1].is_rounded);
        for threads in [2, 7] {
            options.threads = threads;
            assert!(run(&program, &options).unwrap() == alone, "{threads} threads");
        }
        options.seed = 2;
        assert_ne!(run(&program, &options).unwrap().reports[0].estimate, alone.reports[0].estimate);
    }
}

#[test]
fn the_first_faulty_round_is_named_on_any_number_of_threads() {
    let program = program("let x = 1 / (d5000 - 1)\nreport x");
    let mut options = rounds(1_000_000);
    let alone = run(&program, &options).unwrap_err();
    options.threads = 5;
    assert_eq!(run(&program, &options).unwrap_err(), alone);
    let round = alone.notes[0].split([' ', ',']).find_map(|word| word.parse::<u64>().ok()).unwrap();
    assert!(run(&program, &rounds(round - 1)).is_ok() && run(&program, &rounds(round)).is_err());
}

#[test]
fn a_precision_is_reached_without_many_rounds_to_spare() {
    let simulation =
        run(&program("let x = d6\nreport x\nreport six = x == 6"), &precision(0.01, None)).unwrap();
    let needed = 35.0 / 12.0 * (1.96f64 / 0.01).powi(2);
    assert_eq!(simulation.ending, Ending::Complete);
    assert!(simulation.reports.iter().all(|report| report.estimate.unwrap().margin() <= 0.01));
    assert!((0.97..1.2).contains(&(simulation.rounds as f64 / needed)), "{}", simulation.rounds);
}

#[test]
fn a_rare_event_does_not_pass_for_precision() {
    let simulation =
        run(&program("let x = if d20000 == 1 { 1 } else { 0 }\nreport x"), &precision(2e-5, None))
            .unwrap();
    assert!(simulation.reports[0].histogram.len() == 2 && simulation.rounds > 100_000);
}

#[test]
fn a_precision_out_of_reach_ends_early() {
    let die = program("let x = d6\nreport x");
    let capped = run(&die, &precision(1e-9, Some(5000))).unwrap();
    assert_eq!((capped.ending, capped.rounds), (Ending::Imprecise, 5000));
    for program in [die, program("given d6 > 6\nreport x = 1")] {
        let hopeless = run(&program, &precision(1e-9, None)).unwrap();
        assert!(hopeless.ending == Ending::Imprecise && hopeless.rounds < 2_000_000);
    }
}

#[test]
fn an_interruption_gives_the_rounds_that_a_shorter_run_gives() {
    let program = program("let x = 2d6\nreport x");
    let mut options = rounds(u64::MAX);
    options.threads = 2;
    let cut = simulate(&program, &options, &mut |so_far| so_far.rounds < 1000).unwrap();
    assert_eq!(cut.ending, Ending::Interrupted);
    assert!(cut.reports == run(&program, &rounds(cut.rounds)).unwrap().reports);
}

#[test]
fn the_limit_on_events_is_exact_in_both_engines() {
    let program =
        program("fn one() { return d1 }\nvar x = 0\nfor i in 1..100 { x += one() }\nreport x");
    let mut options = rounds(50);
    options.max_events = 100;
    assert_eq!(run_both(&program, &options).unwrap().kept, 50);
    options.max_events = 99;
    let error = run_both(&program, &options).unwrap_err();
    assert!(error.is_limit() && error.message.contains("limit of 99"), "{error}");
}

#[test]
fn a_loop_without_events_is_stopped() {
    let mut options = rounds(5);
    options.max_events = 1000;
    let error = run_both(&program("var x = d2\nwhile x > 0 { x = 3 - x }\nreport x"), &options)
        .unwrap_err();
    assert!(error.is_limit() && error.message.contains("never ends"), "{error}");
}

#[test]
fn the_stories_are_the_first_rounds() {
    let program = program(WAIT);
    let stories = tell(&program, &rounds(40), 40).unwrap();
    let mut told =
        Vec::from_iter(stories.iter().map(|story| story.reports.as_ref().unwrap()[1].clone()));
    told.sort();
    let histogram = run(&program, &rounds(40)).unwrap().reports.remove(1).histogram;
    assert_eq!(
        told,
        Vec::from_iter(
            histogram.into_iter().flat_map(|(value, count)| vec![value; count as usize])
        )
    );
    for story in stories {
        let events = story.steps.iter().filter(|step| matches!(step, Step::Event { .. })).count();
        assert_eq!(story.reports.unwrap()[0], Value::from(events - 2));
    }
}

#[test]
fn luck_gives_the_first_round_of_its_seed() {
    let program = program("let x = d1000000\nreport x");
    let mut execution = Execution::new(&program);
    assert_eq!(execution.next_event(&mut Default::default()).unwrap(), Pause::Chance);
    let mut luck = Luck::new(1);
    assert_eq!(
        luck.outcome(&execution).unwrap(),
        run(&program, &rounds(1)).unwrap().reports[0].histogram[0].0
    );
    assert_eq!(luck.pick(&[0, 0, 5, 0].map(Into::into)), 2);
}
