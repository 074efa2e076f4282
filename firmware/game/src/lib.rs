//! Tin Can Alley: a can stands in every cell of a display, and balls are thrown at random cells
//! until none is left. This crate is the whole game. It reaches the board only through
//! [`Hardware`], so it runs, and is tested, on any computer.

#![no_std]

mod alley;
mod lcd;
mod luck;
mod settings;
mod show;
mod stall;
mod tally;
mod text;

pub use stall::Stall;

/// The length of one [`Hardware::tick`].
pub const TICK_MS: u16 = 10;

pub trait Hardware {
    /// Waits for the next beat of a steady clock.
    fn tick(&mut self);
    /// The button's contact as it is now, bounce and all.
    fn button_is_down(&mut self) -> bool;
    /// May rest, with no ticks, for as long as the contact is open.
    fn doze(&mut self) {}
    /// A reading of an open analog pin.
    fn noise(&mut self) -> u16;
    fn read_eeprom(&mut self, address: u8) -> u8;
    fn write_eeprom(&mut self, address: u8, byte: u8);
    fn send_serial(&mut self, byte: u8);
    /// Writes to an I2C device at 100 kHz. Returns whether it answered.
    fn write_i2c(&mut self, address: u8, bytes: &[u8]) -> bool;

    /// Waits for about this long: the first tick may be short.
    fn pause(&mut self, milliseconds: u16) {
        for _ in 0..milliseconds / TICK_MS {
            self.tick();
        }
    }
}
