//! Doing what a client asks of a running machine.

use std::time::{Duration, Instant};

use fairground_base::Diagnostic;
use fairground_machine::{Action, Blueprint, Kind, Probe, Session};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::average::Average;
use super::frame;
use super::scope::Trace;
use crate::failure::Outcome;
use crate::web::limits;

/// The most simulated time between two looks at the clock.
const STRIDE: Duration = Duration::from_millis(100);
/// The serial text of one reply. Of more than this, the end is kept.
const SERIAL_BYTES: usize = 16 << 10;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    #[serde(default)]
    moves: Vec<Move>,
    #[serde(default)]
    inside: bool,
    scope: Option<Scope>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Move {
    Wait(f64),
    Set(String, f64),
    Type(String),
    CyclePower(bool),
    /// A simulated person plays this many rounds.
    Rounds(u64),
}

#[derive(Deserialize)]
struct Scope {
    probe: String,
    /// The width of the screen.
    seconds: f64,
}

pub struct Stall {
    session: Session,
    probes: Vec<Probe>,
    average: Option<Average>,
    serial: Vec<u8>,
    is_behind: bool,
}

impl Stall {
    pub fn new(blueprint: &Blueprint, seed: u64, average: Option<Average>) -> Outcome<Stall> {
        let mut session = Session::at_power_on(blueprint, seed)?;
        session.stop_recording();
        Ok(Stall { session, probes: blueprint.probes(), average, serial: vec![], is_behind: false })
    }

    pub fn answer(&mut self, request: Request) -> Outcome<Json> {
        let deadline = Instant::now() + limits::MACHINE_WORK;
        let blueprint = self.session.machine().blueprint().clone();
        let mut trace = request.scope.map(|scope| scope.attach(&blueprint)).transpose()?;
        let mut trouble = None;
        self.is_behind = false;
        for step in request.moves {
            match step {
                Move::Wait(seconds) => self.wait(span(seconds)?, trace.as_mut(), deadline)?,
                Move::Set(name, position) => self.set(blueprint.panel().find(&name)?, position),
                Move::Type(line) => self.session.act(Action::Type(line))?,
                Move::CyclePower(true) => self.session.act(Action::CyclePower)?,
                Move::CyclePower(false) => {}
                Move::Rounds(rounds) => trouble = self.let_play(&blueprint, rounds, deadline)?,
            }
        }
        let machine = self.session.machine();
        let mut frame = frame::json(machine, request.inside.then_some(&self.probes));
        frame["serial"] = String::from_utf8_lossy(&std::mem::take(&mut self.serial)).into();
        frame["rounds"] = json!(self.average.as_mut().map(Average::take_news));
        frame["scope"] = json!(trace.map(Trace::samples).transpose()?);
        frame["trouble"] = json!(trouble);
        frame["is_behind"] = self.is_behind.into();
        Ok(frame)
    }

    fn set(&mut self, item: usize, position: f64) {
        if let Some(average) = &mut self.average {
            average.note_move(&mut self.session, item, position);
        }
        self.session.handle(item, position);
        self.average.iter_mut().for_each(|average| average.note_pot(self.session.machine()));
    }

    fn wait(
        &mut self,
        span: Duration,
        mut trace: Option<&mut Trace>,
        deadline: Instant,
    ) -> Outcome<()> {
        let mut left = span;
        while !left.is_zero() && Instant::now() < deadline {
            let stride = left.min(STRIDE);
            trace.iter_mut().for_each(|trace| trace.note(self.session.machine(), stride));
            self.session.act(Action::Wait(stride))?;
            left -= stride;
            self.listen();
            if let Some(average) = &mut self.average {
                average.watch(&mut self.session);
            }
        }
        self.is_behind |= !left.is_zero();
        Ok(())
    }

    /// Gives what went wrong, if a round did.
    fn let_play(
        &mut self,
        blueprint: &Blueprint,
        rounds: u64,
        deadline: Instant,
    ) -> Outcome<Option<String>> {
        self.average.iter_mut().for_each(Average::close_round);
        for (index, item) in blueprint.panel().items.iter().enumerate() {
            if item.kind.is_sprung() || item.kind == Kind::Slot {
                self.session.set(index, 0.0);
            }
        }
        self.average.iter_mut().for_each(|average| average.note_pot(self.session.machine()));
        for _ in (0..rounds).take_while(|_| Instant::now() < deadline) {
            let round = self.session.play_round()?;
            self.listen();
            self.session.begin_round();
            if round.trouble.is_some() {
                return Ok(round.trouble);
            }
            self.average.iter_mut().for_each(|average| average.add(&round, self.session.machine()));
        }
        Ok(None)
    }

    fn listen(&mut self) {
        self.serial.extend(self.session.take_serial());
        self.serial.drain(..self.serial.len().saturating_sub(SERIAL_BYTES));
    }
}

impl Scope {
    fn attach(self, blueprint: &Blueprint) -> Outcome<Trace> {
        Ok(Trace::new(blueprint.probe(&self.probe)?, span(self.seconds)?))
    }
}

fn span(seconds: f64) -> Outcome<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| Diagnostic::error(format!("{seconds} is not a length of time in seconds")))
}
