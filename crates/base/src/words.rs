//! English for messages and reports.

use std::fmt::Display;

/// `1,234,567`, of a whole number.
pub fn grouped(count: impl Display) -> String {
    let mut text = count.to_string();
    let first = usize::from(text.starts_with('-'));
    for at in (first + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// `1 round`, `2,000 rounds`
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`
pub fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} {conjunction} {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `a, b and c`, or past `most` items, `a, b and 7 more`.
pub fn listed_in_short(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > most + 1 {
        let more = items.split_off(most).len();
        items.push(format!("{more} more"));
    }
    listed(items, "and")
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Replaces what a terminal would obey, and what XML cannot hold.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// The candidate closest in spelling, if any is close.
pub fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 100;
    let written = written.to_lowercase();
    let length = written.chars().count();
    let allowed = if length > 1 { length.div_ceil(4) } else { 0 };
    candidates
        .into_iter()
        .filter(|name| name.len().max(written.len()) <= LONGEST_COMPARED)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        let counts = [0, 999, 1000, -100, -123_456, 1_234_567].map(grouped);
        assert_eq!(counts, ["0", "999", "1,000", "-100", "-123,456", "1,234,567"]);
        assert_eq!([1, 2000].map(|count| counted(count, "round")), ["1 round", "2,000 rounds"]);
        assert_eq!([0, 1, 3].map(|end| listed(0..end, "or")), ["", "0", "0, 1 or 2"]);
        let short = [3, 4].map(|end| listed_in_short(0..end, 2));
        assert_eq!(short, ["0, 1 and 2", "0, 1 and 2 more"]);
    }
}
