#![no_main]

use fairground_fuzz::checked;
use fairground_tree::gambit::{read, write};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(game) = checked(text, read(text)) {
        let written = write(&game.tree, &game.title).to_string();
        assert!(read(&written).is_ok(), "this cannot be read back:\n{written}");
    }
});
