//! `solve`, which is not built yet.

use crate::failure::{Failure, Outcome};

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Outcome {
    Err(Failure::bad_input("this command is not built yet"))
}
