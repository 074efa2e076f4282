//! 4093B: the 4011's four NAND gates, with Schmitt inputs. Real thresholds vary widely by maker.

use super::cmos::{self, Logic};
use super::{Design, Pins};

pub const DESIGN: Design = Design {
    name: "CD4093",
    pins: Pins::Fixed("1a 1b 1y 2y 2a 2b vss 3a 3b 3y 4y 4a 4b vdd"),
    fit: |fitting| cmos::fit(fitting, &LOGIC),
};

const LOGIC: Logic = Logic { schmitt_inputs: 0xff, ..super::cd4011::LOGIC };
