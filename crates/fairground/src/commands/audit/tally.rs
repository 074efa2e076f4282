//! Auditing results from a file, or from standard input as they come.

use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use fairground_audit::{Expected, Layout, Look, Report, Settings, Tally, Verdict};
use fairground_base::words::{counted, printable};
use fairground_base::{Diagnostic, Text, decode};

use super::Args;
use crate::failure::Outcome;
use crate::{files, output};

const LARGEST_TALLY: usize = 32 << 20;
/// Input that is still open after this long is live, and is looked at this often.
const LIVE_AFTER: Duration = Duration::from_secs(2);
/// Live results are judged again when they have grown by a quarter, and are at least this many.
const LEAST_LIVE: u64 = 30;

struct Judge<'a> {
    name: String,
    expected: Expected,
    layout: Layout,
    settings: &'a Settings,
}

pub fn audit(args: &Args, settings: &Settings) -> Outcome<Report> {
    if args.button.is_some() || !args.set.is_empty() {
        return Err(Diagnostic::error("--button and --set are for a machine, not for its results"));
    }
    let expect = args.expect.as_deref().ok_or_else(|| {
        Diagnostic::error("results need --expect")
            .hint("say what their odds should be, as in --expect d6")
    })?;
    let is_piped = args.target == Path::new("-");
    let mut layout = Layout::default();
    (layout.column, layout.skips_text) = (args.column.clone(), is_piped);
    let name =
        if is_piped { "standard input".to_owned() } else { args.target.display().to_string() };
    let judge = Judge { name, expected: Expected::of_expression(expect)?, layout, settings };
    match is_piped {
        true => judge.follow(&standard_input()?),
        false => judge.judge(&files::read_text(&args.target, LARGEST_TALLY as u64)?, Look::Only),
    }
}

/// Standard input, piece by piece. An empty piece is its end, or Ctrl-C.
fn standard_input() -> Outcome<Receiver<std::io::Result<Vec<u8>>>> {
    let (sender, pieces) = mpsc::sync_channel(16);
    let interrupter = sender.clone();
    ctrlc::set_handler(move || drop(interrupter.send(Ok(vec![]))))
        .map_err(|error| Diagnostic::error(format!("cannot watch for Ctrl-C: {error}")))?;
    std::thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while sender
            .send(std::io::stdin().read(&mut buffer).map(|size| buffer[..size].to_vec()))
            .is_ok()
        {}
    });
    Ok(pieces)
}

fn whole_lines(text: &str) -> &str {
    &text[..text.rfind(['\n', '\r']).unwrap_or(0)]
}

impl Judge<'_> {
    fn judge(&self, text: &str, look: Look) -> Outcome<Report> {
        let tally =
            Tally::read(text, &self.expected, &self.layout).map_err(|error| match error.span {
                Some(_) => error.within(Text::new(&self.name, text)),
                None => error.note(format!("in {}", self.name)),
            })?;
        Ok(tally.audit(self.settings, look))
    }

    /// Reads until the input ends or, if it is live, until there is a verdict.
    fn follow(&self, pieces: &Receiver<std::io::Result<Vec<u8>>>) -> Outcome<Report> {
        let (mut bytes, mut looked) = (vec![], None::<Instant>);
        let (mut looks, mut next) = (0, LEAST_LIVE);
        let mut complaint = None;
        let look = |looks| if looks == 0 { Look::Only } else { Look::Repeated(looks) };
        while bytes.len() <= LARGEST_TALLY {
            match pieces.recv_timeout(LIVE_AFTER / 4) {
                Ok(Ok(piece)) if !piece.is_empty() => bytes.extend(piece),
                Ok(Err(error)) => {
                    return Err(Diagnostic::error(format!("cannot read {}: {error}", self.name)));
                }
                Err(RecvTimeoutError::Timeout) => {}
                _ => return self.judge(&decode(&bytes), look(looks)),
            }
            if bytes.is_empty() || looked.get_or_insert_with(Instant::now).elapsed() < LIVE_AFTER {
                continue;
            }
            let tally = Tally::read(whole_lines(&decode(&bytes)), &self.expected, &self.layout);
            // More lines may clear it up, but nobody should wait without knowing why.
            let error = tally
                .as_ref()
                .err()
                .map(|error| error.message.worded(fairground_views::shell::word));
            if let Some(error) = error.as_ref().filter(|_| error != complaint) {
                output::tell(&format!("So far, {}. Ctrl-C shows where.", printable(error)));
            }
            complaint = error;
            if let Some(tally) =
                tally.ok().filter(|tally| tally.is_ordered() && tally.total() >= next)
            {
                let report = tally.audit(self.settings, Look::Repeated(looks));
                let (Verdict::Undecided, Some(more)) = (report.verdict, report.more_needed) else {
                    return Ok(report);
                };
                let results = counted(tally.total(), "result");
                output::tell(&format!(
                    "{results}, and no fault so far. About {more} more are needed; Ctrl-C reports now."
                ));
                (looks, next) = (looks + 1, tally.total() * 5 / 4);
            }
            looked = Some(Instant::now());
        }
        let mut report = self.judge(whole_lines(&decode(&bytes)), look(looks))?;
        report.notes.push(format!("Only the first {} MiB were read.", LARGEST_TALLY >> 20));
        Ok(report)
    }
}
