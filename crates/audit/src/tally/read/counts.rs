//! Tables with a count for each outcome.

use std::collections::HashSet;

use fairground_base::Result;

use super::columns::Table;
use super::{MOST_RESULTS, Reader, is_sum, most, width, wrong};
use crate::tally::grid::{MOST_COLUMNS, Row, count, turned, whole};
use crate::words::list;

/// A table that runs across has no more rows than this.
const MOST_ROWS_ACROSS: usize = 20;

impl<'t> Reader<'_, 't> {
    /// Rows of counts under a row of outcomes, or one bare count for each outcome.
    pub(super) fn read_counts_across(&mut self, rows: &[Row<'t>]) -> Result<bool> {
        let names = self.expected.names();
        if width(rows) > MOST_COLUMNS {
            return Ok(false);
        }
        let counts = |rows: &[Row]| -> Vec<u64> {
            rows.iter().flat_map(|row| &row.cells).filter_map(|cell| count(cell)).collect()
        };
        let is_large =
            |counts: &[u64]| most(counts, |count| !self.expected.lists(&count.to_string()));
        if rows.len() == 1 || rows.iter().all(|row| row.cells.len() == 1) {
            let all = counts(rows);
            let is_table = all.len() == names.len() && is_large(&all);
            if is_table {
                for (name, count) in names.iter().zip(all) {
                    self.tally.sample.add_count(name, count.min(MOST_RESULTS + 1));
                }
                let note = format!("The numbers were read as the counts of {}.", list(names));
                self.tally.notes.push(note);
            }
            return Ok(is_table);
        }
        let [top, below @ ..] = rows else { return Ok(false) };
        let outcomes: Vec<_> = top.cells.iter().filter_map(|cell| self.value(cell)).collect();
        let different: HashSet<_> =
            outcomes.iter().filter(|one| self.expected.lists(one)).collect();
        let is_labelled = below.iter().all(|row| self.value(row.cell(0)).is_none());
        let is_complete = different.len() == names.len() && (below.len() == 1 || is_labelled);
        let is_down =
            rows.len() == names.len() && rows.iter().all(|row| self.is_possible(row.cell(0)));
        if below.len() >= MOST_ROWS_ACROSS
            || different.len() < 2
            || 2 * different.len() <= names.len()
            || different.len() < outcomes.iter().filter(|one| self.expected.lists(one)).count()
            || !is_complete && !is_large(&counts(below))
            || is_down
        {
            return Ok(false);
        }
        let mut columns = turned(rows);
        columns.retain(|row| !is_sum(row, self.expected));
        self.headings = self.value(columns[0].cell(0)).is_none().then(|| columns.remove(0));
        self.is_turned = true;
        let named = self.named_column(rows.len())?;
        let table = match (self.table(&columns, &self.number_columns(&columns), named)?, named) {
            (Some(table @ Table { outcomes: 0, .. }), _) => table,
            (_, Some(counts @ 1..)) => Table { outcomes: 0, counts },
            _ if below.len() == 1 => Table { outcomes: 0, counts: 1 },
            _ => return Err(self.unclear(rows, &Vec::from_iter(1..rows.len()), "counts")),
        };
        self.read_counts_down(columns.into_iter(), table).map(|()| true)
    }

    pub(super) fn read_counts_down(
        &mut self,
        rows: impl Iterator<Item = Row<'t>>,
        Table { outcomes, counts }: Table,
    ) -> Result<()> {
        let (mut sum, mut counted) = (0, HashSet::new());
        for row in rows {
            let (outcome, cell) = (row.cell(outcomes), row.cell(counts));
            if outcome.is_empty() && count(cell) == Some(sum) {
                continue;
            }
            let value = self.value(outcome).ok_or_else(|| self.no_outcome(&row, outcome))?;
            let count = count(cell).filter(|&count| count <= MOST_RESULTS).ok_or_else(|| {
                let hint = format!("write a whole number from 0 to {MOST_RESULTS}");
                match cell {
                    "" => wrong(&row, "this count is missing".to_owned(), hint),
                    _ => wrong(&row, format!("`{cell}` is not a count"), hint),
                }
            })?;
            let is_split = !self.is_turned
                && row.cells.len() == counts + 2
                && row.cell(counts + 1).len() == 3
                && whole(row.cell(counts + 1)).is_some()
                && self.heading(counts + 1).is_empty();
            if is_split {
                let message = "this count seems to have a comma in it".to_owned();
                return Err(wrong(
                    &row,
                    message,
                    "write 1003, not 1,003, or give each column a heading",
                ));
            }
            let code = self.tally.sample.add_count(&value, count);
            // Added up, two dice could hide each other's faults.
            if code != self.expected.other() && !counted.insert(code) {
                let hint = "keep one observed count for each outcome: give each die a file of its \
                            own, and add up only the counts of the same die";
                return Err(wrong(&row, format!("`{value}` is counted a second time"), hint));
            }
            sum += count;
        }
        let (outcomes, counts) = (self.column_name(outcomes), self.column_name(counts));
        self.tally
            .notes
            .push(format!("Outcomes were read from {outcomes}, and their counts from {counts}."));
        Ok(())
    }
}
