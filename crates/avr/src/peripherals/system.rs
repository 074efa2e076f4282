//! "Power Management and Sleep Modes", the prescalers, and the registers that only hold a byte or
//! belong to something that is not emulated.

use super::{ports, vector};
use crate::FaultKind;
use crate::pin::Pins;
use crate::problem::Log;

const GPIOR0: u8 = 0x3E;
pub const GTCCR: u8 = 0x43;
const GPIOR1: u8 = 0x4A;
const GPIOR2: u8 = 0x4B;
const SMCR: u8 = 0x53;
const MCUCR: u8 = 0x55;
const SPMCSR: u8 = 0x57;
const CLKPR: u8 = 0x61;
pub const PRR: u8 = 0x64;
const OSCCAL: u8 = 0x66;
const DIDR0: u8 = 0x7E;
const DIDR1: u8 = 0x7F;
const ASSR: u8 = 0xB6;

// PRR
pub const PRADC: u8 = 1;
pub const PRUSART0: u8 = 1 << 1;
pub const PRSPI: u8 = 1 << 2;
pub const PRTWI: u8 = 1 << 7;
const PRTIM: [u8; 3] = [1 << 5, 1 << 3, 1 << 6];
// GTCCR: the reset of each timer's prescaler, and the bit that holds them.
const PSR: [u8; 3] = [1, 1, 2];
const TSM: u8 = 1 << 7;
// MCUCR
const PUD: u8 = 1 << 4;
const IVSEL: u8 = 1 << 1;
// ASSR
const AS2: u8 = 1 << 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reset {
    PowerOn,
    Watchdog,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SleepMode {
    Idle,
    AdcNoiseReduction,
    PowerDown,
    PowerSave,
    Standby,
    ExtendedStandby,
}

impl SleepMode {
    /// The interrupts that end this sleep. Edges on INT0 and INT1 count, as they do on real chips,
    /// though the datasheet promises only the low level.
    pub fn wakers(self) -> u32 {
        let through = |last: u8| (2 << last) - 1;
        match self {
            SleepMode::Idle => u32::MAX,
            SleepMode::AdcNoiseReduction => {
                through(vector::WDT) | 1 << vector::ADC | 1 << vector::EE_READY
            }
            SleepMode::PowerDown | SleepMode::Standby => through(vector::WDT),
            SleepMode::PowerSave | SleepMode::ExtendedStandby => through(vector::TIMER2_OVF),
        }
    }

    pub fn keeps_timer2(self) -> bool {
        matches!(self, SleepMode::PowerSave | SleepMode::ExtendedStandby)
    }

    /// Four cycles, and the oscillator's start-up with the Uno's fuses.
    pub fn wake_up_cycles(self) -> u64 {
        4 + match self {
            SleepMode::Idle | SleepMode::AdcNoiseReduction => 0,
            SleepMode::Standby | SleepMode::ExtendedStandby => 6,
            SleepMode::PowerDown | SleepMode::PowerSave => 16 * 1024,
        }
    }
}

#[derive(Clone)]
pub struct System {
    registers: [u8; ASSR as usize + 1],
    /// When each timer's prescaler was last reset.
    prescaler_origins: [u64; 3],
}

impl System {
    pub fn new(now: u64) -> System {
        System { registers: [0; _], prescaler_origins: [now; 3] }
    }

    pub const fn has(address: u8) -> bool {
        matches!(address, GPIOR0 | GPIOR1 | GPIOR2 | GTCCR | SMCR | MCUCR | SPMCSR)
            || matches!(address, CLKPR | PRR | OSCCAL | DIDR0 | DIDR1 | ASSR)
    }

    /// Whether a write to the register has no effect on anything else.
    pub fn only_stores(address: u8) -> bool {
        matches!(address, GPIOR0 | GPIOR1 | GPIOR2 | SMCR)
    }

    /// Returns whether the register changed.
    pub fn store(&mut self, address: u8, value: u8) -> bool {
        std::mem::replace(&mut self.registers[usize::from(address)], value) != value
    }

    pub fn read(&self, address: u8) -> u8 {
        self.registers[usize::from(address)]
    }

    pub fn write(&mut self, address: u8, value: u8, now: u64, log: &mut Log) {
        let missing = match address {
            MCUCR if value & IVSEL != 0 => Some("moving the interrupt vectors (IVSEL)"),
            SPMCSR if value != 0 => Some("self-programming, or reading fuses (SPMCSR)"),
            CLKPR if value & 15 != 0 => Some("dividing the system clock (CLKPR)"),
            ASSR if value & AS2 != 0 => Some("Timer2's asynchronous clock (ASSR)"),
            _ => None,
        };
        if let Some(what) = missing {
            log.fail(FaultKind::NotEmulated(what));
        }
        if address == GTCCR {
            let reset = value | self.read(GTCCR);
            for (origin, bit) in self.prescaler_origins.iter_mut().zip(PSR) {
                if reset & bit != 0 {
                    *origin = now;
                }
            }
        }
        self.registers[usize::from(address)] = match address {
            GTCCR if value & TSM == 0 => 0,
            MCUCR => value & PUD,
            CLKPR | ASSR => 0,
            _ => value,
        };
    }

    pub fn powers(&self, peripheral: u8) -> bool {
        self.read(PRR) & peripheral == 0
    }

    /// When the timer's prescaler started, unless its clock is cut off.
    pub fn timer_clock(&self, timer: usize) -> Option<u64> {
        let runs = self.powers(PRTIM[timer]) && self.read(GTCCR) & PSR[timer] == 0;
        runs.then_some(self.prescaler_origins[timer])
    }

    pub fn sleep_mode(&self) -> Option<SleepMode> {
        let smcr = self.read(SMCR);
        (smcr & 1 != 0).then_some(match smcr >> 1 & 7 {
            1 => SleepMode::AdcNoiseReduction,
            2 => SleepMode::PowerDown,
            3 => SleepMode::PowerSave,
            6 => SleepMode::Standby,
            7 => SleepMode::ExtendedStandby,
            _ => SleepMode::Idle,
        })
    }

    pub fn pull_ups_disabled(&self) -> bool {
        self.read(MCUCR) & PUD != 0
    }

    /// The pins whose digital input is switched off.
    pub fn deaf_pins(&self) -> Pins {
        ports::spread([0, self.read(DIDR0), self.read(DIDR1) << 6])
    }
}
