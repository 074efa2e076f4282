//! "Timer/Counter0", "16-bit Timer/Counter1" and "Timer/Counter2": their registers and clocks.
//!
//! A timer is brought up to date only when it is read, written or due. The capture pin's noise
//! canceller, and the delay in sensing edges on the pins, are left out.

mod counter;

use super::vector;
use crate::pin::{Drive, Pins};
use crate::{NEVER, Pin};
use counter::{Counter, ICF, Shape, Top};
pub use counter::{ICF as CAPTURED, OCFA, OCFB, TOV};

const TCNT1L: u8 = 0x84;
const ICR1L: u8 = 0x86;
const ICES1: u8 = 1 << 6;
const CAPTURE_PIN: Pin = Pin::digital(8);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Register {
    Flags,
    Mask,
    ControlA,
    ControlB,
    Force,
    Count,
    Compare(u8),
    Capture,
    /// The high byte of the count or the capture, which is read from the latch.
    Latch,
    CompareHigh(u8),
}

impl Register {
    /// The timer and the register at a data address.
    pub const fn at(address: u8) -> Option<(usize, Register)> {
        use Register::*;
        const EIGHT_BIT: [Register; 5] = [ControlA, ControlB, Count, Compare(0), Compare(1)];
        Some(match address {
            0x35..=0x37 => (address as usize - 0x35, Flags),
            0x6E..=0x70 => (address as usize - 0x6E, Mask),
            0x44..=0x48 => (0, EIGHT_BIT[address as usize - 0x44]),
            0xB0..=0xB4 => (2, EIGHT_BIT[address as usize - 0xB0]),
            0x80 => (1, ControlA),
            0x81 => (1, ControlB),
            0x82 => (1, Force),
            TCNT1L => (1, Count),
            ICR1L => (1, Capture),
            0x85 | 0x87 => (1, Latch),
            0x88 | 0x8A => (1, Compare((address - 0x88) / 2)),
            0x89 | 0x8B => (1, CompareHigh((address - 0x89) / 2)),
            _ => return None,
        })
    }
}

/// How the three timers differ.
struct Model {
    max: u16,
    outputs: [Pin; 2],
    clock_pin: Option<Pin>,
    /// For each clock choice from 1, the prescaler as a power of two.
    prescalers: &'static [u8],
    /// The vector of compare A. Those of compare B and overflow follow.
    vector: u8,
}

static MODELS: [Model; 3] = [
    Model {
        max: 0xFF,
        outputs: [Pin::digital(6), Pin::digital(5)],
        clock_pin: Some(Pin::digital(4)),
        prescalers: &[0, 3, 6, 8, 10],
        vector: vector::TIMER0_COMPA,
    },
    Model {
        max: 0xFFFF,
        outputs: [Pin::digital(9), Pin::digital(10)],
        clock_pin: Some(Pin::digital(5)),
        prescalers: &[0, 3, 6, 8, 10],
        vector: vector::TIMER1_COMPA,
    },
    Model {
        max: 0xFF,
        outputs: [Pin::digital(11), Pin::digital(3)],
        clock_pin: None,
        prescalers: &[0, 3, 5, 6, 7, 8, 10],
        vector: vector::TIMER2_COMPA,
    },
];

/// A stretch of time in which a count's low byte moves steadily, and its high byte stands still.
#[derive(Clone, Copy)]
pub struct Ramp {
    /// The first cycle past the stretch.
    pub until: u64,
    since: u64,
    count: u8,
    down: bool,
    prescaler: u8,
}

impl Ramp {
    /// The counts at `first` and every `period` cycles after. Those past the stretch mean nothing.
    pub fn fill(self, counts: &mut [u8], first: u64, period: u64) {
        let mut elapsed = (first - self.since) as u32;
        for count in counts {
            let clocks = (elapsed >> self.prescaler) as u8;
            *count =
                self.count.wrapping_add(if self.down { clocks.wrapping_neg() } else { clocks });
            elapsed = elapsed.wrapping_add(period as u32);
        }
    }
}

#[derive(Clone)]
pub struct Timer {
    pub due: u64,
    model: &'static Model,
    counter: Counter,
    control: [u8; 2],
    mask: u8,
    /// The TEMP register, through which the high bytes of 16-bit registers pass.
    latch: u8,
    /// The cycle that `counter` is right for.
    synced: u64,
    /// When the prescaler started, or `None` while the clock is cut off.
    origin: Option<u64>,
}

