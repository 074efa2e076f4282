//! 4026B: the 4017's decade counter, with outputs for a common-cathode seven-segment digit.
//! It always wakes at one of the ten counts.

use super::cmos::{self, Logic, bit};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4026",
    pins: Pins::Fixed(
        "clock inhibit enable enable_out carry f g vss d a e b c ungated_c reset vdd",
    ),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const DISPLAY_ENABLE: usize = 3;

const LOGIC: Logic = Logic {
    inputs: &[1, 2, 15, 3],
    // Segments a to g, then display enable, carry and the ungated c segment.
    outputs: &[10, 12, 13, 9, 11, 6, 7, 4, 5, 14],
    drive: |count, inputs| {
        let shape = super::seven_segment::DIGITS[count as usize];
        let gated = if bit(inputs, DISPLAY_ENABLE) { shape | (1 << 7) } else { 0 };
        gated | (u64::from(count < 5) << 8) | (u64::from(bit(shape, 2)) << 9)
    },
    ..super::cd4017::LOGIC
};
