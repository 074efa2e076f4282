//! What a person presses, sees and hears.

use fairground_circuit::Shortcuts;

use crate::{Bench, assert_near};

#[test]
fn a_button_bounces_as_its_seed_says_and_a_switch_does_not() {
    let closings = |part: &str, seed| {
        let mut bench =
            Bench::with(&format!("V1 p 0 1\nXB p a {part}\nR1 a 0 1k"), seed, Shortcuts::ALL);
        let closings = bench.set("B", 1).rises("a", 0.5, 1000, 1e-5);
        assert!(bench.read("a") > 0.99 && bench.set("B", 0).wait(0.01).read("a") < 0.01);
        closings
    };
    let counts: Vec<usize> = (0..20).map(|seed| closings("BUTTON", seed)).collect();
    assert!(counts.contains(&1) && counts.contains(&4), "{counts:?}");
    assert_eq!(closings("BUTTON", 7), counts[7]);
    assert_eq!(
        [closings("SWITCH", 1), closings("COIN_SLOT", 1), closings("FLAP bounce=0", 1)],
        [0; 3]
    );
}

#[test]
fn an_led_conducts_one_way_and_is_full_at_ten_milliamps() {
    let mut bench = Bench::new(
        "I1 0 a 10m\nXA a 0 LED\nI2 0 b 2m\nXB b 0 LED forward=3.1\nV1 c 0 -4\nXC c 0 LED",
    );
    bench.wait(0.2);
    for (signal, expected) in [("v(a)", 1.9), ("XA", 1.0), ("v(b)", 2.98), ("XB", 0.2), ("XC", 0.0)]
    {
        assert_near(bench.read(signal), expected, 1e-4);
    }
}

#[test]
fn a_lamp_glows_with_its_mean_power() {
    let mut bench =
        Bench::new("V1 a 0 6\nXL a 0 LAMP volts=12 current=0.2\nV2 b 0 SIN(0 12 1k)\nXM b 0 LAMP");
    assert_near(bench.wait(0.2).read("L"), 0.25, 1e-4);
    assert_near(bench.read("i(XL)"), 0.1, 1e-9);
    assert_near(bench.read("M"), 0.5, 0.01);
}

#[test]
fn a_beeper_sounds_one_way_round_and_above_three_volts() {
    for (volts, sounds) in [(12.0, true), (3.5, true), (2.5, false), (-12.0, false)] {
        let mut bench = Bench::new(&format!("V1 a 0 {volts}\nXB a 0 BEEPER"));
        assert_eq!(bench.wait(0.1).read("B") > 0.9, sounds);
        assert!(volts != 12.0 || (bench.read("i(XB)") - 0.015).abs() < 1e-6);
    }
}

#[test]
fn a_potentiometer_divides() {
    let mut bench = Bench::new("V1 p 0 10\nXP 0 w p POTENTIOMETER position=0.2\nR1 w 0 5k");
    assert_near(bench.read("w"), 10.0 * (2.0 * 5.0 / 7.0) / (8.0 + 2.0 * 5.0 / 7.0), 1e-9);
    assert_near(bench.set("P", 0.5).wait(0.0).read("w"), 10.0 / 3.0, 1e-9);
}

#[test]
fn a_digit_is_read_from_its_lit_segments() {
    for (segments, digit) in [
        ("0 p p 0 0 0 0", 1.0),
        ("p p 0 p p 0 p", 2.0),
        ("0 0 p p p p p", 6.0),
        ("p 0 0 0 0 0 p", -1.0),
    ] {
        for (volts, common_anode) in [(1.85, 0), (-1.85, 1)] {
            let cards = format!(
                "V1 p 0 {volts}\nXD {segments} 0 SEVEN_SEGMENT common_anode={common_anode}"
            );
            assert_eq!(Bench::new(&cards).wait(0.1).read("D"), digit);
        }
    }
}

#[test]
fn a_rectifier_charges_a_capacitor_to_the_peak_less_its_knee() {
    let mut bench = Bench::new("V1 a 0 SIN(0 10 50)\nXD a b RECTIFIER\nC1 b 0 100u\nR1 b 0 10Meg");
    assert_near(bench.wait(1.0).read("b"), 9.3, 1e-3);
}

#[test]
fn a_rectifier_blocks_a_microampere() {
    let mut bench = Bench::new("V1 a 0 PWL(0 5 1 5 2 0)\nXD a b RECTIFIER\nC1 b 0 0.2u\nR1 b 0 1G");
    assert_near(bench.wait(2.0).read("b"), 4.3, 0.02);
}
