//! The `fairground` program. All input and output happens in this crate.

mod built_in;
mod commands;
mod failure;
mod files;
mod machines;
mod output;
mod progress;
mod rules;
mod views;
mod web;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match commands::Cli::parse().run() {
        Ok(status) => status.into(),
        Err(failure) => failure.report().into(),
    }
}
