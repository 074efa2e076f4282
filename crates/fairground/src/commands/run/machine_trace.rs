//! A machine's run, as a VCD file. It follows the run on a copy, and so changes nothing in it.

use std::io::{self, Write};
use std::time::Duration;

use fairground_machine::{Action, Kind, Machine, Probe, ProbeKind};
use vcd::{IdCode, TimescaleUnit, VarType, Writer};

use super::pin_trace::PinTrace;

/// How often a circuit is sampled, and how often a board's record of its pins is collected.
const SAMPLE: Duration = Duration::from_millis(1);

pub struct Trace<'a> {
    machine: Machine,
    sink: Sink<'a>,
}

enum Sink<'a> {
    Pins(PinTrace<&'a mut dyn Write>),
    Samples(Samples<'a>),
}

struct Samples<'a> {
    writer: Writer<&'a mut dyn Write>,
    /// Each with the value that was last written.
    signals: Vec<(Signal, IdCode, f64)>,
    written: Option<Duration>,
}

enum Signal {
    Wire(usize),
    Number(usize),
    Probe(Probe),
}

impl<'a> Trace<'a> {
    pub fn new(file: &'a mut dyn Write, machine: &Machine, probes: &[Probe]) -> io::Result<Self> {
        let mut machine = machine.clone();
        let sink = match machine.board_mut() {
            Some(board) => {
                board.record_pins(true);
                Sink::Pins(PinTrace::new(file)?)
            }
            None => Sink::Samples(Samples::new(file, &machine, probes)?),
        };
        Ok(Trace { machine, sink })
    }

    /// A crash ends the trace; the run itself reports it.
    pub fn follow(&mut self, action: &Action) -> io::Result<()> {
        let Action::Wait(span) = *action else {
            self.machine.act(action).ok();
            return Ok(());
        };
        let (mut sampled, mut left) = (self.machine.clone(), span);
        self.sink.take(&mut sampled)?;
        while !left.is_zero() {
            let advanced = sampled.advance(SAMPLE.min(left));
            left = if advanced.is_ok() { left.saturating_sub(SAMPLE) } else { Duration::ZERO };
            self.sink.take(&mut sampled)?;
        }
        match self.sink {
            Sink::Pins(_) => self.machine = sampled,
            // Sampling moves a circuit's rounding, so go on from where the run itself is.
            Sink::Samples(_) => drop(self.machine.advance(span)),
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Pins(pins) => pins.finish(self.machine.board().map_or(0, |board| board.cycles())),
            Sink::Samples(mut samples) => samples.move_to(self.machine.time()),
        }
    }
}

impl Sink<'_> {
    fn take(&mut self, machine: &mut Machine) -> io::Result<()> {
        machine.take_serial();
        match (self, machine.board_mut()) {
            (Sink::Pins(pins), Some(board)) => pins.add(&board.take_pin_changes()),
            (Sink::Samples(samples), _) => samples.take(machine),
            _ => Ok(()),
        }
    }
}

impl<'a> Samples<'a> {
    fn new(file: &'a mut dyn Write, machine: &Machine, asked: &[Probe]) -> io::Result<Self> {
        let (mut writer, mut signals) = (Writer::new(file), vec![]);
        writer.timescale(1, TimescaleUnit::NS)?;
        writer.add_module("panel")?;
        for (index, item) in machine.blueprint().panel().items.iter().enumerate() {
            let (signal, code) = match item.kind {
                Kind::Display | Kind::Serial => continue,
                kind if kind.is_two_way() => (Signal::Wire(index), writer.add_wire(1, &item.name)?),
                _ => (Signal::Number(index), writer.add_var(VarType::Real, 64, &item.name, None)?),
            };
            signals.push((signal, code, f64::NAN));
        }
        writer.upscope()?;
        writer.add_module("inside")?;
        let mut probes = machine.blueprint().probes();
        probes.retain(|probe| {
            matches!(probe.kind, ProbeKind::State | ProbeKind::Angle)
                && asked.iter().all(|other| other.name != probe.name)
        });
        for probe in probes.into_iter().chain(asked.iter().cloned()) {
            let code = writer.add_var(VarType::Real, 64, &probe.name.replace(' ', ""), None)?;
            signals.push((Signal::Probe(probe), code, f64::NAN));
        }
        writer.upscope()?;
        writer.enddefinitions()?;
        Ok(Samples { writer, signals, written: None })
    }

    fn take(&mut self, machine: &Machine) -> io::Result<()> {
        for index in 0..self.signals.len() {
            let (signal, code, last) = &mut self.signals[index];
            let (value, is_wire, code) = match signal {
                Signal::Wire(item) => (machine.is_on(*item).into(), true, *code),
                Signal::Number(item) => (machine.read(*item), false, *code),
                Signal::Probe(probe) => (machine.measure(probe), false, *code),
            };
            if std::mem::replace(last, value) == value {
                continue;
            }
            self.move_to(machine.time())?;
            if is_wire {
                self.writer.change_scalar(code, value > 0.0)?;
            } else {
                self.writer.change_real(code, value)?;
            }
        }
        Ok(())
    }

    fn move_to(&mut self, time: Duration) -> io::Result<()> {
        if self.written < Some(time) {
            self.written = Some(time);
            self.writer.timestamp(time.as_nanos() as u64)?;
        }
        Ok(())
    }
}
