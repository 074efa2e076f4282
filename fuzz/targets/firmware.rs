#![no_main]

use fairground_avr::{Board, Firmware, Wiring};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = match std::str::from_utf8(bytes) {
        Ok(text) => Firmware::from_hex(text),
        Err(_) => Firmware::from_elf(bytes),
    };
    if let Ok(firmware) = read {
        let mut board = Board::new(&firmware, &Wiring::default(), 1).expect("nothing is wired");
        let _ = board.advance_cycles(20_000);
    }
});
