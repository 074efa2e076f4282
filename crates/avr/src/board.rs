//! A live board: firmware, wiring and a seed.

use fairground_base::Diagnostic;

use crate::chip::Chip;
use crate::noise::Noise;
use crate::parts::Parts;
use crate::peripherals::Peripherals;
use crate::{
    Fault, Firmware, Level, Pin, PinChange, Screen, Warning, Wiring, to_cycles, to_seconds,
};

/// A powered Uno. A clone copies about 5 KB, and shares the firmware.
///
/// Methods that take the index of a button, LED or digit panic if the [`Wiring`] had none there.
#[derive(Clone)]
pub struct Board {
    firmware: Firmware,
    chip: Chip,
    /// The time asked for so far. The processor finishes its instruction, so it may be ahead.
    clock: u64,
}

/// The processor's state, for debugging and for comparing emulators.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub cycles: u64,
    /// A byte address.
    pub pc: u32,
    pub sp: u16,
    pub sreg: u8,
    pub registers: Vec<u8>,
    pub ram: Vec<u8>,
}

impl Board {
    pub fn new(firmware: &Firmware, wiring: &Wiring, seed: u64) -> Result<Board, Diagnostic> {
        wiring.check()?;
        let mut eeprom = *firmware.eeprom();
        for &(address, byte) in &wiring.eeprom {
            eeprom[usize::from(address)] = byte;
        }
        let peripherals = Peripherals::new(Parts::new(wiring, Noise::new(seed)), eeprom);
        Ok(Board { firmware: firmware.clone(), chip: Chip::new(peripherals), clock: 0 })
    }

    /// Runs for this long. After a fault the board stands still until its power is cycled.
    pub fn advance(&mut self, seconds: f64) -> Result<(), Fault> {
        self.advance_cycles(to_cycles(seconds))
    }

    pub fn advance_cycles(&mut self, cycles: u64) -> Result<(), Fault> {
        // Far short of the time that stands for "never", so that adding a delay cannot overflow.
        self.clock = self.clock.saturating_add(cycles).min(1 << 62);
        let result = self.chip.run_until(self.firmware.program(), self.clock);
        self.clock = self.clock.min(self.chip.cpu.cycle);
        result
    }

    /// Cycles since the board was built. A power cycle does not reset them.
    pub fn cycles(&self) -> u64 {
        self.clock
    }

    pub fn seconds(&self) -> f64 {
        to_seconds(self.clock)
    }

    /// Whether the firmware has ended, by sleeping with nothing left to wake it.
    pub fn is_halted(&self) -> bool {
        self.chip.is_halted()
    }

    /// Presses or releases a button, which then bounces.
    pub fn set_button(&mut self, index: usize, pressed: bool) {
        self.chip.change(|io, now| io.parts.set_button(index, pressed, now, &mut io.log));
    }

    /// Holds a pin at a voltage, limited to 0 to 5, or leaves it open.
    pub fn set_voltage(&mut self, pin: Pin, volts: Option<f64>) {
        self.chip.change(|io, _| io.parts.set_voltage(pin, volts));
    }

    /// Types on the serial port. Bytes arrive at the firmware's baud rate, once it listens.
    pub fn send_serial(&mut self, bytes: &[u8]) {
        self.chip.change(|io, now| io.send_serial(bytes, now));
    }

    /// What the firmware has sent since the last call. At most 4 MiB are kept between calls.
    pub fn take_serial(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.chip.io.parts.serial_output)
    }

    pub fn pin(&self, pin: Pin) -> Level {
        self.parts().levels().of(pin)
    }

    /// An LED's brightness from 0 to 1: the share of the last 40 ms for which it was on.
    pub fn led(&self, index: usize) -> f64 {
        self.parts().eye.led(index, self.chip.cpu.cycle)
    }

    /// The segments that an eye sees lit: a to g in bits 0 to 6, and the point in bit 7.
    pub fn digit(&self, index: usize) -> u8 {
        self.parts().eye.digit(index, self.chip.cpu.cycle)
    }

    pub fn screen(&self) -> Option<Screen> {
        self.parts().screen(self.chip.cpu.cycle)
    }

    /// A count that grows whenever the display is written to: a cheap test before `screen`.
    pub fn screen_writes(&self) -> u64 {
        self.parts().screen_writes()
    }

    /// Starts or stops recording pins. A recording begins with the level of every pin.
    pub fn record_pins(&mut self, on: bool) {
        self.chip.change(|io, now| io.parts.record(on, now));
    }

    /// The changes since the last call, in order. At most a million are kept between calls.
    pub fn take_pin_changes(&mut self) -> Vec<PinChange> {
        self.chip.io.parts.take_recording()
    }

    /// The first warning of each kind, oldest first.
    pub fn warnings(&self) -> &[Warning] {
        &self.chip.io.log.warnings
    }

    pub fn eeprom(&self) -> &[u8] {
        self.chip.io.eeprom_cells()
    }

    /// Switches off and on. The EEPROM and the buttons stay as they are.
    pub fn power_cycle(&mut self) {
        self.chip.power_cycle();
    }

    /// Gives all noise and bounce from now on a new stream, so that clones part ways. The levels
    /// of open pins are drawn again at the next power cycle.
    pub fn reseed(&mut self, seed: u64) {
        self.chip.io.parts.noise = Noise::new(seed);
    }

    /// With shortcuts off, every instruction is run by itself. The results are the same.
    pub fn set_shortcuts(&mut self, on: bool) {
        self.chip.shortcuts = on;
    }

    /// How many cycles of waiting loops were skipped, not run.
    pub fn skipped_cycles(&self) -> u64 {
        self.chip.pace.skipped
    }

    pub fn snapshot(&self) -> Snapshot {
        let cpu = &self.chip.cpu;
        Snapshot {
            cycles: cpu.cycle,
            pc: u32::from(cpu.pc) * 2,
            sp: cpu.sp,
            sreg: cpu.sreg,
            registers: cpu.data[..32].to_vec(),
            ram: cpu.data[crate::cpu::RAM_START..].to_vec(),
        }
    }

    fn parts(&self) -> &Parts {
        &self.chip.io.parts
    }
}
