//! The running average, and the value that it should approach. Both are in hundredths.

#[derive(Default)]
pub struct Tally {
    pub rounds: u32,
    /// Enough for twelve years of play without a pause.
    throws: u32,
}

impl Tally {
    pub fn add(&mut self, throws: u16) {
        self.rounds += 1;
        self.throws = self.throws.saturating_add(throws.into());
    }

    pub fn average(&self) -> u32 {
        let rounds = self.rounds.max(1);
        self.throws / rounds * 100 + (self.throws % rounds * 100 + rounds / 2) / rounds
    }
}

/// With k of n cans left the next hit takes n/k throws, so a round takes n/n + ... + n/2 + n/1.
pub fn theory(cells: u8) -> u32 {
    let millionths: u32 = (1..=cells).map(|k| u32::from(cells) * 1_000_000 / u32::from(k)).sum();
    (millionths + 5_000) / 10_000
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn theory_matches_the_exact_means() {
        assert_eq!([1, 2, 32, 80].map(theory), [100, 300, 12987, 39724]);
    }

    #[test]
    fn the_average_is_rounded_to_the_nearest_hundredth() {
        let mut tally = Tally::default();
        let averages = [100, 101, 101].map(|throws| {
            tally.add(throws);
            tally.average()
        });
        assert_eq!(averages, [10000, 10050, 10067]);
    }
}
