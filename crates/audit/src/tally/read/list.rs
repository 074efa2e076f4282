//! Outcomes in the order in which they came.

use std::collections::{HashMap, HashSet};

use fairground_base::Result;

use super::{OUTCOME_HEADINGS, Reader, examples, filled, most, width, wrong};
use crate::tally::grid::{Row, whole};
use crate::tally::place::{Series, rivals};

/// The cells of a row that hold outcomes.
pub enum Cells {
    Column(usize),
    AllBut(Vec<usize>),
}

impl<'t> Reader<'_, 't> {
    /// Picks from the columns of numbers.
    pub(super) fn list_cells(&self, rows: &[Row<'t>], numbers: Vec<usize>) -> Result<Cells> {
        // The numbers of the rolls only grow.
        let varies = |column: &usize| {
            let numbers: Vec<i64> = filled(rows, *column).filter_map(whole).collect();
            numbers.len() < 6 || !numbers.is_sorted_by(|a, b| a < b)
        };
        let fits = |column: &usize| most(filled(rows, *column), |cell| self.is_possible(cell));
        let mut columns = numbers.clone();
        for test in [&varies as &dyn Fn(&usize) -> bool, &fits] {
            if rows.len() > 1 && columns.iter().any(test) {
                columns.retain(test);
            }
        }
        // Results that the rules never give must not hand the verdict to some other column.
        let is_headed = |column: &usize| self.is_headed_as_outcomes(*column) && varies(column);
        if let Some(unfit) = numbers.iter().copied().find(is_headed)
            && !columns.iter().any(is_headed)
        {
            return Err(self.unclear(rows, &[&[unfit], &columns[..]].concat(), "outcomes"));
        }
        if let [column] = columns[..] {
            if !varies(&column) && !fits(&column) {
                let message = format!("{} seems to number the rolls", self.column_name(column));
                let hint = format!(
                    "give the outcome of each, such as {}, in any column",
                    examples(self.expected)
                );
                return Err(wrong(&rows[0], message, hint));
            }
            // In a bare list, a line may hold several results.
            let is_bare = most(rows, |row| row.cells.len() == 1 || self.values(row).is_empty());
            return Ok(if is_bare { Cells::AllBut(vec![]) } else { Cells::Column(column) });
        }
        if columns.is_empty()
            || self.headings.as_ref().is_none_or(|top| top.cells.len() < width(rows))
        {
            // The few cells at the end of the longest rows are results like the rest.
            let is_other = |column: &usize| {
                !columns.contains(column) && most(rows, |row| !row.cell(*column).is_empty())
            };
            let others = (0..width(rows)).filter(|column| rows.len() > 1 && is_other(column));
            return Ok(Cells::AllBut(if columns.is_empty() { vec![] } else { others.collect() }));
        }
        let headed = |word: &&str| -> Vec<usize> {
            columns.iter().copied().filter(|&column| self.heading(column) == *word).collect()
        };
        let clearest = OUTCOME_HEADINGS.iter().map(headed).find(|headed| !headed.is_empty());
        match clearest.as_deref().unwrap_or(&columns) {
            &[column] if self.stands_out(rows, column, &columns) => Ok(Cells::Column(column)),
            [_] => Err(self.unclear(rows, &columns, "outcomes")),
            several => Err(self.unclear(rows, several, "outcomes")),
        }
    }

    /// It alone is called the result, or none of the other columns behaves as much like one.
    fn stands_out(&self, rows: &[Row], column: usize, columns: &[usize]) -> bool {
        let heading = self.heading(column);
        let is_sure = OUTCOME_HEADINGS[..2].contains(&&*heading);
        let is_rival = |&other: &usize| !is_sure || self.heading(other).contains(&heading);
        let cells = |at| rows.iter().map(move |row| row.cell(at).to_owned());
        let series = |at| (at, Series::new(cells(at).collect()));
        let columns = [column].into_iter().chain(columns.iter().copied().filter(is_rival));
        let candidates: Vec<_> = columns.map(series).collect();
        rivals(&candidates, Some(self.expected)).iter().all(|(at, _)| *at == column)
    }

    /// The lines without an outcome that come between most results, as a sketch's prompt does.
    /// A word that comes only here and there is a result, or a slip of the hand.
    pub(super) fn prompts(&self, rows: &[Row<'t>]) -> HashSet<&'t str> {
        let mut gaps: Vec<&[Row]> = rows.split(|row| !self.values(row).is_empty()).collect();
        gaps.pop();
        let mut copies: HashMap<&str, usize> = HashMap::new();
        for gap in gaps.iter().skip(1) {
            let lines: HashSet<&str> = gap.iter().map(|row| row.line).collect();
            lines.into_iter().for_each(|line| *copies.entry(line).or_default() += 1);
        }
        copies.retain(|_, copies| *copies > 1 && 10 * (*copies + 1) >= 9 * gaps.len());
        copies.into_keys().collect()
    }

    /// Reads these cells, row by row.
    pub(super) fn read_list(
        &mut self,
        first: &[Row<'t>],
        all: impl Iterator<Item = Row<'t>>,
        cells: Cells,
    ) -> Result<()> {
        let prompts = self.prompts(first);
        let is_log = self.layout.skips_text || !prompts.is_empty();
        let is_grid = most(first, |row| row.cells.len() > 1 && !prompts.contains(row.line));
        let is_bare = matches!(cells, Cells::AllBut(_)) && !is_grid;
        let are_words = self.expected.is_of_words();
        for row in all {
            let values = row.cells.iter().filter(|cell| self.value(cell).is_some()).count();
            let is_banner = is_bare && row.cells.len() >= (2 * values).max(2);
            // Among words, one more word is no remark.
            let is_remark = values == 0 && !(are_words && row.cells.len() == 1);
            if is_banner && self.run.is_empty()
                || is_log && (is_banner || is_remark || prompts.contains(row.line))
            {
                self.pass_over(&row);
                continue;
            }
            let is_taken = |column: &usize| match &cells {
                Cells::Column(taken) => column == taken,
                Cells::AllBut(others) => !others.contains(column),
            };
            let before = self.run.len();
            for (_, cell) in
                row.all_cells().enumerate().filter(|(at, cell)| is_taken(at) && !cell.is_empty())
            {
                self.add(&self.value(cell).ok_or_else(|| self.no_outcome(&row, cell))?);
            }
            if self.run.len() == before {
                self.pass_over(&row);
            }
        }
        let column = match cells {
            Cells::Column(column) => Some(column),
            _ => self.headings.as_ref().filter(|top| is_bare && top.cells.len() == 1).map(|_| 0),
        };
        if let Some(column) = column {
            self.tally.notes.push(format!("Outcomes were read from {}.", self.column_name(column)));
        } else if is_grid && first.len() > 1 {
            self.tally.notes.push("Each cell was read as an outcome, row by row.".to_owned());
        }
        Ok(())
    }
}
