//! The command line: one module for each command.

use clap::Parser;

use crate::failure::{Outcome, Status};

/// Exact odds and best play for games of chance, and the machines that play them.
#[derive(Parser)]
#[command(name = "fairground", version)]
pub struct Cli {}

impl Cli {
    pub fn run(self) -> Outcome {
        Ok(Status::Done)
    }
}
