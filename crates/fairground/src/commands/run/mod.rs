//! `run`: what does this machine, or this firmware, do?

pub mod firmware;
mod machine;
mod machine_trace;
pub mod options;
mod pin_trace;

use std::path::PathBuf;

use fairground_avr::Pin;
use fairground_base::Diagnostic;

use crate::failure::Outcome;
use crate::{machines, rules};

/// Run a machine, or Arduino Uno firmware on an emulated board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground run believe-it-or-not --rounds 2000
  fairground run believe-it-or-not --do \"at 1 s hold select for 2.5 s\" --do \"at 4 s press believe\"
  fairground run sketch.hex --seconds 10 --lcd 16x2 --press D2@1.5s")]
pub struct Args {
    /// A machine's .toml file, a built-in machine, or a .hex or .elf file built for the Uno
    #[arg(value_name = "MACHINE")]
    target: PathBuf,
    /// How much time to simulate; with --rounds, the time after which no round begins
    #[arg(long, value_name = "S", value_parser = options::seconds, allow_hyphen_values = true)]
    seconds: Option<f64>,
    /// Decides the bounce, the noise, the state in which parts wake, and the person's timing
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Record a board's pins, or a circuit's panel and parts, for a waveform viewer
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Take firmware as a machine that prints a line for each press of a button on this pin
    #[arg(long, value_name = "PIN")]
    button: Option<Pin>,
    #[command(flatten, next_help_heading = "Playing a machine")]
    play: Play,
    #[command(flatten, next_help_heading = "Wiring and input for a firmware file")]
    bench: options::Bench,
}

#[derive(clap::Args)]
struct Play {
    /// Have a simulated person play this many rounds
    #[arg(long, value_name = "N", value_parser = rules::count)]
    rounds: Option<u64>,
    /// Print a line for each round, as is done anyway for 20 or fewer
    #[arg(long, requires = "rounds")]
    each: bool,
    /// Steps such as "at 1 s hold select for 2.5 s; press believe; look" (repeatable)
    #[arg(long = "do", value_name = "STEPS")]
    steps: Vec<String>,
    /// A file of such steps
    #[arg(long, value_name = "FILE", conflicts_with = "steps")]
    script: Option<PathBuf>,
    /// Write all that was done to a .txt file, which --script replays with the same seed
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replace a parameter, or a habit of the person such as person.gap=2s (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Also show a pin, a part, v(NET) or i(PART) (repeatable)
    #[arg(long, value_name = "NAME")]
    probe: Vec<String>,
}

impl Play {
    fn is_scripted(&self) -> bool {
        !self.steps.is_empty() || self.script.is_some()
    }

    fn is_given(&self) -> bool {
        self.is_scripted()
            || self.rounds.is_some()
            || self.record.is_some()
            || !self.set.is_empty()
            || !self.probe.is_empty()
    }
}

pub fn run(args: Args) -> Outcome {
    let is_firmware = machines::is_firmware(&args.target);
    if (args.button.is_some() || !is_firmware) && args.bench.is_given() {
        return Err(Diagnostic::error("--lcd, --press, --send and --volts are for bare firmware")
            .hint("a machine has its own wiring; act on it with --do \"at 1 s press button\""));
    }
    let blueprint = match args.button {
        Some(button) if is_firmware => machines::sketch(&args.target, button, "", &args.play.set)?,
        Some(_) => return Err(Diagnostic::error("--button is for a .hex or .elf file")),
        None if is_firmware => return run_firmware(&args),
        None => machines::load(&args.target, &args.play.set)?,
    };
    machine::run(&blueprint, &args)
}

fn run_firmware(args: &Args) -> Outcome {
    let firmware = firmware::load(&args.target)?;
    if args.play.is_given() {
        return Err(Diagnostic::error("bare firmware has no panel to play on")
            .hint("add --button D2, or write a machine file for it with `fairground new`"));
    }
    let seconds = args.seconds.ok_or_else(|| {
        Diagnostic::error("firmware runs for ever unless it is given a time")
            .hint("add --seconds 10")
    })?;
    firmware::run(&firmware, seconds, args)
}
