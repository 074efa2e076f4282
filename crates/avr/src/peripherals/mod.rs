//! The I/O registers: sends each access to its peripheral, and keeps track of what is due.

mod adc;
mod comparator;
mod eeprom;
mod owner;
mod pin_interrupts;
mod ports;
mod spi;
mod system;
mod timer;
mod twi;
mod usart;
mod vector;
mod watchdog;

pub use eeprom::EEPROM_BYTES;
pub use system::{Reset, SleepMode};
pub use timer::Ramp;

use crate::parts::Parts;
use crate::pin::Drive;
use crate::problem::Log;
use crate::{NEVER, Pin, WarningKind};
use adc::Adc;
use comparator::Comparator;
use eeprom::Eeprom;
use owner::{OWNERS, Owner};
use pin_interrupts::PinInterrupts;
use ports::Ports;
use spi::Spi;
use system::System;
use timer::Timer;
use twi::Twi;
use usart::Usart;
use watchdog::Watchdog;

#[derive(Clone)]
pub struct Peripherals {
    /// When something next changes by itself.
    pub next_event: u64,
    /// The enabled interrupts that are asking to be served.
    pub pending: u32,
    /// Set by any access that has an effect, so that the interpreter stops and the main loop looks.
    pub disturbed: bool,
    /// Set by a read of a timer's count, the only thing that moves between events.
    pub count_was_read: bool,
    pub log: Log,
    pub parts: Parts,
    units: Units,
    eeprom: Eeprom,
}

/// All that a reset clears.
#[derive(Clone)]
struct Units {
    ports: Ports,
    pin_interrupts: PinInterrupts,
    timers: [Timer; 3],
    usart: Usart,
    twi: Twi,
    spi: Spi,
    adc: Adc,
    comparator: Comparator,
    watchdog: Watchdog,
    system: System,
    /// Since when sleep has stopped the I/O clock.
    stopped_since: Option<u64>,
}

impl Units {
    fn new(watchdog: Watchdog, now: u64) -> Units {
        Units {
            ports: Ports::default(),
            pin_interrupts: PinInterrupts::default(),
            timers: [0, 1, 2].map(|number| Timer::new(number, now)),
            usart: Usart::new(),
            twi: Twi::new(),
            spi: Spi::new(),
            adc: Adc::new(),
            comparator: Comparator::default(),
            watchdog,
            system: System::new(now),
            stopped_since: None,
        }
    }
}

impl Peripherals {
    pub fn new(parts: Parts, eeprom: [u8; EEPROM_BYTES]) -> Peripherals {
        let mut io = Peripherals {
            next_event: NEVER,
            pending: 0,
            disturbed: false,
            count_was_read: false,
            log: Log::default(),
            parts,
            units: Units::new(Watchdog::new(), 0),
            eeprom: Eeprom::new(eeprom),
        };
        io.reset(Reset::PowerOn, 0);
        io
    }

    pub fn reset(&mut self, cause: Reset, now: u64) {
        let watchdog = self.units.watchdog.after_reset(cause, now);
        self.units = Units::new(watchdog, now);
        self.eeprom = Eeprom::new(self.eeprom.cells);
        if cause == Reset::PowerOn {
            self.parts.power_up(now);
        }
        self.settle(now);
    }

    pub fn read(&mut self, address: u8, now: u64) -> u8 {
        let units = &mut self.units;
        let has_effect = match address {
            usart::UDR0 | spi::SPDR | adc::ADCL | adc::ADCH => true,
            spi::SPSR => units.spi.status_read_has_effect(),
            _ => false,
        };
        let value = match OWNERS[usize::from(address)] {
            Owner::Ports => {
                units.ports.read(address, self.parts.levels().high & !units.system.deaf_pins())
            }
            Owner::PinInterrupts => units.pin_interrupts.read(address),
            Owner::Timer(number, register) => {
                self.count_was_read |= register == timer::Register::Count;
                units.timers[number].read(register, now, &mut self.disturbed)
            }
            Owner::Usart => units.usart.read(address),
            Owner::Twi => units.twi.read(address),
            Owner::Spi => units.spi.read(address),
            Owner::Adc => units.adc.read(address),
            Owner::Comparator => {
                units.comparator.compare(&self.parts, units.adc.lent_channel());
                units.comparator.read(&mut self.log)
            }
            Owner::Eeprom => self.eeprom.read(address),
            Owner::Watchdog => units.watchdog.read(address),
            Owner::System => units.system.read(address),
            Owner::Nobody => {
                self.log.warn(WarningKind::NoSuchAddress(address.into()));
                0
            }
        };
        if has_effect {
            self.review(now);
        }
        value
    }

