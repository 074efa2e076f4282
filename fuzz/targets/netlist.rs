#![no_main]

use fairground_circuit::{Circuit, Netlist, Simulation};
use fairground_fuzz::{checked, source};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let netlist = Netlist::parse(source(text), &mut |_, _| Err("there are no files".into()));
    let circuit = netlist.and_then(|netlist| Circuit::build(&netlist, &[]));
    checked(text, circuit.and_then(|circuit| Simulation::new(&circuit, 1)?.advance(1e-6)));
});
