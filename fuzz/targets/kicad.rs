#![no_main]

use fairground_circuit::{Circuit, Netlist, kicad};
use fairground_fuzz::{checked, source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(converted) = checked(text, kicad::convert(source(text))) else { return };
    let netlist =
        Netlist::parse(source(&converted.spice), &mut |_, _| panic!("it includes a file"));
    checked(text, netlist.and_then(|netlist| Circuit::build(&netlist, &[])));
});
