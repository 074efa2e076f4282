//! An HD44780 behind a PCF8574 backpack. A byte on the bus takes 90 µs, longer than any instruction
//! but "clear", so only that one needs a wait.

use crate::Hardware;

/// The usual addresses of the PCF8574 and the PCF8574A.
const ADDRESSES: [u8; 2] = [0x27, 0x3F];

// The backpack's pins. The upper four are data.
const INSTRUCTION: u8 = 0;
const DATA: u8 = 1;
const ENABLE: u8 = 1 << 2;
const BACKLIGHT: u8 = 1 << 3;

const CLEAR: u8 = 0x01;
const WRITE_RIGHTWARD: u8 = 0x06;
const OFF: u8 = 0x08;
const ON: u8 = 0x0C;
const FOUR_BITS_TWO_LINES: u8 = 0x28;
const SET_GLYPH_ADDRESS: u8 = 0x40;
const SET_ADDRESS: u8 = 0x80;

/// Two ticks, since the first may be short.
const SETTLE_MS: u16 = 20;

pub struct Lcd {
    /// `None` if no display answered. The game then goes on over the serial port alone.
    address: Option<u8>,
    columns: u8,
}

impl Lcd {
    pub fn start(hardware: &mut impl Hardware, columns: u8) -> Lcd {
        hardware.pause(60);
        let address = ADDRESSES.into_iter().find(|&address| hardware.write_i2c(address, &[0]));
        let lcd = Lcd { address, columns };
        // This reaches 4-bit mode from any state that a reset may have left the display in.
        for nibble in [0x30, 0x30, 0x30, 0x20] {
            lcd.transmit(hardware, &[nibble, nibble | ENABLE, nibble]);
            hardware.pause(SETTLE_MS);
        }
        lcd.send(hardware, INSTRUCTION, FOUR_BITS_TWO_LINES);
        lcd.send(hardware, INSTRUCTION, OFF);
        lcd.clear(hardware);
        lcd.send(hardware, INSTRUCTION, WRITE_RIGHTWARD);
        lcd.send(hardware, INSTRUCTION, ON);
        lcd
    }

    pub fn is_present(&self) -> bool {
        self.address.is_some()
    }

    pub fn clear(&self, hardware: &mut impl Hardware) {
        self.send(hardware, INSTRUCTION, CLEAR);
        hardware.pause(SETTLE_MS);
    }

    /// Sets the custom characters, from code 0.
    pub fn define(&self, hardware: &mut impl Hardware, glyphs: &[[u8; 8]]) {
        self.send(hardware, INSTRUCTION, SET_GLYPH_ADDRESS);
        for &row in glyphs.as_flattened() {
            self.send(hardware, DATA, row);
        }
    }

    /// Writes as much as fits in the row.
    pub fn write(&self, hardware: &mut impl Hardware, row: u8, column: u8, text: &[u8]) {
        self.send(hardware, INSTRUCTION, self.move_to(row, column));
        for &code in text.iter().take((self.columns - column).into()) {
            self.send(hardware, DATA, code);
        }
    }

    /// Writes one character, in a single transfer.
    pub fn put(&self, hardware: &mut impl Hardware, row: u8, column: u8, code: u8) {
        let pins = [pulses(INSTRUCTION, self.move_to(row, column)), pulses(DATA, code)];
        self.transmit(hardware, pins.as_flattened());
    }

    pub fn centre(&self, hardware: &mut impl Hardware, row: u8, text: &[u8]) {
        self.write(hardware, row, self.columns.saturating_sub(text.len() as u8) / 2, text);
    }

    fn move_to(&self, row: u8, column: u8) -> u8 {
        SET_ADDRESS | (row % 2 * 0x40 + row / 2 * self.columns + column)
    }

    fn send(&self, hardware: &mut impl Hardware, register: u8, byte: u8) {
        self.transmit(hardware, &pulses(register, byte));
    }

    fn transmit(&self, hardware: &mut impl Hardware, pins: &[u8]) {
        if let Some(address) = self.address {
            hardware.write_i2c(address, pins);
        }
    }
}

/// The states of the backpack's pins that pass one byte. RS has to settle before E rises.
fn pulses(register: u8, byte: u8) -> [u8; 5] {
    let steady = register | BACKLIGHT;
    let (high, low) = (byte & 0xF0 | steady, byte << 4 | steady);
    [high, high | ENABLE, high, low | ENABLE, low]
}
