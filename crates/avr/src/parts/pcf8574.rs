//! The PCF8574 on a display's backpack: P0 is RS, P1 RW, P2 E, P3 the backlight, P4 to P7 data.

use super::hd44780::{Hd44780, Lines};

#[derive(Clone)]
pub struct Pcf8574 {
    pub pins: u8,
}

impl Pcf8574 {
    pub const AT_POWER_UP: Pcf8574 = Pcf8574 { pins: 0xFF };

    pub fn lines(&self) -> Lines {
        let pin = |number: u8| self.pins >> number & 1 != 0;
        // The display pulls up its four unwired data lines.
        Lines { rs: pin(0), read: pin(1), enable: pin(2), data: self.pins | 0x0F }
    }

    /// A high pin is only pulled up weakly, so the display can drive it low.
    pub fn read(&self, display: &Hd44780, now: u64) -> u8 {
        self.pins & display.output(now).map_or(0xFF, |data| data | 0x0F)
    }

    pub fn backlight(&self) -> bool {
        self.pins & 8 != 0
    }
}
