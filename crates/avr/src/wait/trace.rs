//! Watches one turn of a loop: what it reads before writing, and what it derives from timers.

use super::lanes::{Batch, LANES, SLOTS, Step, Value};
use crate::chip::Chip;
use crate::cpu::alu::{self, Alu, I, T};
use crate::cpu::{Op, Pointer, Program, RAM_END, RAM_START, SREG, Z};

/// A turn longer than this many instructions, or touching more bytes of RAM, is not followed.
const LONGEST_TURN: usize = 600;
const MOST_RAM: usize = 96;

/// A register or a byte of RAM that the turn has touched.
#[derive(Clone, Copy)]
struct Cell {
    address: u16,
    /// What it held at the start, if the turn read that.
    input: Option<u8>,
    slot: u8,
    varying: u8,
}

pub struct Trace {
    pc: u16,
    sp: u16,
    sreg: u8,
    cycle: u64,
    pub period: u64,
    cells: Vec<Cell>,
    /// For each register, one more than its place in `cells`, or 0.
    register_cells: [u8; 32],
    /// The flags that were read before being written, and those that were written.
    input_flags: u8,
    written_flags: u8,
    flags: Value,
    steps: Vec<Step>,
    slots: u8,
}

impl Trace {
    /// Runs the chip until it has made a turn that will repeat, or gives up.
    pub fn one_turn(chip: &mut Chip, program: &Program, deadline: u64) -> Option<Trace> {
        let mut trace = Trace::starting_at(chip);
        let (mut starts_at_count, mut retried) = (false, false);
        for _ in 0..LONGEST_TURN {
            let op = program.single[usize::from(chip.cpu.pc)];
            // Just before a timer is read, what was derived from the last reading is dead.
            if !starts_at_count && reads_count(chip, op) {
                (trace, starts_at_count) = (Trace::starting_at(chip), true);
            }
            trace.watch(chip, op);
            chip.step(program);
            let interrupted = chip.io.pending != 0 && chip.cpu.sreg & I != 0;
            let full = trace.cells.len() > 32 + MOST_RAM || usize::from(trace.slots) + 2 > SLOTS;
            if chip.io.disturbed || interrupted || full || chip.cpu.cycle >= deadline {
                return None;
            }
            if (chip.cpu.pc, chip.cpu.sp) == (trace.pc, trace.sp) {
                if trace.inputs_are_unchanged(chip) {
                    trace.close(chip);
                    return Some(trace);
                }
                // The first turn often tidies up after the code before the loop.
                if !retried {
                    (trace, retried) = (Trace::starting_at(chip), true);
                }
            }
        }
        None
    }

    /// Skips the turns that would go as the watched one did. Returns the cycles skipped.
    pub fn repeat(&self, chip: &mut Chip, deadline: u64) -> u64 {
        let now = chip.cpu.cycle;
        let mut horizon = deadline;
        for step in &self.steps {
            if let Step::Count { address, .. } = *step {
                horizon = horizon.min(chip.io.ramp(address, now).until);
            }
        }
        let room = (horizon - now) / self.period;
        let turns = if self.steps.is_empty() { room } else { self.follow_timers(chip, room) };
        let skipped = turns * self.period;
        chip.cpu.cycle += skipped;
        if chip.cpu.enabled_at > self.cycle {
            chip.cpu.enabled_at += skipped;
        }
        skipped
    }

    /// Counts the like turns, up to `room`, and leaves what the last derives from the timers.
    fn follow_timers(&self, chip: &mut Chip, room: u64) -> u64 {
        let (mut batch, mut turns) = (Batch::new(), 0);
        let now = chip.cpu.cycle;
        while turns < room {
            let ahead = (turns + 1) * self.period;
            let ramp = |address| chip.io.ramp(address, now);
            let alike = batch.run(&self.steps, ramp, ahead, self.period);
            let alike = (room - turns).min(alike as u64);
            if let Some(last) = (alike as usize).checked_sub(1) {
                for cell in self.cells.iter().filter(|cell| cell.varying != 0) {
                    let byte = batch.lanes(cell.value(chip))[last];
                    chip.cpu.data[usize::from(cell.address)] = byte;
                }
                chip.cpu.sreg = batch.lanes(Value { seen: chip.cpu.sreg, ..self.flags })[last];
            }
            turns += alike;
            if alike < LANES as u64 {
                break;
            }
        }
        turns
    }