    /// Returns the cycles for which the write stalls the core.
    pub fn write(&mut self, address: u8, value: u8, now: u64) -> u64 {
        let Peripherals { units, parts, log, .. } = self;
        let mut stall = 0;
        match OWNERS[usize::from(address)] {
            // Writes that change nothing are common in loops that wait.
            Owner::Ports if !units.ports.write(address, value) => return 0,
            Owner::Timer(number, register) if units.timers[number].holds(register, value) => {
                return 0;
            }
            Owner::System if System::only_stores(address) => {
                self.disturbed |= units.system.store(address, value);
                return 0;
            }
            Owner::Ports => {}
            Owner::PinInterrupts => units.pin_interrupts.write(address, value),
            Owner::Timer(number, register) => units.timers[number].write(register, value, now),
            Owner::Usart if units.system.powers(system::PRUSART0) => {
                units.usart.write(address, value, now, parts, log);
            }
            Owner::Twi if units.system.powers(system::PRTWI) => {
                units.twi.write(address, value, now, log);
            }
            Owner::Spi if units.system.powers(system::PRSPI) => {
                units.spi.write(address, value, now, log);
            }
            Owner::Adc if units.system.powers(system::PRADC) => {
                units.adc.write(address, value, now)
            }
            Owner::Usart | Owner::Twi | Owner::Spi | Owner::Adc => {}
            Owner::Comparator => {
                units.comparator.compare(parts, units.adc.lent_channel());
                units.comparator.write(value, log);
            }
            Owner::Eeprom => stall = self.eeprom.write(address, value, now),
            Owner::Watchdog => units.watchdog.write(address, value, now, &mut parts.noise),
            Owner::System => {
                units.system.write(address, value, now, log);
                if matches!(address, system::GTCCR | system::PRR) {
                    self.gate_timers(None, now);
                }
            }
            Owner::Nobody => log.warn(WarningKind::NoSuchAddress(address.into())),
        }
        self.settle(now);
        stall
    }

    /// What SBI or CBI writes. They leave alone the other bits of registers where writing a one
    /// clears a flag or toggles a pin.
    pub fn with_bit(&mut self, address: u8, mask: u8, set: bool, now: u64) -> u8 {
        let others = match OWNERS[usize::from(address)] {
            Owner::Ports if ports::is_input_register(address) => 0,
            Owner::Timer(..) => 0,
            Owner::PinInterrupts if address != pin_interrupts::EIMSK => 0,
            _ => self.read(address, now) & !mask,
        };
        if set { others | mask } else { others }
    }

    /// Handles the events up to `now`, in order. Returns whether the watchdog resets the chip.
    pub fn catch_up(&mut self, now: u64) -> bool {
        while self.next_event <= now {
            let at = self.next_event;
            let Peripherals { units, parts, log, .. } = self;
            log.cycle = at;
            for timer in units.timers.iter_mut().filter(|timer| timer.due == at) {
                timer.fire(at);
            }
            if units.stopped_since.is_none() {
                if units.usart.due() == at {
                    units.usart.fire(at, parts, log);
                }
                if units.twi.due == at {
                    units.twi.fire(at, parts, log);
                }
                if units.spi.due == at {
                    units.spi.fire(at, parts.levels());
                }
            }
            if units.adc.due == at {
                units.adc.fire(at, parts);
            }
            if self.eeprom.due() == at {
                self.eeprom.fire(at);
            }
            if parts.due == at {
                parts.fire(at);
            }
            if units.watchdog.due() == at && units.watchdog.fire(at, &mut parts.noise) {
                return true;
            }
            self.settle(at);
        }
        false
    }

    /// After any change: carries it to the pins, and works out what is pending and what is next.
    pub fn settle(&mut self, now: u64) {
        let before = self.parts.levels().high;
        self.parts.drive(self.drive(), now, &mut self.log);
        let high = self.parts.levels().high;
        let units = &mut self.units;
        if high != before {
            units.pin_interrupts.pins_changed(high ^ before, high);
            for timer in &mut units.timers {
                timer.pins_changed(high ^ before, high, now);
            }
        }
        if units.comparator.is_used() {
            units.comparator.compare(&self.parts, units.adc.lent_channel());
            if units.comparator.waits_on_open_input() {
                self.log.warn(WarningKind::FloatingComparator);
            }
        }
        self.review(now);
    }

    /// All that `settle` does, for a change that cannot reach the pins.
    fn review(&mut self, now: u64) {
        let (units, high) = (&mut self.units, self.parts.levels().high);
        let [timer0, timer1, timer2] = &units.timers;
        let int0 = units.pin_interrupts.int0_flag();
        units.adc.watch_trigger(units.comparator.flag(), int0, &units.timers, now);

        self.pending = units.pin_interrupts.requests(high)
            | units.watchdog.requests()
            | timer0.requests()
            | timer1.requests()
            | timer2.requests()
            | units.spi.requests()
            | units.usart.requests()
            | units.adc.requests()
            | units.comparator.requests()
            | self.eeprom.requests()
            | units.twi.requests();
        let serial = match units.stopped_since {
            None => units.usart.due().min(units.twi.due).min(units.spi.due),
            Some(_) => NEVER,
        };
        let timers = timer0.due.min(timer1.due).min(timer2.due);
        let others = units.adc.due.min(self.eeprom.due()).min(units.watchdog.due());
        self.next_event = serial.min(timers).min(others).min(self.parts.due);
        self.disturbed = true;
    }

