//! The Uno, as the game's hardware. The processor sleeps through ticks and bus transfers.
//! Interrupts are enabled only while it sleeps.

use core::arch::asm;

use tin_can_alley::{Hardware, TICK_MS};

use crate::registers::*;

const CLOCK_HZ: u32 = 16_000_000;
const BAUD: u32 = 9600;
const I2C_HZ: u32 = 100_000;
/// D2, on port D.
const BUTTON: u8 = 1 << 2;
/// A4 and A5, on port C.
const SDA_AND_SCL: u8 = 3 << 4;

// The TWI's status codes.
const ADDRESS_ACKNOWLEDGED: u8 = 0x18;
const DATA_ACKNOWLEDGED: u8 = 0x28;

/// Counts ticks, wrapping round.
const TICKS: Register = GPIOR0;

pub struct Uno(());

impl Uno {
    pub fn start() -> Uno {
        PORTD.write(BUTTON);
        PORTC.write(SDA_AND_SCL);
        SMCR.write(SE);
        ADMUX.write(REFS0);
        TWBR.write(((CLOCK_HZ / I2C_HZ - 16) / 2) as u8);

        UCSR0A.write(0); // the bootloader may have left double speed on
        UBRR0L.write((CLOCK_HZ / 16 / BAUD - 1) as u8);
        UCSR0B.write(TXEN0);

        let [low, high] = ((CLOCK_HZ / 64 / 1000) as u16 * TICK_MS - 1).to_le_bytes();
        TCCR1B.write(WGM12 | CLOCK_BY_64);
        OCR1AH.write(high);
        OCR1AL.write(low);
        TIMSK1.write(OCIE1A);
        Uno(())
    }
}

impl Hardware for Uno {
    fn tick(&mut self) {
        let start = TICKS.read();
        while TICKS.read() == start {
            sleep();
        }
    }

    fn button_is_down(&mut self) -> bool {
        !PIND.has(BUTTON)
    }

    fn doze(&mut self) {
        TIMSK1.write(0);
        EIMSK.write(INT0);
        sleep();
        TIFR1.write(OCF1A);
        TIMSK1.write(OCIE1A);
    }

    /// The converter runs faster than is accurate, which only adds noise.
    fn noise(&mut self) -> u16 {
        ADCSRA.write(ADEN | ADSC | ADC_CLOCK_BY_32);
        while ADCSRA.has(ADSC) {}
        u16::from_le_bytes([ADCL.read(), ADCH.read()])
    }

    fn read_eeprom(&mut self, address: u8) -> u8 {
        select_eeprom(address);
        EECR.write(EERE);
        EEDR.read()
    }

    fn write_eeprom(&mut self, address: u8, byte: u8) {
        select_eeprom(address);
        EEDR.write(byte);
        EECR.write(0);
        // SAFETY: sets EEMPE, and then EEPE within the four cycles allowed.
        unsafe { asm!("sbi 0x1F, 2", "sbi 0x1F, 1") };
    }

    fn send_serial(&mut self, byte: u8) {
        while !UCSR0A.has(UDRE0) {}
        UDR0.write(byte);
    }

    fn write_i2c(&mut self, address: u8, bytes: &[u8]) -> bool {
        // The last stop takes one bit's time. If the bus is stuck, switching off frees the TWI.
        if (0..u8::MAX).all(|_| TWCR.has(TWSTO)) {
            TWCR.write(0);
        }
        let send = |byte, expected| {
            TWDR.write(byte);
            i2c_step(0) && TWSR.read() == expected
        };
        let sent = i2c_step(TWSTA)
            && send(address << 1, ADDRESS_ACKNOWLEDGED)
            && bytes.iter().all(|&byte| send(byte, DATA_ACKNOWLEDGED));
        TWCR.write(TWINT | TWEN | TWSTO);
        sent
    }
}

/// Returns false if the bus is stuck for more than a tick.
fn i2c_step(command: u8) -> bool {
    let start = TICKS.read();
    TWCR.write(TWINT | TWEN | TWIE | command);
    while !TWCR.has(TWINT) {
        if TICKS.read().wrapping_sub(start) >= 2 {
            return false;
        }
        sleep();
    }
    true
}

fn select_eeprom(address: u8) {
    while EECR.has(EEPE) {}
    EEARH.write(0);
    EEARL.write(address);
}

/// SEI takes effect one instruction late, so no interrupt can slip in before the sleep.
fn sleep() {
    // SAFETY: the handlers touch only registers.
    unsafe { asm!("sei", "sleep", "nop", "cli") };
}

pub fn halt() -> ! {
    loop {
        // SAFETY: with interrupts off, this only waits.
        unsafe { asm!("cli", "sleep") };
    }
}

/// INT0, while the button holds D2 low. It only wakes the processor.
#[unsafe(no_mangle)]
extern "avr-interrupt" fn __vector_1() {
    EIMSK.write(0);
}

/// TIMER1_COMPA
#[unsafe(no_mangle)]
extern "avr-interrupt" fn __vector_11() {
    TICKS.write(TICKS.read().wrapping_add(1));
}

/// TWI. It only wakes the processor, so it switches itself off and leaves TWINT set.
#[unsafe(no_mangle)]
extern "avr-interrupt" fn __vector_24() {
    TWCR.write(TWEN);
}
