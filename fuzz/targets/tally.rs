#![no_main]

use std::sync::LazyLock;

use fairground_audit::{Expected, Layout, Look, Settings, Tally};
use fairground_fuzz::checked;

static DIE: LazyLock<Expected> = LazyLock::new(|| Expected::of_expression("d6").expect("a roll"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(tally) = checked(text, Tally::read(text, &DIE, &Layout::default())) {
        tally.audit(&Settings::default(), Look::Only);
    }
});
