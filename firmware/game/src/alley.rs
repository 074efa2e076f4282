//! One round: which cans still stand.

pub const MOST_CELLS: usize = 80;

pub struct Alley {
    standing: [bool; MOST_CELLS],
    pub cans: u8,
    pub throws: u16,
}

impl Alley {
    pub fn new(cells: u8) -> Alley {
        Alley { standing: [true; MOST_CELLS], cans: cells, throws: 0 }
    }

    /// Returns whether a can fell. A throw at an empty cell counts all the same.
    pub fn throw_at(&mut self, cell: u8) -> bool {
        let hit = core::mem::take(&mut self.standing[usize::from(cell)]);
        self.cans -= u8::from(hit);
        self.throws = self.throws.saturating_add(1);
        hit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_can_falls_once_and_misses_count() {
        let mut alley = Alley::new(2);
        assert_eq!([1, 1, 0].map(|cell| alley.throw_at(cell)), [true, false, true]);
        assert_eq!((alley.cans, alley.throws), (0, 3));
    }
}
