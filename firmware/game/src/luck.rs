//! Where the balls land.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::Hardware;

const READINGS_PER_STIR: u8 = 64;

pub struct Luck(Xoshiro128PlusPlus);

impl Luck {
    /// The count of power-ups keeps each from repeating another, even if the pin has no noise.
    pub fn new(power_ups: u32) -> Luck {
        Luck(Xoshiro128PlusPlus::seed_from_u64(power_ups.into()))
    }

    /// Mixes in noise, so that no round follows from those before it.
    pub fn stir(&mut self, hardware: &mut impl Hardware) {
        let mut pool = self.0.next_u64();
        for _ in 0..READINGS_PER_STIR {
            pool = pool.rotate_left(7).wrapping_add(hardware.noise().into());
        }
        // Seeding hashes the pool, so that each of its bits affects every draw.
        self.0 = Xoshiro128PlusPlus::seed_from_u64(pool);
    }

    pub fn cell(&mut self, cells: u8) -> u8 {
        loop {
            if let Some(cell) = to_cell((self.0.next_u32() >> 24) as u8, cells) {
                return cell;
            }
        }
    }
}

/// Refuses the bytes past the last cell. Wrapping them round would favour the first cells.
fn to_cell(byte: u8, cells: u8) -> Option<u8> {
    Some(byte & (cells.next_power_of_two() - 1)).filter(|&cell| cell < cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_has_the_same_number_of_bytes() {
        for (cells, share) in [(32, 8), (80, 2)] {
            for cell in 0..=255 {
                let bytes = (0..=255).filter(|&byte| to_cell(byte, cells) == Some(cell)).count();
                assert_eq!(bytes, if cell < cells { share } else { 0 });
            }
        }
    }
}
