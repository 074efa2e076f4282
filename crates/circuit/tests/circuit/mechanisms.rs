//! Relays, counters and the contact disc.

use fairground_circuit::Shortcuts;

use crate::{Bench, assert_near, circuit, measures};

const CONTACTS: &str = "V2 p 0 1\nR1 no 0 1k\nR2 nc 0 1k";

#[test]
fn a_relay_pulls_in_and_lets_go_at_its_voltages() {
    let found = measures(&circuit(&format!(
        "V1 k 0 PWL(0 0 100 24 200 0)\nXK k 0 p no nc RELAY\n{CONTACTS}\n.tran 0.1 200\n\
         .meas tran in FIND v(k) WHEN v(no)=0.5 RISE=1\n.meas tran out FIND v(k) WHEN v(no)=0.5 FALL=1\n\
         .meas tran current MAX i(XK)"
    )).unwrap());
    assert_near(found["in"], 0.65 * 24.0, 1e-3);
    assert_near(found["out"], 0.25 * 24.0, 1e-3);
    assert_near(found["current"], 0.0377, 2e-3);
}

#[test]
fn a_relay_breaks_before_it_makes_and_a_diode_delays_its_release() {
    let times = |diode: &str| {
        measures(&circuit(&format!(
        "V1 s 0 24\nXS s k SWITCH at=10m hold=50m\nXK k 0 p no nc RELAY\n{diode}\n{CONTACTS}\n.tran 10u 100m\n\
         .meas tran breaks WHEN v(nc)=0.5 FALL=1\n.meas tran makes WHEN v(no)=0.5 RISE=1\n\
         .meas tran drops WHEN v(nc)=0.5 RISE=1"
    )).unwrap())
    };
    let (bare, damped) = (times(""), times("XD 0 k RECTIFIER"));
    // The current takes L/R × ln(1/0.35) to reach the pull-in level, and the armature 8 ms more.
    assert_near(bare["makes"] - 0.01, 5.25e-3 * (1.0f64 / 0.35).ln() + 8e-3, 1e-3);
    assert_near(bare["makes"] - bare["breaks"], 2e-3, 1e-6);
    assert!(bare["drops"] < 0.069 && damped["drops"] > bare["drops"] + 0.005);
}

#[test]
fn a_polarised_relay_follows_the_mains_and_stays_where_it_is_left() {
    let mut bench = Bench::new(&format!(
        "V1 s 0 SIN(0 5 50)\nXS s k SWITCH\nXK k 0 p no nc POLARISED_RELAY\n{CONTACTS}"
    ));
    assert_eq!(bench.wait(0.009).set("S", 1).wait(0.008).rises("no", 0.5, 1000, 1e-3), 50);
    for (hold, side) in [(0.007, 1.0), (0.017, 0.0)] {
        let mut bench = bench.clone();
        assert_eq!(bench.wait(0.002 + hold).set("S", 0).wait(5.0).read("no").round(), side);
    }
}

#[test]
fn a_counter_steps_once_for_each_pulse_that_is_long_enough() {
    let count = |on: f64, off: f64| {
        let mut bench = Bench::new("V1 s 0 48\nXS s k SWITCH\nXC k 0 IMPULSE_COUNTER digits=1");
        (0..12).fold(&mut bench, |bench, _| bench.hold("S", on).wait(off));
        [bench.read("C"), bench.hold("C", 0.1).read("C")]
    };
    assert_eq!([count(0.05, 0.05), count(3.0, 0.05)], [[2.0, 0.0]; 2]);
    assert_eq!([count(0.03, 0.05), count(0.05, 0.03)], [[0.0, 0.0], [1.0, 0.0]]);
}

#[test]
fn a_disc_turns_while_its_motor_has_power_and_wakes_at_any_angle() {
    let cards = format!(
        "V1 s 0 SIN(0 311 50)\nXS s m SWITCH\nXD m 0 p no CONTACT_DISC rpm=120 sectors=3 copper=0.25\n{CONTACTS}"
    );
    let mut bench = Bench::new(&cards);
    assert_eq!(bench.rises("no", 0.5, 100, 0.01), 0);
    assert_eq!(bench.set("S", 1).wait(0.1).rises("no", 0.5, 1000, 1e-3), 6);
    assert_near((0..1000).map(|_| bench.wait(1e-3).read("no")).sum(), 250.0, 0.025);
    let mean: f64 =
        (0..100).map(|seed| Bench::with(&cards, seed, Shortcuts::ALL).read("D") / 100.0).sum();
    assert_near(mean, 0.5, 0.2);
}
