//! Faces that no gauge tells apart.

use dashu::integer::UBig;

use super::gauge::{Gauge, Rule};
use crate::{Event, Value};

/// The faces of a die, or the cards of a deck, ascending.
pub struct Stock<'e> {
    pub faces: Vec<&'e Value>,
    /// A face's weight, or the copies of a card.
    pub weights: Vec<UBig>,
    pub is_deck: bool,
    /// How many are rolled or drawn.
    pub size: usize,
}

pub struct Group {
    /// Indices into the stock.
    pub faces: Vec<usize>,
    pub weight: UBig,
    /// The most that a roll or draw can hold of these.
    pub most: usize,
    /// For each gauge.
    pub marks: Vec<i64>,
}

impl<'e> Stock<'e> {
    /// `None` unless at least one die is rolled or one card drawn.
    pub fn of(event: &'e Event) -> Option<Self> {
        let ((faces, weights), is_deck, size) = match event {
            Event::Roll { dice, faces } => {
                (faces.iter().map(|(face, weight)| (face, weight.clone())).unzip(), false, *dice)
            }
            Event::Weighted(cards) => {
                (cards.iter().map(|(card, copies)| (card, copies.clone())).unzip(), true, 1)
            }
            Event::Draw { count, cards } => (
                cards.iter().map(|(card, copies)| (card, UBig::from(*copies))).unzip(),
                true,
                *count,
            ),
            _ => return None,
        };
        (size > 0).then_some(Stock { faces, weights, is_deck, size })
    }

    /// A bound on the length of any outcome's weight.
    pub fn bits(&self) -> usize {
        super::power_bits(&self.weights.iter().sum(), self.size)
    }

    /// From the ways to fill `taken` of `left` places with faces of some weight, those for one more.
    pub fn one_more(&self, ways: &UBig, weight: &UBig, left: usize, taken: usize) -> UBig {
        let more = if self.is_deck { weight - taken } else { weight * (left - taken) };
        ways * more / (taken + 1)
    }

    /// Where the order of the dice counts, the groups ascend.
    pub fn groups(&self, gauges: &[Gauge]) -> Vec<Group> {
        let marks = |face: usize| gauges.iter().map(move |gauge| gauge.marks[face]);
        let mut faces: Vec<usize> = (0..self.faces.len()).collect();
        if gauges
            .iter()
            .all(|gauge| gauge.window.len() == self.size && gauge.rule != Rule::Sequence)
        {
            faces.sort_by(|&a, &b| marks(a).cmp(marks(b)));
        }
        let group = |faces: &[usize]| {
            let weight: UBig = faces.iter().map(|&face| &self.weights[face]).sum();
            let most = self.most(&weight);
            Group { faces: faces.to_vec(), weight, most, marks: marks(faces[0]).collect() }
        };
        faces.chunk_by(|&a, &b| marks(a).eq(marks(b))).map(group).collect()
    }

    /// The most places that faces of this weight can fill.
    pub fn most(&self, weight: &UBig) -> usize {
        match usize::try_from(weight) {
            Ok(copies) if self.is_deck || copies == 0 => copies.min(self.size),
            _ => self.size,
        }
    }

    /// A real roll or draw that has so many of each of these groups.
    pub fn example<'g>(&self, taken: impl Iterator<Item = (&'g Group, usize)>) -> Value {
        let mut runs = Vec::new();
        for (group, mut wanted) in taken {
            for &face in &group.faces {
                let copies = self.most(&self.weights[face]).min(wanted);
                runs.push((face, copies));
                wanted -= copies;
                if wanted == 0 {
                    break;
                }
            }
        }
        runs.sort_unstable();
        let mut list = Vec::with_capacity(self.size);
        for (face, copies) in runs {
            list.resize(list.len() + copies, self.faces[face].clone());
        }
        Value::list(list)
    }
}
