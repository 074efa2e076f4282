//! The small pieces that all emitted code is made of: guards, memory, fuel and helpers.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, InstBuilder, InstructionData, MemFlagsData, Opcode, Value as Register,
};
use cranelift_module::Module;

use super::{Emitter, Note, signature};
use crate::native::memory::{FAILED, GENERATOR};
use crate::native::sizes::SMALL_CONSTANT;

/// A Rust function that takes the heap and these arguments, and gives a result or [`FAILED`].
pub struct Helper {
    pub address: *const u8,
    pub args: Vec<Register>,
}

/// A word of the heap.
#[derive(Clone, Copy)]
pub struct Place {
    index: Option<Register>,
    offset: usize,
}

impl Place {
    pub fn at(index: Register, offset: usize) -> Place {
        Place { index: Some(index), offset }
    }

    pub fn next(self) -> Place {
        Place { offset: self.offset + 1, ..self }
    }
}

impl From<usize> for Place {
    fn from(offset: usize) -> Place {
        Place { index: None, offset }
    }
}

impl Emitter<'_, '_> {
    pub fn int(&mut self, number: i64) -> Register {
        self.builder.ins().iconst(I64, number)
    }

    /// The number in a register, if that is a constant.
    pub fn known(&self, register: Register) -> Option<i64> {
        let graph = &self.builder.func.dfg;
        match graph.insts[graph.value_def(register).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.into()),
            _ => None,
        }
    }

    pub fn is_small(&self, whole: Register) -> bool {
        match self.notes.get(&whole) {
            Some(Note::Small) => true,
            Some(Note::Below(end)) => end.unsigned_abs() <= SMALL_CONSTANT,
            _ => self.known(whole).is_some_and(|number| number.unsigned_abs() <= SMALL_CONSTANT),
        }
    }

    /// Gives the round up unless the condition holds.
    pub fn guard(&mut self, holds: Register) {
        let next = self.builder.create_block();
        self.builder.ins().brif(holds, next, &[], self.give_up, &[]);
        self.enter(next);
    }

    pub fn guard_against(&mut self, fault: Register) {
        let next = self.builder.create_block();
        self.builder.ins().brif(fault, self.give_up, &[], next, &[]);
        self.enter(next);
    }

    pub fn guard_that(&mut self, a: Register, relation: IntCC, b: Register) {
        let holds = self.builder.ins().icmp(relation, a, b);
        self.guard(holds);
    }

    pub fn guard_bound(&mut self, a: Register, relation: IntCC, bound: i64) {
        let bound = self.int(bound);
        self.guard_that(a, relation, bound);
    }

    /// Goes on in a block whose every way in has been emitted.
    fn enter(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    /// Jumps away. What is emitted next can be reached only as the target of another jump.
    pub fn leave_for(&mut self, target: Block) {
        self.builder.ins().jump(target, &[]);
        self.enter_nowhere();
    }

    pub fn enter_nowhere(&mut self) {
        let unreachable = self.builder.create_block();
        self.enter(unreachable);
    }

    /// Gives `usual`, unless the condition holds, and then what `otherwise` works out.
    pub fn unless<const N: usize>(
        &mut self,
        is_rare: Register,
        usual: [Register; N],
        otherwise: impl FnOnce(&mut Self) -> [Register; N],
    ) -> [Register; N] {
        let [rare, done] = [(); 2].map(|()| self.builder.create_block());
        let results = [(); N].map(|()| self.builder.append_block_param(done, I64));
        self.builder.ins().brif(is_rare, rare, &[], done, &usual.map(Into::into));
        self.builder.set_cold_block(rare);
        self.enter(rare);
        let others = otherwise(self);
        let last = self.builder.current_block().expect("a block is open");
        self.builder.set_cold_block(last);
        self.builder.ins().jump(done, &others.map(Into::into));
        self.enter(done);
        results
    }

    pub fn address(&mut self, place: Place) -> (Register, i32) {
        let base = place.index.map_or(self.memory, |index| {
            let bytes = self.builder.ins().ishl_imm_u(index, 3);
            self.builder.ins().iadd(self.memory, bytes)
        });
        (base, place.offset as i32 * 8)
    }

    pub fn load(&mut self, place: impl Into<Place>) -> Register {
        let (base, offset) = self.address(place.into());
        self.builder.ins().load(I64, MemFlagsData::trusted(), base, offset)
    }

    pub fn store(&mut self, place: impl Into<Place>, word: Register) {
        let (base, offset) = self.address(place.into());
        self.builder.ins().store(MemFlagsData::trusted(), word, base, offset);
    }

    pub fn store_int(&mut self, place: impl Into<Place>, number: i64) {
        let number = self.int(number);
        self.store(place, number);
    }

    /// Moves the index at `top` on by so many words, but not past `end`, and gives where it was.
    pub fn advance(&mut self, top: usize, words: usize, end: usize) -> Register {
        let start = self.load(top);
        let moved = self.builder.ins().iadd_imm_s(start, words as i64);
        self.guard_bound(moved, IntCC::SignedLessThanOrEqual, end as i64);
        self.store(top, moved);
        start
    }

    pub fn burn(&mut self, amount: i64) {
        let fuel = self.builder.use_var(self.fuel);
        let rest = self.builder.ins().iadd_imm_s(fuel, -amount);
        self.builder.def_var(self.fuel, rest);
    }

    pub fn check_fuel(&mut self) {
        let fuel = self.builder.use_var(self.fuel);
        self.guard_bound(fuel, IntCC::SignedGreaterThanOrEqual, 0);
    }

    pub fn save_generator(&mut self, place: usize) {
        for (part, variable) in self.generator.into_iter().enumerate() {
            let word = self.builder.use_var(variable);
            self.store(place + part, word);
        }
    }

    pub fn restore_generator(&mut self, place: usize) {
        for (part, variable) in self.generator.into_iter().enumerate() {
            let word = self.load(place + part);
            self.builder.def_var(variable, word);
        }
    }

    pub fn help(&mut self, Helper { address, mut args }: Helper) -> Register {
        args.insert(0, self.memory);
        let convention = self.unit.module.isa().default_call_conv();
        let signature = self.builder.import_signature(signature(convention, args.len(), 1));
        let callee = self.int(address.expose_provenance() as i64);
        let call = self.builder.ins().call_indirect(signature, callee, &args);
        let result = self.builder.inst_results(call)[0];
        self.guard_bound(result, IntCC::NotEqual, FAILED);
        result
    }

    /// Calls a helper that draws from the generator.
    pub fn help_draw(&mut self, helper: Helper) -> Register {
        self.save_generator(GENERATOR);
        let result = self.help(helper);
        self.restore_generator(GENERATOR);
        result
    }
}
