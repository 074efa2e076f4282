//! Which peripheral answers at each address.

use super::system::System;
use super::{adc, comparator, eeprom, pin_interrupts, ports, spi, timer, twi, usart, watchdog};

#[derive(Clone, Copy)]
pub enum Owner {
    Ports,
    PinInterrupts,
    Timer(usize, timer::Register),
    Usart,
    Twi,
    Spi,
    Adc,
    Comparator,
    Eeprom,
    Watchdog,
    System,
    Nobody,
}

impl Owner {
    const fn of(address: u8) -> Owner {
        use pin_interrupts::{EICRA, EIMSK, PCICR, PCIFR, PCMSK0, PCMSK2};
        match address {
            ports::PINB..=ports::PORTD => Owner::Ports,
            PCIFR..=EIMSK | PCICR | EICRA | PCMSK0..=PCMSK2 => Owner::PinInterrupts,
            usart::UCSR0A..=usart::UCSR0C | usart::UBRR0L..=usart::UDR0 => Owner::Usart,
            twi::TWBR..=twi::TWAMR => Owner::Twi,
            spi::SPCR..=spi::SPDR => Owner::Spi,
            adc::ADCL..=adc::ADMUX => Owner::Adc,
            comparator::ACSR => Owner::Comparator,
            eeprom::EECR..=eeprom::EEARH => Owner::Eeprom,
            watchdog::MCUSR | watchdog::WDTCSR => Owner::Watchdog,
            _ if System::has(address) => Owner::System,
            _ => match timer::Register::at(address) {
                Some((number, register)) => Owner::Timer(number, register),
                None => Owner::Nobody,
            },
        }
    }
}

pub const OWNERS: [Owner; 256] = {
    let mut owners = [Owner::Nobody; 256];
    let mut address = 0;
    while address < 256 {
        owners[address] = Owner::of(address as u8);
        address += 1;
    }
    owners
};
