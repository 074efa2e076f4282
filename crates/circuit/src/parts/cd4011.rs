//! 4011B: four NAND gates. It is digital throughout, so it cannot be biased as an amplifier.

use super::cmos::{self, Logic};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4011",
    pins: Pins::Fixed("1a 1b 1y 2y 2a 2b vss 3a 3b 3y 4y 4a 4b vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

pub const LOGIC: Logic = Logic {
    inputs: &[1, 5, 8, 12, 2, 6, 9, 13],
    outputs: &[3, 4, 10, 11],
    drive: |_, inputs| !(inputs & (inputs >> 4)) & 0b1111,
    ..Logic::GATES
};