    /// The ports, with the pins that peripherals have taken over.
    fn drive(&self) -> Drive {
        let units = &self.units;
        let mut drive = units.ports.drive();
        for timer in &units.timers {
            timer.take_pins(&mut drive);
        }
        units.usart.take_pins(&mut drive);
        units.spi.take_pins(&mut drive);
        if units.twi.is_enabled() {
            drive.output &= !(Pin::SDA.mask() | Pin::SCL.mask());
        }
        if units.system.pull_ups_disabled() {
            drive.high &= drive.output;
        }
        drive
    }

    /// Clears the flag of an interrupt that is being served, where the hardware does.
    pub fn acknowledge(&mut self, served: u8, now: u64) {
        let units = &mut self.units;
        match served {
            vector::INT0..=vector::PCINT2 => units.pin_interrupts.acknowledge(served),
            vector::WDT => units.watchdog.acknowledge(),
            vector::TIMER2_COMPA..=vector::TIMER2_OVF => units.timers[2].acknowledge(served, now),
            vector::TIMER1_CAPT..=vector::TIMER1_OVF => units.timers[1].acknowledge(served, now),
            vector::TIMER0_COMPA..=vector::TIMER0_OVF => units.timers[0].acknowledge(served, now),
            vector::SPI_STC => units.spi.acknowledge(),
            vector::USART_TX => units.usart.acknowledge(),
            vector::ANALOG_COMP => units.comparator.acknowledge(),
            vector::ADC => units.adc.acknowledge(),
            _ => return,
        }
        self.review(now);
    }

    /// Stops the clocks that the chosen sleep mode stops. `None` if sleep is not enabled.
    pub fn sleep(&mut self, now: u64) -> Option<SleepMode> {
        self.disturbed = true;
        let mode = self.units.system.sleep_mode()?;
        if mode != SleepMode::Idle {
            // SLEEP has just ended, so an event may be due at this very cycle.
            let now = now.min(self.next_event - 1);
            self.units.stopped_since = Some(now);
            self.gate_timers(Some(mode), now);
            if mode == SleepMode::AdcNoiseReduction {
                self.units.adc.start(now);
            }
            self.settle(now);
        }
        Some(mode)
    }

    pub fn wake(&mut self, now: u64) {
        if let Some(since) = self.units.stopped_since.take() {
            let units = &mut self.units;
            units.usart.postpone(now - since);
            units.twi.due = units.twi.due.saturating_add(now - since);
            units.spi.due = units.spi.due.saturating_add(now - since);
            self.gate_timers(None, now);
            self.settle(now);
        }
    }

    fn gate_timers(&mut self, sleep: Option<SleepMode>, now: u64) {
        let Units { timers, system, .. } = &mut self.units;
        for (number, timer) in timers.iter_mut().enumerate() {
            let awake = sleep.is_none_or(|mode| number == 2 && mode.keeps_timer2());
            timer.set_clock(system.timer_clock(number).filter(|_| awake), now);
        }
    }

    /// This only puts the timeout off, so `next_event` may stay as it is.
    pub fn restart_watchdog(&mut self, now: u64) {
        self.units.watchdog.started = now;
    }

    /// Accounts for `cycles` of skipped turns, each like the one since `turn_start`.
    pub fn repeat_turn(&mut self, turn_start: u64, cycles: u64) {
        if self.units.watchdog.started > turn_start {
            self.units.watchdog.started += cycles;
        }
    }

    pub fn will_reset(&self) -> bool {
        self.units.watchdog.will_reset()
    }

    pub fn send_serial(&mut self, bytes: &[u8], now: u64) {
        self.parts.serial_input.extend(bytes);
        self.units.usart.listen(self.units.stopped_since.unwrap_or(now), &self.parts);
    }

    pub fn eeprom_cells(&self) -> &[u8] {
        &self.eeprom.cells
    }

    /// Whether `address` is the count of a running timer, or its low byte.
    pub fn is_moving_count(&self, address: u16) -> bool {
        matches!(
            OWNERS.get(usize::from(address)),
            Some(&Owner::Timer(number, timer::Register::Count))
                if self.units.timers[number].is_running()
        )
    }

    /// How the count at `address`, which is moving, goes on from `now`.
    pub fn ramp(&self, address: u8, now: u64) -> Ramp {
        let Owner::Timer(number, _) = OWNERS[usize::from(address)] else {
            unreachable!("only timers have counts")
        };
        self.units.timers[number].ramp(now)
    }
}
