//! Tables with a count for each outcome.

use std::collections::HashSet;

use super::{MOST_RESULTS, OUTCOME_HEADINGS, Reader, most, wrong};
use crate::error::Result;
use crate::tally::grid::{Row, count, whole};
use crate::words::list;

const COUNT_HEADINGS: [&str; 10] = [
    "count",
    "freq",
    "times",
    "tally",
    "observed",
    "occurrence",
    "hits",
    "how many",
    "number of",
    "anzahl",
];

impl Reader<'_, '_> {
    /// A row of counts under a row of outcomes, or one bare count for each outcome.
    pub(super) fn read_counts_across(&mut self, rows: &[&Row]) -> bool {
        let names = self.expected.names();
        let counts =
            |row: &Row| row.cells.iter().filter_map(|cell| count(cell)).collect::<Vec<_>>();
        let is_large =
            |counts: &[u64]| most(counts, |count| !self.expected.lists(&count.to_string()));
        let pairs: Vec<(String, u64)> = match rows {
            [top, bottom] if top.cells.iter().filter(|cell| self.is_possible(cell)).count() > 1 => {
                let pair =
                    |column| Some((self.value(top.cell(column))?, count(bottom.cell(column))?));
                let pairs: Vec<_> = (0..top.cells.len()).filter_map(pair).collect();
                let different: HashSet<_> = pairs.iter().map(|pair| &pair.0).collect();
                let is_table = different.len() == pairs.len() && 2 * pairs.len() > names.len();
                if is_table
                    && (is_large(&counts(bottom)) || pairs.len() == names.len())
                    && !self.is_table_down(rows)
                {
                    pairs
                } else {
                    vec![]
                }
            }
            _ if rows.len() == 1 || rows.iter().all(|row| row.cells.len() == 1) => {
                let all: Vec<u64> = rows.iter().flat_map(|row| counts(row)).collect();
                let is_table = all.len() == names.len() && is_large(&all);
                if is_table { names.iter().cloned().zip(all).collect() } else { vec![] }
            }
            _ => vec![],
        };
        for (value, count) in &pairs {
            self.tally.sample.add_count(value, (*count).min(MOST_RESULTS + 1));
        }
        if !pairs.is_empty() {
            let outcomes = list(pairs.iter().map(|pair| &pair.0));
            self.tally.notes.push(format!("The numbers were read as the counts of {outcomes}."));
        }
        !pairs.is_empty()
    }

    /// Whether each row begins with an outcome of its own.
    fn is_table_down(&self, rows: &[&Row]) -> bool {
        rows.iter().all(|row| self.is_possible(row.cell(0)))
            && rows.len() == self.expected.names().len()
    }

    /// The columns of outcomes and of counts, if there is a row for each outcome.
    pub(super) fn table_columns(&self, rows: &[&Row], columns: &[usize]) -> Option<(usize, usize)> {
        let is_headed = |column: usize, words: &[&str]| {
            words.iter().any(|word| self.heading(column).contains(word))
        };
        let different =
            |column: usize| rows.iter().map(|row| row.cell(column)).collect::<HashSet<_>>().len();
        let holds_outcomes = |column: usize| most(rows, |row| self.is_possible(row.cell(column)));
        let possible =
            |&column: &usize| rows.iter().filter(|row| self.is_possible(row.cell(column))).count();
        let candidates = columns
            .iter()
            .copied()
            .filter(|&column| holds_outcomes(column) && !is_headed(column, &COUNT_HEADINGS));
        let outcomes = candidates.rev().max_by_key(possible)?;
        let others = || columns.iter().copied().filter(move |&column| column != outcomes);
        let counts_up = |column: usize| {
            rows.len() > 6
                && rows
                    .iter()
                    .map(|row| whole(row.cell(column)))
                    .is_sorted_by(|a, b| a.map(|a| a.saturating_add(1)) == *b)
        };
        if let Some(counts) =
            others().find(|&column| is_headed(column, &COUNT_HEADINGS) && !counts_up(column))
        {
            return Some((outcomes, counts));
        }
        let is_blank = |column: usize| rows.iter().all(|row| row.cell(column).is_empty());
        if is_headed(outcomes + 1, &COUNT_HEADINGS) && is_blank(outcomes + 1) {
            return Some((outcomes, outcomes + 1));
        }
        let counts = others().find(|&column| column > outcomes).or(others().next())?;
        let is_list = is_headed(counts, &OUTCOME_HEADINGS[..5])
            || counts_up(counts) && counts < outcomes
            || columns.len() > 2 && holds_outcomes(counts);
        (different(outcomes) == rows.len() && rows.len() > 1 && !is_list)
            .then_some((outcomes, counts))
    }

    pub(super) fn read_counts_down(
        &mut self,
        rows: &[&Row],
        outcomes: usize,
        counts: usize,
    ) -> Result<()> {
        let mut sum = 0;
        for row in rows {
            let (outcome, cell) = (row.cell(outcomes), row.cell(counts));
            if outcome.is_empty() && count(cell) == Some(sum) {
                continue;
            }
            let value = self.value(outcome).ok_or_else(|| self.no_outcome(row, outcome))?;
            let count = count(cell).filter(|&count| count <= MOST_RESULTS).ok_or_else(|| {
                let hint = format!("write a whole number from 0 to {MOST_RESULTS}");
                match cell {
                    "" => wrong(row, "this count is missing".to_owned(), hint),
                    _ => wrong(row, format!("`{cell}` is not a count"), hint),
                }
            })?;
            let is_split = row.cells.len() == counts + 2
                && row.cell(counts + 1).len() == 3
                && whole(row.cell(counts + 1)).is_some()
                && self.heading(counts + 1).is_empty();
            if is_split {
                let message = "this count seems to have a comma in it".to_owned();
                return Err(wrong(
                    row,
                    message,
                    "write 1003, not 1,003, or give each column a heading",
                ));
            }
            self.tally.sample.add_count(&value, count);
            sum += count;
        }
        let (outcomes, counts) = (self.column_name(outcomes), self.column_name(counts));
        self.tally
            .notes
            .push(format!("Outcomes were read from {outcomes}, and their counts from {counts}."));
        Ok(())
    }
}
