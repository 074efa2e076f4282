//! The interpreter.

use super::alu::{self, Alu, I, T, flag};
use super::op::{Op, Pointer, Z};
use super::{FLASH_BYTES, FLASH_WORDS, Ops, Program, RAM_END, RAM_START, SREG};
use crate::FaultKind;
use crate::chip::Chip;

/// The state that every instruction touches, kept apart so that it can live in host registers.
struct Running<'a> {
    chip: &'a mut Chip,
    pc: u16,
    sreg: u8,
    cycle: u64,
    limit: u64,
}

impl Chip {
    /// Runs entries of `ops` until the cycle `limit`, or until the main loop is needed. It runs at
    /// least one.
    #[inline(never)]
    pub fn interpret(&mut self, program: &Program, ops: &Ops, limit: u64) {
        self.interpret_until(program, ops, limit, |_| false);
    }

    /// As `interpret` on the fused table, but it also stops on coming to `stop`.
    #[inline(never)]
    pub fn interpret_to(&mut self, program: &Program, stop: u16, limit: u64) {
        self.interpret_until(program, &program.fused, limit, |pc| pc == stop);
    }

    #[inline(always)]
    fn interpret_until(
        &mut self,
        program: &Program,
        ops: &Ops,
        limit: u64,
        stops: impl Fn(u16) -> bool,
    ) {
        let (pc, sreg, cycle) = (self.cpu.pc, self.cpu.sreg, self.cpu.cycle);
        self.io.disturbed = false;
        let mut run = Running { chip: self, pc, sreg, cycle, limit };
        loop {
            run.execute(&ops[usize::from(run.pc) % FLASH_WORDS], program);
            if run.cycle >= run.limit || stops(run.pc) {
                break;
            }
        }
        (self.cpu.pc, self.cpu.sreg, self.cpu.cycle) =
            (run.pc % FLASH_WORDS as u16, run.sreg, run.cycle);
    }

    pub fn step(&mut self, program: &Program) {
        self.interpret(program, &program.single, 0);
    }

    pub fn enter_interrupt(&mut self, vector: u8) {
        let (pc, cycle) = (self.cpu.pc, self.cpu.cycle);
        let mut run = Running { chip: self, pc, sreg: 0, cycle, limit: 0 };
        run.call(u32::from(vector) * 2, 0, 4);
        (self.cpu.pc, self.cpu.cycle) = (run.pc, run.cycle);
        self.cpu.sreg &= !I;
    }
}

