//! Firmware files, read into a decoded program.

mod elf;
mod hex;

use std::fmt;
use std::sync::Arc;

use fairground_base::{Diagnostic, Result};

use crate::cpu::{FLASH_BYTES, Program};
use crate::peripherals::EEPROM_BYTES;

/// A program ready to run. Clones share it.
#[derive(Clone)]
pub struct Firmware(Arc<Contents>);

struct Contents {
    program: Program,
    eeprom: [u8; EEPROM_BYTES],
    size: usize,
}

const WRONG_CHIP: &str = "build it for the Arduino Uno (ATmega328P)";

impl Firmware {
    /// Reads Intel HEX, and gives a fault's span in `text`.
    /// A bootloader in the file is loaded, but the program starts at address 0.
    pub fn from_hex(text: &str) -> Result<Firmware> {
        hex::read(text)?.finish()
    }

    pub fn from_elf(bytes: &[u8]) -> Result<Firmware> {
        elf::read(bytes)?.finish()
    }

    /// Takes the bytes of flash, from address 0.
    pub fn from_flash(bytes: &[u8]) -> Result<Firmware> {
        let mut image = Image::new();
        image.place(0, bytes)?;
        image.finish()
    }

    /// Bytes of flash in use.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(crate) fn eeprom(&self) -> &[u8; EEPROM_BYTES] {
        &self.0.eeprom
    }
}

impl fmt::Debug for Firmware {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Firmware({} bytes)", self.size())
    }
}

/// The chip's memories, as a file fills them.
struct Image {
    flash: Vec<Option<u8>>,
    eeprom: [u8; EEPROM_BYTES],
}

impl Image {
    /// Where the GNU tools put the EEPROM, and then fuses, lock bits and the signature.
    const EEPROM: u64 = 0x81_0000;
    const FUSES: u64 = 0x82_0000;
    const END: u64 = 0x86_0000;

    fn new() -> Image {
        Image { flash: vec![None; FLASH_BYTES], eeprom: [0xFF; EEPROM_BYTES] }
    }

    fn place(&mut self, start: u64, bytes: &[u8]) -> Result<()> {
        for (address, &byte) in (start..).zip(bytes) {
            let too_large = |memory: &str, at: u64, size: usize| {
                let message = format!(
                    "the firmware is too large for the chip: it has data at address {at:#06x}, \
                     past the ATmega328P's {size} bytes of {memory}"
                );
                Diagnostic::error(message).hint(WRONG_CHIP)
            };
            match address {
                Image::FUSES..Image::END => {}
                Image::EEPROM..Image::FUSES => {
                    let offset = address - Image::EEPROM;
                    let cell = self.eeprom.get_mut(offset as usize);
                    *cell.ok_or_else(|| too_large("EEPROM", offset, EEPROM_BYTES))? = byte;
                }
                _ if address >= FLASH_BYTES as u64 => {
                    return Err(too_large("flash", address, FLASH_BYTES));
                }
                _ => {
                    if self.flash[address as usize].replace(byte).is_some_and(|old| old != byte) {
                        let message =
                            format!("address {address:#06x} is given two different bytes");
                        return Err(Diagnostic::error(message).hint("export the firmware again"));
                    }
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Firmware> {
        if self.flash[..2].iter().all(|byte| byte.unwrap_or(0xFF) == 0xFF) {
            return Err(Diagnostic::error("the file has no program at address 0x0000")
                .hint("export the compiled sketch, not a bootloader or an EEPROM image"));
        }
        let size = self.flash.iter().flatten().count();
        let program = Program::new(&self.flash);
        Ok(Firmware(Arc::new(Contents { program, eeprom: self.eeprom, size })))
    }
}
