//! Runs compiled code on one thread, a batch of rounds at a time.

use fairground_lang::Program;

use super::Code;
use super::choices::Choices;
use super::emit::FUEL_PER_EVENT;
use super::memory::{EFFORT, FUEL, NEXT_ROW, ROUND_GENERATOR, ROUNDS_LEFT, Words};
use super::sizes::MOST_FUEL;
use crate::Options;
use crate::generator::Generator;
use crate::statistics::Counts;

/// Elements that helpers may go through, for each unit of fuel.
const EFFORT_PER_FUEL: i64 = 4;

pub struct Runner<'a> {
    code: &'a Code,
    words: Words,
    choices: Option<Choices<'a>>,
    /// Enough for the longest round that is allowed. A whole batch shares it, so that no batch
    /// keeps an interruption waiting.
    fuel: i64,
}

impl<'a> Runner<'a> {
    pub fn new(code: &'a Code, program: &'a Program, options: &Options<'a>) -> Self {
        let mut words = Words::new();
        words.heap().0[..code.image.len()].copy_from_slice(&code.image);
        let choices =
            options.players.map(|players| Choices::new(program, players, code.layout.trail.start));
        let fuel =
            options.max_events.min((MOST_FUEL / FUEL_PER_EVENT) as u64) as i64 * FUEL_PER_EVENT;
        Runner { code, words, choices, fuel }
    }

    /// Plays some of the rounds, and gives how many were played and how many of those were kept.
    /// It leaves the generator at the start of the next round.
    pub fn run(
        &mut self,
        rounds: u64,
        generator: &mut Generator,
        counts: &mut [Counts],
    ) -> (u64, u64) {
        let layout = &self.code.layout;
        let rounds = rounds.min(layout.most_rows as u64);
        let mut heap = self.words.heap();
        heap.set_generator(ROUND_GENERATOR, *generator);
        heap.0[ROUNDS_LEFT] = rounds as i64;
        heap.0[NEXT_ROW] = layout.rows as i64;
        heap.0[FUEL] = self.fuel;
        heap.0[EFFORT] = self.fuel * EFFORT_PER_FUEL;
        self.code.enter(heap, self.choices.as_mut());

        let heap = self.words.heap();
        *generator = heap.generator(ROUND_GENERATOR);
        let rows = heap.0[layout.rows..heap.0[NEXT_ROW] as usize].chunks_exact(layout.row_width);
        for (counts, &(place, is_fraction)) in counts.iter_mut().zip(&layout.columns) {
            if is_fraction {
                rows.clone().for_each(|row| counts.add_fraction(row[place], row[place + 1]));
            } else {
                rows.clone().for_each(|row| counts.add_whole(row[place]));
            }
        }
        (rounds - heap.0[ROUNDS_LEFT] as u64, rows.len() as u64)
    }
}
