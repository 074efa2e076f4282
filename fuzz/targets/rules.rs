#![no_main]

use fairground_fuzz::checked;
use fairground_lang::{Source, compile};
use fairground_solve::{Game, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Source::new("input", text).max_steps(2_000);
    let mut options = Options::default();
    options.max_states = 50;
    let fault = compile(&source).and_then(|program| Game::explore(&program, &options).map(drop));
    checked(text, fault.map_err(|error| source.placed(error)));
});
