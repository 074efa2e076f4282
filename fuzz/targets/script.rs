#![no_main]

use fairground_fuzz::{checked, machine, source};
use fairground_machine::{Blueprint, Script};

thread_local! {
    static HOT_SLOT: Blueprint =
        machine(include_str!("../../crates/api/built-in/hot-slot.toml")).expect("it loads");
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    HOT_SLOT.with(|blueprint| checked(text, Script::parse(source(text), blueprint)));
});
