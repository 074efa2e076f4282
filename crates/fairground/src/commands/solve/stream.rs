//! Prints text that is too long to hold in memory.

use std::fmt::{self, Display, Write};

use crate::failure::Outcome;
use crate::output;

const PIECE_BYTES: usize = 1 << 16;

pub fn print(text: impl Display) -> Outcome<()> {
    let mut stream = Stream { piece: String::new(), printed: Ok(()) };
    // The only way to fail is for `printed` to say why.
    let _ = write!(stream, "{text}");
    stream.printed.and_then(|()| output::print(&stream.piece))
}

struct Stream {
    piece: String,
    printed: Outcome<()>,
}

impl Write for Stream {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.piece.push_str(text);
        if self.piece.len() >= PIECE_BYTES {
            self.printed = output::print(&self.piece);
            self.piece.clear();
        }
        self.printed.as_ref().copied().map_err(|_| fmt::Error)
    }
}
