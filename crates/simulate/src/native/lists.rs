//! The operations on lists that native code calls for. Each agrees with `fairground_lang::apply`.
//!
//! Elements come and go as words. A list that is given back is new, unless it says "in place".

use std::cmp::Ordering;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::memory::{HEADER, Heap, List, PLAIN, as_list, fits};

/// Lists up to this long are worked on without branches, which chance would make unpredictable.
const SHORT: usize = 16;

impl Heap<'_> {
    /// A copy that may be changed.
    pub fn thaw(&mut self, list: List) -> Option<List> {
        let places = self.places(list);
        self.spend(places.len())?;
        self.copy_of(places.clone(), places.len().max(1))
    }

    /// The list, if it is within the limit with all that is nested in it.
    pub fn checked(&mut self, list: List) -> Option<List> {
        let elements = self.elements(list);
        self.spend(elements).and(fits(elements)).map(|()| list)
    }

    /// The list or a copy of it, lengthened by elements that are still to be written.
    #[inline]
    fn grown(&mut self, list: List, extra: usize) -> Option<List> {
        let places = self.places(list);
        let length = places.len() + extra;
        fits(length)?;
        if length <= self.room(list) {
            return Some(self.set_length(list, length));
        }
        self.copy_of(places, (2 * length).max(8)).map(|copy| self.set_length(copy, length))
    }

    /// In place.
    pub fn push(&mut self, list: List, item: i64) -> Option<List> {
        let list = self.grown(list, 1)?;
        let places = self.places(list);
        fits(places.len() * as_list(item).map_or(1, |item| self.elements(item)))?;
        self.0[places.end - 1] = item;
        Some(list)
    }

    /// In place.
    pub fn extend(&mut self, list: List, tail: List) -> Option<List> {
        let tail = self.scan(tail)?;
        let newest = self.0[tail.clone()].last().and_then(|&item| as_list(item));
        let list = self.grown(list, tail.len())?;
        let places = self.places(list);
        fits(places.len() * newest.map_or(1, |item| self.elements(item)))?;
        self.0.copy_within(tail.clone(), places.end - tail.len());
        Some(list)
    }

    pub fn join(&mut self, head: List, tail: List) -> Option<List> {
        let (head, tail) = (self.places(head), self.places(tail));
        let length = head.len() + tail.len();
        let list = self.copy_of(head.clone(), length)?;
        self.0.copy_within(tail, list as usize + HEADER + head.len());
        self.set_length(list, length);
        self.checked(list)
    }

    pub fn repeat(&mut self, item: i64, times: i64) -> Option<List> {
        let times = usize::try_from(times).ok()?;
        fits(times.saturating_mul(as_list(item).map_or(1, |item| self.elements(item))))?;
        let list = self.new_list(times, times)?;
        self.items_mut(list).fill(item);
        Some(list)
    }

    pub fn range(&mut self, low: i64, high: i64) -> Option<List> {
        let length = usize::try_from(high.checked_sub(low)?.checked_add(1)?.max(0)).ok()?;
        let list = self.new_list(length, length).filter(|_| low >= PLAIN)?;
        self.items_mut(list).iter_mut().zip(0..).for_each(|(item, offset)| *item = low + offset);
        Some(list)
    }

    pub fn slice(&mut self, list: List, first: i64, last: i64) -> Option<List> {
        if last < first {
            return self.new_list(0, 0);
        }
        let places = self.places(list);
        let (first, last) = (usize::try_from(first).ok()?, usize::try_from(last).ok()?);
        let part = (last < places.len()).then(|| places.start + first..places.start + last + 1)?;
        self.copy_of(part.clone(), part.len())
    }

    /// -1, 0 or 1.
    pub fn order(&mut self, a: List, b: List) -> Option<i64> {
        self.scan(a)?;
        Some(self.compare_lists(a, b) as i64)
    }

    pub fn count(&mut self, list: List, wanted: i64) -> Option<i64> {
        let places = self.scan(list)?;
        let items = self.0[places].iter();
        Some(match wanted {
            PLAIN.. => items.filter(|&&item| item == wanted).count(),
            _ => items.filter(|&&item| self.same(item, wanted)).count(),
        } as i64)
    }

    pub fn contains(&mut self, list: List, wanted: i64) -> Option<i64> {
        let places = self.scan(list)?;
        Some(
            match wanted {
                PLAIN.. => self.0[places].contains(&wanted),
                _ => self.0[places].iter().any(|&item| self.same(item, wanted)),
            }
            .into(),
        )
    }

    pub fn least(&mut self, list: List) -> Option<i64> {
        self.extreme(list, Ordering::Less)
    }

    pub fn greatest(&mut self, list: List) -> Option<i64> {
        self.extreme(list, Ordering::Greater)
    }

    #[inline]
    fn extreme(&mut self, list: List, side: Ordering) -> Option<i64> {
        let places = self.scan(list)?;
        let items = self.0[places].iter().copied();
        match items.clone().min()? {
            least @ PLAIN.. if side.is_lt() => Some(least),
            PLAIN.. => items.max(),
            _ => items
                .reduce(|best, item| if self.compare(item, best) == side { item } else { best }),
        }
    }

    pub fn sort(&mut self, list: List) -> Option<List> {
        let places = self.scan(list)?;
        self.copy_of(places.clone(), places.len()).map(|copy| self.sorted(copy))
    }

    /// In place, for a list that was just made.
    pub(super) fn sorted(&mut self, list: List) -> List {
        let items = self.items_mut(list);
        if items.iter().any(|&item| item < PLAIN) {
            let mut items = items.to_vec();
            items.sort_unstable_by(|&a, &b| self.compare(a, b));
            self.items_mut(list).copy_from_slice(&items);
        } else if items.len() > SHORT {
            items.sort_unstable();
        } else {
            for end in 1..items.len() {
                let mut sinking = items[end];
                for place in (0..end).rev() {
                    (sinking, items[place + 1]) =
                        (sinking.min(items[place]), sinking.max(items[place]));
                }
                items[0] = sinking;
            }
        }
        list
    }

    pub fn unique(&mut self, list: List) -> Option<List> {
        let list = self.sort(list)?;
        let Range { start, end } = self.places(list);
        let mut kept = usize::from(end > start);
        for place in start + 1..end {
            let item = self.0[place];
            let is_new = !self.same(item, self.0[start + kept - 1]);
            self.0[start + kept] = item;
            kept += usize::from(is_new);
        }
        Some(self.set_length(list, kept))
    }

    pub fn lowest(&mut self, list: List, count: i64) -> Option<List> {
        let kept = usize::try_from(count).ok()?.min(self.places(list).len());
        self.sort(list).map(|sorted| self.set_length(sorted, kept))
    }

    pub fn highest(&mut self, list: List, count: i64) -> Option<List> {
        let kept = usize::try_from(count).ok()?.min(self.places(list).len());
        let sorted = self.sort(list)?;
        let items = self.items_mut(sorted);
        items.copy_within(items.len() - kept.., 0);
        Some(self.set_length(sorted, kept))
    }

    pub fn without(&mut self, list: List, removed: List) -> Option<List> {
        let copy = self.thaw(list)?;
        self.remove_all(copy, removed)
    }

    /// In place.
    pub fn remove_all(&mut self, list: List, removed: List) -> Option<List> {
        if self.room(list) == 0 || list == removed {
            return self.without(list, removed);
        }
        for place in self.places(removed) {
            let (item, places) = (self.0[place], self.scan(list)?);
            if item >= PLAIN && places.len() <= SHORT {
                let length = remove_first(&mut self.0[places], item);
                self.set_length(list, length);
                continue;
            }
            let found = match item {
                PLAIN.. => self.0[places.clone()].iter().position(|&other| other == item),
                _ => self.0[places.clone()].iter().position(|&other| self.same(other, item)),
            };
            if let Some(found) = found {
                self.0[places.clone()].copy_within(found + 1.., found);
                self.set_length(list, places.len() - 1);
            }
        }
        Some(list)
    }

    pub fn subsets(&mut self, list: List) -> Option<List> {
        let sorted = self.sort(list)?;
        let items = self.items(sorted).to_vec();
        let groups = items.chunk_by(|&a, &b| self.same(a, b));
        let total = groups.fold(1usize, |total, group| total.saturating_mul(group.len() + 1));
        fits(total.saturating_mul(self.elements(list)) / 2)?;
        // Positions in `items`. Lengthening it, or else moving its end on, gives dictionary order.
        let mut chosen: Vec<usize> = Vec::with_capacity(items.len());
        let all = self.new_list(total, total)?;
        for place in self.places(all) {
            let subset = self.new_list(chosen.len(), chosen.len())?;
            self.items_mut(subset)
                .iter_mut()
                .zip(&chosen)
                .for_each(|(item, &at)| *item = items[at]);
            self.0[place] = self.nest(subset);
            let mut next = chosen.last().map_or(0, |last| last + 1);
            while next == items.len()
                && let Some(last) = chosen.pop()
            {
                next = last + items[last..].partition_point(|&item| self.same(item, items[last]));
            }
            chosen.push(next);
        }
        Some(all)
    }
}

/// Gives the new length.
#[inline]
fn remove_first(items: &mut [i64], removed: i64) -> usize {
    let mut is_past = false;
    for place in 1..items.len() {
        is_past |= items[place - 1] == removed;
        items[place - 1] = select_unpredictable(is_past, items[place], items[place - 1]);
    }
    items.len() - usize::from(is_past || items.last() == Some(&removed))
}
