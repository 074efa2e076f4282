//! The flags that wire up a board, and act on it, without a machine file.

use std::error::Error;

use fairground_avr::{Button, Display, DisplayBus, DisplaySize, Pin, Wiring};
pub use fairground_base::units::parse_duration as seconds;

type Parsed<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// How long a button is held, in seconds, unless the flag says.
const USUAL_HOLD: f64 = 0.1;

#[derive(clap::Args)]
pub struct Bench {
    /// Attach a character display, such as 16x2 or 20x4, on an I2C backpack
    #[arg(long, value_name = "SIZE")]
    lcd: Option<DisplaySize>,
    /// The backpack's address [default: 0x27]
    #[arg(long, value_name = "ADDRESS", requires = "lcd", value_parser = address)]
    lcd_address: Option<DisplayBus>,
    /// Wire the display directly, with the pins in LiquidCrystal's order: 12,11,5,4,3,2
    #[arg(long, value_name = "PINS", requires = "lcd", value_parser = display_pins)]
    #[arg(conflicts_with = "lcd_address")]
    lcd_pins: Option<DisplayBus>,
    /// Press a button between a pin and ground: D2@1.5s, or D2@1.5s+2s to hold it (repeatable)
    #[arg(long, value_name = "PIN@TIME", value_parser = press, value_delimiter = ',')]
    pub press: Vec<Press>,
    /// Type a line on the serial port: "roll 3@1.5s" (repeatable)
    #[arg(long, value_name = "TEXT@TIME", value_parser = line, allow_hyphen_values = true)]
    pub send: Vec<Line>,
    /// Hold a pin at a voltage: A0=2.5 (repeatable)
    #[arg(long, value_name = "PIN=VOLTS", value_parser = voltage, value_delimiter = ',')]
    volts: Vec<(Pin, f64)>,
    /// Put a byte in the EEPROM, which otherwise starts erased: 0=20 (repeatable)
    #[arg(long, value_name = "ADDRESS=BYTE", value_parser = eeprom_cell, value_delimiter = ',')]
    eeprom: Vec<(u16, u8)>,
}

#[derive(Clone)]
pub struct Press {
    pub pin: Pin,
    pub at: f64,
    pub hold: f64,
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub at: f64,
}

impl Bench {
    pub fn is_given(&self) -> bool {
        self.wiring() != Wiring::default() || !self.send.is_empty()
    }

    /// Has one button for each pin that is pressed.
    pub fn wiring(&self) -> Wiring {
        let pressed = Pin::all().filter(|&pin| self.press.iter().any(|press| press.pin == pin));
        let bus = self.lcd_pins.or(self.lcd_address);
        let bus = bus.unwrap_or(DisplayBus::USUAL);
        Wiring {
            buttons: pressed.map(Button::to_ground).collect(),
            display: self.lcd.map(|size| Display { size, bus }),
            voltages: self.volts.clone(),
            eeprom: self.eeprom.clone(),
            ..Wiring::default()
        }
    }
}

fn press(text: &str) -> Parsed<Press> {
    let (pin, time) = text.split_once('@').ok_or("write the pin and the time, as in D2@1.5s")?;
    let (at, hold) = match time.split_once('+') {
        Some((at, hold)) => (at, seconds(hold)?),
        None => (time, USUAL_HOLD),
    };
    Ok(Press { pin: pin.parse()?, at: seconds(at)?, hold })
}

fn line(text: &str) -> Parsed<Line> {
    let (text, at) =
        text.rsplit_once('@').ok_or("write the text and the time, as in hello@1.5s")?;
    Ok(Line { text: format!("{text}\n"), at: seconds(at)? })
}

fn voltage(text: &str) -> Parsed<(Pin, f64)> {
    let form = "write the pin and the voltage, as in A0=2.5";
    let (pin, volts) = text.split_once('=').ok_or(form)?;
    Ok((pin.parse()?, volts.trim_end_matches(['V', 'v']).trim().parse().map_err(|_| form)?))
}

/// Reads decimal, or hexadecimal after `0x`.
fn number<T: TryFrom<u32>>(text: &str) -> Option<T> {
    let number = match text.trim().to_lowercase().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.trim().parse(),
    };
    number.ok()?.try_into().ok()
}

fn eeprom_cell(text: &str) -> Parsed<(u16, u8)> {
    let cell = text.split_once('=').and_then(|(address, byte)| number(address).zip(number(byte)));
    Ok(cell.ok_or("write an address and a byte from 0 to 255, as in 0=20")?)
}

fn address(text: &str) -> Parsed<DisplayBus> {
    Ok(DisplayBus::I2c { address: number(text).ok_or("write an address such as 0x3F")? })
}

fn display_pins(text: &str) -> Parsed<DisplayBus> {
    let pins = text.split(',').map(str::parse).collect::<Result<Vec<Pin>, _>>()?;
    Ok(DisplayBus::on_pins(&pins)?)
}
