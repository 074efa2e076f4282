//! Sparse LU factors of a square matrix, in floats or modulo a prime.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The entries that are not zero, each with its row.
pub type Column<T> = Vec<(u32, T)>;

pub trait Field: Copy {
    /// The default is zero.
    type Number: Copy + Default + PartialEq;

    fn times(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn minus(self, a: Self::Number, b: Self::Number) -> Self::Number;
    fn inverse(self, a: Self::Number) -> Self::Number;
    /// How good a pivot this is. Zero means that it counts as zero.
    fn size(self, a: Self::Number) -> f64;
}

/// Sparse vectors, one after another.
pub struct Lines<T> {
    starts: Vec<usize>,
    pub entries: Vec<(u32, T)>,
}

impl<T> Default for Lines<T> {
    fn default() -> Self {
        Lines { starts: vec![0], entries: Vec::new() }
    }
}

impl<T: Copy + Default> Lines<T> {
    /// Ends the line that is being pushed to `entries`.
    pub fn close(&mut self) {
        self.starts.push(self.entries.len());
    }

    pub fn line(&self, index: usize) -> &[(u32, T)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    /// `width` lines, in which this one's line `i` is called `name(i)`.
    pub fn transposed(&self, width: usize, name: impl Fn(usize) -> u32) -> Self {
        let mut starts = vec![0; width + 1];
        self.entries.iter().for_each(|entry| starts[entry.0 as usize + 1] += 1);
        (0..width).for_each(|index| starts[index + 1] += starts[index]);
        let (mut next, mut entries) = (starts.clone(), vec![(0, T::default()); self.entries.len()]);
        for index in 0..self.starts.len() - 1 {
            for &(at, value) in self.line(index) {
                entries[next[at as usize]] = (name(index), value);
                next[at as usize] += 1;
            }
        }
        Lines { starts, entries }
    }
}

struct Pivot<T> {
    row: usize,
    column: usize,
    inverse: T,
}

pub struct Lu<F: Field> {
    field: F,
    pivots: Vec<Pivot<F::Number>>,
    /// By step: the multiples of the pivot row that were taken from other rows.
    lower: Lines<F::Number>,
    /// The steps that have any.
    eliminations: Vec<usize>,
    /// By step: the rest of the pivot row.
    upper_rows: Lines<F::Number>,
    /// The same entries, by column.
    upper_columns: Lines<F::Number>,
    /// The work that the factors took.
    pub cost: usize,
}

/// A pivot may be this much smaller than the largest entry in its column.
const THRESHOLD: f64 = 0.1;
const ABSENT: u32 = u32::MAX;

impl<F: Field> Lu<F> {
    /// `None` if the matrix is singular. Rows with one entry go first, and then the shortest
    /// columns, which keeps the factors sparse.
    pub fn new(field: F, mut columns: Vec<Column<F::Number>>) -> Option<Self> {
        let (size, zero) = (columns.len(), F::Number::default());
        // A row's list keeps the columns that are done, but its count does not.
        let mut rows = vec![Vec::new(); size];
        for (index, column) in columns.iter().enumerate() {
            column.iter().for_each(|entry| rows[entry.0 as usize].push(index as u32));
        }
        let mut counts: Vec<usize> = rows.iter().map(Vec::len).collect();
        let mut lone_rows: Vec<usize> = (0..size).filter(|&row| counts[row] == 1).collect();
        let mut shortest: BinaryHeap<_> =
            (0..size).map(|at| Reverse((columns[at].len() as u32, at as u32))).collect();
        let (mut done, mut place) = (vec![false; size], vec![ABSENT; size]);
        let (mut pivots, mut lower, mut upper_rows) =
            (Vec::new(), Lines::default(), Lines::default());
        let mut cost = 100 * size + 8 * counts.iter().sum::<usize>();

        for step in 0..size {
            let lone = std::iter::from_fn(|| lone_rows.pop()).find(|&row| counts[row] == 1);
            let (row, column) = if let Some(row) = lone {
                (row, *rows[row].iter().find(|&&column| !done[column as usize])? as usize)
            } else {
                let mut queue = std::iter::from_fn(|| shortest.pop())
                    .map(|Reverse((length, at))| (length as usize, at as usize));
                let (_, column) =
                    queue.find(|&(length, at)| !done[at] && columns[at].len() == length)?;
                let entries = columns[column].iter();
                let largest = entries.clone().map(|entry| field.size(entry.1)).fold(0.0, f64::max);
                let steady = entries.filter(|entry| field.size(entry.1) >= THRESHOLD * largest);
                (steady.min_by_key(|entry| counts[entry.0 as usize])?.0 as usize, column)
            };
            let take = |column: &mut Column<F::Number>| {
                let at = column.iter().position(|entry| entry.0 as usize == row);
                column.swap_remove(at.expect("rows and columns agree")).1
            };
            let mut below = std::mem::take(&mut columns[column]);
            let pivot = take(&mut below);
            if field.size(pivot) == 0.0 {
                return None;
            }
            let inverse = field.inverse(pivot);
            pivots.push(Pivot { row, column, inverse });
            (done[column], counts[row]) = (true, 0);
            for &(other, value) in &below {
                counts[other as usize] -= 1;
                if field.size(value) > 0.0 {
                    lower.entries.push((other, field.times(value, inverse)));
                }
            }
            lower.close();

            for index in std::mem::take(&mut rows[row]).into_iter().filter(|&at| !done[at as usize])
            {
                let target = &mut columns[index as usize];
                let factor = take(target);
                if field.size(factor) > 0.0 {
                    upper_rows.entries.push((index, factor));
                    if !lower.line(step).is_empty() {
                        cost += 2 * (target.len() + below.len());
                        target
                            .iter()
                            .enumerate()
                            .for_each(|(at, entry)| place[entry.0 as usize] = at as u32);
                        for &(other, multiple) in lower.line(step) {
                            let change = field.times(multiple, factor);
                            if let Some(entry) = target.get_mut(place[other as usize] as usize) {
                                entry.1 = field.minus(entry.1, change);
                            } else {
                                target.push((other, field.minus(zero, change)));
                                rows[other as usize].push(index);
                                counts[other as usize] += 1;
                            }
                        }
                        target.iter().for_each(|entry| place[entry.0 as usize] = ABSENT);
                    }
                }
                shortest.push(Reverse((target.len() as u32, index)));
            }
            upper_rows.close();
            lone_rows
                .extend(below.iter().map(|entry| entry.0 as usize).filter(|&row| counts[row] == 1));
        }
        let upper_columns = upper_rows.transposed(size, |step| pivots[step].row as u32);
        let eliminations = (0..size).filter(|&step| !lower.line(step).is_empty()).collect();
        Some(Lu { field, pivots, lower, eliminations, upper_rows, upper_columns, cost })
    }

