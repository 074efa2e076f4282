#![no_main]

use fairground_fuzz::check_span;
use fairground_tree::gambit::{read, write};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match read(text) {
        Ok(game) => {
            let written = write(&game.tree, &game.title).to_string();
            assert!(read(&written).is_ok(), "this cannot be read back:\n{written}");
        }
        Err(error) => check_span(text, error.span),
    }
});
