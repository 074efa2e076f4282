//! Works out the part of a loop that depends on a timer, for many turns side by side.

use crate::cpu::alu::Alu;
use crate::peripherals::Ramp;

/// Turns in one batch.
pub const LANES: usize = 64;
/// The most values that a turn may derive from timers.
pub const SLOTS: usize = 96;

type Lanes = [u8; LANES];

/// A byte whose bits in `varying` come from a slot. The others are the same in every turn.
#[derive(Clone, Copy, Default)]
pub struct Value {
    pub slot: u8,
    pub varying: u8,
    /// The whole byte, in the turn that was watched.
    pub seen: u8,
}

impl Value {
    pub fn fixed(seen: u8) -> Value {
        Value { slot: 0, varying: 0, seen }
    }
}

#[derive(Clone, Copy)]
pub enum Step {
    /// Reads the count of a timer. In the turn that was watched, it did so at `cycle`.
    Count { slot: u8, address: u8, cycle: u64 },
    /// Leaves its result in `slot`, and SREG in the next.
    Alu { slot: u8, alu: Alu, a: Value, b: Value, sreg: Value },
    /// The varying bits must be as they were seen, or the turn goes another way.
    Same(Value),
}

pub struct Batch([Lanes; SLOTS]);

impl Batch {
    pub fn new() -> Batch {
        Batch([[0; LANES]; SLOTS])
    }

    /// Lane n is the turn that comes `ahead + n * period` cycles after the one that was watched.
    /// Returns how many lanes, from the first, go the same way as that one.
    pub fn run(
        &mut self,
        steps: &[Step],
        ramp: impl Fn(u8) -> Ramp,
        ahead: u64,
        period: u64,
    ) -> usize {
        let mut differences = [0; LANES];
        for step in steps {
            match *step {
                Step::Count { slot, address, cycle } => {
                    ramp(address).fill(&mut self.0[usize::from(slot)], cycle + ahead, period);
                }
                Step::Alu { slot, alu, a, b, sreg } => {
                    let operands = [self.lanes(a), self.lanes(b), self.lanes(sreg)];
                    let slot = usize::from(slot);
                    [self.0[slot], self.0[slot + 1]] = apply(alu, &operands);
                }
                Step::Same(value) => {
                    for (difference, byte) in differences.iter_mut().zip(self.lanes(value)) {
                        *difference |= byte ^ value.seen;
                    }
                }
            }
        }
        differences.iter().position(|&difference| difference != 0).unwrap_or(LANES)
    }

    #[inline(always)]
    pub fn lanes(&self, value: Value) -> Lanes {
        let mut lanes = self.0[usize::from(value.slot)];
        for byte in &mut lanes {
            *byte = *byte & value.varying | value.seen & !value.varying;
        }
        lanes
    }
}

/// Each arm is its own loop with a constant operation, which the compiler turns into vector code.
fn apply(alu: Alu, operands: &[Lanes; 3]) -> [Lanes; 2] {
    #[inline(always)]
    fn each(alu: Alu, [a, b, sreg]: &[Lanes; 3]) -> [Lanes; 2] {
        let (mut results, mut flags) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            (results[lane], flags[lane]) = alu.apply(a[lane], b[lane], sreg[lane]);
        }
        [results, flags]
    }
    match alu {
        Alu::Add => each(Alu::Add, operands),
        Alu::Adc => each(Alu::Adc, operands),
        Alu::Sub => each(Alu::Sub, operands),
        Alu::Sbc => each(Alu::Sbc, operands),
        Alu::And => each(Alu::And, operands),
        Alu::Or => each(Alu::Or, operands),
        rare => each(rare, operands),
    }
}
