//! Sparse linear systems solved exactly, within an allowance of work. The solver of state graphs
//! and the solver of game trees both stand on this.

mod fractions;
mod lifting;
mod lu;

pub use fractions::{Fractions, quotient};
pub use lifting::{System, Unknown};
pub use lu::{Column, Field, Lines, Lu};
