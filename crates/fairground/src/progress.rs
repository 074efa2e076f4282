//! A progress bar on standard error. It appears only on a terminal, once work has taken a moment.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fairground_solve::Progress;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(100);

/// Shows the stages of `work` while it runs. `total` is the number of steps, where that is known.
pub fn showing<T>(total: Option<u64>, work: impl FnOnce(Progress) -> T) -> T {
    if !stderr().is_terminal() {
        return work(&|_, _| true);
    }
    let (started, bar) = (Instant::now(), OnceLock::new());
    let result = work(&|stage, done| {
        if started.elapsed() >= PATIENCE {
            let bar = bar.get_or_init(|| new_bar(total, started));
            bar.set_position(done);
            if bar.message() != stage {
                bar.set_message(stage.to_owned());
            }
        }
        true
    });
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
