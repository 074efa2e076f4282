#![no_main]

use std::sync::{LazyLock};

use fairground_audit::{Expected, Layout, Look, Settings, Tally};
use fairground_base::{Diagnostic};
use fairground_fuzz::{check_span};

static DIE: LazyLock<Expected> = LazyLock::new(|| Expected::of_expression("d6").expect("a roll"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Tally::read(text, &DIE, &Layout::default()) {
        Ok(tally) => drop(tally.audit(&Settings::default(), Look::Only)),
        Err(Diagnostic::Input { span: Some(span), .. }) => check_span(text, span),
        Err(_) => {}
    }
});
