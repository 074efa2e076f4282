//! `choose`, and the trail that tells it the situation. `native::choices` describes that.

use cranelift_codegen::ir::Value as Register;
use fairground_lang::program::{Operand, Slot};

use super::Emitter;
use super::basics::{Helper, Place};
use super::slots::Datum;
use crate::native::facts::Trail;
use crate::native::memory::{CHOICES, TRAIL_TOP};

impl Emitter<'_, '_> {
    pub fn choose(&mut self, to: Slot, player: Operand, options: Operand) -> Datum {
        let (player, options) = (self.whole(player), self.list(options));
        if self.facts.trail == Trail::History {
            let nobody = self.int(0);
            let audience = self.with_player(nobody, player);
            self.record(!i64::from(self.pc), Datum::List(options), audience);
        }
        let position = self.in_frame(|this| {
            let args = vec![this.load(CHOICES), this.int(this.pc.into()), player, options];
            this.help_draw(Helper { address: crate::native::choices::choose as *const u8, args })
        });
        self.picked(to, options, position)
    }

    /// Keeps the live slots of this instruction on the trail while `inner` runs.
    pub fn in_frame<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        if self.facts.trail != Trail::Frames {
            return inner(self);
        }
        let live = self.program.live[self.pc as usize].iter().map(|&slot| {
            let datum = self.read(Operand::Slot(slot));
            self.as_word(datum)
        });
        let words: Vec<_> = live.collect();
        let start = self.extend_trail(self.pc.into(), &words);
        let result = inner(self);
        self.store(TRAIL_TOP, start);
        result
    }

    pub fn show(&mut self, value: Operand, audience: Operand) {
        if self.facts.trail == Trail::History {
            let value = self.read(value);
            self.note_event(value, audience, None);
        }
    }

    /// A chooser sees their own choice.
    pub fn note_event(&mut self, value: Datum, audience: Operand, chooser: Option<Operand>) {
        if self.facts.trail == Trail::History {
            let mut audience = self.whole(audience);
            if let Some(chooser) = chooser {
                let chooser = self.whole(chooser);
                audience = self.with_player(audience, chooser);
            }
            self.record(self.pc.into(), value, audience);
        }
    }

    fn record(&mut self, head: i64, value: Datum, audience: Register) {
        self.freeze(value);
        let word = self.as_word(value);
        self.extend_trail(head, &[audience, word]);
    }

    /// Gives where the trail ended before.
    fn extend_trail(&mut self, head: i64, words: &[Register]) -> Register {
        let start = self.advance(TRAIL_TOP, 1 + words.len(), self.layout.trail.end);
        self.store_int(Place::at(start, 0), head);
        for (offset, &word) in (1..).zip(words) {
            self.store(Place::at(start, offset), word);
        }
        start
    }
}
