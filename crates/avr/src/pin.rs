//! The Uno's pins, by the names printed on the board.

use std::fmt;
use std::str::FromStr;

use fairground_base::Diagnostic;

/// One of D0 to D13 and A0 to A5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pin(u8);

/// A set of pins: bit n is the pin that Arduino numbers n.
pub(crate) type Pins = u32;

impl Pin {
    pub(crate) const COUNT: usize = 20;
    pub(crate) const RX: Pin = Pin::digital(0);
    pub(crate) const TX: Pin = Pin::digital(1);
    pub(crate) const SDA: Pin = Pin::analog(4);
    pub(crate) const SCL: Pin = Pin::analog(5);

    /// Panics past D13. Parse users' text instead.
    pub const fn digital(number: u8) -> Pin {
        assert!(number <= 13);
        Pin(number)
    }

    /// Panics past A5.
    pub const fn analog(number: u8) -> Pin {
        assert!(number <= 5);
        Pin(14 + number)
    }

    pub fn all() -> impl Iterator<Item = Pin> {
        (0..Pin::COUNT as u8).map(Pin)
    }

    /// Arduino's number for the pin, which is its place in [`Pin::all`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn mask(self) -> Pins {
        1 << self.0
    }

    pub(crate) const fn is_in(self, pins: Pins) -> bool {
        pins & self.mask() != 0
    }

    pub(crate) const fn mask_if(self, condition: bool) -> Pins {
        (condition as Pins) << self.0
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 < 14 { write!(f, "D{}", self.0) } else { write!(f, "A{}", self.0 - 14) }
    }
}

/// Reads `D2`, `A0`, a bare Arduino number, or the chip's name such as `PB5`, in either case.
impl FromStr for Pin {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Pin, Diagnostic> {
        let name = text.trim().to_ascii_uppercase();
        let families =
            [("PD", 0, 8), ("PB", 8, 6), ("PC", 14, 6), ("A", 14, 6), ("D", 0, 20), ("", 0, 20)];
        let found = families.iter().find_map(|&(prefix, first, count)| {
            let number: u8 = name.strip_prefix(prefix)?.parse().ok()?;
            (number < count).then(|| Pin(first + number))
        });
        found.ok_or_else(|| {
            Diagnostic::error(format!(
                "the Uno has no pin `{text}`: its pins are D0 to D13 and A0 to A5"
            ))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Low,
    High,
    /// Nothing drives or pulls the pin. It reads low.
    Floating,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PinChange {
    pub cycle: u64,
    pub pin: Pin,
    pub level: Level,
}

/// What the chip does to its pins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Drive {
    pub output: Pins,
    /// Outputs that are high, and inputs that are pulled up.
    pub high: Pins,
}

impl Drive {
    pub fn force(&mut self, pin: Pin, high: bool) {
        self.high = self.high & !pin.mask() | pin.mask_if(high);
    }
}

/// Where the pins end up, with all that is wired to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Levels {
    pub high: Pins,
    pub low: Pins,
}

impl Levels {
    pub fn of(self, pin: Pin) -> Level {
        match (pin.is_in(self.high), pin.is_in(self.low)) {
            (true, _) => Level::High,
            (_, true) => Level::Low,
            _ => Level::Floating,
        }
    }

    /// Lets a weaker source set the pins that still float.
    pub fn or(self, weaker: Levels) -> Levels {
        let free = !(self.high | self.low);
        Levels {
            high: self.high | weaker.high & free & !weaker.low,
            low: self.low | weaker.low & free,
        }
    }

    pub fn set(&mut self, pin: Pin, high: bool) {
        self.high |= pin.mask_if(high);
        self.low |= pin.mask_if(!high);
    }
}
