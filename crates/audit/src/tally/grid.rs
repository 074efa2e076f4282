//! Text as rows of cells.

use std::borrow::Cow;
use std::ops::Range;

pub const SEPARATORS: [char; 4] = [';', '\t', ',', '|'];
/// What a spreadsheet writes where a formula fails. It must not pass for a comment.
const FAILED_CELLS: [&str; 7] =
    ["#N/A", "#VALUE!", "#DIV/0!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];

/// A line that is neither blank nor a comment.
pub struct Row<'a> {
    pub line: &'a str,
    /// Where the line stands in the text.
    pub span: Range<usize>,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

pub fn rows(text: &str) -> Vec<Row<'_>> {
    let is_content = |line: &&str| {
        let line = line.trim();
        let is_rule = line.chars().all(|letter| "-=+|: ".contains(letter));
        let starts = |marks: &[&str]| marks.iter().any(|mark| line.starts_with(mark));
        !is_rule && !starts(&["#", "//", "sep=", "```"]) || starts(&FAILED_CELLS)
    };
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}'));
    let lines: Vec<&str> = lines.filter(is_content).collect();
    // A tab at the end of a line, or in front of it, separates nothing.
    let separates = |mark: &char| {
        2 * lines.iter().filter(|line| line.trim().contains(*mark)).count() >= lines.len()
    };
    let separator = SEPARATORS.into_iter().find(separates);
    let row = |line| {
        let start = str::as_ptr(line) as usize - text.as_ptr() as usize;
        Row { line, span: start..start + line.len(), cells: cells(line, separator) }
    };
    let rows = lines.into_iter().map(row);
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty())).collect()
}

fn cells(line: &str, separator: Option<char>) -> Vec<Cow<'_, str>> {
    let Some(separator) = separator else {
        let words = line.split(|letter: char| letter.is_whitespace() || ":=,;".contains(letter));
        let words = words.map(|word| word.trim_matches('"')).filter(|word| !word.is_empty());
        return words.map(Cow::from).collect();
    };
    if !line.contains('"') {
        return line.split(separator).map(|cell| cell.trim().into()).collect();
    }
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).delimiter(separator as u8).from_reader(line.as_bytes());
    let record = reader.into_records().next().and_then(Result::ok).unwrap_or_default();
    record.iter().map(|cell| cell.trim().trim_matches('"').to_owned().into()).collect()
}

/// A whole number, also as `+3`, `3.0`, `3,00` or `3.0e+00`.
pub fn whole(cell: &str) -> Option<i64> {
    if cell.contains(['e', 'E']) {
        let number: f64 = cell.replace(',', ".").parse().ok()?;
        return (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64);
    }
    let (digits, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_whole = decimals.len() != 3 && decimals.bytes().all(|digit| digit == b'0');
    digits.replace('−', "-").parse().ok().filter(|_| is_whole)
}

/// A count, which may have its thousands set apart, as in `1,003`, `1.003` or `1 003`.
pub fn count(cell: &str) -> Option<u64> {
    let groups: Vec<&str> = cell.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3) && groups[0] != "0";
    if is_grouped && !cell.contains(['e', 'E']) {
        return groups.concat().parse().ok();
    }
    u64::try_from(whole(cell)?).ok()
}
