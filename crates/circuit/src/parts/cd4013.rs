//! 4013B: two D flip-flops. With set and reset both high, both outputs are high. If they fall at
//! the same instant the flip-flop is left set, where a real one could go either way.

use super::cmos::{self, Logic, bit};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4013",
    pins: Pins::Fixed("qa /qa clocka reseta da seta vss setb db resetb clockb /qb qb vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const CLOCK: usize = 0;
const RESET: usize = 1;
const DATA: usize = 2;
const SET: usize = 3;

const LOGIC: Logic = Logic {
    inputs: &[3, 4, 5, 6, 11, 10, 9, 8],
    outputs: &[1, 2, 13, 12],
    wake: |random| random & 0b11,
    next: |state, before, now| {
        half(state & 1, before, now) | (half(state >> 1, before >> 4, now >> 4) << 1)
    },
    drive: |state, inputs| outputs(state & 1, inputs) | (outputs(state >> 1, inputs >> 4) << 2),
    shows: &[(".a", |state| (state & 1) as f64), (".b", |state| (state >> 1) as f64)],
    ..Logic::BLANK
};

fn half(stored: u64, before: u64, now: u64) -> u64 {
    if bit(now, SET) || bit(now, RESET) {
        bit(now, SET).into()
    } else if bit(now & !before, CLOCK) {
        bit(before, DATA).into()
    } else {
        stored
    }
}

fn outputs(stored: u64, inputs: u64) -> u64 {
    stored | (u64::from(stored == 0 || bit(inputs, RESET)) << 1)
}
