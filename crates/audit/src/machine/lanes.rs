//! Copies of a machine that are played side by side, each from its own power-up.

use rayon::prelude::*;

use super::routine::{Casual, Seat};
use super::{Bench, Purpose};
use crate::error::Result;
use crate::settings::LANES;

pub struct Lanes(Vec<Seat>);

impl Lanes {
    /// Where power-ups may repeat each other, only one is played: copies would count the same
    /// rounds many times.
    pub fn open(bench: &Bench, are_independent: bool) -> Result<Lanes> {
        let seat = |lane| {
            let seed = bench.seed(Purpose::Lane, lane);
            let mut seat = Seat::new(bench.blueprint, seed, &bench.routine, &mut Casual)?;
            seat.session.stop_recording();
            // The first round belongs to the check of the cold start.
            seat.play(&bench.routine.steps, &mut Casual)?;
            Ok(seat)
        };
        let lanes = if are_independent { LANES } else { 1 };
        in_order((0..lanes).into_par_iter().map(seat)).map(Lanes)
    }

    pub fn of(seats: Vec<Seat>) -> Lanes {
        Lanes(seats)
    }

    /// Shares about this many turns among the lanes, and gives the results lane by lane.
    pub fn play<T: Send>(
        &mut self,
        turns: usize,
        turn: impl Fn(&mut Seat) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let each = turns.div_ceil(self.0.len());
        let seats = self.0.par_iter_mut().with_max_len(1);
        in_order(seats.map(|seat| (0..each).map(|_| turn(seat)).collect()))
    }

    /// What the simulation found doubtful in the first lane.
    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.0[0].session.machine().warnings();
        warnings.into_iter().map(|warning| format!("The simulation warns: {warning}.")).collect()
    }
}

/// All the results, or the first error in their order, whichever thread was first.
pub fn in_order<T: Send>(results: impl ParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}
