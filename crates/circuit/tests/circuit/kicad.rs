use std::path::Path;

use fairground_circuit::kicad::{Conversion, convert};
use fairground_circuit::{Circuit, Result, Simulation, Source};

use crate::{Bench, assert_near, parse};

const FLIPPER: &str = include_str!("netlists/flipper.net");

fn converted(text: &str) -> Result<Conversion> {
    convert(Source { name: "board.net".into(), text: text.into() })
}

fn bench(conversion: &Conversion) -> Bench {
    let netlist = parse(Path::new("board.cir"), &conversion.spice).unwrap();
    Bench(Simulation::new(&Circuit::build(&netlist, &[]).unwrap(), 1).unwrap())
}

#[test]
fn a_coin_flipper_works_and_its_connector_is_listed() {
    let conversion = converted(FLIPPER).unwrap();
    let unmapped: Vec<&str> = conversion.unmapped.iter().map(|part| &*part.reference).collect();
    assert_eq!(unmapped, ["J1", "R9"]);
    assert_eq!(conversion.assumptions.len(), 2, "{:?}", conversion.assumptions);
    let mut bench = bench(&conversion);
    let period = 2f64.ln() * (4.7e3 + 2.0 * 1e6) * 1e-9;
    assert_near(bench.wait(0.01).rises("clock", 4.0, 2000, 1e-4) as f64, 0.2 / period, 0.02);
    let mut heads = 0;
    for round in 0..20 {
        bench.hold("SW1", 0.1 + 0.0003 * f64::from(round)).wait(0.2);
        assert_ne!(bench.read("D1") > 0.1, bench.read("D2") > 0.1);
        heads += u32::from(bench.read("D1") > 0.1);
    }
    assert!((5..=15).contains(&heads), "{heads}");
    assert_eq!(bench.warnings(), "");
    let saved_on_windows = format!("\u{feff}{}", FLIPPER.replace('\n', "\r\n"));
    assert_eq!(converted(&saved_on_windows).unwrap().spice, conversion.spice);
}

#[test]
fn version_5_names_pins_in_its_library_section_and_a_rail_gets_a_source() {
    let conversion = converted(
        r#"(export (version D) (components
          (comp (ref K1) (value SRD-05VDC) (libsource (lib Relay) (part SANYOU_SRD_Form_C)))
          (comp (ref SW1) (value "a \"b\"\n.end") (libsource (lib Switch) (part SW_Push)))
          (comp (ref BZ1) (value Buzzer) (libsource (lib Device) (part Buzzer))))
        (libparts (libpart (lib Device) (part Buzzer) (pins (pin (num 1) (name -)) (pin (num 2) (name +)))))
        (nets (net (code 1) (name +5V) (node (ref SW1) (pin 1)) (node (ref K1) (pin 1)))
          (net (code 2) (name "Net-(K1-Pad2)") (node (ref SW1) (pin 2)) (node (ref K1) (pin 2)))
          (net (code 3) (name "Net-(BZ1-Pad2)") (node (ref K1) (pin 3)) (node (ref BZ1) (pin 2)))
          (net (code 4) (name GND) (node (ref K1) (pin 5)) (node (ref BZ1) (pin 1)))))"#,
    )
    .unwrap();
    let mut bench = bench(&conversion);
    assert!(bench.wait(0.1).read("BZ1") < 0.1 && bench.set("SW1", 1).wait(0.1).read("BZ1") > 0.9);
}

#[test]
fn other_files_and_damaged_ones_are_refused() {
    for (text, message) in [
        ("Title\nR1 a 0 1k", "not a KiCad netlist"),
        ("(kicad_sch (version 1))", "not a KiCad netlist"),
        (&FLIPPER[..900], "never closed"),
        (&FLIPPER.replace("(comp (ref \"R2\")", "(comp (ref \"R1\")"), "both called R1"),
        (&"(".repeat(1000), "may nest"),
    ] {
        assert!(converted(text).unwrap_err().message.contains(message), "{message}");
    }
    for at in 0..FLIPPER.len() {
        let damaged = [&FLIPPER[..at], &FLIPPER[at + 1..]].concat();
        if let (0, Ok(conversion)) = (at % 3, converted(&damaged)) {
            parse(Path::new("board.cir"), &conversion.spice).unwrap();
        }
    }
}
