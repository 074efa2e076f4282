//! The fixed blocks that rounds are played in. Each has its own stream of random numbers.

use std::ops::Range;

/// Blocks start at one round, so that short runs and slow games are shared out too. Their size
/// doubles after every so many, until the cost of a block no longer counts.
const BLOCKS_PER_SIZE: u64 = 8;
const DOUBLINGS: u64 = 16;

pub struct Block {
    pub index: u64,
    /// Counted from 0.
    pub rounds: Range<u64>,
}

pub fn all(rounds: u64) -> impl Iterator<Item = Block> + Send {
    (0..).scan(0, move |start: &mut u64, index| {
        let size = 1 << (index / BLOCKS_PER_SIZE).min(DOUBLINGS);
        let end = start.saturating_add(size).min(rounds);
        let rounds = std::mem::replace(start, end)..end;
        (!rounds.is_empty()).then_some(Block { index, rounds })
    })
}
