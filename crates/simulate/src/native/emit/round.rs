//! The main function, which plays round after round, and the tallies and results of a round.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use fairground_lang::program::{Operand, Reading};

use super::Emitter;
use super::basics::Place;
use super::slots::Datum;
use crate::native::facts::{Trail, tallies};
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
        for tally in 0..self.program.tallies {
            self.store_int(self.layout.tallies + 2 * tally, 0);
            if self.keeps_denominator(tally) {
                self.store_int(self.layout.tallies + 2 * tally + 1, 1);
            }
        }
    }

    /// A payment to a player who is not known treats all players' tallies alike.
    fn keeps_denominator(&self, tally: usize) -> bool {
        let players = self.program.players.len();
        self.facts.fraction_tallies.contains_any_in_range(if tally < players {
            0..players
        } else {
            tally..tally + 1
        })
    }

    fn read_tally(&mut self, place: Place, is_fraction: bool) -> Datum {
        let numerator = self.load(place);
        if is_fraction {
            Datum::Fraction([numerator, self.load(place.next())])
        } else {
            Datum::Whole(numerator)
        }
    }

    pub fn accrue(&mut self, tally: Operand, amount: Datum) {
        let possible = tallies(self.program, tally);
        let is_fraction = self.facts.fraction_tallies.contains_any_in_range(possible.clone());
        let place = if possible.len() == 1 {
            Place::from(self.layout.tallies + 2 * possible.start)
        } else {
            let player = self.whole(tally);
            Place::at(self.builder.ins().iadd(player, player), self.layout.tallies)
        };
        let before = self.read_tally(place, is_fraction);
        let after = self.add(before, amount);
        self.store_number(place, after, is_fraction);
    }

    fn store_number(&mut self, place: Place, number: Datum, with_denominator: bool) {
        let [numerator, denominator] = self.parts(number);
        self.store(place, numerator);
        if with_denominator {
            self.store(place.next(), denominator);
        }
    }

    pub fn finish(&mut self, values: &[Operand]) {
        self.check_fuel();
        let row = self.load(NEXT_ROW);
        for (report, &(column, is_fraction)) in
            self.program.reports.iter().zip(&self.layout.columns)
        {
            let result = match report.reading {
                Reading::Final(position) => self.read(values[position]),
                Reading::Tally(tally) => {
                    self.read_tally((self.layout.tallies + 2 * tally).into(), is_fraction)
                }
            };
            self.store_number(Place::at(row, column), result, is_fraction);
        }
        let next = self.builder.ins().iadd_imm_s(row, self.layout.row_width as i64);
        self.store(NEXT_ROW, next);
        self.leave_for(self.leave_round);
    }
}
