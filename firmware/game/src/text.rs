//! Lines of text and numbers. `core::fmt` would take a large part of the flash.

const LONGEST: usize = 72;

/// What does not fit is dropped.
pub struct Line {
    bytes: [u8; LONGEST],
    length: usize,
}

impl Line {
    pub fn new() -> Line {
        Line { bytes: [0; LONGEST], length: 0 }
    }

    pub fn text(&mut self, text: &[u8]) -> &mut Line {
        for &byte in text {
            if let Some(place) = self.bytes.get_mut(self.length) {
                *place = byte;
                self.length += 1;
            }
        }
        self
    }

    pub fn number(&mut self, number: u32) -> &mut Line {
        if number >= 10 {
            self.number(number / 10);
        }
        self.text(&[b'0' + (number % 10) as u8])
    }

    pub fn hundredths(&mut self, number: u32) -> &mut Line {
        self.number(number / 100).text(b".").number(number / 10 % 10).number(number % 10)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_zeros() {
        let mut line = Line::new();
        line.number(0).text(b" ").number(u32::MAX).text(b" ").hundredths(10005);
        assert_eq!(line.bytes(), b"0 4294967295 100.05");
    }
}
