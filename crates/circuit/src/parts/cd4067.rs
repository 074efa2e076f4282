//! 4067B: a 16-channel analogue multiplexer.
//!
//! Not modelled: switching time, charge injection, crosstalk, the way resistance changes with the
//! signal, and the clamp diodes of the channel pins (the common pin has them).

use super::cmos::{self, Logic, Stage};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4067",
    pins: Pins::Fixed(
        "common y7 y6 y5 y4 y3 y2 y1 y0 a b vss d c inhibit y15 y14 y13 y12 y11 y10 y9 y8 vdd",
    ),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

/// The state is the address, with inhibit as a fifth bit.
const LOGIC: Logic = Logic {
    inputs: &[10, 11, 14, 13, 15],
    outputs: &[9, 8, 7, 6, 5, 4, 3, 2, 23, 22, 21, 20, 19, 18, 17, 16],
    stage: Stage::Channel(1),
    next: |_, _, inputs| inputs,
    drive: |address, _| (1 << address) & 0xffff,
    shows: &[("", |address| if address < 16 { address as f64 } else { -1.0 })],
    ..Logic::BLANK
};
