use fairground_circuit::Shortcuts;

use crate::{Bench, build, chi_square, rewired, spread};

const NETLIST: &str = include_str!("../../../api/built-in/hot-slot.cir");

fn switched_on(seed: u64) -> Bench {
    let mut bench = Bench::new(&build(NETLIST, &[]), seed);
    bench.wait(0.1);
    bench
}

fn beeping_slots(bench: &mut Bench) -> Vec<usize> {
    let beeps = |slot: &usize| {
        let name = format!("slot{slot}");
        let beeps = bench.set(&name, 1.0).wait(0.1).is_on("beeper");
        assert!(!bench.set(&name, 0.0).wait(0.1).is_on("beeper"));
        beeps
    };
    (0..16).filter(beeps).collect()
}

fn tally(bench: &mut Bench, rounds: usize) -> [u32; 16] {
    let mut counts = [0; 16];
    for round in 0..rounds {
        counts[bench.hold("button", 0.1 + 0.3 * spread(round)).wait(0.5).read("U3") as usize] += 1;
    }
    counts
}

#[test]
fn at_rest_the_timer_runs_near_48_khz_and_the_count_stands() {
    let mut bench = switched_on(1);
    let (count, mut edges, mut swing) = (bench.read("U2.a"), 0, (0.0f64, 0.0f64));
    for _ in 0..10_000 {
        let before = bench.read("U1");
        edges += u32::from(bench.wait(1e-6).read("U1") > before);
        swing = (swing.0.min(bench.read("v(clock)")), swing.1.max(bench.read("v(clock)")));
    }
    assert!((475..=485).contains(&edges), "{edges} cycles in 10 ms");
    assert!((swing.0 + 0.6).abs() < 0.1 && (swing.1 - 7.0).abs() < 0.1, "{swing:?}");
    assert!(bench.wait(5.0).is_on("ready") && !bench.is_on("ledclock"));
    assert_eq!(bench.read("U2.a"), count);
    bench.assert_no_warnings();
}

#[test]
fn while_held_the_led_is_dark_and_the_count_cycles() {
    let mut bench = switched_on(2);
    assert!(!bench.set("button", 1.0).wait(0.1).is_on("ready"));
    let mut counts: Vec<f64> = (0..200).map(|_| bench.wait(5e-6).read("U2.a")).collect();
    counts.dedup();
    assert!(counts.len() > 40 && counts.windows(2).all(|pair| pair[1] == (pair[0] + 1.0) % 16.0));
}

#[test]
fn one_slot_is_live_after_each_press_and_stays_so() {
    let mut bench = switched_on(3);
    for round in 0..8 {
        let count = bench.hold("button", 0.1 + spread(round)).wait(0.1).read("U2.a") as usize;
        assert_eq!(beeping_slots(&mut bench), [count]);
        assert_eq!(beeping_slots(bench.wait(30.0)), [count]);
        let slot = format!("slot{count}");
        let current = bench.set(&slot, 1.0).wait(0.1).read("i(beeper)");
        assert!((current - 0.015).abs() < 0.001, "{current}");
        bench.set(&slot, 0.0);
    }
    bench.assert_no_warnings();
}

#[test]
fn presses_choose_all_slots_alike() {
    let counts = tally(&mut switched_on(4), 640);
    assert!(chi_square(&counts) < 37.7, "{counts:?}");
}

#[test]
fn the_count_at_power_on_follows_the_seed() {
    let counts: std::collections::BTreeSet<_> =
        (0..60).map(|seed| switched_on(seed).read("U2.a") as u8).collect();
    assert!(counts.len() >= 14);
    assert_eq!(switched_on(7).read("U2.a"), switched_on(7).read("U2.a"));
    let mut bench = switched_on(1);
    assert!(!bench.set("power", 0.0).wait(2.0).is_on("ready"));
    assert_eq!(bench.read("U3"), -1.0);
}

#[test]
fn the_slow_mode_counts_in_binary_once_a_second() {
    let mut bench = Bench::new(&build(NETLIST, &[("timing_capacitor", "47u")]), 5);
    let shown = |bench: &Bench| {
        [1, 2, 4, 8].iter().filter(|bit| bench.is_on(&format!("led{bit}"))).sum::<u32>()
    };
    // The first cycle, from an empty capacitor, is longer.
    let first = shown(bench.set("button", 1.0).wait(1.7));
    for step in 1..=17 {
        assert!(!bench.wait(0.55).is_on("ledclock"));
        assert_eq!(shown(bench.wait(0.427)), (first + step) % 16);
        // The 555's high is 1.4 V lower, so any other LED takes all of the shared resistor's current.
        assert_eq!(bench.is_on("ledclock"), (first + step) % 16 == 0);
    }
    bench.assert_no_warnings();
}

#[test]
fn a_cut_wire_loses_half_the_slots() {
    let circuit = rewired(NETLIST, "+ q8 q4 0", "+ q8 cut 0");
    assert!(circuit.warnings()[0].message.contains("XU3 has a floating CMOS input at pin 14"));
    let counts = tally(Bench::new(&circuit, 6).wait(0.1), 150);
    assert!((0..16).all(|slot| (counts[slot] == 0) == (slot & 4 != 0)), "{counts:?}");
}

#[test]
fn without_its_resistor_the_beeper_overloads_the_multiplexer() {
    let mut bench = Bench::new(&rewired(NETLIST, "R6 coins beep 100", "R6 coins 0 10"), 1);
    let slot = format!("slot{}", bench.wait(0.1).read("U3"));
    let warnings = bench.set(&slot, 1.0).wait(0.1).0.warnings();
    assert!(
        warnings[0].message.starts_with("XU3") && warnings[0].message.ends_with("25 mA"),
        "{warnings:?}"
    );
}

#[test]
fn shortcuts_give_what_plain_stepping_gives() {
    let circuit = build(NETLIST, &[]);
    let play = |closed_form, skip_periods, seconds| {
        let mut bench = Bench::with(&circuit, 8, Shortcuts { closed_form, skip_periods });
        bench.wait(0.001).hold("button", seconds).wait(0.003);
        (bench.read("U3"), bench.read("v(timing)"), bench.read("ready"), bench.0.steps())
    };
    // Stepping is accurate to about one part in 1,000 of a period, and that adds up.
    for (fast, slow, volts) in [
        (play(true, true, 0.2), play(true, false, 0.2), 0.01),
        (play(true, true, 0.002), play(false, false, 0.002), 1.0),
        (play(false, true, 0.008), play(false, false, 0.008), 0.01),
    ] {
        assert_eq!(fast.0, slow.0);
        assert!(
            (fast.1 - slow.1).abs() < volts && (fast.2 - slow.2).abs() < 1e-3,
            "{fast:?} {slow:?}"
        );
        assert!(fast.3 < slow.3, "{fast:?} {slow:?}");
    }
}

#[test]
fn an_hour_at_rest_takes_few_steps() {
    assert!(switched_on(9).wait(3600.0).0.steps() < 20_000);
}