    /// The most work that one solution takes.
    pub fn entries(&self) -> usize {
        self.pivots.len() + self.lower.entries.len() + self.upper_rows.entries.len()
    }

    /// The `x` for which `matrix · x = right`.
    pub fn solve(&self, mut right: Vec<F::Number>) -> Vec<F::Number> {
        for &step in &self.eliminations {
            let value = right[self.pivots[step].row];
            if self.field.size(value) > 0.0 {
                self.subtract(&mut right, self.lower.line(step), value);
            }
        }
        let mut solution = vec![F::Number::default(); right.len()];
        for pivot in self.pivots.iter().rev() {
            if self.field.size(right[pivot.row]) > 0.0 {
                let value = self.field.times(right[pivot.row], pivot.inverse);
                solution[pivot.column] = value;
                self.subtract(&mut right, self.upper_columns.line(pivot.column), value);
            }
        }
        solution
    }

    /// The `y` for which `y · matrix = right`.
    pub fn solve_transposed(&self, mut right: Vec<F::Number>) -> Vec<F::Number> {
        let field = self.field;
        let mut solution = vec![F::Number::default(); right.len()];
        for (step, pivot) in self.pivots.iter().enumerate() {
            if field.size(right[pivot.column]) > 0.0 {
                let value = field.times(right[pivot.column], pivot.inverse);
                solution[pivot.row] = value;
                self.subtract(&mut right, self.upper_rows.line(step), value);
            }
        }
        for &step in self.eliminations.iter().rev() {
            let row = self.pivots[step].row;
            solution[row] =
                self.lower.line(step).iter().fold(solution[row], |sum, &(other, multiple)| {
                    field.minus(sum, field.times(multiple, solution[other as usize]))
                });
        }
        solution
    }

    fn subtract(&self, from: &mut [F::Number], line: &[(u32, F::Number)], times: F::Number) {
        for &(at, value) in line {
            from[at as usize] = self.field.minus(from[at as usize], self.field.times(value, times));
        }
    }
}
