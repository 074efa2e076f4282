//! A machine to play.

mod face;

pub use face::Face;
