//! Finds that a circuit has become periodic, and skips whole periods.
//!
//! After each event the circuit is compared with an anchor, which moves on after twice as many
//! events each time (Brent's method). If the board is the same, the circuit is periodic up to a
//! small drift in its stores. A skip carries that drift on, and is kept so short that the drift
//! adds up to no more than [`TOLERANCE`]; so a slow timer beside a fast clock still runs.

use crate::board::Board;
use crate::engine::PERSISTENCE;
use crate::network::Network;
use crate::solver::Solver;
use crate::waveform::{NEVER, Ticks};

/// The most that one skip may change any store, as a share of its value.
const TOLERANCE: f64 = 1e-5;
/// With less drift than this the period has been found, though it may not have settled.
const NEAR: f64 = 0.05;
const FIRST_PATIENCE: u64 = 8;

#[derive(Clone, Default)]
pub struct Periodic {
    /// The board's digest at the anchor.
    digest: Option<u64>,
    time: Ticks,
    deadlines: Vec<Ticks>,
    ripples: Vec<u32>,
    state: Vec<f64>,
    meters: Vec<f64>,
    events: u64,
    patience: u64,
    last_drift: Option<f64>,
}

impl Periodic {
    /// Something from outside has changed the circuit.
    pub fn forget(&mut self) {
        (self.digest, self.events, self.patience, self.last_drift) = (None, 0, 0, None);
    }

    /// Looks at the circuit after an event, and skips toward `end` if it can.
    pub fn after_event(
        &mut self,
        network: &Network,
        board: &mut Board,
        solver: &mut impl Solver,
        meters: &mut [f64],
        end: Ticks,
    ) -> crate::Result<()> {
        self.events += 1;
        let is_same = self.digest == Some(board.digest()) && board.now > self.time;
        match is_same.then(|| self.compare(network, board, solver, end)).flatten() {
            Some((drift, horizon)) => {
                let wanted = (horizon - board.now).saturating_sub(1) / (board.now - self.time);
                let allowed = (TOLERANCE / drift) as u64;
                // While the drift is dying away, a short wait earns a much longer skip.
                let is_steady = self.last_drift.is_some_and(|last| drift > 0.9 * last);
                self.last_drift = Some(drift);
                if wanted > 0 && (allowed >= wanted || is_steady && allowed >= 4) {
                    self.skip(network, board, solver, meters, wanted.min(allowed))?;
                    self.last_drift = None;
                }
                self.patience = 2 * self.events;
            }
            None if self.events < self.patience => return Ok(()),
            None => {
                self.patience = (2 * self.patience).max(FIRST_PATIENCE);
                self.last_drift = None;
            }
        }
        (self.digest, self.time, self.events) = (Some(board.digest()), board.now, 0);
        self.deadlines.clone_from(&board.deadlines);
        self.ripples.clone_from(&board.ripples);
        self.state.clear();
        self.state.extend_from_slice(solver.state());
        self.meters.clear();
        self.meters.extend_from_slice(meters);
        Ok(())
    }

    /// The drift since the anchor, and the time until which the period can go on.
    fn compare(
        &self,
        network: &Network,
        board: &Board,
        solver: &impl Solver,
        end: Ticks,
    ) -> Option<(f64, Ticks)> {
        let period = board.now - self.time;
        let (mut drift, mut horizon) = (solver.drift(network, &self.state), end);
        for (&now, &then) in board.deadlines.iter().zip(&self.deadlines) {
            if now == then {
                horizon = horizon.min(now);
            } else if now == NEVER || then == NEVER {
                return None;
            } else {
                drift = drift.max(now.abs_diff(then + period) as f64 / period as f64);
            }
        }
        let seconds = [board.now, period].map(|ticks| network.tick.seconds(ticks));
        for supply in &network.supplies {
            drift = drift.max(supply.waveform.drift(seconds[0], seconds[1]));
        }
        (drift < NEAR && board.ripples == self.ripples).then_some((drift, horizon))
    }

    fn skip(
        &self,
        network: &Network,
        board: &mut Board,
        solver: &mut impl Solver,
        meters: &mut [f64],
        periods: u64,
    ) -> crate::Result<()> {
        let period = board.now - self.time;
        for (deadline, then) in board.deadlines.iter_mut().zip(&self.deadlines) {
            if deadline != then {
                *deadline += periods * period;
            }
        }
        board.now += periods * period;
        board.find_corners(network);
        // Each period takes a meter the same share of the way to where it is heading.
        let fading = network.tick.seconds(period) / PERSISTENCE;
        let gain = -(-fading * periods as f64).exp_m1() / fading.exp_m1();
        for (meter, then) in meters.iter_mut().zip(&self.meters) {
            *meter = (*meter + gain * (*meter - then)).max(0.0);
        }
        solver.extrapolate(&self.state, periods as f64);
        solver.settle(network, board, true)
    }
}
