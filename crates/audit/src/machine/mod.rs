//! The audit of a machine.
//!
//! The checks run in an order in which each can use what those before it found: a fault that
//! shows in ordinary play is not reported again as one of power-on or of timing.

mod cold_start;
mod contacts;
mod endings;
mod lanes;
mod made_up;
mod ordinary;
mod routine;
mod rules;
mod sequence;
mod subject;
mod timing;
mod warm_up;

use std::sync::atomic::{AtomicU64, Ordering};

use fairground_base::{Cancelled, Progress, Result};
use fairground_machine::{Blueprint, Session};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::SplitMix64;

use self::contacts::Contacts;
pub use self::made_up::audit_stream;
use self::routine::Routine;
use self::subject::Game;
use crate::settings::Plan;
use crate::{Effort, Replay, Report, Settings};

/// Has a simulated person play a machine, and judges it. `progress` is told the stage and the
/// number of rounds so far, from any thread, and cancels the audit by returning false.
pub fn audit(blueprint: &Blueprint, settings: &Settings, progress: Progress) -> Result<Report> {
    let mut report = Report::new();
    let game = Game::of(blueprint, progress, &mut report)?;
    let mut blueprint = blueprint.clone();
    let routine = warm_up::find_routine(&mut blueprint, settings.seed, &mut report)?;
    let blueprint = &blueprint;
    let mut plan = settings.effort.plan();
    if settings.effort == Effort::Normal && routine.is_slow {
        plan = Plan { looks: plan.looks, trials: plan.trials, ..Effort::Low.plan() };
    }
    let bench = Bench {
        blueprint,
        clean: &blueprint.with_setting(Blueprint::CLEAN_CONTACTS)?,
        settings,
        plan,
        game: &game,
        routine: &routine,
        progress,
        rounds: &0.into(),
    };

    let mut power_ups = cold_start::PowerUps::gather(&bench)?;
    let mut lanes = lanes::Lanes::open(&bench, power_ups.are_independent(&bench))?;
    let played = ordinary::check(&bench, &mut lanes, &mut report)?;
    let rules = rules::check(&bench, &played, &mut report)?;
    power_ups.judge(&bench.after(&report), &played, &mut report)?;
    // A fault in the order of presses says nothing of the draw, so it does not shorten the timing.
    let bench = bench.after(&report);
    let sequence = sequence::check(&bench, &played, &mut report)?;
    let timing = timing::check(&bench, &mut lanes, &played, &power_ups, &mut report)?;

    lanes.warnings().into_iter().for_each(|warning| report.note(warning));
    report.not_checked.push(unseen(blueprint).to_owned());
    report.not_checked.push("Walking away in the middle of a round, and cutting the power.".into());
    report.rounds = bench.rounds.load(Ordering::Relaxed);
    played.conclude(settings.tolerance, timing.or(rules).or(sequence), &mut report);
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
#[derive(Clone, Copy)]
struct Bench<'a> {
    blueprint: &'a Blueprint,
    /// The same, with clean contacts.
    clean: &'a Blueprint,
    settings: &'a Settings,
    plan: Plan,
    game: &'a Game,
    routine: &'a Routine,
    progress: Progress<'a>,
    rounds: &'a AtomicU64,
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
    /// The bench for the next check, which must be thorough while the machine may yet be cleared.
    fn after(self, report: &Report) -> Self {
        if report.findings.is_empty() { Bench { plan: self.plan.to_clear(), ..self } } else { self }
    }

    /// The bench for a single machine, which has clean contacts only if those alone are meant.
    fn with(self, contacts: Contacts) -> Self {
        if contacts == Contacts::Clean { Bench { blueprint: self.clean, ..self } } else { self }
    }

    /// What `run` must set to get this bench's contacts.
    fn contact_settings(&self) -> Vec<String> {
        let is_cleaned = std::ptr::eq(self.blueprint, self.clean);
        is_cleaned.then(|| Blueprint::CLEAN_CONTACTS.to_owned()).into_iter().collect()
    }

    /// A seed that is short enough to type.
    fn seed(&self, purpose: Purpose, number: usize) -> u64 {
        let mut mixer = SplitMix64::seed_from_u64(self.settings.seed);
        let first = mixer.next_u64() % 100_000;
        (first * 10 + purpose as u64) * 100 + number as u64
    }

    /// Counts a round.
    fn tick(&self, stage: &str) -> Result<()> {
        let rounds = self.rounds.fetch_add(1, Ordering::Relaxed) + 1;
        if (self.progress)(stage, rounds) { Ok(()) } else { Err(Cancelled.into()) }
    }

    /// All that was done in a session, which began with this seed.
    fn replay(&self, seed: u64, session: &Session) -> Replay {
        let steps = session.script().text(self.blueprint.panel());
        Replay { seed, steps, settings: self.contact_settings(), ..Replay::default() }
    }
}