    fn starting_at(chip: &Chip) -> Trace {
        Trace {
            pc: chip.cpu.pc,
            sp: chip.cpu.sp,
            sreg: chip.cpu.sreg,
            cycle: chip.cpu.cycle,
            period: 0,
            cells: Vec::with_capacity(48),
            register_cells: [0; 32],
            input_flags: I,
            written_flags: 0,
            flags: Value::default(),
            steps: Vec::new(),
            slots: 0,
        }
    }

    fn inputs_are_unchanged(&self, chip: &Chip) -> bool {
        let unchanged = |cell: &Cell| cell.input.is_none_or(|input| input == cell.value(chip).seen);
        (chip.cpu.sreg ^ self.sreg) & self.input_flags == 0 && self.cells.iter().all(unchanged)
    }

    /// Each later turn, too, must hand the same inputs to the next.
    fn close(&mut self, chip: &Chip) {
        self.period = chip.cpu.cycle - self.cycle;
        for index in 0..self.cells.len() {
            if self.cells[index].input.is_some() {
                self.require(self.cells[index].value(chip), 0xFF);
            }
        }
        self.require(Value { seen: chip.cpu.sreg, ..self.flags }, self.input_flags);
    }

    /// Notes what `op` is about to do.
    fn watch(&mut self, chip: &Chip, op: Op) {
        let sp = chip.cpu.sp;
        match op {
            Op::Add(d, r) => self.binary(chip, Alu::Add, d, r, true),
            Op::Adc(d, r) => self.binary(chip, Alu::Adc, d, r, true),
            Op::Sub(d, r) => self.binary(chip, Alu::Sub, d, r, true),
            Op::Sbc(d, r) => self.binary(chip, Alu::Sbc, d, r, true),
            Op::And(d, r) => self.binary(chip, Alu::And, d, r, true),
            Op::Or(d, r) => self.binary(chip, Alu::Or, d, r, true),
            Op::Eor(d, r) => self.binary(chip, Alu::Eor, d, r, true),
            Op::Cp(d, r) => self.binary(chip, Alu::Sub, d, r, false),
            Op::Cpc(d, r) => self.binary(chip, Alu::Sbc, d, r, false),
            Op::Subi(d, k) => self.immediate(chip, Alu::Sub, d, k, true),
            Op::Sbci(d, k) => self.immediate(chip, Alu::Sbc, d, k, true),
            Op::Andi(d, k) => self.immediate(chip, Alu::And, d, k, true),
            Op::Ori(d, k) => self.immediate(chip, Alu::Or, d, k, true),
            Op::Cpi(d, k) => self.immediate(chip, Alu::Sub, d, k, false),
            Op::Com(d) => self.immediate(chip, Alu::Com, d, 0, true),
            Op::Neg(d) => self.immediate(chip, Alu::Neg, d, 0, true),
            Op::Inc(d) => self.immediate(chip, Alu::Inc, d, 0, true),
            Op::Dec(d) => self.immediate(chip, Alu::Dec, d, 0, true),
            Op::Asr(d) => self.immediate(chip, Alu::Asr, d, 0, true),
            Op::Lsr(d) => self.immediate(chip, Alu::Lsr, d, 0, true),
            Op::Ror(d) => self.immediate(chip, Alu::Ror, d, 0, true),
            Op::Swap(d) => self.immediate(chip, Alu::Swap, d, 0, true),
            Op::Adiw(d, _) | Op::Sbiw(d, _) => {
                self.opaque(chip, &[d, d + 1], &[d, d + 1], Alu::Ror.flags_written());
            }
            Op::Mul(d, r) | Op::MulOther { d, r, .. } => {
                self.opaque(chip, &[d, r], &[0, 1], alu::Z | alu::C);
            }

            Op::Mov(d, r) => self.copy(chip, d.into(), r.into()),
            Op::Movw(d, r) => {
                self.copy(chip, d.into(), r.into());
                self.copy(chip, (d + 1).into(), (r + 1).into());
            }
            Op::Ldi(d, _) => self.opaque(chip, &[], &[d], 0),
            Op::Ld(d, pointer) => {
                let address = self.follow(chip, pointer);
                self.copy(chip, d.into(), address);
            }
            Op::St(pointer, r) => {
                let address = self.follow(chip, pointer);
                self.copy(chip, address, r.into());
            }
            Op::Lds(d, address) => self.copy(chip, d.into(), address),
            Op::Sts(address, r) => self.copy(chip, address, r.into()),
            Op::In(d, port) => self.copy(chip, d.into(), port.into()),
            Op::Out(port, r) => self.copy(chip, port.into(), r.into()),
            Op::Push(r) => self.copy(chip, sp, r.into()),
            Op::Pop(d) => self.copy(chip, d.into(), sp.wrapping_add(1)),
            Op::Lpm(d, _) => self.opaque(chip, &[Z, Z + 1], &[d], 0),

            Op::Bset(mask) | Op::Bclr(mask) => self.opaque(chip, &[], &[], mask),
            Op::Bst(d, _) => self.opaque(chip, &[d], &[], T),
            Op::Bld(d, _) => {
                self.test_flags(chip, T);
                self.opaque(chip, &[d], &[d], 0);
            }
            Op::Brbs(mask, _) | Op::Brbc(mask, _) => self.test_flags(chip, mask),
            Op::Sbrc(r, mask, _) | Op::Sbrs(r, mask, _) => self.test(chip, r.into(), mask),
            Op::Cpse(d, r, _) => self.opaque(chip, &[d, r], &[], 0),
            Op::Ijmp => self.opaque(chip, &[Z, Z + 1], &[], 0),
            Op::Rcall(_) | Op::Call(_) | Op::Icall => {
                if op == Op::Icall {
                    self.opaque(chip, &[Z, Z + 1], &[], 0);
                }
                self.write(sp, Value::default());
                self.write(sp.wrapping_sub(1), Value::default());
            }
            Op::Ret => {
                self.test(chip, sp.wrapping_add(1), 0xFF);
                self.test(chip, sp.wrapping_add(2), 0xFF);
            }
            // The others touch no register, flag or RAM, or else they disturb the chip.
            _ => {}
        }
    }

