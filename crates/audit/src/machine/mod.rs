//! The audit of a machine.
//!
//! The checks run in an order in which each can use what those before it found: a fault that
//! shows in ordinary play is not reported again as one of power-on or of timing.

mod cold_start;
mod endings;
mod lanes;
mod ordinary;
mod routine;
mod rules;
mod sequence;
mod subject;
mod timing;
mod warm_up;

use std::sync::atomic::{AtomicU64, Ordering};

use fairground_machine::{Blueprint, Session};
use fairground_solve::Progress;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use self::routine::Routine;
use self::subject::Game;
use crate::error::{Error, Result};
use crate::settings::Plan;
use crate::{Effort, Replay, Report, Settings};

/// Has a simulated person play a machine, and judges it. `progress` is told the stage and the
/// number of rounds so far, from any thread, and cancels the audit by returning false.
pub fn audit(blueprint: &Blueprint, settings: &Settings, progress: Progress) -> Result<Report> {
    let mut report = Report::new();
    let game = Game::of(blueprint, &mut report)?;
    let mut blueprint = blueprint.clone();
    let routine = warm_up::find_routine(&mut blueprint, settings.seed, &mut report)?;
    let blueprint = &blueprint;
    let mut plan = settings.effort.plan();
    if settings.effort == Effort::Normal && routine.is_slow {
        plan = Plan { looks: plan.looks, trials: plan.trials, ..Effort::Low.plan() };
        let note =
            "The sketch is slow to simulate, so it was played only until there was a verdict.";
        report.notes.push(note.to_owned());
    }
    let bench = Bench { blueprint, settings, plan, game, routine, progress, rounds: 0.into() };

    let power_ups = cold_start::PowerUps::gather(&bench)?;
    let mut lanes = lanes::Lanes::open(&bench, power_ups.are_independent(&bench))?;
    let played = ordinary::check(&bench, &mut lanes, &mut report)?;
    power_ups.judge(&bench, &played, &mut report)?;
    rules::check(&bench, &played, &mut report)?;
    sequence::check(&bench, &played, &mut report)?;
    let open = timing::check(&bench, &mut lanes, &played, &power_ups, &mut report)?;

    report.notes.extend(lanes.warnings());
    report.not_checked.push(unseen(blueprint).to_owned());
    report.not_checked.push("Walking away in the middle of a round, and cutting the power.".into());
    report.rounds = bench.rounds.into_inner();
    report.conclude(settings.tolerance, open);
    Ok(report)
}

fn unseen(blueprint: &Blueprint) -> &'static str {
    if blueprint.is_circuit() {
        "What a simulation cannot see: supply spikes, part tolerances, temperature and wear."
    } else {
        "What a simulation cannot see: supply spikes, a drifting clock, worn buttons, and open \
         pins that are quieter than the simulated ones."
    }
}

/// All that the checks share.
struct Bench<'a> {
    blueprint: &'a Blueprint,
    settings: &'a Settings,
    plan: Plan,
    game: Game,
    routine: Routine,
    progress: Progress<'a>,
    rounds: AtomicU64,
}

/// What a seed is wanted for. Each purpose has its own series.
#[derive(Clone, Copy)]
enum Purpose {
    Lane = 1,
    PowerUps,
    Sequence,
    Demonstration,
}

impl Bench<'_> {
    /// A seed that is short enough to type.
    fn seed(&self, purpose: Purpose, number: usize) -> u64 {
        let mut mixer = SplitMix64::seed_from_u64(self.settings.seed);
        let first = mixer.next_u64() % 100_000;
        (first * 10 + purpose as u64) * 100 + number as u64
    }

    /// Counts a round.
    fn tick(&self, stage: &str) -> Result<()> {
        let rounds = self.rounds.fetch_add(1, Ordering::Relaxed) + 1;
        if (self.progress)(stage, rounds) { Ok(()) } else { Err(Error::Cancelled) }
    }

    /// All that was done in a session, which began with this seed.
    fn replay(&self, seed: u64, session: &Session) -> Replay {
        Replay { seed, steps: session.script().text(self.blueprint.panel()), ..Replay::default() }
    }
}
