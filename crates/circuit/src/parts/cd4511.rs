//! 4511B: a latch and decoder that drives a common-cathode seven-segment digit. Its outputs are
//! taken to drop 0.7 V and 20 Ω when high.

use super::cmos::{self, Logic, Stage, bit};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4511",
    pins: Pins::Fixed("in2 in4 /test /blank latch in8 in1 vss e d c b a g f vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const NOT_TEST: usize = 4;
const NOT_BLANK: usize = 5;
const LATCH: usize = 6;

const LOGIC: Logic = Logic {
    inputs: &[7, 1, 2, 6, 3, 4, 5],
    outputs: &[13, 12, 11, 10, 9, 15, 14],
    stage: Stage::Follower,
    wake: |random| random & 0b1111,
    next: |held, _, now| if bit(now, LATCH) { held } else { now & 0b1111 },
    drive: |code, inputs| match code {
        _ if !bit(inputs, NOT_TEST) => 0b111_1111,
        _ if !bit(inputs, NOT_BLANK) => 0,
        6 => super::seven_segment::BARE_SIX,
        9 => super::seven_segment::BARE_NINE,
        _ => super::seven_segment::DIGITS.get(code as usize).copied().unwrap_or(0),
    },
    shows: &[("", |code| code as f64)],
    ..Logic::BLANK
};
