//! "Analog-to-Digital Converter". AREF counts as 5 V, and the input is sampled as a conversion
//! ends.

use super::timer::{CAPTURED, OCFA, OCFB, TOV, Timer};
use super::vector;
use crate::cpu::alu::flag;
use crate::parts::{Analog, Parts, SUPPLY_VOLTS};
use crate::{NEVER, Pin};

pub const ADCL: u8 = 0x78;
pub const ADCH: u8 = 0x79;
const ADCSRA: u8 = 0x7A;
const ADCSRB: u8 = 0x7B;
pub const ADMUX: u8 = 0x7C;

const ADEN: u8 = 1 << 7;
const ADSC: u8 = 1 << 6;
const ADATE: u8 = 1 << 5;
const ADIF: u8 = 1 << 4;
const ADIE: u8 = 1 << 3;
const ADLAR: u8 = 1 << 5;
const ACME: u8 = 1 << 6;

pub const BANDGAP_VOLTS: f64 = 1.1;
/// The temperature sensor, at 25 °C.
const SENSOR_VOLTS: f64 = 0.314;

#[derive(Clone)]
pub struct Adc {
    pub due: u64,
    control: u8,
    trigger: u8,
    mux: u8,
    /// ADMUX, as it was when the conversion started.
    converting: u8,
    result: u16,
    /// Between reads of ADCL and ADCH, new results are lost.
    locked: bool,
    warmed_up: bool,
    trigger_was_high: bool,
}

impl Adc {
    pub fn new() -> Adc {
        Adc {
            due: NEVER,
            control: 0,
            trigger: 0,
            mux: 0,
            converting: 0,
            result: 0,
            locked: false,
            warmed_up: false,
            trigger_was_high: false,
        }
    }

    pub fn read(&mut self, address: u8) -> u8 {
        match address {
            ADCSRA => self.control | flag(ADSC, self.due != NEVER),
            ADCSRB => self.trigger,
            ADMUX => self.mux,
            _ => {
                self.locked = address == ADCL;
                let aligned = if self.mux & ADLAR == 0 { self.result } else { self.result << 6 };
                aligned.to_le_bytes()[usize::from(address - ADCL)]
            }
        }
    }

    pub fn write(&mut self, address: u8, value: u8, now: u64) {
        match address {
            ADCSRA => {
                self.control = value & !(ADSC | ADIF) | self.control & ADIF & !value;
                if value & ADEN == 0 {
                    (self.due, self.warmed_up) = (NEVER, false);
                } else if value & ADSC != 0 {
                    self.start(now);
                }
            }
            ADCSRB => self.trigger = value & 0x47,
            ADMUX => self.mux = value & 0xEF,
            _ => {}
        }
    }

    pub fn start(&mut self, now: u64) {
        if self.control & ADEN != 0 && self.due == NEVER {
            let divisor = 1 << (self.control & 7).max(1);
            let clocks = if self.warmed_up { 13 } else { 25 };
            self.due = now.next_multiple_of(divisor) + clocks * divisor;
            (self.converting, self.warmed_up) = (self.mux, true);
        }
    }

    pub fn fire(&mut self, now: u64, parts: &mut Parts) {
        let input = match self.converting & 15 {
            channel @ 0..=5 => parts.analog(Pin::analog(channel)),
            channel @ (6 | 7) => parts.open_channel(channel.into()),
            8 => Analog::Volts(SENSOR_VOLTS),
            14 => Analog::Volts(BANDGAP_VOLTS),
            _ => Analog::Volts(0.0),
        };
        let reference = if self.converting >> 6 == 3 { BANDGAP_VOLTS } else { SUPPLY_VOLTS };
        let counts = match input {
            Analog::Volts(volts) => volts / reference * 1024.0,
            Analog::Counts(counts) => counts.round(),
        };
        if !self.locked {
            self.result = (counts as u16).min(1023);
        }
        self.control |= ADIF;
        self.due = NEVER;
        if self.control & ADATE != 0 && self.trigger & 7 == 0 {
            self.start(now);
        }
    }

    /// The channel that the multiplexer gives to the comparator, while the converter is off.
    pub fn lent_channel(&self) -> Option<u8> {
        (self.trigger & ACME != 0 && self.control & ADEN == 0).then_some(self.mux & 7)
    }

    /// Starts a conversion when the flag chosen in ADCSRB rises.
    pub fn watch_trigger(&mut self, comparator: bool, int0: bool, timers: &[Timer; 3], now: u64) {
        let [timer0, timer1, _] = timers;
        let high = match self.trigger & 7 {
            0 => false,
            1 => comparator,
            2 => int0,
            3 => timer0.flags() & OCFA != 0,
            4 => timer0.flags() & TOV != 0,
            5 => timer1.flags() & OCFB != 0,
            6 => timer1.flags() & TOV != 0,
            _ => timer1.flags() & CAPTURED != 0,
        };
        if high && !self.trigger_was_high && self.control & ADATE != 0 {
            self.start(now);
        }
        self.trigger_was_high = high;
    }

    pub fn requests(&self) -> u32 {
        vector::request(vector::ADC, self.control & (ADIF | ADIE) == ADIF | ADIE)
    }

    pub fn acknowledge(&mut self) {
        self.control &= !ADIF;
    }
}
