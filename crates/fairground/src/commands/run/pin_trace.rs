//! A board's pins, as a VCD file.

use std::io::{self, BufWriter, Write};

use fairground_avr::{CLOCK_HZ, Level, Pin, PinChange};
use vcd::{IdCode, TimescaleUnit, Value, Writer};

/// The file counts in steps of 100 ps, the longest unit that divides a cycle.
const STEPS_PER_CYCLE: u64 = 10_000_000_000 / CLOCK_HZ;

pub struct PinTrace<W: Write> {
    writer: Writer<BufWriter<W>>,
    wires: Vec<IdCode>,
    cycle: Option<u64>,
}

impl<W: Write> PinTrace<W> {
    pub fn new(file: W) -> io::Result<Self> {
        let mut writer = Writer::new(BufWriter::new(file));
        writer.timescale(100, TimescaleUnit::PS)?;
        writer.add_module("uno")?;
        let wires = Pin::all().map(|pin| writer.add_wire(1, &pin.to_string()));
        let wires = wires.collect::<io::Result<_>>()?;
        writer.upscope()?;
        writer.enddefinitions()?;
        Ok(PinTrace { writer, wires, cycle: None })
    }

    pub fn add(&mut self, changes: &[PinChange]) -> io::Result<()> {
        for change in changes {
            self.move_to(change.cycle)?;
            let value = match change.level {
                Level::Low => Value::V0,
                Level::High => Value::V1,
                Level::Floating => Value::Z,
            };
            self.writer.change_scalar(self.wires[change.pin.index()], value)?;
        }
        Ok(())
    }

    pub fn finish(mut self, cycle: u64) -> io::Result<()> {
        self.move_to(cycle)?;
        self.writer.flush()
    }

    fn move_to(&mut self, cycle: u64) -> io::Result<()> {
        if self.cycle < Some(cycle) {
            self.cycle = Some(cycle);
            self.writer.timestamp(cycle * STEPS_PER_CYCLE)?;
        }
        Ok(())
    }
}
