//! Standard output carries the answer, and standard error everything else.

use std::io::{ErrorKind, Write};

use crate::failure::{Failure, Outcome};

/// Prints the answer. A reader that has gone away, such as `head`, is not an error.
pub fn print(text: &str) -> Outcome<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::bad_input(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &serde_json::Value) -> Outcome<()> {
    print(&format!("{value}\n"))
}

/// Prints a line on standard error.
pub fn tell(line: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(anstream::stderr(), "{line}");
}
