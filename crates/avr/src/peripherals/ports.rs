//! "I/O-Ports". A pin's new level can be read at once, where the chip takes a cycle.

use crate::pin::{Drive, Pins};

pub const PINB: u8 = 0x23;
pub const PORTD: u8 = 0x2B;

/// For ports B, C and D: the first pin's number, and the bits that the Uno brings out.
const LAYOUT: [(u8, u8); 3] = [(8, 0x3F), (14, 0x3F), (0, 0xFF)];

#[derive(Clone, Default)]
pub struct Ports {
    direction: [u8; 3],
    output: [u8; 3],
}

/// The pins that a byte for each of ports B, C and D stands for.
pub fn spread(bytes: [u8; 3]) -> Pins {
    let port = |index: usize| Pins::from(bytes[index] & LAYOUT[index].1) << LAYOUT[index].0;
    port(0) | port(1) | port(2)
}

/// The byte that `pins` make on port B (0), C (1) or D (2).
pub fn gather(pins: Pins, port: usize) -> u8 {
    (pins >> LAYOUT[port].0) as u8 & LAYOUT[port].1
}

pub fn is_input_register(address: u8) -> bool {
    (address - PINB).is_multiple_of(3)
}

impl Ports {
    pub fn read(&self, address: u8, high: Pins) -> u8 {
        let port = usize::from(address - PINB) / 3;
        match (address - PINB) % 3 {
            0 => gather(high, port),
            1 => self.direction[port],
            _ => self.output[port],
        }
    }

    /// Returns whether anything changed.
    pub fn write(&mut self, address: u8, value: u8) -> bool {
        let port = usize::from(address - PINB) / 3;
        let toggled = self.output[port] ^ value;
        let (register, value) = match (address - PINB) % 3 {
            0 => (&mut self.output[port], toggled),
            1 => (&mut self.direction[port], value),
            _ => (&mut self.output[port], value),
        };
        std::mem::replace(register, value) != value
    }

    pub fn drive(&self) -> Drive {
        Drive { output: spread(self.direction), high: spread(self.output) }
    }
}
