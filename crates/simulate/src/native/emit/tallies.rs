//! The players' winnings and the add-only variables.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::{FunctionBuilder, Variable};
use fairground_lang::program::Operand;

use super::basics::Place;
use super::slots::Datum;
use super::{Emitter, Note};
use crate::native::facts::{Facts, tallies};

/// For each tally, its variable in the main function, if it can do without a place in memory.
pub fn variables(
    builder: &mut FunctionBuilder,
    facts: &Facts,
    count: usize,
) -> Vec<Option<Variable>> {
    let is_local = |tally| !facts.shared_tallies[tally] && !facts.fraction_tallies[tally];
    (0..count).map(|tally| is_local(tally).then(|| builder.declare_var(I64))).collect()
}

/// Where a tally is kept.
#[derive(Clone, Copy)]
enum Home {
    Variable(Variable),
    Whole(Place),
    Fraction(Place),
}

impl Emitter<'_, '_> {
    pub fn clear_tallies(&mut self) {
        let zero = Datum::Whole(self.int(0));
        (0..self.program.tallies).for_each(|tally| self.set_tally(self.home(tally), zero));
    }

    pub fn read_tally(&mut self, tally: usize) -> Datum {
        self.tally_at(self.home(tally))
    }

    pub fn accrue(&mut self, tally: Operand, amount: Datum) {
        let possible = tallies(self.program, tally);
        let mut home = self.home(possible.start);
        if possible.len() > 1 {
            let player = self.whole(tally);
            let place = Place::at(self.builder.ins().iadd(player, player), self.layout.tallies);
            home = if matches!(home, Home::Fraction(_)) {
                Home::Fraction(place)
            } else {
                Home::Whole(place)
            };
        }
        let before = self.tally_at(home);
        if let Datum::Whole(whole) = before
            && !self.facts.large_tallies.contains_any_in_range(possible)
        {
            self.notes.insert(whole, Note::Small);
        }
        let after = self.add(before, amount);
        self.set_tally(home, after);
    }

    fn home(&self, tally: usize) -> Home {
        let place = Place::from(self.layout.tallies + 2 * tally);
        match self.tallies[tally] {
            Some(variable) => Home::Variable(variable),
            None if self.facts.fraction_tallies[tally] => Home::Fraction(place),
            None => Home::Whole(place),
        }
    }

    fn tally_at(&mut self, home: Home) -> Datum {
        match home {
            Home::Variable(variable) => Datum::Whole(self.builder.use_var(variable)),
            Home::Whole(place) => Datum::Whole(self.load(place)),
            Home::Fraction(place) => {
                Datum::Fraction([place, place.next()].map(|part| self.load(part)))
            }
        }
    }

    fn set_tally(&mut self, home: Home, total: Datum) {
        let [numerator, denominator] = self.parts(total);
        match home {
            Home::Variable(variable) => self.builder.def_var(variable, numerator),
            Home::Whole(place) => self.store(place, numerator),
            Home::Fraction(place) => {
                self.store(place, numerator);
                self.store(place.next(), denominator);
            }
        }
    }
}
