#![no_main]

use fairground_fuzz::{checked, machine, source};
use fairground_machine::import::wokwi;

libfuzzer_sys::fuzz_target!(|text: &str| {
    checked(text, wokwi(&source(text), "tin-can-alley.hex")).and_then(|draft| machine(&draft.text));
});
