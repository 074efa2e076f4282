//! Turns the text of a rules file into the one [`Program`] that every engine reads.
//!
//! The stages run in order: `syntax` parses, `check` resolves names and infers types, `pools` finds
//! how much of each roll is ever looked at, and `lower` makes the control-flow graph. A
//! [`Machine`] runs a program from one event to the next, and leaves the outcomes to its caller.

mod check;
mod diagnostic;
pub mod limits;
mod lower;
mod number;
mod outcomes;
mod pools;
pub mod program;
mod run;
mod source;
mod syntax;
mod value;

pub use diagnostic::{Diagnostic, Span, nearest};
pub use outcomes::Outcomes;
pub use program::Program;
pub use run::{Event, Halt, Ledger, Machine, Pause, Snapshot, Variable, apply};
pub use source::{Place, Source};
pub use value::{Type, Value};

/// The stages recurse on the syntax tree; this holds the deepest one that the limits allow.
const STACK_BYTES: usize = 256 << 20;

/// Parses, checks and lowers rules, and works out their parameters.
pub fn compile(source: &Source) -> Result<Program, Diagnostic> {
    let stages = || {
        let file = syntax::parse(source)?;
        let checked = check::check(&file)?;
        let needs = pools::analyse(&checked);
        lower::lower(&checked, &needs, source)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, stages)
            .map_err(|error| Diagnostic::limit(format!("cannot start the compiler: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
