//! 4017B: a decade counter with one output for each count. It wakes at one of the ten counts,
//! where a real one can also wake in an illegal state that clears within a few clocks.

use super::cmos::{self, Logic, bit};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4017",
    pins: Pins::Fixed("q5 q1 q0 q2 q6 q7 q3 vss q8 q4 q9 carry inhibit clock reset vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const CLOCK: usize = 0;
const INHIBIT: usize = 1;
const RESET: usize = 2;

pub const LOGIC: Logic = Logic {
    inputs: &[14, 13, 15],
    schmitt_inputs: 1 << CLOCK,
    outputs: &[3, 2, 4, 7, 10, 1, 5, 6, 9, 11, 12],
    wake: |random| random % 10,
    next: |count, before, now| {
        let clock = |inputs| bit(inputs, CLOCK) && !bit(inputs, INHIBIT);
        if bit(now, RESET) { 0 } else { (count + u64::from(clock(now) && !clock(before))) % 10 }
    },
    drive: |count, _| (1 << count) | (u64::from(count < 5) << 10),
    shows: &[("", |count| count as f64)],
    ..Logic::BLANK
};
