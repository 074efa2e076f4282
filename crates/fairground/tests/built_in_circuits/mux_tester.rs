use crate::{Bench, build};

const NETLIST: &str = include_str!("../../../api/built-in/mux-tester.cir");

fn addressed(channel: usize) -> Bench {
    let mut bench = Bench::new(&build(NETLIST, &[]), 1);
    for weight in [1, 2, 4, 8] {
        bench.set(&format!("S{weight}"), f64::from(channel & weight != 0));
    }
    bench
}

fn lit_channels(bench: &Bench) -> Vec<usize> {
    (0..16)
        .filter(|pin| bench.clone().set(&format!("J1_{pin}"), 1.0).wait(0.1).is_on("led"))
        .collect()
}

#[test]
fn only_the_addressed_channel_conducts_in_either_direction_unless_inhibited() {
    for channel in 0..16 {
        for reverse in [0.0, 1.0] {
            let mut bench = addressed(channel);
            assert_eq!(lit_channels(bench.set("reverse", reverse)), [channel]);
            assert!(lit_channels(bench.set("inhibit", 1.0)).is_empty());
        }
    }
}

#[test]
fn the_trimmer_sets_the_current_and_the_channel_drops_a_voltage() {
    let mut bench = addressed(6);
    for position in [0.0, 0.3, 1.0] {
        bench.set("J1_6", 1.0).set("trimmer", position).wait(0.1);
        let expected = (9.0 - 1.75) / (205.3 + 15.0 + 470.0 + 1000.0 * position);
        for side in ["i(J1_6)", "i(led)", "i(R6)"] {
            assert!(
                (bench.read(side) / expected - 1.0).abs() < 2e-3,
                "{side}: {}",
                bench.read(side)
            );
        }
        assert!((bench.read("v(y6,common)") / expected - 205.3).abs() < 1.0);
    }
    bench.assert_no_warnings();
}

#[test]
fn a_tone_passes_through_the_addressed_channel_alone() {
    let swing = |pin: &str| {
        let mut bench = addressed(15);
        bench.set("audio", 1.0).set(pin, 1.0).wait(0.01025);
        bench.read("v(amplifier)") - bench.wait(0.0005).read("v(amplifier)")
    };
    assert!((swing("J1_15") - 4.0 * 10e3 / 10_205.3).abs() < 1e-3);
    assert!(swing("J1_14").abs() < 1e-3);
}
