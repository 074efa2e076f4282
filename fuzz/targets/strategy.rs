#![no_main]

use std::sync::LazyLock;

use fairground_fuzz::checked;
use fairground_lang::{Program, Source, compile};
use fairground_solve::{Game, Options};
use fairground_strategy::Sheet;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let rules = include_str!("../../crates/strategy/tests/strategy/version-1.fair");
    compile(&Source::new("rules", rules)).expect("it compiles")
});
static GAME: LazyLock<Game> =
    LazyLock::new(|| Game::explore(&PROGRAM, &Options::default()).expect("it is small"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    checked(text, Sheet::of_game(&GAME).read(text));
});
