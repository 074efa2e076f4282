#![no_main]

use fairground_fuzz::{checked, machine};
use fairground_machine::Machine;

libfuzzer_sys::fuzz_target!(|text: &str| {
    machine(text).and_then(|blueprint| checked(text, Machine::new(&blueprint, 1)));
});
