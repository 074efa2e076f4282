//! Running a machine: a script, then rounds, or else time that only passes.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use fairground_base::number::float;
use fairground_base::words::{counted, printable};
use fairground_base::{Diagnostic, Text};
use fairground_machine::{Action, Blueprint, Kind, Probe, Script, Session};
use serde_json::{Value as Json, json};

use super::Args;
use super::firmware::{LONGEST_RUN, MOST_JSON_SERIAL, print_bytes};
use super::machine_trace::Trace;
use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::views::panel::{self, Tally};
use crate::{machines, output, progress};

const LARGEST_SCRIPT: u64 = 64 << 20;
/// Up to this many rounds, each gets a line.
const FEW_ROUNDS: u64 = 20;
/// A machine that fails in this many rounds, from the first on, is given up.
const HOPELESS_ROUNDS: u64 = 20;
/// The time at the end for the last step to take effect.
const SETTLE: Duration = Duration::from_millis(500);
/// The time between two collections of a board's output.
const SLICE: Duration = Duration::from_secs(1);

pub fn run(blueprint: &Blueprint, args: &Args) -> Outcome {
    let script = script(blueprint, args)?;
    let probes = args.play.probe.iter().map(|name| blueprint.probe(name));
    let probes = probes.collect::<Result<Vec<_>, _>>()?;
    check_request(blueprint, args)?;
    let session = Session::at_power_on(blueprint, args.seed)?;
    let mut run = Run { args, session, probes, serial: vec![], looks: vec![], is_read: true };
    let mut tally = Tally::new(blueprint);
    // The files are kept after a crash, since they show what led there.
    let ending = with_file(args.vcd.as_deref(), |vcd| {
        with_file(args.play.record.as_deref(), |record| {
            let trace = vcd.map(|file| Trace::new(file, run.session.machine(), &run.probes));
            let mut copies = Copies { trace: trace.transpose().map_err(unwritable)?, record };
            let ending = run.play(&script, &mut tally, &mut copies);
            copies.trace.map(Trace::finish).transpose().map_err(unwritable)?;
            Ok(ending)
        })
    })?;
    machines::warn(&run.session.machine().warnings());
    ending?;
    run.report(&tally)
}

fn script(blueprint: &Blueprint, args: &Args) -> Outcome<Script> {
    let source = match &args.play.script {
        Some(path) => {
            Text::new(path.display().to_string(), files::read_text(path, LARGEST_SCRIPT)?)
        }
        None => Text::new("--do", args.play.steps.join("\n")),
    };
    Script::parse(source, blueprint)
}

fn check_request(blueprint: &Blueprint, args: &Args) -> Outcome<()> {
    args.vcd.iter().try_for_each(|path| files::check_ending(path, "vcd"))?;
    args.play.record.as_deref().map(check_record).transpose()?;
    match (args.play.rounds, args.seconds) {
        (_, Some(seconds)) if seconds > LONGEST_RUN => {
            let message = format!("--seconds is past the limit of {LONGEST_RUN} for one run");
            Err(Diagnostic::limit(message))
        }
        (Some(_), _) if blueprint.round().is_empty() => {
            Err(Diagnostic::error(format!("{} is not played in rounds", blueprint.title()))
                .hint("act on it with --do, or give its file a [round] section"))
        }
        (None, None) if !args.play.is_scripted() => {
            Err(Diagnostic::error("a machine runs for ever unless it is told what to do")
                .hint("add --rounds 10, --seconds 10, or steps with --do"))
        }
        _ => Ok(()),
    }
}

/// A recording replaces only another recording.
fn check_record(path: &Path) -> Outcome<()> {
    files::check_ending(path, "txt")?;
    let old = files::replaced_by(path, LARGEST_SCRIPT)?;
    if old.is_empty() || str::from_utf8(&old).is_ok_and(Script::is_recording) {
        return Ok(());
    }
    let message = format!("{} is there already, and is not a recorded script", path.display());
    Err(Diagnostic::error(message).hint("record under another name"))
}

/// Lets `work` write a file, if one is named. The file appears only if the work succeeds.
fn with_file<T>(
    path: Option<&Path>,
    work: impl FnOnce(Option<&mut dyn Write>) -> Outcome<T>,
) -> Outcome<T> {
    let Some(path) = path else { return work(None) };
    let mut outcome = None;
    let written = files::write_with(path, Existing::Replace, |file| {
        let mut file = BufWriter::new(file);
        match outcome.insert(work(Some(&mut file))) {
            Ok(_) => file.flush(),
            Err(failure) => Err(io::Error::other(failure.message.to_string())),
        }
    });
    let done = outcome.transpose()?;
    written.map(|()| done.expect("a file is written only after its work is done"))
}

fn unwritable(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write the recording: {error}"))
}

/// The files that follow all that is done.
struct Copies<'a, 'b> {
    trace: Option<Trace<'a>>,
    record: Option<&'b mut dyn Write>,
}

struct Run<'a> {
    args: &'a Args,
    session: Session,
    probes: Vec<Probe>,
    /// What is kept for JSON, where it cannot be printed as it comes.
    serial: Vec<u8>,
    looks: Vec<Json>,
    /// False once the reader of standard output has gone.
    is_read: bool,
}

