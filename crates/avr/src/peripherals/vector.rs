//! Interrupt vectors. A set of requests has bit n for vector n, and the lowest goes first.

pub const INT0: u8 = 1;
pub const PCINT0: u8 = 3;
pub const PCINT2: u8 = 5;
pub const WDT: u8 = 6;
pub const TIMER2_COMPA: u8 = 7;
pub const TIMER2_OVF: u8 = 9;
pub const TIMER1_CAPT: u8 = 10;
pub const TIMER1_COMPA: u8 = 11;
pub const TIMER1_OVF: u8 = 13;
pub const TIMER0_COMPA: u8 = 14;
pub const TIMER0_OVF: u8 = 16;
pub const SPI_STC: u8 = 17;
pub const USART_RX: u8 = 18;
pub const USART_UDRE: u8 = 19;
pub const USART_TX: u8 = 20;
pub const ADC: u8 = 21;
pub const EE_READY: u8 = 22;
pub const ANALOG_COMP: u8 = 23;
pub const TWI: u8 = 24;

pub fn request(vector: u8, condition: bool) -> u32 {
    u32::from(condition) << vector
}
