//! The command line as the host of a job: the disk, standard error, and a progress bar. The bar
//! appears only on a terminal, once work has taken a moment.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fairground_api::Host;
use fairground_views::shell;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::files::Disk;
use crate::output;

const PATIENCE: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(100);

/// Without a progress bar, for work that prints as it goes.
pub const PLAIN: Host = Host { files: &Disk, tell: &output::tell, word: shell::word, ..Host::BARE };

/// Shows the stages of `work` while it runs.
pub fn showing<T>(work: impl FnOnce(Host) -> T) -> T {
    if !stderr().is_terminal() {
        return work(PLAIN);
    }
    let (started, total, bar) = (Instant::now(), OnceLock::new(), OnceLock::new());
    let progress = |stage: &str, done| {
        if started.elapsed() >= PATIENCE {
            let bar = bar.get_or_init(|| new_bar(total.get().copied(), started));
            bar.set_position(done);
            if bar.message() != stage {
                bar.set_message(stage.to_owned());
            }
        }
        true
    };
    let tell = |line: &str| match bar.get() {
        Some(bar) => bar.suspend(|| output::tell(line)),
        None => output::tell(line),
    };
    let foresee = |steps| _ = total.set(steps);
    let result = work(Host { progress: &progress, foresee: &foresee, tell: &tell, ..PLAIN });
    bar.get().inspect(|bar| bar.finish_and_clear());
    result
}

fn new_bar(total: Option<u64>, started: Instant) -> ProgressBar {
    let template = match total {
        Some(_) => "{msg} {bar:30} {human_pos} of {human_len}, {eta} left",
        None => "{spinner} {msg}{count} ({elapsed})",
    };
    // Some stages have nothing to count.
    let count = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(out, ": {}", HumanCount(state.pos()));
        }
    };
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style.with_key("count", count))
        .with_elapsed(started.elapsed())
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(FRAME);
    bar
}
