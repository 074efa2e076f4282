//! Standard output carries the answer, and standard error everything else.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write, stdout};

use fairground_base::Diagnostic;
use serde::Serialize;

use crate::failure::Outcome;

/// Prints the answer.
pub fn print(text: &str) -> Outcome<()> {
    let mut stdout = stdout().lock();
    heard(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// Prints an answer that is too long to hold in memory.
pub fn stream(text: impl Display) -> Outcome<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, stdout().lock());
    heard(write!(stdout, "{text}").and_then(|()| stdout.flush()))
}

pub fn print_json(result: &impl Serialize) -> Outcome<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, stdout().lock());
    let written = serde_json::to_writer(&mut stdout, result).map_err(io::Error::from);
    heard(written.and_then(|()| stdout.write_all(b"\n")).and_then(|()| stdout.flush()))
}

/// A reader that has gone away, such as `head`, is not an error.
fn heard(written: io::Result<()>) -> Outcome<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line on standard error.
pub fn tell(line: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{line}");
}
