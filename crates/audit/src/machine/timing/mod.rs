//! Can a player steer the draw by when they press?
//!
//! The player practises, learns an `aim`, and is then scored on new rounds. Only that score is
//! evidence, so it does not matter how many aims were tried.

mod aim;
mod learn;
mod profit;

use fairground_machine::{Session, Step, Time};

use self::aim::{Aim, Aiming, Lesson, Shot};
use super::cold_start::{PowerUps, first_round};
use super::lanes::Lanes;
use super::ordinary::Ordinary;
use super::routine::{Hands, Lever, Played, Pull, Seat, Tidy};
use super::subject::Subject;
use super::{Bench, Purpose};
use crate::error::Result;
use crate::settings::{DOUBT, alarms};
use crate::stats::{self, Binomial, Count};
use crate::words::{percent, rarity, time};
use crate::{Estimate, Finding, Kind, Replay, Report, Settings, Steering};

/// In practice, a pause or a hold lasts up to this many seconds longer than it must.
const LONGEST_EXTRA: f64 = 5.0;
const QUICKEST_PAUSE: f64 = 0.05;
/// The share of the check's false alarms for the first round after power-on.
const POWER_ON_SHARE: f64 = 0.2;
const SHOWN_SHOTS: usize = 5;

const CURE: &str = "Make the outcomes go by too fast to aim at: all of them within about 30 ms. \
    Use a faster clock or more sectors or, in a sketch, seed random() once and take the outcomes \
    from that, not from the clock.";
const POWER_ON_CURE: &str = "The first number from a generator follows its seed closely. Throw \
    away one random() after seeding, or use a clock that is too fast to aim at.";

/// Gives the question that is left open, if a gain is too near the tolerance to tell.
pub fn check(
    bench: &Bench,
    lanes: &mut Lanes,
    ordinary: &Ordinary,
    power_ups: &PowerUps,
    report: &mut Report,
) -> Result<Option<String>> {
    if ordinary.all().all(|played| played.pulls.is_empty()) {
        report.not_checked.push("Timing: no press comes before the draw.".to_owned());
        return Ok(None);
    }
    // A gain that is twice as large shows in a quarter of the rounds.
    let looseness = (bench.settings.tolerance / Settings::default().tolerance).max(1.0);
    let wanted = (bench.plan.lessons as f64 / looseness.powi(2)) as usize;
    let lacking = wanted
        .saturating_sub(ordinary.all().map(|played| played.round.values[0].len().max(1)).sum());
    let practice = lanes.play(bench.plan.practice.max(lacking), |seat| {
        bench.tick("practising the timing")?;
        seat.play(&bench.routine.steps, &mut Exploring(bench))
    })?;
    let pairs = ordinary.lanes.iter().chain(&practice).flat_map(|lane| lane.windows(2));
    let lessons: Vec<Lesson> = pairs.map(|pair| (&pair[1], Some(&pair[0]))).collect();
    let own_error = bench.blueprint.person().timing_error;
    let trial = Trial {
        bench,
        is_skewed: report.findings.iter().any(|finding| finding.kind <= Kind::ColdStart),
        at_power_on: false,
    };
    let Some(aim) = Aim::learn(bench, &lessons, own_error, None) else {
        report
            .not_checked
            .push("Timing: the outcome never varies, or too few rounds have a press.".to_owned());
        return Ok(None);
    };

    let (score, mut ruling) = trial.run(&aim, lanes, bench.plan.trials, 1.0 - POWER_ON_SHARE)?;
    report.steering.push(score.steering(own_error));
    if let Ruling::Steers(chance) = ruling {
        let mut finding = trial.finding(&aim, &score, chance)?;
        finding.summary.extend(profit::of_steering(bench, aim.subject, lanes, ordinary, &lessons)?);
        report.findings.push(finding);
    }
    for error in
        bench.plan.other_errors.iter().map(|factor| factor * own_error).filter(|&error| error > 0.0)
    {
        let Some(aim) = Aim::learn(bench, &lessons, error, None) else { continue };
        let (score, other) = trial.run(&aim, lanes, &bench.plan.trials[..2], 1.0)?;
        report.steering.push(score.steering(error));
        if matches!(other, Ruling::Steers(_)) && !report.has(Kind::Timing) {
            let gain = score.gain().value;
            report.notes.push(format!("With a timing error of only {}, a player could move a probability by {gain:.2}: {}.", time(error), aim.advice()));
        }
    }
    report.steering.retain(|steering| steering.rounds > 0);
    report.steering.sort_by(|a, b| a.timing_error.total_cmp(&b.timing_error));

    let firsts: Vec<Lesson> =
        power_ups.firsts.iter().flatten().map(|played| (played, None)).collect();
    let is_needed = !report.has(Kind::Timing) && !report.has(Kind::ColdStart);
    if let Some(aim) = is_needed
        .then(|| Aim::learn(bench, &firsts, own_error, None))
        .flatten()
        .filter(Aim::convinces)
    {
        let trial = Trial { at_power_on: true, ..trial };
        match trial.run(
            &aim,
            &mut power_ups.fresh_lanes(bench)?,
            bench.plan.trials,
            POWER_ON_SHARE,
        )? {
            (score, Ruling::Steers(chance)) => {
                report.findings.push(trial.finding(&aim, &score, chance)?)
            }
            (_, Ruling::Open) => ruling = Ruling::Open,
            (_, Ruling::Harmless) => {}
        }
    }

    let summary = format!(
        "A player with a timing error of {} practised on {} rounds, and then moved a probability by {:.3} ({:.3} to {:.3}) in {} new ones.",
        time(own_error),
        lessons.len(),
        score.gain().value,
        score.gain().low,
        score.gain().high,
        score.shots
    );
    report.checked(Kind::Timing, summary);
    let tolerance = bench.settings.tolerance;
    let open = format!(
        "A player can steer the draw a little, and it is not clear whether by more than {tolerance}."
    );
    if matches!(ruling, Ruling::Open) && !report.findings.is_empty() {
        report.notes.push(open.clone());
    }
    Ok(matches!(ruling, Ruling::Open).then_some(open))
}

