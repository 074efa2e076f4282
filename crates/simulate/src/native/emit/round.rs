//! The main function, which plays round after round, and writes the results of each.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use fairground_lang::program::{Operand, Reading};

use super::Emitter;
use super::basics::Place;
use crate::native::facts::Trail;
use crate::native::memory::{
    BOTTOM, CHOICES, FUEL, NEXT_ROW, ROUND_GENERATOR, ROUNDS_LEFT, STACK_LIMIT, TOP, TRAIL_TOP,
};

/// The stack that calls may take. It holds fewer of them than the interpreter allows.
const STACK_BYTES: i64 = 1 << 20;

impl Emitter<'_, '_> {
    pub fn main_function(&mut self) {
        let choices = self.argument(0);
        self.store(CHOICES, choices);
        let stack = self.builder.ins().get_stack_pointer(I64);
        let limit = self.builder.ins().iadd_imm_s(stack, -STACK_BYTES);
        self.store(STACK_LIMIT, limit);
        self.restore_generator(ROUND_GENERATOR);
        let fuel = self.load(FUEL);
        self.builder.def_var(self.fuel, fuel);

        let start = self.builder.create_block();
        self.builder.ins().jump(start, &[]);
        self.builder.switch_to_block(start);
        self.clear_round();
        self.body();

        self.builder.switch_to_block(self.leave_round);
        self.save_generator(ROUND_GENERATOR);
        let left = self.load(ROUNDS_LEFT);
        let left = self.builder.ins().iadd_imm_s(left, -1);
        self.store(ROUNDS_LEFT, left);
        self.builder.ins().brif(left, start, &[], self.give_up, &[]);

        self.builder.switch_to_block(self.give_up);
        self.builder.ins().return_(&[]);
    }

    fn clear_round(&mut self) {
        let bottom = self.load(BOTTOM);
        self.store(TOP, bottom);
        if self.facts.trail != Trail::Nothing {
            self.store_int(TRAIL_TOP, self.layout.trail.start as i64);
        }
        self.clear_tallies();
    }

    pub fn finish(&mut self, values: &[Operand]) {
        self.check_fuel();
        let row = self.load(NEXT_ROW);
        for (report, &(column, is_fraction)) in
            self.program.reports.iter().zip(&self.layout.columns)
        {
            let result = match report.reading {
                Reading::Final(position) => self.read(values[position]),
                Reading::Tally(tally) => self.read_tally(tally),
            };
            let parts = self.parts(result).into_iter().take(1 + usize::from(is_fraction));
            parts.zip(column..).for_each(|(part, offset)| self.store(Place::at(row, offset), part));
        }
        let next = self.builder.ins().iadd_imm_s(row, self.layout.row_width as i64);
        self.store(NEXT_ROW, next);
        self.leave_for(self.leave_round);
    }
}
