//! Ordinary play, and the checks of bias and dependence on it.

use super::lanes::Lanes;
use super::routine::{Casual, Played, Seat};
use super::subject::{Origin, Subject};
use super::{Bench, Purpose};
use crate::error::{Error, Result};
use crate::sample::Sample;
use crate::settings::alarms;
use crate::words::list;
use crate::{Finding, Kind, Replay, Report, bias, dependence};

/// A machine that gives no outcome this many times in a row has stopped.
const HOPELESS: usize = 30;

/// The rounds of ordinary play, lane by lane.
pub struct Ordinary {
    pub lanes: Vec<Vec<Played>>,
}

impl Ordinary {
    pub fn all(&self) -> impl Iterator<Item = &Played> + Clone {
        self.lanes.iter().flatten()
    }

    pub fn sample<'a>(&self, subject: &'a Subject) -> Sample<'a> {
        let mut sample = subject.sample();
        for lane in &self.lanes {
            sample.add_run(lane.iter().flat_map(|played| subject.values(&played.round)));
        }
        sample
    }
}

/// Plays until there is a finding, or the bound is proven, or the effort is spent.
pub fn check(bench: &Bench, lanes: &mut Lanes, report: &mut Report) -> Result<Ordinary> {
    let mut ordinary = Ordinary { lanes: vec![] };
    let look = bench.plan.look();
    let mut rounds = 0;
    for &goal in bench.plan.looks {
        let more = lanes.play(goal - rounds, |seat| play(bench, seat))?;
        ordinary.lanes.resize(more.len(), vec![]);
        ordinary.lanes.iter_mut().zip(more).for_each(|(lane, more)| lane.extend(more));
        rounds = goal;

        let subjects = bench.game.subjects.iter();
        let samples: Vec<_> = subjects.map(|subject| (subject, ordinary.sample(subject))).collect();
        report.findings = judge(bench, &samples, look, rounds);
        let alone = samples.iter().filter(|(subject, _)| subject.reading().is_some());
        report.shares = alone.map(|(_, sample)| sample.shares(look)).collect();
        if bench.plan.is_done(report, rounds, bench.settings.tolerance) {
            break;
        }
    }
    let counted =
        report.shares.iter().map(|shares| format!("{} of `{}`", shares.total, shares.name));
    let summary = format!("{rounds} ordinary rounds, which gave {}.", list(counted));
    report.checked(Kind::Bias, summary);
    report.checked(
        Kind::Dependence,
        "Repeats, steps, pairs, runs and cycles in those rounds.".to_owned(),
    );
    note_extra_lines(bench, &ordinary, report);
    Ok(ordinary)
}

fn play(bench: &Bench, seat: &mut Seat) -> Result<Played> {
    bench.tick("playing ordinary rounds")?;
    let played = seat.play(&bench.routine.steps, &mut Casual)?;
    if let Some(trouble) = played.round.trouble.as_ref().filter(|_| seat.misses > HOPELESS) {
        let rounds = seat.rounds - seat.misses;
        let message = format!("the machine gave no more outcomes after {rounds} rounds: {trouble}");
        let hint =
            "look for a counter that overflows, memory that runs out, or a loop that never ends";
        return Err(Error::input(message, hint));
    }
    Ok(played)
}

fn judge(bench: &Bench, samples: &[(&Subject, Sample)], look: f64, rounds: usize) -> Vec<Finding> {
    let share = look / samples.len() as f64;
    let mut findings: Vec<Finding> = vec![];
    let replay = |rounds: usize, lists_each| Replay {
        rounds: Some(rounds as u64),
        lists_each,
        ..bench.replay_of_lane(0)
    };
    for (subject, sample) in samples {
        // What is wrong with a draw spreads to all that follows from it.
        if !subject.is_primary && !findings.is_empty() {
            break;
        }
        let biased = bias::check(sample, alarms(Kind::Bias) * share);
        findings.extend(
            biased.map(|finding| reworded(finding, subject).shown_by(replay(rounds, false))),
        );
        if subject.reading().is_some() {
            let dependent = dependence::check(sample, alarms(Kind::Dependence) * share);
            let enough = (300 * rounds).div_ceil(sample.total().max(1) as usize).min(300);
            findings.extend(dependent.map(|finding| finding.shown_by(replay(enough, true))));
        }
    }
    findings
}

/// Wrong odds of something that follows from sound draws are a fault of another kind.
fn reworded(finding: Finding, subject: &Subject) -> Finding {
    let (kind, cure) = match subject.origin {
        Origin::Reading { .. } => return finding,
        Origin::Together(_) => (
            Kind::Dependence,
            "Each is right by itself, but they go together. Give each its own draw from the \
             generator, or its own oscillator.",
        ),
        Origin::Winnings(_) => (
            Kind::Rules,
            "The draws are right, but not what they pay. Compare the machine's pay table with the rules.",
        ),
    };
    Finding { kind, cure: cure.to_owned(), ..finding }
}

fn note_extra_lines(bench: &Bench, ordinary: &Ordinary, report: &mut Report) {
    let readings = bench.blueprint.readings().iter().enumerate();
    for (index, reading) in readings.filter(|(_, reading)| reading.is_printed() && !reading.is_draw)
    {
        let several = ordinary.all().filter(|played| played.round.values[index].len() > 1).count();
        if several > 0 {
            report.notes.push(format!(
                "In {several} of {} rounds `{}` was printed more than once, and the last one \
                 counted. Unless that is an animation, the button repeats or bounces: wait until \
                 it has been up for 10 ms before taking the next press.",
                ordinary.all().count(),
                reading.name
            ));
        }
    }
}

impl Bench<'_> {
    /// Has `run` play ordinary rounds as they were played in a lane.
    pub fn replay_of_lane(&self, lane: usize) -> Replay {
        let wait = self.routine.extra_start;
        Replay {
            seed: self.seed(Purpose::Lane, lane),
            steps: if wait > 0.0 { format!("wait {wait} s") } else { String::new() },
            settings: self.routine.habits.clone(),
            ..Replay::default()
        }
    }
}
