//! Shares the blocks out among threads, and adds them up in order, whichever is done first.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use fairground_base::{Diagnostic, Mention, wording};
use fairground_lang::Program;

use crate::blocks::{self, Block};
use crate::native::Code;
use crate::statistics::{Record, Sample};
use crate::worker::Worker;
use crate::{Ending, Options, Simulation, limits};

const REPORT_EVERY: Duration = Duration::from_millis(50);
/// Room for native calls, and for the interpreter's walks through nested lists.
const STACK_BYTES: usize = 16 << 20;
/// How many blocks each thread may get ahead of a slow one. It bounds the memory of those waiting.
const LEAD_PER_THREAD: u64 = 16;

struct Crew<'a> {
    program: &'a Program,
    options: &'a Options<'a>,
    code: Option<&'a Code>,
    threads: usize,
    shared: Mutex<Shared>,
    /// Tells the threads that they may go further.
    advanced: Condvar,
    /// Tells the caller that it is over.
    ended: Condvar,
    stopped: AtomicBool,
}

struct Shared {
    blocks: Box<dyn Iterator<Item = Block> + Send>,
    handed_out: u64,
    added: u64,
    /// Blocks that are done before their turn.
    early: BTreeMap<u64, Result<Sample, Diagnostic>>,
    record: Record,
    ending: Option<Result<Ending, Diagnostic>>,
}

pub fn run<'a>(
    program: &'a Program,
    options: &'a Options<'a>,
    code: Option<&'a Code>,
    watch: &mut dyn FnMut(&Simulation) -> bool,
) -> Result<Simulation, Diagnostic> {
    let rounds = options.length.most_rounds();
    let shared = Shared {
        blocks: Box::new(blocks::all(rounds)),
        handed_out: 0,
        added: 0,
        early: BTreeMap::new(),
        record: Record::new(program),
        ending: (rounds == 0).then_some(Ok(Ending::Complete)),
    };
    let crew = Crew {
        program,
        options,
        code,
        threads: blocks::all(rounds).take(options.threads.clamp(1, limits::THREADS)).count(),
        shared: Mutex::new(shared),
        advanced: Condvar::new(),
        ended: Condvar::new(),
        stopped: AtomicBool::new(false),
    };
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&crew);
        for _ in 0..crew.threads {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, || crew.work()).map_err(|error| {
                Diagnostic::limit(format!("cannot start a thread: {error}"))
                    .hint(wording("ask for fewer with `{}`", [Mention::Setting("threads")]))
            })?;
        }
        crew.supervise(watch)
    })
}

impl Crew<'_> {
    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn supervise(
        &self,
        watch: &mut dyn FnMut(&Simulation) -> bool,
    ) -> Result<Simulation, Diagnostic> {
        loop {
            let goes_on = |shared: &mut Shared| shared.ending.is_none();
            let waited = self.ended.wait_timeout_while(self.shared(), REPORT_EVERY, goes_on);
            let shared = waited.unwrap_or_else(|poisoned| poisoned.into_inner()).0;
            let ending = shared.ending.clone().transpose()?;
            let so_far = shared.record.summary(self.program, ending.unwrap_or(Ending::Interrupted));
            drop(shared);
            if ending.is_some() || !watch(&so_far) {
                return Ok(so_far);
            }
        }
    }

    fn work(&self) {
        let stop_on_panic = StopOnDrop(self);
        let mut worker = Worker::new(self.program, self.code, self.options);
        let goes_on = |_| !self.stopped.load(Relaxed);
        while let Some(block) = self.next_block() {
            let Some(played) = worker.play(&block, goes_on).transpose() else { break };
            let is_faulty = played.is_err();
            self.hand_in(block.index, played);
            if is_faulty {
                break;
            }
        }
        std::mem::forget(stop_on_panic);
    }

    fn next_block(&self) -> Option<Block> {
        let lead = LEAD_PER_THREAD * self.threads as u64;
        let is_ahead = |shared: &mut Shared| {
            shared.ending.is_none() && shared.handed_out - shared.added >= lead
        };
        let mut shared = self.advanced.wait_while(self.shared(), is_ahead).ok()?;
        let block = shared.blocks.next().filter(|_| shared.ending.is_none())?;
        shared.handed_out += 1;
        Some(block)
    }

    fn hand_in(&self, index: u64, played: Result<Sample, Diagnostic>) {
        let shared = &mut *self.shared();
        shared.early.insert(index, played);
        while shared.ending.is_none()
            && let Some(played) = shared.early.remove(&shared.added)
        {
            shared.added += 1;
            let ending = played.map(|sample| {
                shared.record.add(self.program, sample);
                shared.record.ending(self.program, self.options.length)
            });
            if let Some(ending) = ending.transpose() {
                self.end(shared, ending);
            }
        }
        self.advanced.notify_all();
    }

    fn end(&self, shared: &mut Shared, ending: Result<Ending, Diagnostic>) {
        shared.ending.get_or_insert(ending);
        self.stopped.store(true, Relaxed);
        self.advanced.notify_all();
        self.ended.notify_all();
    }
}

/// Keeps the other threads from waiting for one that has left.
struct StopOnDrop<'c, 'a>(&'c Crew<'a>);

impl Drop for StopOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.end(&mut self.0.shared(), Ok(Ending::Interrupted));
    }
}
