//! The command line: one module for each command.

pub mod run;

use clap::{Parser, Subcommand};

use crate::failure::Outcome;

/// Exact odds and best play for games of chance, and the machines that play them.
#[derive(Parser)]
#[command(name = "fairground", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
}

impl Cli {
    pub fn run(self) -> Outcome {
        match self.command {
            Command::Run(args) => run::run(args),
        }
    }
}
