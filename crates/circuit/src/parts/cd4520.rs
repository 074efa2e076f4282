//! 4520B: two 4-bit binary counters. Each counts the rising edges of (clock or not enable).
//! Its outputs change together, and it has no top speed.

use super::cmos::{self, Logic, bit};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4520",
    pins: Pins::Fixed(
        "clocka enablea a1 a2 a4 a8 reseta vss clockb enableb b1 b2 b4 b8 resetb vdd",
    ),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const CLOCK: usize = 0;
const ENABLE: usize = 1;
const RESET: usize = 2;

const LOGIC: Logic = Logic {
    inputs: &[1, 2, 7, 9, 10, 15],
    outputs: &[3, 4, 5, 6, 11, 12, 13, 14],
    wake: |random| random & 0xff,
    next: |state, before, now| {
        half(state & 15, before, now) | (half(state >> 4, before >> 3, now >> 3) << 4)
    },
    drive: |state, _| state,
    shows: &[(".a", |state| (state & 15) as f64), (".b", |state| (state >> 4) as f64)],
    ..Logic::BLANK
};

fn half(count: u64, before: u64, now: u64) -> u64 {
    let clock = |inputs| bit(inputs, CLOCK) || !bit(inputs, ENABLE);
    if bit(now, RESET) { 0 } else { (count + u64::from(clock(now) && !clock(before))) % 16 }
}
