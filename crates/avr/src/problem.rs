//! What can go wrong: faults stop the firmware, and warnings don't.

use std::fmt;

use fairground_base::Diagnostic;

use crate::{Pin, to_seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The instruction's byte address, as `avr-objdump` shows it.
    pub address: u32,
    pub cycle: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    IllegalOpcode(u16),
    /// The target, as a byte address.
    OutsideProgram(u32),
    /// The stack pointer, which has left RAM.
    Stack(u16),
    NotEmulated(&'static str),
}

impl Fault {
    fn hint(&self) -> &'static str {
        match self.kind {
            FaultKind::IllegalOpcode(_) => {
                "check that the firmware was built for the Uno's ATmega328P"
            }
            FaultKind::OutsideProgram(_) => {
                "look for a bad function pointer, or an array that overruns the stack"
            }
            FaultKind::Stack(_) => {
                "look for endless recursion, and check that the firmware was built for the \
                 ATmega328P, which has 2 KB of RAM"
            }
            FaultKind::NotEmulated(_) => "leave that part out of the build that you run here",
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            FaultKind::IllegalOpcode(word) => write!(f, "illegal opcode {word:#06x}"),
            FaultKind::OutsideProgram(to) => write!(f, "jump outside the program, to {to:#06x}"),
            FaultKind::Stack(sp) => write!(f, "the stack has left RAM, reaching {sp:#06x}"),
            FaultKind::NotEmulated(what) => write!(f, "{what} is not emulated"),
        }?;
        write_place(f, self.address, self.cycle)
    }
}

impl From<Fault> for Diagnostic {
    fn from(fault: Fault) -> Self {
        Diagnostic::error(format!("the firmware stopped: {fault}")).hint(fault.hint())
    }
}

/// The first time that something doubtful happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Warning {
    pub kind: WarningKind,
    /// The byte address of the instruction that caused it, or that last touched a peripheral.
    pub address: u32,
    pub cycle: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WarningKind {
    DisplayBusy,
    /// Nothing has this I2C address. It is withdrawn if the call turns out to be part of a scan.
    NoAnswer(u8),
    SoftwareI2c,
    I2cSlave,
    FloatingComparator,
    /// A data address where the chip has neither a register nor RAM.
    NoSuchAddress(u16),
    FloatingButton(Pin),
    ShortCircuit(Pin),
    /// More serial text or pin changes piled up than the board keeps.
    OutputDropped,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.kind {
            WarningKind::DisplayBusy => f.write_str(
                "the firmware wrote to the display while it was busy; a real one may lose the write",
            ),
            WarningKind::NoAnswer(address) => {
                write!(f, "no I2C device answers at {address:#04x}")
            }
            WarningKind::SoftwareI2c => f.write_str(
                "I2C in software is not emulated: the display hears only the TWI peripheral",
            ),
            WarningKind::I2cSlave => {
                f.write_str("I2C slave mode is not emulated: no master will call the board")
            }
            WarningKind::FloatingComparator => {
                f.write_str("an input of the analog comparator floats, and counts as 0 V")
            }
            WarningKind::NoSuchAddress(address) => {
                write!(f, "the ATmega328P has no register or RAM at {address:#06x}")
            }
            WarningKind::FloatingButton(pin) => {
                write!(f, "{pin} floats while its button is up; it needs INPUT_PULLUP or a resistor")
            }
            WarningKind::ShortCircuit(pin) => {
                write!(f, "{pin} is an output, and its button shorts it")
            }
            WarningKind::OutputDropped => f.write_str("output that nobody took was dropped"),
        }?;
        write_place(f, self.address, self.cycle)
    }
}

fn write_place(f: &mut fmt::Formatter, address: u32, cycle: u64) -> fmt::Result {
    write!(f, " (at address {address:#06x}, after {:.6} s)", to_seconds(cycle))
}

/// Collects problems, and stamps each with where the firmware was.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    /// In words.
    pub pc: u16,
    pub cycle: u64,
    pub fault: Option<Fault>,
    pub warnings: Vec<Warning>,
}

impl Log {
    #[cold]
    pub fn fail(&mut self, kind: FaultKind) {
        self.fault.get_or_insert(Fault { kind, address: self.address(), cycle: self.cycle });
    }

    #[cold]
    pub fn warn(&mut self, kind: WarningKind) {
        let same = |seen: &Warning| match kind {
            WarningKind::FloatingButton(_) | WarningKind::ShortCircuit(_) => seen.kind == kind,
            _ => std::mem::discriminant(&seen.kind) == std::mem::discriminant(&kind),
        };
        if !self.warnings.iter().any(same) {
            self.warnings.push(Warning { kind, address: self.address(), cycle: self.cycle });
        }
    }

    fn address(&self) -> u32 {
        u32::from(self.pc) * 2
    }
}
