//! Outcomes in the order in which they came.

use std::collections::HashMap;

use super::{OUTCOME_HEADINGS, Reader, filled, most, wrong};
use crate::error::Result;
use crate::tally::grid::{Row, whole};
use crate::words::list;

impl Reader<'_, '_> {
    /// Those of the columns of numbers that hold outcomes.
    pub(super) fn list_columns(
        &self,
        rows: &[&Row],
        mut columns: Vec<usize>,
        width: usize,
    ) -> Result<Vec<usize>> {
        // The numbers of the rolls only grow.
        let varies = |column: &usize| {
            let numbers: Vec<i64> = filled(rows, *column).filter_map(whole).collect();
            numbers.len() < 6 || !numbers.is_sorted_by(|a, b| a < b)
        };
        let fits = |column: &usize| most(filled(rows, *column), |cell| self.is_possible(cell));
        for test in [&varies as &dyn Fn(&usize) -> bool, &fits] {
            if rows.len() > 1 && columns.iter().any(test) {
                columns.retain(test);
            }
        }
        if let [column] = columns[..]
            && !varies(&column)
            && !fits(&column)
        {
            let message = format!("{} seems to number the rolls", self.column_name(column));
            return Err(wrong(rows[0], message, "give the outcome of each roll, in any column"));
        }
        let Some(headings) =
            self.headings.filter(|row| columns.len() > 1 && row.cells.len() >= width)
        else {
            return Ok(columns);
        };
        let headed =
            |word: &&str| columns.iter().copied().find(|&column| self.heading(column) == *word);
        OUTCOME_HEADINGS.iter().find_map(headed).map(|column| vec![column]).ok_or_else(|| {
            let names = list(columns.iter().map(|&column| format!("`{}`", headings.cell(column))));
            wrong(
                headings,
                format!("{names} could each hold the outcomes"),
                "name one with --column",
            )
        })
    }

    /// Reads the cells of these columns, row by row.
    pub(super) fn read_list(&mut self, rows: &[&Row], columns: &[usize]) -> Result<()> {
        let mut copies: HashMap<&str, usize> = HashMap::new();
        let texts = rows.iter().filter(|row| self.values(row).next().is_none());
        texts.for_each(|row| *copies.entry(row.line).or_default() += 1);
        // A sketch prints the same words again and again, where a slip of the hand comes once.
        let is_log = self.layout.skips_text
            || copies.values().any(|&copies| 4 * copies > rows.len() && copies > 2);
        let is_bare = columns.len() == 1
            && most(rows, |row| row.cells.len() == 1 || copies.contains_key(row.line));
        let (mut values, mut skipped) = (vec![], vec![]);
        for &row in rows {
            let is_banner = is_bare && row.cells.iter().any(|cell| self.value(cell).is_none());
            if is_banner && values.is_empty()
                || is_log && (is_banner || copies.contains_key(row.line))
            {
                skipped.push(row);
                continue;
            }
            // In a bare list, a line may hold several results.
            let all: Vec<usize> = if is_bare { (0..row.cells.len()).collect() } else { vec![] };
            let taken = if is_bare { &all } else { columns };
            for cell in taken.iter().map(|&column| row.cell(column)).filter(|cell| !cell.is_empty())
            {
                values.push(self.value(cell).ok_or_else(|| self.no_outcome(row, cell))?);
            }
        }
        match *columns {
            [column] if !is_bare => {
                let note = format!("Outcomes were read from {}.", self.column_name(column));
                self.tally.notes.push(note);
            }
            [_, _, ..] if rows.len() > 1 => {
                self.tally.notes.push("Each cell was read as an outcome, row by row.".to_owned());
            }
            _ => {}
        }
        self.note_skipped(&skipped);
        self.tally.sample.add_run(values);
        Ok(())
    }

    /// Takes the last outcome of each line, from the first line of the usual form on.
    pub(super) fn read_log(&mut self, rows: &[&Row]) {
        let form = |row: &Row| {
            let words = row.line.split(|letter: char| !letter.is_alphabetic());
            words.filter(|word| !self.expected.lists(word)).collect::<String>()
        };
        let mut forms: HashMap<String, usize> = HashMap::new();
        for row in rows.iter().filter(|row| self.values(row).next().is_some()) {
            *forms.entry(form(row)).or_default() += 1;
        }
        let usual = forms.values().copied().max().unwrap_or(0);
        let first = rows.iter().position(|row| forms.get(&form(row)) == Some(&usual)).unwrap_or(0);
        let (mut values, mut skipped) = (vec![], rows[..first].to_vec());
        for &row in &rows[first..] {
            match self.values(row).last() {
                Some(value) => values.push(value),
                None => skipped.push(row),
            }
        }
        self.tally.notes.push("The last outcome on each line was taken as its result.".to_owned());
        self.note_skipped(&skipped);
        self.tally.sample.add_run(values);
    }

    fn note_skipped(&mut self, rows: &[&Row]) {
        if let Some(first) = rows.first() {
            let line: String = first.line.trim().chars().take(60).collect();
            let note = format!("Lines that were passed over: {}, such as `{line}`.", rows.len());
            self.tally.notes.push(note);
        }
    }
}
