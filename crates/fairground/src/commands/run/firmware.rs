//! Loading a firmware file, and running it with no machine file.

use std::io::{self, Write};
use std::path::Path;

use fairground_avr::{Board, CLOCK_HZ, Firmware, Warning, WarningKind};
use fairground_base::Diagnostic;
use serde_json::json;

use super::Args;
use super::options::Bench;
use super::pin_trace::PinTrace;
use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::views::panel;
use crate::{machines, output};

pub const LONGEST_RUN: f64 = 1e7;
/// JSON holds all the serial text at once.
pub const MOST_JSON_SERIAL: usize = 64 << 20;

/// Cycles between collections of output: few enough that the board never has to drop any.
const SLICE: u64 = CLOCK_HZ / 4;
const RECORDING_SLICE: u64 = CLOCK_HZ / 200;

/// Reads an Intel HEX or ELF file, whichever it turns out to be.
pub fn load(path: &Path) -> Outcome<Firmware> {
    machines::read(path)?.firmware()
}

pub fn run(firmware: &Firmware, seconds: f64, args: &Args) -> Outcome {
    if seconds > LONGEST_RUN {
        let message = format!("--seconds is past the limit of {LONGEST_RUN} for one run");
        return Err(Diagnostic::limit(message));
    }
    let board = Board::new(firmware, &args.bench.wiring(), args.seed)
        .map_err(|error| Diagnostic::error(error.to_string()))?;
    let mut run = Run { board, kept: args.json.then(Vec::new), warned: vec![] };
    let script = script(&args.bench, seconds);
    let mut ending = Ok(());
    match &args.vcd {
        None => ending = run.play(&script, SLICE, |_| true),
        Some(path) => {
            files::check_ending(path, "vcd")?;
            run.board.record_pins(true);
            // The file is kept after a crash, since it shows what led there.
            files::write_with(path, Existing::Replace, |file| {
                let mut trace = PinTrace::new(file)?;
                let mut written = trace.add(&run.board.take_pin_changes());
                ending = run.play(&script, RECORDING_SLICE, |board| {
                    written = trace.add(&board.take_pin_changes());
                    written.is_ok()
                });
                written.and_then(|()| trace.finish(run.board.cycles()))
            })?;
        }
    }
    run.warn_of(|_| true);
    if let Some(screen) = run.board.screen().filter(|_| !args.json) {
        output::tell(panel::framed(&screen).trim_end());
    }
    ending?;
    if let Some(serial) = &run.kept {
        output::print_json(&summary(&run.board, serial))?;
    }
    Ok(Status::Done)
}

enum Act<'a> {
    Button { index: usize, pressed: bool },
    Send(&'a str),
    End,
}

/// What happens to the board, and at which cycle, in order.
fn script(bench: &Bench, seconds: f64) -> Vec<(u64, Act<'_>)> {
    let cycle = |seconds: f64| (seconds * CLOCK_HZ as f64).round() as u64;
    let mut script: Vec<_> = bench.send.iter().map(|l| (cycle(l.at), Act::Send(&l.text))).collect();
    for (index, button) in bench.wiring().buttons.iter().enumerate() {
        let presses = bench.press.iter().filter(|press| press.pin == button.pin);
        let spans: Vec<_> = presses.map(|p| cycle(p.at)..cycle(p.at + p.hold)).collect();
        for at in spans.iter().flat_map(|span| [span.start, span.end]) {
            let pressed = spans.iter().any(|span| span.contains(&at));
            script.push((at, Act::Button { index, pressed }));
        }
    }
    let starts = bench.press.iter().map(|press| press.at).chain(bench.send.iter().map(|l| l.at));
    if let Some(late) = starts.filter(|&at| at >= seconds).reduce(f64::min) {
        output::tell(&format!(
            "warning: the run ends at {seconds} s, before the input at {late} s"
        ));
    }
    script.retain(|&(at, _)| at < cycle(seconds));
    script.sort_by_key(|&(at, _)| at);
    script.push((cycle(seconds), Act::End));
    script
}

struct Run {
    board: Board,
    /// The serial text, where it is not printed as it comes.
    kept: Option<Vec<u8>>,
    warned: Vec<Warning>,
}

impl Run {
    /// Calls `go_on` after every `slice` cycles.
    fn play(
        &mut self,
        script: &[(u64, Act)],
        slice: u64,
        mut go_on: impl FnMut(&mut Board) -> bool,
    ) -> Outcome<()> {
        for (at, act) in script {
            while self.board.cycles() < *at {
                let ran = self.board.advance_cycles(slice.min(at - self.board.cycles()));
                let wanted = self.pass_on_output()? & go_on(&mut self.board);
                ran?;
                if !wanted {
                    return Ok(());
                }
            }
            match *act {
                Act::Button { index, pressed } => self.board.set_button(index, pressed),
                Act::Send(text) => self.board.send_serial(text.as_bytes()),
                Act::End => {}
            }
        }
        Ok(())
    }

    fn warn_of(&mut self, is_due: impl Fn(WarningKind) -> bool) {
        for warning in self.board.warnings() {
            if is_due(warning.kind) && !self.warned.contains(warning) {
                warn(warning);
                self.warned.push(*warning);
            }
        }
    }

    /// Returns whether anyone is still reading.
    fn pass_on_output(&mut self) -> Outcome<bool> {
        // An unanswered call may yet turn out to be part of a scan.
        self.warn_of(|kind| !matches!(kind, WarningKind::NoAnswer(_)));
        let bytes = self.board.take_serial();
        let Some(kept) = &mut self.kept else { return print_bytes(&bytes) };
        kept.extend(bytes);
        if kept.len() > MOST_JSON_SERIAL {
            let message = format!("--json holds at most {MOST_JSON_SERIAL} bytes of serial text");
            return Err(Diagnostic::limit(message).hint("leave out --json"));
        }
        Ok(true)
    }
}

/// Serial output need not be text, so it is passed on byte for byte.
pub fn print_bytes(bytes: &[u8]) -> Outcome<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Diagnostic::error(format!("cannot write the output: {error}"))),
    }
}

fn warn(warning: &Warning) {
    output::tell(&format!("warning: {warning}"));
    match warning.kind {
        WarningKind::NoAnswer(0x3C | 0x3D) => {
            output::tell("hint: that is usually an OLED display, which is not emulated");
        }
        WarningKind::NoAnswer(address @ (0x20..=0x27 | 0x38..=0x3F)) => output::tell(&format!(
            "hint: for a display, add --lcd 16x2 --lcd-address {address:#04x}"
        )),
        _ => {}
    }
}

fn summary(board: &Board, serial: &[u8]) -> serde_json::Value {
    let mut summary = json!({
        "serial": String::from_utf8_lossy(serial),
        "seconds": board.seconds(),
        "panel": {},
        "halted": board.is_halted(),
        "warnings": board.warnings().iter().map(Warning::to_string).collect::<Vec<_>>(),
    });
    panel::add_board(&mut summary, board);
    summary
}
