//! The chance events that native code calls for. Each draws just as `crate::chance` does.

use super::memory::{GENERATOR, Heap, List, PLAIN, fits};
use crate::generator::{Generator, Lottery};

/// In place of a list that is not there.
pub const NO_LIST: List = 0;

impl Heap<'_> {
    /// Lends out the generator, which native code has put in memory.
    #[inline]
    pub(super) fn drawing<T>(&mut self, draw: impl FnOnce(&mut Self, &mut Generator) -> T) -> T {
        let mut generator = self.generator(GENERATOR);
        let outcome = draw(self, &mut generator);
        self.set_generator(GENERATOR, generator);
        outcome
    }

    pub fn dice_total(&mut self, dice: i64, sides: i64) -> Option<i64> {
        let count = usize::try_from(dice).ok().filter(|_| sides > 0)?;
        fits(count).and(self.spend(count)).and(dice.checked_mul(sides))?;
        let mut total = dice;
        self.drawing(|_, generator| {
            generator.dice(count, sides as u64, |face| total += face as i64)
        });
        Some(total)
    }

    /// Without `faces`, the sides are numbered from 1.
    pub fn roll(&mut self, dice: i64, sides: i64, faces: List, again: List) -> Option<List> {
        let (dice, sides) = (usize::try_from(dice).ok()?, usize::try_from(sides).ok()?);
        fits(sides).filter(|()| sides > 0)?;
        let list = self.new_list(dice, dice)?;
        self.spend(dice)?;
        let face = |heap: &Self, index: usize| match faces {
            NO_LIST => index as i64 + 1,
            _ => heap.items(faces)[index],
        };
        self.drawing(|heap, generator| {
            let places = heap.places(list);
            if again == NO_LIST {
                let mut place = places.start;
                generator.dice(dice, sides as u64, |index| {
                    heap.0[place] = face(heap, index as usize);
                    place += 1;
                });
                return Some(());
            }
            places.into_iter().try_for_each(|place| {
                let first = face(heap, generator.below(sides));
                let stays = heap.contains(again, first)? == 0;
                heap.0[place] = if stays { first } else { face(heap, generator.below(sides)) };
                Some(())
            })
        })?;
        self.sorted(list);
        if faces == NO_LIST { Some(list) } else { self.checked(list) }
    }

    /// Gives the position of the element that is picked.
    pub fn weighted_position(&mut self, weights: List) -> Option<i64> {
        let places = self.scan(weights)?;
        let part = self.drawing(|heap, generator| {
            let weights = &heap.0[places];
            whole_weighted(weights, generator).or_else(|| {
                let weights: Vec<_> = weights.iter().map(|&weight| heap.ratio(weight)).collect();
                Some(Lottery::new(&weights)?.draw(generator))
            })
        });
        Some(part? as i64)
    }

    pub fn shuffle(&mut self, deck: List) -> Option<List> {
        self.deal(deck, self.places(deck).len())
    }

    pub fn draw(&mut self, deck: List, count: i64) -> Option<List> {
        let count =
            usize::try_from(count).ok().filter(|&count| count <= self.places(deck).len())?;
        let hand = self.deal(deck, count)?;
        self.scan(hand).map(|_| self.sorted(hand))
    }

    fn deal(&mut self, deck: List, count: usize) -> Option<List> {
        let cards = self.thaw(deck)?;
        self.drawing(|heap, generator| generator.deal(heap.items_mut(cards), count));
        Some(self.set_length(cards, count))
    }
}

/// What [`Lottery`] would draw, if the weights are whole and one word decides it.
fn whole_weighted(weights: &[i64], generator: &mut Generator) -> Option<usize> {
    const { assert!(PLAIN < 0, "a tagged word must not pass for a weight") };
    let total = weights
        .iter()
        .try_fold(0u64, |total, &weight| total.checked_add(weight.try_into().ok()?))?;
    let mut ahead = *generator;
    let (rest, ticket) = ahead.word().carrying_mul(total, 0);
    rest.checked_add(total).filter(|_| total > 0)?;
    *generator = ahead;
    let ends = weights.iter().scan(0, |end, &weight| {
        *end += weight as u64;
        Some(*end)
    });
    Some(ends.filter(|&end| end <= ticket).count())
}
