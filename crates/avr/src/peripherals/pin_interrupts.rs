//! "External Interrupts": INT0 and INT1, and the three pin-change interrupts.

use super::{ports, vector};
use crate::pin::Pins;

pub const PCIFR: u8 = 0x3B;
const EIFR: u8 = 0x3C;
pub const EIMSK: u8 = 0x3D;
pub const PCICR: u8 = 0x68;
pub const EICRA: u8 = 0x69;
pub const PCMSK0: u8 = 0x6B;
pub const PCMSK2: u8 = 0x6D;

/// INT0 is on D2, and INT1 on D3.
const FIRST_PIN: u8 = 2;

// The choices in EICRA.
const LOW_LEVEL: u8 = 0;
const ANY_EDGE: u8 = 1;
const FALLING: u8 = 2;

#[derive(Clone, Default)]
pub struct PinInterrupts {
    eicra: u8,
    eimsk: u8,
    eifr: u8,
    pcicr: u8,
    pcifr: u8,
    pcmsk: [u8; 3],
}

impl PinInterrupts {
    pub fn read(&self, address: u8) -> u8 {
        match address {
            PCIFR => self.pcifr,
            EIFR => self.eifr,
            EIMSK => self.eimsk,
            PCICR => self.pcicr,
            EICRA => self.eicra,
            _ => self.pcmsk[usize::from(address - PCMSK0)],
        }
    }

    pub fn write(&mut self, address: u8, value: u8) {
        match address {
            PCIFR => self.pcifr &= !value,
            EIFR => self.eifr &= !value,
            EIMSK => self.eimsk = value & 3,
            PCICR => self.pcicr = value & 7,
            EICRA => {
                self.eicra = value & 15;
                self.eifr &= !self.level_triggered();
            }
            _ => self.pcmsk[usize::from(address - PCMSK0)] = value,
        }
    }

    pub fn pins_changed(&mut self, changed: Pins, high: Pins) {
        for line in (0..2).filter(|line| changed >> (FIRST_PIN + line) & 1 != 0) {
            let rose = high >> (FIRST_PIN + line) & 1 != 0;
            let triggers = match self.sense(line) {
                LOW_LEVEL => false,
                ANY_EDGE => true,
                FALLING => !rose,
                _ => rose,
            };
            self.eifr |= u8::from(triggers) << line;
        }
        for port in 0..3 {
            self.pcifr |= u8::from(ports::gather(changed, port) & self.pcmsk[port] != 0) << port;
        }
    }

    pub fn requests(&self, high: Pins) -> u32 {
        let held_low = self.level_triggered() & !(high >> FIRST_PIN) as u8;
        u32::from((self.eifr | held_low) & self.eimsk) << vector::INT0
            | u32::from(self.pcifr & self.pcicr) << vector::PCINT0
    }

    pub fn acknowledge(&mut self, served: u8) {
        match served.checked_sub(vector::PCINT0) {
            Some(port) => self.pcifr &= !(1 << port),
            None => self.eifr &= !(1 << (served - vector::INT0)),
        }
    }

    pub fn int0_flag(&self) -> bool {
        self.eifr & 1 != 0
    }

    fn sense(&self, line: u8) -> u8 {
        self.eicra >> (2 * line) & 3
    }

    fn level_triggered(&self) -> u8 {
        u8::from(self.sense(0) == LOW_LEVEL) | u8::from(self.sense(1) == LOW_LEVEL) << 1
    }
}
