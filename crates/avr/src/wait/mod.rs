//! Skips loops that only pass time, leaving the state that running them would have left.
//!
//! A loop that counts down has a closed form. For any other, one turn is run under watch
//! (`trace`). If it disturbs no peripheral, and all that it read is as it was before, then every
//! turn until the next event does the same. The exception is a timer's count, which moves between
//! events: the part of the turn that depends on it is worked out for all the coming turns side by
//! side (`lanes`), and the skip ends before the first that would go another way.

mod lanes;
mod trace;

use crate::chip::Chip;
use crate::cpu::Program;
use trace::Trace;

/// When to look for a wait. It affects speed alone.
#[derive(Clone, Default)]
pub struct Pace {
    pub next_look: u64,
    pub skipped: u64,
    /// Rises with each look in vain, and falls with each that pays.
    misses: u32,
    /// `next_look`, as it was before the interrupt now running put it off.
    put_off: u64,
}

impl Pace {
    const MOST_MISSES: u32 = 14;
    /// Cycles in which a usual interrupt handler is done.
    const HANDLER: u64 = 512;
    /// A skip shorter than this saves less than the look costs.
    const WORTHWHILE: u64 = 512;

    pub fn interrupt_entered(&mut self, now: u64) {
        self.put_off = self.next_look;
        self.next_look = self.next_look.max(now + Pace::HANDLER);
    }

    pub fn interrupt_left(&mut self, now: u64) {
        self.next_look = self.next_look.min(self.put_off.max(now));
    }

    fn record(&mut self, skipped: u64, period: u64, now: u64) {
        self.skipped += skipped;
        if skipped >= Pace::WORTHWHILE {
            self.misses /= 4;
            self.next_look = now + period;
        } else {
            self.next_look = now + (32 << self.misses);
            self.misses = (self.misses + 1).min(Pace::MOST_MISSES);
        }
    }
}

/// At the head of a counting loop: skips turns, and runs one for real to set the flags.
pub fn count_down(chip: &mut Chip, program: &Program, counter: &[u8], period: u64, deadline: u64) {
    let cpu = &mut chip.cpu;
    let count = counter.iter().rev().fold(0, |sum, &r| sum << 8 | u64::from(cpu.register(r)));
    let turns_left = if count == 0 { 1 << (8 * counter.len()) } else { count };
    let turns = turns_left.min((deadline - cpu.cycle) / period).saturating_sub(1);
    for (&r, byte) in counter.iter().zip((turns_left - turns).to_le_bytes()) {
        cpu.set_register(r, byte);
    }
    cpu.cycle += turns * period;
    chip.pace.skipped += turns * period;
    let limit = deadline.min(cpu.cycle + period - 1);
    chip.interpret(program, &program.single, limit);
}

/// Runs a little way, and skips ahead if the code turns out to be polling.
pub fn skip_polling(chip: &mut Chip, program: &Program, deadline: u64) {
    let (skipped, period) = match Trace::one_turn(chip, program, deadline) {
        Some(trace) => (trace.repeat(chip, deadline), trace.period),
        None => (0, 0),
    };
    chip.pace.record(skipped, period, chip.cpu.cycle);
}
