//! The `fairground` program. All input and output happens in this crate.

#[allow(dead_code)] // TEMPORARY
mod built_in;
mod commands;
mod failure;
mod files;
mod host;
#[allow(dead_code, unused_imports)] // TEMPORARY
mod machines;
mod output;
#[allow(dead_code)] // TEMPORARY
mod progress;
#[allow(dead_code, unused_imports)] // TEMPORARY
mod rules;
#[allow(dead_code, unused_imports)] // TEMPORARY
mod views;
mod web;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let status = commands::Cli::parse().run().unwrap_or_else(|error| failure::report(&error));
    (status as u8).into()
}
