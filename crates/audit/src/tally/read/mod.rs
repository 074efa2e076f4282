//! Works out whether a text is a table of counts, a list of outcomes or a sketch's log.

mod counts;
mod list;

use super::Tally;
use super::grid::{self, Row, count, whole};
use crate::Expected;
use crate::error::{Error, Result};
use crate::sample::Sample;
use crate::words::list;

/// What the outcomes of a tally are called.
pub const NAME: &str = "outcome";
const MOST_COLUMNS: usize = 1_000;
const MOST_RESULTS: u64 = 1_000_000_000;

/// The clearest come first: `roll` may also head the number of the roll.
const OUTCOME_HEADINGS: [&str; 7] = ["outcome", "result", "value", "face", "side", "score", "roll"];
const SUM_LABELS: [&str; 5] = ["total", "totals", "sum", "mean", "average"];

/// What cannot be told from the text of a tally.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Layout {
    /// The column of outcomes, by its heading or its number.
    pub column: Option<String>,
    /// Lines without an outcome are passed over, as they must be on a serial port.
    pub skips_text: bool,
}

struct Reader<'a, 't> {
    tally: Tally<'a>,
    expected: &'a Expected,
    layout: &'t Layout,
    /// The last row before the data.
    headings: Option<&'t Row<'t>>,
}

pub fn read<'a>(text: &str, expected: &'a Expected, layout: &Layout) -> Result<Tally<'a>> {
    let rows = grid::rows(text);
    let tally = Tally { sample: Sample::new(NAME, expected), notes: vec![] };
    let mut reader = Reader { tally, expected, layout, headings: None };
    let first =
        rows.iter().position(|row| reader.values(row).next().is_some()).unwrap_or(rows.len());
    reader.headings = first.checked_sub(1).map(|above| &rows[above]);
    let is_sum = |row: &&Row| SUM_LABELS.iter().any(|sum| row.cell(0).eq_ignore_ascii_case(sum));
    let is_heading = |row: &&Row| reader.headings.is_some_and(|top| top.cells == row.cells);
    let data: Vec<&Row> =
        rows[first..].iter().filter(|row| !is_sum(row) && !is_heading(row)).collect();
    reader.read(&data)?;
    let mut tally = reader.tally;
    match tally.total() {
        0 => {
            let hint = format!("write outcomes such as {}, one to a line", examples(expected));
            let span = rows.last().map(|row| row.span.clone());
            return Err(Error::Input { message: "there are no results".to_owned(), span, hint });
        }
        1..=MOST_RESULTS => {}
        _ => {
            let message = format!("the counts add up to more than {MOST_RESULTS}");
            return Err(Error::input(message, "check that they are counts"));
        }
    }
    let sample = &mut tally.sample;
    let is_sorted = |run: &Vec<u32>| run.is_sorted() || run.iter().rev().is_sorted();
    if sample.runs.iter().any(|run| run.len() > 10 && is_sorted(run)) {
        sample.runs.clear();
        tally.notes.push("The list is sorted, so it was taken as counts.".to_owned());
    }
    Ok(tally)
}

fn examples(expected: &Expected) -> String {
    list(expected.names().iter().take(2))
}

fn wrong(row: &Row, message: String, hint: impl Into<String>) -> Error {
    Error::Input { message, span: Some(row.span.clone()), hint: hint.into() }
}

/// The cells of a column that are not empty.
fn filled<'r>(rows: &'r [&Row], column: usize) -> impl Iterator<Item = &'r str> {
    rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
}

fn most<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> bool {
    items.into_iter().map(|item| if holds(item) { 1 } else { -1 }).sum::<i64>() > 0
}

impl<'t> Reader<'_, 't> {
    /// A cell as an outcome. Any whole number is one, even if the rules never give it.
    fn value(&self, cell: &str) -> Option<String> {
        let word = cell.trim_end_matches(['!', '.']).trim_matches(['(', ')', '[', ']']);
        match whole(word) {
            Some(number) => Some(number.to_string()),
            None => self.expected.lists(word).then(|| word.to_owned()),
        }
    }

    fn is_possible(&self, cell: &str) -> bool {
        self.value(cell).is_some_and(|value| self.expected.lists(&value))
    }

    /// The outcomes among the words of a row.
    fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = String> {
        let words = |cell: &'r str| match self.value(cell) {
            Some(value) => vec![value],
            None => cell.split([' ', '=', '>']).filter_map(|word| self.value(word)).collect(),
        };
        row.cells.iter().flat_map(move |cell| words(cell))
    }

    fn heading(&self, column: usize) -> String {
        self.headings.map_or("", |row| row.cell(column)).to_lowercase()
    }

    fn column_name(&self, column: usize) -> String {
        match self.headings.map_or("", |row| row.cell(column)) {
            "" => format!("column {}", column + 1),
            heading => format!("the column `{heading}`"),
        }
    }

    fn read(&mut self, rows: &[&'t Row<'t>]) -> Result<()> {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        if let Some(name) = &self.layout.column {
            return self.read_list(rows, &[self.find_column(name, width)?]);
        }
        let with_values: Vec<&Row> =
            rows.iter().copied().filter(|row| self.values(row).next().is_some()).collect();
        let is_number = |cell: &str| self.value(cell).is_some() || count(cell).is_some();
        // One long line is a list, which has no columns to tell apart.
        let columns = (0..width).filter(|&column| {
            width > MOST_COLUMNS || most(filled(&with_values, column), is_number)
        });
        let columns: Vec<usize> = columns.collect();
        if width > MOST_COLUMNS {
            return self.read_list(rows, &columns);
        } else if self.read_counts_across(rows) {
            return Ok(());
        } else if let Some((outcomes, counts)) = self.table_columns(rows, &columns) {
            return self.read_counts_down(rows, outcomes, counts);
        }
        let is_wordy = |row: &&Row| {
            row.line.contains(char::is_alphabetic)
                && row.cells.iter().any(|cell| self.value(cell).is_none())
        };
        let has_separator = most(rows, |row| row.line.trim().contains(grid::SEPARATORS));
        if most(&with_values, is_wordy) && (columns.is_empty() || !has_separator) {
            self.read_log(rows);
            return Ok(());
        }
        self.read_list(rows, &self.list_columns(rows, columns, width)?)
    }

    fn find_column(&self, name: &str, width: usize) -> Result<usize> {
        let headed = (0..width).find(|&column| self.heading(column) == name.to_lowercase());
        let numbered = name.parse().ok().filter(|number| (1..=width).contains(number));
        headed.or(numbered.map(|number| number - 1)).ok_or_else(|| {
            let hint = format!("give a heading, or a number from 1 to {width}");
            Error::input(format!("there is no column `{name}`"), hint)
        })
    }

    fn no_outcome(&self, row: &Row, cell: &str) -> Error {
        let hint =
            format!("outcomes look like {}; put # in front of a remark", examples(self.expected));
        wrong(row, format!("`{cell}` is not an outcome"), hint)
    }
}
