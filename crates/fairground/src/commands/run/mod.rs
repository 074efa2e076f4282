//! `run`: what does this firmware do?

pub mod firmware;
pub mod options;
mod pin_trace;

use std::path::PathBuf;

use crate::failure::{Failure, Outcome};

/// Run Arduino Uno firmware on an emulated board
#[derive(clap::Args)]
pub struct Args {
    /// A .hex or .elf file built for the Uno
    #[arg(value_name = "FILE")]
    target: PathBuf,
    /// How much time to simulate
    #[arg(long, value_name = "S", value_parser = options::seconds, allow_hyphen_values = true)]
    seconds: Option<f64>,
    /// Decides the contact bounce and the noise on open pins
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Record every pin, for a waveform viewer
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Wiring and input for a firmware file")]
    bench: options::Bench,
}

pub fn run(args: Args) -> Outcome {
    let firmware = firmware::load(&args.target)?;
    let seconds = args.seconds.ok_or_else(|| {
        Failure::bad_input("firmware runs for ever unless it is given a time")
            .hint("add --seconds 10")
    })?;
    firmware::run(&firmware, seconds, &args)
}
