//! The signals of a run, as a VCD file.

use std::io::{self, Write};

use fairground_api::jobs::run::{Change, Piece, Signal};
use vcd::{IdCode, TimescaleUnit, Value, VarType, Writer};

pub struct Vcd<W: Write> {
    writer: Writer<W>,
    /// Each signal's code, and whether it is a wire.
    codes: Vec<(IdCode, bool)>,
    tick: Option<u64>,
}

impl<W: Write> Vcd<W> {
    pub fn new(file: W) -> Self {
        Vcd { writer: Writer::new(file), codes: vec![], tick: None }
    }

    pub fn add(&mut self, piece: Piece) -> io::Result<()> {
        match piece {
            Piece::Start(picoseconds, groups) => self.start(picoseconds, groups),
            Piece::Changes(changes) => changes.iter().try_for_each(|change| self.change(change)),
            Piece::End(tick) => self.move_to(tick),
        }
    }

    fn start(&mut self, picoseconds: u32, groups: &[(&str, Vec<Signal>)]) -> io::Result<()> {
        match picoseconds {
            ..1000 => self.writer.timescale(picoseconds, TimescaleUnit::PS)?,
            _ => self.writer.timescale(picoseconds / 1000, TimescaleUnit::NS)?,
        }
        for (group, signals) in groups {
            self.writer.add_module(group)?;
            for Signal { name, is_wire } in signals {
                let (kind, bits) = if *is_wire { (VarType::Wire, 1) } else { (VarType::Real, 64) };
                self.codes.push((self.writer.add_var(kind, bits, name, None)?, *is_wire));
            }
            self.writer.upscope()?;
        }
        self.writer.enddefinitions()
    }

    fn change(&mut self, change: &Change) -> io::Result<()> {
        self.move_to(change.tick)?;
        match self.codes[change.signal] {
            (code, false) => self.writer.change_real(code, change.value),
            (code, true) if change.value < 0.0 => self.writer.change_scalar(code, Value::Z),
            (code, true) => self.writer.change_scalar(code, change.value > 0.0),
        }
    }

    fn move_to(&mut self, tick: u64) -> io::Result<()> {
        if self.tick < Some(tick) {
            self.tick = Some(tick);
            self.writer.timestamp(tick)?;
        }
        Ok(())
    }
}