    fn binary(&mut self, chip: &Chip, alu: Alu, d: u8, r: u8, assigns: bool) {
        // These are how a register is cleared: its old value does not matter.
        let (a, b) = if d == r && matches!(alu, Alu::Eor | Alu::Sub | Alu::Sbc) {
            (Value::fixed(0), Value::fixed(0))
        } else {
            (self.read(chip, d.into()), self.read(chip, r.into()))
        };
        self.compute(chip, alu, a, b, assigns.then_some(d));
    }

    fn immediate(&mut self, chip: &Chip, alu: Alu, d: u8, constant: u8, assigns: bool) {
        let a = self.read(chip, d.into());
        self.compute(chip, alu, a, Value::fixed(constant), assigns.then_some(d));
    }

    fn compute(&mut self, chip: &Chip, alu: Alu, a: Value, b: Value, destination: Option<u8>) {
        let sreg = self.read_flags(chip, alu.flags_read());
        let mut result = Value::default();
        self.write_flags(alu.flags_written());
        if a.varying | b.varying | sreg.varying & alu.flags_read() != 0 {
            let slot = self.slots;
            self.slots += 2;
            self.steps.push(Step::Alu { slot, alu, a, b, sreg });
            result = Value { slot, varying: 0xFF, seen: 0 };
            self.flags.slot = slot + 1;
            self.flags.varying |= alu.flags_written();
        }
        if let Some(d) = destination {
            self.write(d.into(), result);
        }
    }

