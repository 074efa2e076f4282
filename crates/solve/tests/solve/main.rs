//! The solver, against closed forms and second methods.

mod asking;
mod choices;
mod cycles;
mod endless;
