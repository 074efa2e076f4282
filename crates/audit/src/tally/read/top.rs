//! Where titles and headings end, and results begin.

use std::collections::HashSet;

use super::{OUTCOME_HEADINGS, Reader, filled, first_rows, most, width};
use crate::tally::grid::{FAILED_CELLS, Row, SEPARATORS};

/// Besides [`OUTCOME_HEADINGS`], these can only be headings.
const THROWS: [&str; 3] = ["flip", "toss", "throw"];

impl<'t> Reader<'_, 't> {
    /// Finds the headings, passes over what is above them, and gives the first rows below them.
    pub(super) fn read_top(&mut self, rows: &mut impl Iterator<Item = Row<'t>>) -> Vec<Row<'t>> {
        loop {
            let mut first = first_rows(&mut *rows);
            // Units may stand under the headings.
            let is_unit = |cell: &&str| {
                cell.is_empty() || cell.starts_with(['(', '[']) && self.value(cell).is_none()
            };
            if let Some(at) = first
                .iter()
                .take(10)
                .position(|row| row.cells.len() > 1 && row.cells.iter().all(is_unit))
            {
                self.pass_over(&first.remove(at));
            }
            let start = self.start(&first);
            let data = first.split_off(start.unwrap_or(first.len()));
            if start.is_some() {
                self.headings = first.pop();
            }
            first.iter().for_each(|row| self.pass_over(row));
            if start.is_some() || first.is_empty() {
                return data;
            }
        }
    }

    /// Puts each heading over its column. Where that cannot be done, none of them is trusted.
    pub(super) fn align_headings(&mut self, rows: &[Row<'t>]) {
        let size = |row: &Row| row.cells.iter().rposition(|cell| !cell.is_empty());
        let mut sizes: Vec<usize> = rows.iter().filter_map(size).map(|last| last + 1).collect();
        sizes.sort_unstable();
        let (Some(top), Some(&width @ 2..)) = (&self.headings, sizes.get(sizes.len() / 2)) else {
            return;
        };
        let (words, different) = (&top.cells, |at| filled(rows, at).collect::<HashSet<_>>().len());
        let cells = if words.len() > width && !top.line.trim().contains(SEPARATORS) {
            // Wider gaps part headings of several words. A word that several share is not needed.
            let parts = top.line.split("  ").map(str::trim).filter(|part| !part.is_empty());
            let is_own = |word: &&str| words.iter().filter(|other| *other == word).count() == 1;
            let readings = [parts.collect(), words.iter().copied().filter(is_own).collect()];
            readings.into_iter().find(|cells: &Vec<_>| cells.len() == width)
        } else if words.len() + 1 == width && rows.len() > 1 && different(0) == rows.len() {
            // R gives the names of the rows no heading, but a last column may lack one too.
            let holds_outcomes =
                |at| different(at) > 1 && most(rows, |row| self.is_possible(row.cell(at)));
            let heads_outcomes = self.is_headed_as_outcomes(0);
            if heads_outcomes && !holds_outcomes(1) {
                return;
            }
            let is_shifted = heads_outcomes || self.is_headed_as_figures(0) && holds_outcomes(0);
            is_shifted.then(|| [&[""], &words[..]].concat())
        } else {
            return;
        };
        self.headings
            .iter_mut()
            .for_each(|top| top.cells = cells.clone().unwrap_or(vec![""; width]));
    }

    /// The first row that holds a result, or that was meant to.
    fn start(&self, rows: &[Row<'t>]) -> Option<usize> {
        let mentions = rows.iter().position(|row| !self.values(row).is_empty())?;
        let possible =
            |&column: &usize| rows.iter().filter(|row| self.is_possible(row.cell(column))).count();
        let key = (0..width(rows)).rev().max_by_key(possible)?;
        let is_value = |cell: &&str| self.value(cell).is_some();
        // A title, or a heading such as `die 2`, may have a number in it too.
        let with_values = rows[mentions..].iter().filter(|row| !self.values(row).is_empty());
        let is_column = most(with_values, |row| is_value(&row.cell(key)));
        let sure = rows.iter().position(|row| self.is_possible(row.cell(key)));
        let above = &rows[..sure.filter(|_| is_column).unwrap_or(mentions)];
        let is_text = |row: &Row| !row.cells.iter().any(is_value);
        let Some(mut top) = above.iter().rposition(is_text) else { return Some(mentions) };

        let is_heading = |row: &Row| {
            let cell = row.cell(key).to_lowercase();
            let mut known = OUTCOME_HEADINGS.iter().chain(&THROWS);
            known.any(|word| {
                cell.strip_prefix(word).is_some_and(|end| ["", "s", "es"].contains(&end))
            })
        };
        let size = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
        // A word that the odds lack looks just like a heading, but there is only one of those.
        let are_words = self.expected.is_of_words();
        let is_word = |row: &Row| are_words && !self.layout.skips_text && !row.cell(key).is_empty();
        let is_result = |at: usize| {
            let (row, cell) = (&rows[at], rows[at].cell(key));
            let comes_again = rows[at + 1..].iter().any(|other| other.cell(key) == cell);
            let alike = || rows[..at].iter().rev().take_while(|other| size(other) == size(row));
            let is_below = alike().any(is_heading) || is_word(row) && alike().any(is_word);
            let is_twin = |next: &Row| {
                let mut pairs = row.cells.iter().zip(&next.cells).enumerate();
                pairs.all(|(column, (own, next))| column == key || own == next)
            };
            let has_its_like = if size(row) == 1 { comes_again } else { is_twin(&rows[at + 1]) };
            cell.replace(',', ".").parse::<f64>().is_ok()
                || FAILED_CELLS.contains(&cell)
                || !is_heading(row) && (is_below || is_word(row) && has_its_like)
        };
        while is_column && is_result(top) {
            let Some(higher) = top.checked_sub(1) else { return Some(0) };
            top = higher;
        }
        Some(top + 1)
    }
}