impl Timer {
    pub fn new(number: usize, now: u64) -> Timer {
        let model = &MODELS[number];
        let counter = Counter::new(model.max);
        let (control, origin) = ([0; 2], Some(now));
        Timer { due: NEVER, model, counter, control, mask: 0, latch: 0, synced: now, origin }
    }

    /// Sets `disturbed` if the read changes the latch.
    pub fn read(&mut self, register: Register, now: u64, disturbed: &mut bool) -> u8 {
        let latch = self.latch;
        let low;
        match register {
            Register::Flags => low = self.counter.flags,
            Register::Mask => low = self.mask,
            Register::ControlA => low = self.control[0],
            Register::ControlB => low = self.control[1],
            Register::Force => low = 0,
            Register::Count => {
                self.sync(now);
                [low, self.latch] = self.counter.count.to_le_bytes();
            }
            Register::Capture => [low, self.latch] = self.counter.capture.to_le_bytes(),
            Register::Latch => low = self.latch,
            Register::Compare(channel) => low = self.counter.buffered[usize::from(channel)] as u8,
            Register::CompareHigh(channel) => {
                low = (self.counter.buffered[usize::from(channel)] >> 8) as u8;
            }
        }
        *disturbed |= self.latch != latch;
        low
    }

    /// Whether writing `value` would change nothing.
    pub fn holds(&self, register: Register, value: u8) -> bool {
        match register {
            Register::ControlA => self.control[0] == value,
            Register::Compare(channel) => {
                self.counter.buffered[usize::from(channel)] == self.word(value)
            }
            Register::Latch | Register::CompareHigh(_) => self.latch == value,
            _ => false,
        }
    }

    pub fn write(&mut self, register: Register, value: u8, now: u64) {
        self.sync(now);
        let (wide, word) = (self.is_wide(), self.word(value));
        match register {
            Register::Flags => self.counter.flags &= !value,
            Register::Mask => self.mask = value & (TOV | OCFA | OCFB | if wide { ICF } else { 0 }),
            Register::ControlA => self.configure([value & 0xF3, self.control[1]]),
            Register::ControlB if wide => self.configure([self.control[0], value & 0xDF]),
            Register::ControlB => {
                self.configure([self.control[0], value & 0x0F]);
                self.force_matches(value);
            }
            Register::Force => self.force_matches(value),
            Register::Count => (self.counter.count, self.counter.match_blocked) = (word, true),
            Register::Compare(channel) => self.counter.buffered[usize::from(channel)] = word,
            Register::Capture if self.counter.top == Top::Capture => self.counter.capture = word,
            Register::Capture => {}
            Register::Latch | Register::CompareHigh(_) => self.latch = value,
        }
        if self.counter.shape == Shape::Plain {
            self.counter.compare = self.counter.buffered;
        }
        self.plan();
    }

    pub fn fire(&mut self, now: u64) {
        self.sync(now);
        self.plan();
    }

    /// Connects the timer to a prescaler that started at `origin`, or cuts off its clock.
    pub fn set_clock(&mut self, origin: Option<u64>, now: u64) {
        self.sync(now);
        self.origin = origin;
        self.plan();
    }

    pub fn pins_changed(&mut self, changed: Pins, high: Pins, now: u64) {
        let edge = |pin: Pin, rising: bool| pin.is_in(changed) && pin.is_in(high) == rising;
        let choice = self.control[1] & 7;
        let clock_pin = self.model.clock_pin.filter(|_| choice >= 6 && self.origin.is_some());
        if clock_pin.is_some_and(|pin| edge(pin, choice == 7)) {
            self.counter.advance(1);
        }
        let captures = self.is_wide() && self.counter.top != Top::Capture;
        if captures && edge(CAPTURE_PIN, self.control[1] & ICES1 != 0) {
            self.sync(now);
            self.counter.capture = self.counter.count;
            self.counter.flags |= ICF;
        }
    }

    pub fn take_pins(&self, drive: &mut Drive) {
        for (channel, pin) in self.model.outputs.into_iter().enumerate() {
            if self.counter.action[channel] != 0 && pin.is_in(drive.output) {
                drive.force(pin, self.counter.output[channel]);
            }
        }
    }

    pub fn flags(&self) -> u8 {
        self.counter.flags
    }

