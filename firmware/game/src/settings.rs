//! What the EEPROM holds. An erased one, all 0xFF, gives the defaults.

use crate::Hardware;

/// 20 selects the 20x4 display, and anything else the 16x2.
const COLUMNS: u8 = 0;
/// Two bytes, low first. 0 and 0xFFFF give the default.
const ROUNDS: u8 = 1;
/// 1 logs every throw.
const LOG_THROWS: u8 = 3;
/// Four bytes, low first, which the firmware keeps.
const POWER_UPS: u8 = 4;

const USUAL_ROUNDS: u16 = 10;

#[derive(Clone, Copy)]
pub struct Settings {
    pub columns: u8,
    pub rows: u8,
    pub rounds: u16,
    pub log_throws: bool,
}

impl Settings {
    pub fn read(hardware: &mut impl Hardware) -> Settings {
        let (columns, rows) = if hardware.read_eeprom(COLUMNS) == 20 { (20, 4) } else { (16, 2) };
        let rounds = match u16::from_le_bytes(read(hardware, ROUNDS)) {
            0 | u16::MAX => USUAL_ROUNDS,
            rounds => rounds,
        };
        Settings { columns, rows, rounds, log_throws: hardware.read_eeprom(LOG_THROWS) == 1 }
    }

    pub fn cells(self) -> u8 {
        self.columns * self.rows
    }
}

/// Adds this power-up to the count, and returns it.
pub fn count_power_up(hardware: &mut impl Hardware) -> u32 {
    let old = read(hardware, POWER_UPS);
    let count = u32::from_le_bytes(old).wrapping_add(1);
    // High bytes first: if the power fails in between, the count has gone forward, never back.
    for (offset, byte) in count.to_le_bytes().into_iter().enumerate().rev() {
        if byte != old[offset] {
            hardware.write_eeprom(POWER_UPS + offset as u8, byte);
        }
    }
    count
}

fn read<const BYTES: usize>(hardware: &mut impl Hardware, address: u8) -> [u8; BYTES] {
    core::array::from_fn(|offset| hardware.read_eeprom(address + offset as u8))
}