impl Running<'_> {
    #[inline(always)]
    fn execute(&mut self, op: &Op, program: &Program) {
        match *op {
            Op::Add(d, r) => self.assign(Alu::Add, d, self.get(r)),
            Op::Adc(d, r) => self.assign(Alu::Adc, d, self.get(r)),
            Op::Sub(d, r) => self.assign(Alu::Sub, d, self.get(r)),
            Op::Sbc(d, r) => self.assign(Alu::Sbc, d, self.get(r)),
            Op::And(d, r) => self.assign(Alu::And, d, self.get(r)),
            Op::Or(d, r) => self.assign(Alu::Or, d, self.get(r)),
            Op::Eor(d, r) => self.assign(Alu::Eor, d, self.get(r)),
            Op::Cp(d, r) => self.compare(Alu::Sub, d, self.get(r)),
            Op::Cpc(d, r) => self.compare(Alu::Sbc, d, self.get(r)),
            Op::Subi(d, k) => self.assign(Alu::Sub, d, k),
            Op::Sbci(d, k) => self.assign(Alu::Sbc, d, k),
            Op::Andi(d, k) => self.assign(Alu::And, d, k),
            Op::Ori(d, k) => self.assign(Alu::Or, d, k),
            Op::Cpi(d, k) => self.compare(Alu::Sub, d, k),
            Op::Com(d) => self.assign(Alu::Com, d, 0),
            Op::Neg(d) => self.assign(Alu::Neg, d, 0),
            Op::Inc(d) => self.assign(Alu::Inc, d, 0),
            Op::Dec(d) => self.assign(Alu::Dec, d, 0),
            Op::Asr(d) => self.assign(Alu::Asr, d, 0),
            Op::Lsr(d) => self.assign(Alu::Lsr, d, 0),
            Op::Ror(d) => self.assign(Alu::Ror, d, 0),
            Op::Swap(d) => self.assign(Alu::Swap, d, 0),
            Op::Adiw(d, k) => self.wide(d, alu::add_word(self.pair(d), k.into(), self.sreg)),
            Op::Sbiw(d, k) => self.wide(d, alu::add_word(self.pair(d), -i16::from(k), self.sreg)),
            Op::Mul(d, r) => {
                let product = u16::from(self.get(d)) * u16::from(self.get(r));
                self.wide(0, alu::product(product, false, self.sreg));
            }
            Op::MulOther { d, r, signed, fractional } => {
                let widen = |byte: u8, signed| if signed { byte as i8 as u16 } else { byte.into() };
                let product =
                    widen(self.get(d), signed[0]).wrapping_mul(widen(self.get(r), signed[1]));
                self.wide(0, alu::product(product, fractional, self.sreg));
            }

            Op::Mov(d, r) => self.put(d, self.get(r), 1, 1),
            Op::Movw(d, r) => self.move_pair(d, r),
            Op::Ldi(d, k) => self.put(d, k, 1, 1),
            Op::Ld(d, pointer) => {
                let address = self.follow(pointer);
                self.load(d, address, 1, 2);
            }
            Op::St(pointer, r) => {
                let value = self.get(r);
                let address = self.follow(pointer);
                self.store(address, value, 1, 2);
            }
            Op::Lds(d, address) => self.load(d, address, 2, 2),
            Op::Sts(address, r) => self.store(address, self.get(r), 2, 2),
            Op::In(d, port) => self.load(d, port.into(), 1, 1),
            Op::Out(port, r) => self.store(port.into(), self.get(r), 1, 1),
            Op::Push(r) => {
                self.push(self.get(r));
                self.next(1, 2);
            }
            Op::Pop(d) => {
                let value = self.pop();
                self.put(d, value, 1, 2);
            }
            Op::Lpm(d, step) => {
                let address = self.follow(Pointer { pair: Z, offset: 0, step: step as i8 });
                self.put(d, program.flash[usize::from(address) % FLASH_BYTES], 1, 3);
            }

            Op::Bset(mask) => self.store(SREG, self.sreg | mask, 1, 1),
            Op::Bclr(mask) => self.store(SREG, self.sreg & !mask, 1, 1),
            Op::Bst(d, mask) => {
                self.sreg = self.sreg & !T | flag(T, self.get(d) & mask != 0);
                self.next(1, 1);
            }
            Op::Bld(d, mask) => {
                self.put(d, self.get(d) & !mask | flag(mask, self.sreg & T != 0), 1, 1);
            }
            Op::Sbi(port, mask) => self.write_bit(port, mask, true),
            Op::Cbi(port, mask) => self.write_bit(port, mask, false),

            Op::Brbs(mask, target) => self.branch(self.sreg & mask != 0, target),
            Op::Brbc(mask, target) => self.branch(self.sreg & mask == 0, target),
            Op::Cpse(d, r, words) => self.skip(self.get(d) == self.get(r), words),
            Op::Sbrc(r, mask, words) => self.skip(self.get(r) & mask == 0, words),
            Op::Sbrs(r, mask, words) => self.skip(self.get(r) & mask != 0, words),
            Op::Sbic(port, mask, words) => {
                let value = self.read(port.into());
                self.skip(value & mask == 0, words);
            }
            Op::Sbis(port, mask, words) => {
                let value = self.read(port.into());
                self.skip(value & mask != 0, words);
            }
            Op::Rjmp(target) => self.jump(target.into(), 2),
            Op::Jmp(target) => self.jump(target, 3),
            Op::Ijmp => self.jump(self.pair(Z).into(), 2),
            Op::Rcall(target) => self.call(target.into(), 1, 3),
            Op::Call(target) => self.call(target, 2, 4),
            Op::Icall => self.call(self.pair(Z).into(), 1, 3),
            Op::Ret => self.ret(),
            Op::Reti => {
                self.ret();
                self.sreg |= I;
                self.chip.leave_interrupt(self.cycle);
                self.limit = 0;
            }

            Op::Nop => self.next(1, 1),
            Op::Sleep => {
                self.next(1, 1);
                self.chip.sleep(self.cycle);
                self.limit = 0;
            }
            Op::Wdr => {
                self.chip.io.restart_watchdog(self.cycle);
                self.next(1, 1);
                self.limit = 0;
            }
            Op::Spm => self.fail(FaultKind::NotEmulated("writing to flash with SPM")),
            Op::Illegal(0xFFFF) | Op::Unprogrammed if self.chip.cpu.last_jump.1 == self.pc => {
                self.leave_program(self.chip.cpu.last_jump.0);
            }
            Op::Unprogrammed => self.leave_program(self.pc.saturating_sub(1)),
            Op::Illegal(word) => self.fail(FaultKind::IllegalOpcode(word)),

            Op::Add2(d, r) => self.chain(Alu::Add, Alu::Adc, d, r),
            Op::Add3(d, r) => self.chain(Alu::Add, Alu::Adc, d, r),
            Op::Add4(d, r) => self.chain(Alu::Add, Alu::Adc, d, r),
            Op::Adc3(d, r) => self.chain(Alu::Adc, Alu::Adc, d, r),
            Op::Adc4(d, r) => self.chain(Alu::Adc, Alu::Adc, d, r),
            Op::Sub2(d, r) => self.chain(Alu::Sub, Alu::Sbc, d, r),
            Op::Sub3(d, r) => self.chain(Alu::Sub, Alu::Sbc, d, r),
            Op::Sub4(d, r) => self.chain(Alu::Sub, Alu::Sbc, d, r),
            Op::Cp2(d, r) => self.compare_chain(d, r),
            Op::Cp3(d, r) => self.compare_chain(d, r),
            Op::Cp4(d, r) => self.compare_chain(d, r),
            Op::Eor4(d, r) => self.chain(Alu::Eor, Alu::Eor, d, r),
            Op::Lsr2(d) => self.chain(Alu::Lsr, Alu::Ror, d, d),
            Op::Lsr3(d) => self.chain(Alu::Lsr, Alu::Ror, d, d),
            Op::Lsr4(d) => self.chain(Alu::Lsr, Alu::Ror, d, d),
            Op::Ror4(d) => self.chain(Alu::Ror, Alu::Ror, d, d),
            Op::Movw2(d, r) => {
                self.move_pair(d[0], r[0]);
                self.move_pair(d[1], r[1]);
            }
            Op::DecBrne(d, target) => {
                self.assign(Alu::Dec, d, 0);
                self.branch(self.get(d) != 0, target);
            }
            Op::Countdown { .. } => self.limit = 0,
        }
    }

    #[inline(always)]
    fn get(&self, r: u8) -> u8 {
        self.chip.cpu.register(r)
    }

    #[inline(always)]
    fn pair(&self, r: u8) -> u16 {
        self.chip.cpu.pair(r)
    }

    #[inline(always)]
    fn next(&mut self, words: u16, cycles: u64) {
        self.pc = self.pc.wrapping_add(words);
        self.cycle += cycles;
    }

    #[inline(always)]
    fn put(&mut self, d: u8, value: u8, words: u16, cycles: u64) {
        self.chip.cpu.set_register(d, value);
        self.next(words, cycles);
    }

    #[inline(always)]
    fn move_pair(&mut self, d: u8, r: u8) {
        self.chip.cpu.set_pair(d, self.pair(r));
        self.next(1, 1);
    }

    #[inline(always)]
    fn assign(&mut self, alu: Alu, d: u8, operand: u8) {
        let result;
        (result, self.sreg) = alu.apply(self.get(d), operand, self.sreg);
        self.put(d, result, 1, 1);
    }

    #[inline(always)]
    fn compare(&mut self, alu: Alu, d: u8, operand: u8) {
        self.sreg = alu.apply(self.get(d), operand, self.sreg).1;
        self.next(1, 1);
    }

    #[inline(always)]
    fn wide(&mut self, d: u8, (result, sreg): (u16, u8)) {
        self.chip.cpu.set_pair(d, result);
        self.sreg = sreg;
        self.next(1, 2);
    }

    #[inline(always)]
    fn chain<const BYTES: usize>(&mut self, first: Alu, rest: Alu, d: [u8; BYTES], r: [u8; BYTES]) {
        self.assign(first, d[0], self.get(r[0]));
        for byte in 1..BYTES {
            self.assign(rest, d[byte], self.get(r[byte]));
        }
    }

    #[inline(always)]
    fn compare_chain<const BYTES: usize>(&mut self, d: [u8; BYTES], r: [u8; BYTES]) {
        self.compare(Alu::Sub, d[0], self.get(r[0]));
        for byte in 1..BYTES {
            self.compare(Alu::Sbc, d[byte], self.get(r[byte]));
        }
    }

    #[inline(always)]
    fn follow(&mut self, Pointer { pair, offset, step }: Pointer) -> u16 {
        let base = self.pair(pair);
        if step != 0 {
            self.chip.cpu.set_pair(pair, base.wrapping_add_signed(step.into()));
        }
        base.wrapping_add_signed(offset.into())
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        if in_ram(address) {
            self.chip.cpu.data[usize::from(address)]
        } else if address == SREG {
            self.sreg
        } else {
            let value = self.chip.read_outside_ram(address, self.pc, self.cycle);
            self.stop_if_disturbed();
            value
        }
    }

    #[inline(always)]
    fn load(&mut self, d: u8, address: u16, words: u16, cycles: u64) {
        let value = self.read(address);
        self.put(d, value, words, cycles);
    }

    #[inline(always)]
    fn store(&mut self, address: u16, value: u8, words: u16, cycles: u64) {
        if in_ram(address) {
            self.chip.cpu.data[usize::from(address)] = value;
        } else if address == SREG {
            if value & !self.sreg & I != 0 {
                self.chip.cpu.enabled_at = self.cycle + cycles;
                if self.chip.io.pending != 0 {
                    self.limit = 0;
                }
            }
            self.sreg = value;
        } else {
            self.cycle += self.chip.write_outside_ram(address, value, self.pc, self.cycle);
            self.stop_if_disturbed();
        }
        self.next(words, cycles);
    }

    #[inline(always)]
    fn write_bit(&mut self, port: u8, mask: u8, set: bool) {
        let value = self.chip.io.with_bit(port, mask, set, self.cycle);
        self.store(port.into(), value, 1, 2);
    }

    #[inline(always)]
    fn stop_if_disturbed(&mut self) {
        if self.chip.io.disturbed {
            self.limit = 0;
        }
    }

    #[inline(always)]
    fn push(&mut self, value: u8) {
        let sp = self.chip.cpu.sp;
        if !in_ram(sp) {
            return self.fail(FaultKind::Stack(sp));
        }
        self.chip.cpu.data[usize::from(sp)] = value;
        self.chip.cpu.sp = sp - 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> u8 {
        let sp = self.chip.cpu.sp.wrapping_add(1);
        if !in_ram(sp) {
            self.fail(FaultKind::Stack(sp));
            return 0;
        }
        self.chip.cpu.sp = sp;
        self.chip.cpu.data[usize::from(sp)]
    }

    #[inline(always)]
    fn branch(&mut self, taken: bool, target: u16) {
        if taken {
            // The store also keeps this a branch, which the host predicts, and not a select.
            self.chip.cpu.last_jump = (self.pc, target);
            self.pc = target;
            self.cycle += 2;
        } else {
            self.next(1, 1);
        }
    }

    #[inline(always)]
    fn skip(&mut self, taken: bool, words: u8) {
        if taken {
            self.jump(u32::from(self.pc) + 1 + u32::from(words), 1 + u64::from(words));
        } else {
            self.next(1, 1);
        }
    }

    #[inline(always)]
    fn jump(&mut self, target: u32, cycles: u64) {
        if target >= FLASH_WORDS as u32 {
            return self.fail(FaultKind::OutsideProgram(target * 2));
        }
        self.chip.cpu.last_jump = (self.pc, target as u16);
        self.pc = target as u16;
        self.cycle += cycles;
    }

    #[inline(always)]
    fn call(&mut self, target: u32, words: u16, cycles: u64) {
        let [low, high] = self.pc.wrapping_add(words).to_le_bytes();
        self.push(low);
        self.push(high);
        self.jump(target, cycles);
    }

    #[inline(always)]
    fn ret(&mut self) {
        let target = u16::from_be_bytes([self.pop(), self.pop()]);
        self.jump(target.into(), 4);
    }

    #[inline(always)]
    fn leave_program(&mut self, from: u16) {
        self.chip.fail(FaultKind::OutsideProgram(u32::from(self.pc) * 2), from, self.cycle);
        self.limit = 0;
    }

    #[inline(always)]
    fn fail(&mut self, kind: FaultKind) {
        self.chip.fail(kind, self.pc, self.cycle);
        self.limit = 0;
    }
}

#[inline(always)]
fn in_ram(address: u16) -> bool {
    (RAM_START..RAM_END).contains(&usize::from(address))
}