impl Bench<'_> {
    /// Whether a player knows a subject's value once its round is over.
    fn is_known(&self, subject: &Subject) -> bool {
        self.routine.reveals_draws() || subject.is_seen
    }

    /// The least that a lever may last. A lamp that is left over from an ignored press looks like
    /// a result, so only a machine that prints is hurried.
    fn shortest(&self, lever: Lever) -> f64 {
        let prints = self.blueprint.readings().iter().all(|reading| reading.is_printed());
        match lever.is_hold {
            true => lever.usual.least.min(self.blueprint.person().press.least),
            false if prints && self.routine.habits.is_empty() => QUICKEST_PAUSE,
            false => lever.usual.least,
        }
    }
}

/// Tries short and long pauses and holds, half of the time.
struct Exploring<'a>(&'a Bench<'a>);

impl Hands for Exploring<'_> {
    fn length(&mut self, pull: &Pull, _: &[Pull], session: &mut Session) -> Option<f64> {
        let whim = session.draw_time(Time { least: 0.0, most: 2.0 });
        (whim < 1.0).then(|| self.0.shortest(pull.lever) + LONGEST_EXTRA * whim * whim)
    }
}

/// The rounds in which the player took aim.
#[derive(Default)]
struct Score {
    shots: u64,
    hits: u64,
    /// The hits that were due with no aim.
    due: f64,
}

enum Ruling {
    /// With the chance that a machine at the tolerance gives such a score.
    Steers(f64),
    Harmless,
    Open,
}

impl Score {
    fn usual(&self) -> f64 {
        self.due / self.shots.max(1) as f64
    }

    fn gain(&self) -> Estimate {
        let (share, usual) = (stats::share(self.hits, self.shots), self.usual());
        Estimate { value: share.value - usual, low: share.low - usual, high: share.high - usual }
    }

    fn steering(&self, timing_error: f64) -> Steering {
        Steering { timing_error, gain: self.gain(), rounds: self.shots }
    }