    /// An instruction that the lanes don't model: its operands must be the same in every turn.
    fn opaque(&mut self, chip: &Chip, operands: &[u8], results: &[u8], flags: u8) {
        for &r in operands {
            self.test(chip, r.into(), 0xFF);
        }
        for &d in results {
            self.write(d.into(), Value::default());
        }
        self.write_flags(flags);
    }

    fn follow(&mut self, chip: &Chip, pointer: Pointer) -> u16 {
        self.opaque(chip, &[pointer.pair, pointer.pair + 1], &[], 0);
        chip.cpu.pair(pointer.pair).wrapping_add_signed(pointer.offset.into())
    }

    fn copy(&mut self, chip: &Chip, to: u16, from: u16) {
        let value = self.read(chip, from);
        self.write(to, value);
    }

    fn test(&mut self, chip: &Chip, address: u16, mask: u8) {
        let value = self.read(chip, address);
        self.require(value, mask);
    }

    fn test_flags(&mut self, chip: &Chip, mask: u8) {
        let sreg = self.read_flags(chip, mask);
        self.require(sreg, mask);
    }

    fn require(&mut self, value: Value, mask: u8) {
        if value.varying & mask != 0 {
            self.steps.push(Step::Same(Value { varying: value.varying & mask, ..value }));
        }
    }

    fn read_flags(&mut self, chip: &Chip, mask: u8) -> Value {
        self.input_flags |= mask & !self.written_flags;
        Value { seen: chip.cpu.sreg, ..self.flags }
    }

    fn write_flags(&mut self, mask: u8) {
        self.written_flags |= mask;
        self.flags.varying &= !mask;
    }

    fn read(&mut self, chip: &Chip, address: u16) -> Value {
        if is_memory(address) {
            let input = Some(chip.cpu.data[usize::from(address)]);
            self.cell(address, input).value(chip)
        } else if address == SREG {
            self.read_flags(chip, 0xFF)
        } else if chip.io.is_moving_count(address) {
            let slot = self.slots;
            self.slots += 1;
            self.steps.push(Step::Count { slot, address: address as u8, cycle: chip.cpu.cycle });
            Value { slot, varying: 0xFF, seen: 0 }
        } else {
            Value::default()
        }
    }

    fn write(&mut self, address: u16, value: Value) {
        if is_memory(address) {
            let cell = self.cell(address, None);
            (cell.slot, cell.varying) = (value.slot, value.varying);
        } else if address == SREG {
            self.require(value, I);
            self.written_flags = 0xFF;
            self.flags = value;
        } else {
            self.require(value, 0xFF);
        }
    }

    /// `input` counts only if this is the first that the turn touches the cell.
    fn cell(&mut self, address: u16, input: Option<u8>) -> &mut Cell {
        let register = self.register_cells.get_mut(usize::from(address));
        let known = match &register {
            Some(place) => usize::from(**place).checked_sub(1),
            None => self.cells.iter().position(|cell| cell.address == address),
        };
        let index = known.unwrap_or_else(|| {
            self.cells.push(Cell { address, input, slot: 0, varying: 0 });
            if let Some(place) = register {
                *place = self.cells.len() as u8;
            }
            self.cells.len() - 1
        });
        &mut self.cells[index]
    }
}

impl Cell {
    fn value(&self, chip: &Chip) -> Value {
        let seen = chip.cpu.data[usize::from(self.address)];
        Value { slot: self.slot, varying: self.varying, seen }
    }
}

fn is_memory(address: u16) -> bool {
    matches!(usize::from(address), 0..32 | RAM_START..RAM_END)
}

fn reads_count(chip: &Chip, op: Op) -> bool {
    match op {
        Op::In(_, port) => chip.io.is_moving_count(port.into()),
        Op::Lds(_, address) => chip.io.is_moving_count(address),
        _ => false,
    }
}
