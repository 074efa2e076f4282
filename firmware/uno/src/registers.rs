//! The ATmega328P's registers that the game uses, with the datasheet's names.

#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    #[inline(always)]
    pub fn read(self) -> u8 {
        // SAFETY: only the constants below make a `Register`, and each is an I/O address.
        unsafe { (self.0 as *const u8).read_volatile() }
    }

    #[inline(always)]
    pub fn write(self, value: u8) {
        // SAFETY: as in `read`.
        unsafe { (self.0 as *mut u8).write_volatile(value) }
    }

    #[inline(always)]
    pub fn has(self, bit: u8) -> bool {
        self.read() & bit != 0
    }
}

pub const PORTC: Register = Register(0x28);
pub const PIND: Register = Register(0x29);
pub const PORTD: Register = Register(0x2B);
pub const EIMSK: Register = Register(0x3D);
pub const INT0: u8 = 1;
pub const GPIOR0: Register = Register(0x3E);

pub const EECR: Register = Register(0x3F);
pub const EEPE: u8 = 1 << 1;
pub const EERE: u8 = 1;
pub const EEDR: Register = Register(0x40);
pub const EEARL: Register = Register(0x41);
pub const EEARH: Register = Register(0x42);

pub const SMCR: Register = Register(0x53);
pub const SE: u8 = 1;

pub const TIFR1: Register = Register(0x36);
pub const OCF1A: u8 = 1 << 1;
pub const TIMSK1: Register = Register(0x6F);
pub const OCIE1A: u8 = 1 << 1;
pub const TCCR1B: Register = Register(0x81);
pub const WGM12: u8 = 1 << 3;
pub const CLOCK_BY_64: u8 = 3;
pub const OCR1AL: Register = Register(0x88);
pub const OCR1AH: Register = Register(0x89);

pub const ADCL: Register = Register(0x78);
pub const ADCH: Register = Register(0x79);
pub const ADCSRA: Register = Register(0x7A);
pub const ADEN: u8 = 1 << 7;
pub const ADSC: u8 = 1 << 6;
pub const ADC_CLOCK_BY_32: u8 = 5;
pub const ADMUX: Register = Register(0x7C);
pub const REFS0: u8 = 1 << 6;

pub const TWBR: Register = Register(0xB8);
pub const TWSR: Register = Register(0xB9);
pub const TWDR: Register = Register(0xBB);
pub const TWCR: Register = Register(0xBC);
pub const TWINT: u8 = 1 << 7;
pub const TWSTA: u8 = 1 << 5;
pub const TWSTO: u8 = 1 << 4;
pub const TWEN: u8 = 1 << 2;
pub const TWIE: u8 = 1;

pub const UCSR0A: Register = Register(0xC0);
pub const UDRE0: u8 = 1 << 5;
pub const UCSR0B: Register = Register(0xC1);
pub const TXEN0: u8 = 1 << 3;
pub const UBRR0L: Register = Register(0xC4);
pub const UDR0: Register = Register(0xC6);