impl Run<'_> {
    fn play(&mut self, script: &Script, tally: &mut Tally, copies: &mut Copies) -> Outcome<()> {
        let end = self.args.seconds.map(Duration::from_secs_f64);
        if let Some(end) = end.filter(|&end| end < script.length()) {
            output::tell(&format!("warning: the run ends at {end:?}, before its script does"));
        }
        for action in &script.actions {
            let left = end.unwrap_or(Duration::MAX) - self.session.machine().time();
            match *action {
                Action::Wait(span) if span > left => return self.wait(left, copies),
                Action::Wait(span) => self.wait(span, copies)?,
                Action::Look => self.look()?,
                _ => self.session.act(action.clone())?,
            }
        }
        match (self.args.play.rounds, end) {
            (Some(rounds), _) => {
                self.play_rounds(rounds, end, tally, copies)?;
                self.wait(SETTLE, copies)
            }
            (None, Some(end)) => self.wait(end - self.session.machine().time(), copies),
            (None, None) => self.wait(SETTLE, copies),
        }
    }

    fn wait(&mut self, mut left: Duration, copies: &mut Copies) -> Outcome<()> {
        // A circuit's waits stay whole, so that a replay rounds as its original did.
        let slice = if self.session.machine().blueprint().is_circuit() { left } else { SLICE };
        loop {
            let waited = self.session.act(Action::Wait(slice.min(left)));
            self.pass_on(copies)?;
            waited?;
            left = left.saturating_sub(slice);
            if left.is_zero() || !self.is_read {
                return Ok(());
            }
        }
    }

    fn play_rounds(
        &mut self,
        rounds: u64,
        end: Option<Duration>,
        tally: &mut Tally,
        copies: &mut Copies,
    ) -> Outcome<()> {
        let blueprint = self.session.machine().blueprint().clone();
        let started = self.session.perform(blueprint.start());
        self.pass_on(copies)?;
        started?;
        let lists_each = !self.args.json && (self.args.play.each || rounds <= FEW_ROUNDS);
        let is_quiet = self.args.json || !lists_each && !self.has_serial();
        progress::showing(Some(rounds), |progress| {
            while tally.rounds < rounds
                && self.is_read
                && end.is_none_or(|end| self.session.machine().time() < end)
                && (tally.troubled < tally.rounds || tally.rounds < HOPELESS_ROUNDS)
            {
                let round = self.session.play_round();
                self.pass_on(copies)?;
                let round = round?;
                tally.add(&round);
                if lists_each {
                    let line = printable(&panel::round_line(&blueprint, &round));
                    self.say(&format!("Round {}: {line}\n", tally.rounds))?;
                } else if is_quiet {
                    progress("playing", tally.rounds);
                }
            }
            Ok(())
        })
    }

    /// Hands on what was printed and done since the last call.
    fn pass_on(&mut self, copies: &mut Copies) -> Outcome<()> {
        let script = self.session.script();
        self.session.start_recording();
        if let Some(trace) = &mut copies.trace {
            script
                .actions
                .iter()
                .try_for_each(|action| trace.follow(action))
                .map_err(unwritable)?;
        }
        if let Some(record) = copies.record.as_mut().filter(|_| !script.actions.is_empty()) {
            let text = script.text(self.session.machine().blueprint().panel());
            writeln!(record, "{text}").map_err(unwritable)?;
        }
        let bytes = self.session.take_serial();
        if !self.args.json {
            self.is_read &= bytes.is_empty() || print_bytes(&bytes)?;
        } else if self.serial.len() + bytes.len() <= MOST_JSON_SERIAL {
            self.serial.extend(bytes);
        } else {
            let message = format!("--json holds at most {MOST_JSON_SERIAL} bytes of serial text");
            return Err(Diagnostic::limit(message).hint("leave out --json"));
        }
        Ok(())
    }

    fn has_serial(&self) -> bool {
        let blueprint = self.session.machine().blueprint();
        blueprint.panel().items.iter().any(|item| item.kind == Kind::Serial)
            || blueprint.readings().iter().any(|reading| reading.is_printed())
    }

    /// Prints part of the report, which leaves standard output to a machine's serial port.
    fn say(&mut self, text: &str) -> Outcome<()> {
        if self.has_serial() {
            output::tell(text.strip_suffix('\n').unwrap_or(text));
        } else {
            self.is_read &= print_bytes(text.as_bytes())?;
        }
        Ok(())
    }

    fn look(&mut self) -> Outcome<()> {
        if self.args.json {
            self.looks.push(panel::json(&self.session, &self.probes));
            return Ok(());
        }
        let seconds = float(self.session.machine().time().as_secs_f64(), 7);
        self.say(&format!("At {seconds} s\n{}", panel::text(&self.session, &self.probes)))
    }

    fn report(mut self, tally: &Tally) -> Outcome {
        if let Some(trouble) = &tally.first_trouble {
            let rounds = counted(tally.rounds, "round");
            if tally.troubled == tally.rounds {
                return Err(Diagnostic::error(format!("no outcome came of {rounds}: {trouble}"))
                    .hint("check the wiring, and the steps and readings in the machine's file"));
            }
            let count = tally.troubled;
            machines::warn(&[format!("{count} of {rounds} went wrong; in the first, {trouble}")]);
        }
        if !self.args.json {
            if tally.rounds > 0 {
                self.say(&format!("After {}\n\n{}", counted(tally.rounds, "round"), tally.text()))?;
            }
            return self.look().map(|()| Status::Done);
        }
        let machine = self.session.machine();
        let mut summary = panel::json(&self.session, &self.probes);
        summary["serial"] = json!(String::from_utf8_lossy(&self.serial));
        summary["warnings"] = json!([machine.blueprint().warnings(), machine.warnings()].concat());
        summary["looks"] = json!(self.looks);
        if self.args.play.rounds.is_some() {
            summary["rounds"] = tally.json();
        }
        output::print_json(&summary).map(|()| Status::Done)
    }
}
