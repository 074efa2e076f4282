//! 40106B: six inverters with Schmitt inputs. Real thresholds vary widely by maker.

use super::cmos::{self, Logic};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD40106",
    pins: Pins::Fixed("1a 1y 2a 2y 3a 3y vss 4y 4a 5y 5a 6y 6a vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const LOGIC: Logic = Logic {
    inputs: &[1, 3, 5, 9, 11, 13],
    schmitt_inputs: 0b11_1111,
    outputs: &[2, 4, 6, 8, 10, 12],
    drive: |_, inputs| !inputs & 0b11_1111,
    ..Logic::GATES
};