    /// The chance of so many hits, if the true gain is this.
    fn chance_with(&self, gain: f64) -> f64 {
        let law = Binomial { trials: self.shots, chance: self.usual() + gain };
        if self.hits as f64 > law.mean() { law.tail(self.hits) } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
struct Trial<'a> {
    bench: &'a Bench<'a>,
    /// Other checks have shown that the odds are not the rules' even with no aim.
    is_skewed: bool,
    at_power_on: bool,
}

impl Trial<'_> {
    /// Scores an aim until its gain is shown to be above or below the tolerance.
    fn run(
        &self,
        aim: &Aim,
        lanes: &mut Lanes,
        looks: &[usize],
        share: f64,
    ) -> Result<(Score, Ruling)> {
        let (bench, tolerance) = (self.bench, self.bench.settings.tolerance);
        let share = share / looks.len() as f64;
        let steps = if self.at_power_on {
            bench.routine.split(bench.blueprint).0
        } else {
            bench.routine.steps.clone()
        };
        let (mut score, mut rounds) = (Score::default(), 0);
        for &goal in looks {
            let shots = lanes.play(goal - rounds, |seat| self.shoot(aim, seat, &steps, false))?;
            rounds = goal;
            for (is_hit, due) in shots.into_iter().flatten().flatten() {
                score = Score {
                    shots: score.shots + 1,
                    hits: score.hits + u64::from(is_hit),
                    due: score.due + due,
                };
            }
            let chance = score.chance_with(tolerance) / share;
            if chance <= alarms(Kind::Timing) {
                return Ok((score, Ruling::Steers(chance)));
            }
            // An aim that did not convince in practice goes on only while it is doing well.
            let is_luck = !aim.convinces() && score.chance_with(0.0) > 5.0 * DOUBT;
            if is_luck || score.shots == 0 || score.gain().high <= tolerance {
                return Ok((score, Ruling::Harmless));
            }
        }
        let ruling = if score.chance_with(0.0) <= alarms(Kind::Timing) {
            Ruling::Open
        } else {
            Ruling::Harmless
        };
        Ok((score, ruling))
    }

    /// Plays a round. If aim was taken, gives whether it worked, and the chance of that with none.
    fn shoot(
        &self,
        aim: &Aim,
        seat: &mut Seat,
        steps: &[Step],
        is_perfect: bool,
    ) -> Result<Option<(bool, f64)>> {
        let (played, shot) = self.play(aim, seat, steps, is_perfect)?;
        let (Some(Shot { group, tip }), Some(came)) = (shot, aim.subject.group(&played.round))
        else {
            return Ok(None);
        };
        let ruled = aim.subject.expected.chance_of(&aim.subject.expected.groups[group]);
        let (least, most) = if self.is_skewed { tip.usual } else { (ruled, ruled) };
        Ok(Some(match tip.gain > 0.0 {
            true => (came == group, ruled.max(most).min(1.0)),
            false => (came != group, 1.0 - ruled.min(least).max(0.0)),
        }))
    }

    fn play(
        &self,
        aim: &Aim,
        seat: &mut Seat,
        steps: &[Step],
        is_perfect: bool,
    ) -> Result<(Played, Option<Shot>)> {
        let last = seat.last.clone().filter(|_| !self.at_power_on);
        let mut hands = Aiming { aim, last, is_perfect, shot: None };
        let played = if self.at_power_on {
            first_round(self.bench, seat, steps, &mut hands)?
        } else {
            self.bench.tick("scoring the timing")?;
            seat.play(steps, &mut hands)?
        };
        Ok((played, hands.shot))
    }

    fn finding(&self, aim: &Aim, score: &Score, chance: f64) -> Result<Finding> {
        let (gain, error) = (score.gain(), time(aim.timing_error));
        let summary = format!(
            "A practised player can steer `{}`{}. With a timing error of {error}, their aim works in {} of rounds, where luck gives {}.",
            aim.subject.name,
            if self.at_power_on { " in the first round after power-on" } else { "" },
            percent(score.hits as f64 / score.shots as f64),
            percent(score.usual())
        );
        let (replay, hits, shots) = self.demonstrate(aim)?;
        let evidence = format!(
            "The best tip: {}. Aiming worked in {} of {} rounds that were not used in practice, a gain of {:.2} to {:.2}. {} In the replay, with perfect timing, it works in {hits} of {shots}.",
            aim.advice(),
            score.hits,
            score.shots,
            gain.low,
            gain.high,
            rarity(chance)
        );
        let cure = if self.at_power_on { POWER_ON_CURE } else { CURE };
        Ok(Finding::new(Kind::Timing, gain.value, summary, evidence, cure).shown_by(replay))
    }

    /// A few aimed rounds from power-on, with how many hits and shots they have.
    fn demonstrate(&self, aim: &Aim) -> Result<(Replay, usize, usize)> {
        let (bench, seed) = (self.bench, self.bench.seed(Purpose::Demonstration, 1));
        let steps = bench.routine.brief(bench.blueprint);
        let mut seat = Seat::new(bench.blueprint, seed, &bench.routine, &mut Tidy)?;
        let mut shots = vec![];
        for _ in 0..4 * SHOWN_SHOTS {
            if shots.len() < SHOWN_SHOTS {
                shots.extend(self.shoot(aim, &mut seat, &steps, true)?);
            }
        }
        let hits = shots.iter().filter(|(is_hit, _)| *is_hit).count();
        Ok((bench.replay(seed, &seat.session), hits, shots.len()))
    }
}
