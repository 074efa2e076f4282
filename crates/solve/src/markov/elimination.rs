//! Takes states out one by one, joining their ways in to their ways out. This is the
//! Grassmann-Taksar-Heyman form of Gaussian elimination, which never subtracts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fairground_base::{Stop, Work};

use super::{Direction, Matrix, STAGE};
use crate::arithmetic::Scalar;

const ABSENT: u32 = u32::MAX;
/// The memory that the factors may take, in entries.
const MOST_ENTRIES: usize = 60_000_000;

pub struct Elimination<S> {
    pivots: Vec<Pivot<S>>,
    /// Each pivot's ways in and then its ways out, divided by its outflow.
    ways: Vec<(u32, S)>,
}

struct Pivot<S> {
    state: u32,
    outflow: S,
    /// Where its ways in start, where its ways out start, and where they end.
    bounds: [usize; 3],
}

/// The states that are left.
struct Remainder<S> {
    rows: Vec<Vec<(u32, S)>>,
    leaks: Vec<S>,
    /// This may still name states that are gone.
    sources: Vec<Vec<u32>>,
    source_counts: Vec<usize>,
    /// Where each target stands in the row that is being changed.
    places: Vec<u32>,
}

impl<S: Scalar> Remainder<S> {
    fn fill(&self, state: u32) -> u64 {
        self.source_counts[state as usize] as u64 * self.rows[state as usize].len() as u64
    }

    /// Adds `share` times the steps to a row.
    fn merge(&mut self, state: u32, share: &S, steps: &[(u32, S)]) -> usize {
        let row = &mut self.rows[state as usize];
        let mut visited = row.len();
        row.iter().zip(0..).for_each(|(step, place)| self.places[step.0 as usize] = place);
        for (target, probability) in steps.iter().filter(|step| step.0 != state) {
            let place = &mut self.places[*target as usize];
            if *place == ABSENT {
                *place = row.len() as u32;
                row.push((*target, S::default()));
                self.sources[*target as usize].push(state);
                self.source_counts[*target as usize] += 1;
            }
            visited += row[*place as usize].1.add_product(share, probability);
        }
        row.iter().for_each(|step| self.places[step.0 as usize] = ABSENT);
        visited
    }
}

impl<S: Scalar> Elimination<S> {
    /// `None` if it takes more than the `allowance` of work, or if `settle` gives `None`. That sees
    /// each outflow, with `true`, and each entry, before they are used, and gives the work it took.
    pub fn new(
        matrix: &Matrix<S>,
        allowance: u64,
        settle: impl Fn(&mut S, bool) -> Option<usize>,
        work: &mut Work,
    ) -> Result<Option<Self>, Stop> {
        let (size, one) = (matrix.len(), S::of(&crate::arithmetic::Fraction::ONE));
        let mut rest = Remainder {
            rows: vec![vec![]; size],
            leaks: matrix.leaks.clone(),
            sources: vec![vec![]; size],
            source_counts: vec![0; size],
            places: vec![ABSENT; size],
        };
        for state in 0..size {
            rest.merge(state as u32, &one, matrix.row(state));
        }
        let mut queue: BinaryHeap<_> =
            (0..size as u32).map(|state| Reverse((rest.fill(state), state))).collect();
        let mut gone = vec![false; size];
        let mut done = Elimination { pivots: Vec::with_capacity(size), ways: vec![] };
        let mut spent = 0;
        while let Some(Reverse((fill, state))) = queue.pop() {
            if gone[state as usize] || fill != rest.fill(state) {
                continue;
            }
            if spent + fill > allowance || done.ways.len() > MOST_ENTRIES {
                return Ok(None);
            }
            gone[state as usize] = true;
            let Some(units) = done.take_out(state, &mut rest, &gone, &settle) else {
                return Ok(None);
            };
            let start = done.pivots[done.pivots.len() - 1].bounds[0];
            queue.extend(done.ways[start..].iter().map(|way| Reverse((rest.fill(way.0), way.0))));
            let units = units + 40 * (done.ways.len() - start);
            spent += units as u64;
            work.spend(units, STAGE, done.pivots.len() as u64)?;
        }
        Ok(Some(done))
    }

    fn take_out(
        &mut self,
        state: u32,
        rest: &mut Remainder<S>,
        gone: &[bool],
        settle: &impl Fn(&mut S, bool) -> Option<usize>,
    ) -> Option<usize> {
        let mut ways_out = std::mem::take(&mut rest.rows[state as usize]);
        let leak = std::mem::take(&mut rest.leaks[state as usize]);
        let mut outflow = leak.clone();
        let mut units: usize = ways_out.iter().map(|way| outflow.add(&way.1)).sum();
        units += settle(&mut outflow, true)?;
        let share = |amount: &S, units: &mut usize| {
            let mut share = amount.over(&outflow);
            *units += settle(&mut share, false)?;
            Some(share)
        };
        let leak = share(&leak, &mut units)?;
        for (target, probability) in &mut ways_out {
            *probability = share(probability, &mut units)?;
            rest.source_counts[*target as usize] -= 1;
        }
        let start = self.ways.len();
        let sources = std::mem::take(&mut rest.sources[state as usize]);
        for source in sources.into_iter().filter(|&source| !gone[source as usize]) {
            let row = &mut rest.rows[source as usize];
            let place = row.iter().position(|step| step.0 == state).expect("it is a source");
            let probability = row.swap_remove(place).1;
            units += rest.leaks[source as usize].add_product(&probability, &leak);
            units += rest.merge(source, &probability, &ways_out);
            self.ways.push((source, share(&probability, &mut units)?));
        }
        let middle = self.ways.len();
        self.ways.extend(ways_out);
        self.pivots.push(Pivot { state, outflow, bounds: [start, middle, self.ways.len()] });
        Some(units)
    }

    pub fn solve(
        &self,
        direction: Direction,
        mut values: Vec<S>,
        work: &mut Work,
    ) -> Result<Vec<S>, Stop> {
        let ways = |pivot: &Pivot<S>, side: Direction| {
            let side = usize::from(side == direction);
            &self.ways[pivot.bounds[side]..pivot.bounds[side + 1]]
        };
        for pivot in &self.pivots {
            let mut value = std::mem::take(&mut values[pivot.state as usize]);
            let mut units = value.tidy();
            for (other, share) in ways(pivot, Direction::Forward) {
                units += values[*other as usize].add_product(&value, share);
            }
            values[pivot.state as usize] = value;
            work.spend(units, STAGE, 0)?;
        }
        for pivot in self.pivots.iter().rev() {
            let mut value = values[pivot.state as usize].over(&pivot.outflow);
            let mut units = value.words();
            for (other, share) in ways(pivot, Direction::Backward) {
                units += value.add_product(&values[*other as usize], share);
            }
            work.spend(units + value.tidy(), STAGE, 0)?;
            values[pivot.state as usize] = value;
        }
        Ok(values)
    }
}