    pub fn requests(&self) -> u32 {
        let asking = self.counter.flags & self.mask;
        u32::from(asking >> 1 & 3 | (asking & TOV) << 2) << self.model.vector
            | vector::request(vector::TIMER1_CAPT, asking & ICF != 0)
    }

    pub fn acknowledge(&mut self, served: u8, now: u64) {
        let flag = [ICF, OCFA, OCFB, TOV][usize::from(served + 1 - self.model.vector)];
        self.write(Register::Flags, flag, now);
    }

    pub fn is_running(&self) -> bool {
        self.clock().is_some()
    }

    /// For a running timer.
    pub fn ramp(&self, now: u64) -> Ramp {
        let (origin, prescaler) = self.clock().unwrap_or_default();
        let mut timer = self.clone();
        timer.sync(now);
        let since = origin + ((now - origin) >> prescaler << prescaler);
        let ([count, high], down) = (timer.counter.count.to_le_bytes(), timer.counter.down);
        let clocks = timer.counter.quiet_clocks().min(if down { count } else { !count }.into());
        let until =
            if high == self.latch { since + ((u64::from(clocks) + 1) << prescaler) } else { now };
        Ramp { until, since, count, down, prescaler }
    }

    fn is_wide(&self) -> bool {
        self.model.max > 0xFF
    }

    fn word(&self, low: u8) -> u16 {
        u16::from_le_bytes([low, self.latch]) & self.model.max
    }

    /// The prescaler's origin and its power of two, if the timer runs from the system clock.
    fn clock(&self) -> Option<(u64, u8)> {
        let choice = usize::from(self.control[1] & 7).checked_sub(1)?;
        Some((self.origin?, *self.model.prescalers.get(choice)?))
    }

    fn sync(&mut self, now: u64) {
        if let Some((origin, prescaler)) = self.clock() {
            let clocks = |cycle: u64| (cycle - origin) >> prescaler;
            self.counter.advance(clocks(now) - clocks(self.synced));
        }
        self.synced = now;
    }

    fn plan(&mut self) {
        let due = self.clock().and_then(|(origin, prescaler)| {
            let clocks = ((self.synced - origin) >> prescaler) + self.counter.clocks_to_change()?;
            Some(origin + (clocks << prescaler))
        });
        self.due = due.unwrap_or(NEVER);
    }

    fn configure(&mut self, control: [u8; 2]) {
        use Shape::*;
        self.control = control;
        let mode = control[0] & 3 | control[1] >> 1 & 12;
        let bits = Top::Fixed((0x80 << (mode & 3)) - 1);
        let (shape, top) = match (self.is_wide(), mode) {
            (false, 1) => (PhaseCorrect, Top::Fixed(0xFF)),
            (false, 2) | (true, 4) => (Plain, Top::CompareA),
            (false, 3) => (FastPwm, Top::Fixed(0xFF)),
            (false, 5) | (true, 11) => (PhaseCorrect, Top::CompareA),
            (false, 7) | (true, 15) => (FastPwm, Top::CompareA),
            (true, 1..=3) => (PhaseCorrect, bits),
            (true, 5..=7) => (FastPwm, bits),
            (true, 8) => (PhaseAndFrequencyCorrect, Top::Capture),
            (true, 9) => (PhaseAndFrequencyCorrect, Top::CompareA),
            (true, 10) => (PhaseCorrect, Top::Capture),
            (true, 12) => (Plain, Top::Capture),
            (true, 14) => (FastPwm, Top::Capture),
            _ => (Plain, Top::Fixed(self.model.max)),
        };
        // In PWM modes only channel A can toggle, and only in some of them.
        let a_toggles = top == Top::CompareA || self.is_wide() && mode == 14;
        let action =
            |com: u8, toggles: bool| if com == 1 && shape != Plain && !toggles { 0 } else { com };
        let counter = &mut self.counter;
        (counter.shape, counter.top) = (shape, top);
        counter.action = [action(control[0] >> 6, a_toggles), action(control[0] >> 4 & 3, false)];
        counter.down &= counter.is_dual_slope();
    }

    /// The FOC bits.
    fn force_matches(&mut self, value: u8) {
        for (channel, bit) in [0x80, 0x40].into_iter().enumerate() {
            if value & bit != 0 && self.counter.shape == Shape::Plain {
                self.counter.act(channel);
            }
        }
    }
}
