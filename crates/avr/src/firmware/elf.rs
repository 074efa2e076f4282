//! ELF files, as avr-gcc links them.

use elf::endian::AnyEndian;
use elf::{ElfBytes, ParseError, abi};
use fairground_base::Diagnostic;

use super::{Image, WRONG_CHIP};

/// The low bits of `e_flags` name the instruction set. These are the ones that the ATmega328P
/// has in full: avr1 to avr5, avr25 and avr35.
const ARCHITECTURES: [u32; 7] = [1, 2, 3, 4, 5, 25, 35];

pub fn read(bytes: &[u8]) -> Result<Image, Diagnostic> {
    let damaged = |error: ParseError| {
        Diagnostic::error(format!("damaged ELF file: {error}")).hint("build the firmware again")
    };
    let file = ElfBytes::<AnyEndian>::minimal_parse(bytes).map_err(damaged)?;
    if file.ehdr.e_machine != abi::EM_AVR {
        return Err(Diagnostic::error("this ELF file is not for an AVR processor").hint(WRONG_CHIP));
    }
    let architecture = file.ehdr.e_flags & 0x7F;
    if !ARCHITECTURES.contains(&architecture) {
        let message = format!("this ELF file is for another chip, of the avr{architecture} family");
        return Err(Diagnostic::error(message).hint(WRONG_CHIP));
    }
    if file.ehdr.e_type != abi::ET_EXEC {
        return Err(
            Diagnostic::error("this ELF file is not a linked program").hint("link it first")
        );
    }
    let mut image = Image::new();
    for segment in file.segments().into_iter().flatten() {
        if segment.p_type == abi::PT_LOAD && segment.p_filesz > 0 {
            image.place(segment.p_paddr, file.segment_data(&segment).map_err(damaged)?)?;
        }
    }
    Ok(image)
}
