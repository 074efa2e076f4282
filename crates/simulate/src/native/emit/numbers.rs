//! Arithmetic and comparisons. Fractions are reduced only once their parts grow large.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I128;
use cranelift_codegen::ir::{InstBuilder, Value as Register};
use fairground_lang::program::{Op, Operand, Slot};

use super::Emitter;
use super::slots::Datum::{self, Fraction, List, Whole};
use crate::native::memory::DENOMINATOR;

/// Sums of products of parts below this cannot overflow.
const SHORT_PART: i64 = 1 << 30;

impl Emitter<'_, '_> {
    pub fn arithmetic(&mut self, to: Slot, op: Op, a: Operand, b: Operand) -> Datum {
        match (op, self.read(a), self.read(b)) {
            (Op::Add, a, b) => self.add(a, b),
            (Op::Subtract, Whole(a), Whole(b)) if self.is_small(a) && self.is_small(b) => {
                Whole(self.builder.ins().isub(a, b))
            }
            (Op::Subtract, Whole(a), Whole(b)) if self.known(b).is_none_or(|b| b == i64::MIN) => {
                let (difference, overflows) = self.builder.ins().ssub_overflow(a, b);
                self.guard_against(overflows);
                Whole(difference)
            }
            (Op::Subtract, a, b) => {
                let b = self.negate(b);
                self.add(a, b)
            }
            (Op::Multiply, a, b) => self.multiply(a, b),
            (Op::Divide, a, b) => self.divide(a, b),
            (Op::FloorDivide | Op::Remainder, Whole(a), Whole(b)) => {
                if self.known(b).is_none_or(|b| b <= 0) {
                    self.guard_bound(b, IntCC::NotEqual, 0);
                    self.guard_bound(a, IntCC::NotEqual, i64::MIN);
                }
                Whole(self.floor_division(a, b)[usize::from(op == Op::Remainder)])
            }
            (_, a, b) => {
                let [a, b] = [a, b].map(|datum| self.as_word(datum));
                let word = self.help(match op {
                    Op::FloorDivide => helper!(floor_divide(a, b)),
                    Op::Remainder => helper!(remainder(a, b)),
                    _ => helper!(power(a, b)),
                });
                self.unword(to, word)
            }
        }
    }

    pub fn add(&mut self, first: Datum, second: Datum) -> Datum {
        if let (Whole(a), Whole(b)) = (first, second) {
            return Whole(self.add_wholes(a, b));
        }
        let ([a, b], [c, d]) = (self.parts(first), self.parts(second));
        let [ad, cb, bd] = [(a, d), (c, b), (b, d)].map(|(x, y)| self.builder.ins().imul(x, y));
        let [over_same, over_product] =
            [(a, c), (ad, cb)].map(|(x, y)| self.builder.ins().iadd(x, y));
        let is_same = self.builder.ins().icmp(IntCC::Equal, b, d);
        let quick = self.select(is_same, [over_same, b], [over_product, bd]);
        let is_large = self.is_large([a, b], [c, d]);
        Fraction(self.unless(is_large, quick, |this| {
            [this.help(helper!(add_fractions(a, b, c, d))), this.load(DENOMINATOR)]
        }))
    }

    fn add_wholes(&mut self, a: Register, b: Register) -> Register {
        if self.is_small(a) && self.is_small(b) {
            return self.builder.ins().iadd(a, b);
        }
        let (other, step) = match (self.known(a), self.known(b)) {
            (_, Some(step)) => (a, step),
            (Some(step), _) => (b, step),
            _ => {
                let (sum, overflows) = self.builder.ins().sadd_overflow(a, b);
                self.guard_against(overflows);
                return sum;
            }
        };
        // Cranelift makes a shorter test of this than of the overflow flag.
        let sum = self.builder.ins().iadd(a, b);
        let direction =
            if step < 0 { IntCC::SignedLessThan } else { IntCC::SignedGreaterThanOrEqual };
        self.guard_that(sum, direction, other);
        sum
    }

    fn multiply(&mut self, first: Datum, second: Datum) -> Datum {
        if let (Whole(a), Whole(b)) = (first, second) {
            let (product, overflows) = self.builder.ins().smul_overflow(a, b);
            self.guard_against(overflows);
            return Whole(product);
        }
        let ([a, b], [c, d]) = (self.parts(first), self.parts(second));
        let quick = [(a, c), (b, d)].map(|(x, y)| self.builder.ins().imul(x, y));
        let is_large = self.is_large([a, b], [c, d]);
        Fraction(self.unless(is_large, quick, |this| {
            [this.help(helper!(multiply_fractions(a, b, c, d))), this.load(DENOMINATOR)]
        }))
    }

    fn is_large(&mut self, [a, b]: [Register; 2], [c, d]: [Register; 2]) -> Register {
        let [a, c] = [a, c].map(|numerator| self.builder.ins().iadd_imm_s(numerator, SHORT_PART));
        let bits = [b, c, d].into_iter().fold(a, |bits, part| self.builder.ins().bor(bits, part));
        self.builder.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, bits, 2 * SHORT_PART - 1)
    }

    fn divide(&mut self, a: Datum, b: Datum) -> Datum {
        if let (Whole(a), Whole(b)) = (a, b) {
            return Fraction(self.with_positive_denominator(a, b));
        }
        let [above, below] = self.parts(b);
        let reciprocal = self.with_positive_denominator(below, above);
        self.multiply(a, Fraction(reciprocal))
    }

    fn with_positive_denominator(&mut self, above: Register, below: Register) -> [Register; 2] {
        if self.known(below).is_some_and(|below| below > 0) {
            return [above, below];
        }
        let is_rare = self.builder.ins().icmp_imm_s(IntCC::SignedLessThanOrEqual, below, 0);
        self.unless(is_rare, [above, below], |this| {
            this.guard_bound(below, IntCC::NotEqual, 0);
            [above, below].map(|part| this.negate_whole(part))
        })
    }

    /// The quotient and the remainder. The division must be one that cannot trap.
    fn floor_division(&mut self, a: Register, b: Register) -> [Register; 2] {
        let quotient = self.builder.ins().sdiv(a, b);
        let product = self.builder.ins().imul(quotient, b);
        let rest = self.builder.ins().isub(a, product);
        let signs = self.builder.ins().bxor(rest, b);
        let differ = self.builder.ins().sshr_imm_u(signs, 63);
        // -1 if the division rounded up, and else 0.
        let correction = self.builder.ins().select(rest, differ, rest);
        let borrowed = self.builder.ins().band(correction, b);
        [self.builder.ins().iadd(quotient, correction), self.builder.ins().iadd(rest, borrowed)]
    }

    fn negate_whole(&mut self, whole: Register) -> Register {
        if let Some(negated) = self.known(whole).and_then(i64::checked_neg) {
            return self.int(negated);
        }
        self.guard_bound(whole, IntCC::NotEqual, i64::MIN);
        self.builder.ins().ineg(whole)
    }

    fn negate(&mut self, number: Datum) -> Datum {
        let [numerator, _] = self.parts(number);
        with_numerator(number, self.negate_whole(numerator))
    }

    pub fn unary(&mut self, op: Op, operand: Operand) -> Datum {
        if op == Op::Whole {
            return Whole(self.whole(operand));
        }
        match (op, self.read(operand)) {
            (Op::Not, Whole(truth)) => Whole(self.builder.ins().bxor_imm_u(truth, 1)),
            (Op::Negate, number) => self.negate(number),
            (Op::Abs, number) => {
                let [numerator, _] = self.parts(number);
                let negated = self.negate_whole(numerator);
                with_numerator(number, self.builder.ins().smax(numerator, negated))
            }
            (Op::Floor, Fraction([above, below])) => Whole(self.floor_division(above, below)[0]),
            (Op::Ceil, Fraction([above, below])) => {
                let negated = self.negate_whole(above);
                let [floor, _] = self.floor_division(negated, below);
                Whole(self.builder.ins().ineg(floor))
            }
            (_, rounded) => rounded,
        }
    }

    /// Gives a flag.
    pub fn comparison(&mut self, op: Op, first: Datum, second: Datum) -> Register {
        let relation = match op {
            Op::Equal => IntCC::Equal,
            Op::NotEqual => IntCC::NotEqual,
            Op::Less => IntCC::SignedLessThan,
            Op::LessOrEqual => IntCC::SignedLessThanOrEqual,
            Op::Greater => IntCC::SignedGreaterThan,
            _ => IntCC::SignedGreaterThanOrEqual,
        };
        let [left, right] = match (first, second) {
            (Whole(a), Whole(b)) => [a, b],
            (List(a), List(b)) => [self.help(helper!(order(a, b))), self.int(0)],
            _ => {
                let ([a, b], [c, d]) = (self.parts(first), self.parts(second));
                [[a, d], [c, b]].map(|factors| {
                    let [x, y] = factors.map(|factor| self.builder.ins().sextend(I128, factor));
                    self.builder.ins().imul(x, y)
                })
            }
        };
        self.builder.ins().icmp(relation, left, right)
    }

    /// `min` or `max` of several values.
    pub fn extreme(&mut self, op: Op, args: &[Operand]) -> Datum {
        let better = if op == Op::Min { Op::Less } else { Op::Greater };
        let mut best = self.read(args[0]);
        self.freeze(best);
        for &arg in &args[1..] {
            let other = self.read(arg);
            self.freeze(other);
            let is_better = self.comparison(better, other, best);
            let (then, otherwise) = (self.parts(other), self.parts(best));
            best = match (best, other, self.select(is_better, then, otherwise)) {
                (Whole(_), Whole(_), [whole, _]) => Whole(whole),
                (List(_), _, [list, _]) => List(list),
                (_, _, parts) => Fraction(parts),
            };
        }
        best
    }

    pub fn on_players(&mut self, op: Op, args: &[Operand]) -> Register {
        let args: Vec<_> = args.iter().map(|&arg| self.whole(arg)).collect();
        let zero = self.int(0);
        if op == Op::Next {
            let next = self.builder.ins().iadd_imm_s(args[0], 1);
            let wraps = self.builder.ins().icmp(IntCC::Equal, next, args[1]);
            return self.builder.ins().select(wraps, zero, next);
        }
        let named =
            args[1..].iter().fold(zero, |audience, &player| self.with_player(audience, player));
        self.builder.ins().band(args[0], named)
    }

    pub fn with_player(&mut self, audience: Register, player: Register) -> Register {
        let one = self.int(1);
        let bit = self.builder.ins().ishl(one, player);
        self.builder.ins().bor(audience, bit)
    }
}

fn with_numerator(number: Datum, numerator: Register) -> Datum {
    match number {
        Fraction([_, denominator]) => Fraction([numerator, denominator]),
        _ => Whole(numerator),
    }
}
