//! Conditions in plain English.

use std::ops::Range;

use fairground_base::words::listed;

use crate::column::Column;
use crate::rules::Test;
use crate::term::{Family, Term};

pub(super) fn spelled(number: usize) -> String {
    let words = "none one two three four five six seven eight nine ten eleven twelve";
    words.split(' ').nth(number).map_or_else(|| number.to_string(), str::to_owned)
}

/// The start of a sentence, such as `after check, with a jack, `. It is empty without tests.
pub(super) fn context(columns: &[Column], tests: &[Test]) -> String {
    let phrases: Vec<_> = tests.iter().map(|&test| phrase(columns, test)).collect();
    let clause = |lead: &str| {
        let own = phrases.iter().filter(|phrase| phrase.0 == lead).map(|phrase| phrase.1.as_str());
        let own: Vec<_> = own.collect();
        (!own.is_empty()).then(|| format!("{lead} {}, ", own.join(" and ")))
    };
    ["at", "after", "when", "with"].into_iter().filter_map(clause).collect()
}

/// Such as `turn is 20 or more`.
pub(super) fn statement(columns: &[Column], test: Test) -> String {
    let column = &columns[test.column];
    format!("{} is {}", column.name, values(column, test.codes))
}

/// A condition, and the word that leads into it.
fn phrase(columns: &[Column], test: Test) -> (&'static str, String) {
    let column = &columns[test.column];
    let name = &column.name;
    let codes = test.codes.iter().cloned().flatten();
    let terms: Vec<_> = codes.map(|code| &column.values[code as usize]).collect();
    let family = terms[0].family().filter(|_| terms.iter().all(|t| t.kind() == terms[0].kind()));
    match (family, &terms[..]) {
        (_, [Term::Unknown]) => ("when", format!("there is no {name}")),
        (_, [Term::List(moves)]) if column.is_move && moves.is_empty() => {
            ("at", "the start".into())
        }
        _ if column.is_move && name.starts_with("history") => {
            ("after", terms.into_iter().map(history).collect::<Vec<_>>().join("; or "))
        }
        (Some(Family::Truth), [Term::Name(truth)]) => {
            ("when", format!("{}{name}", if truth.rank == 0 { "not " } else { "" }))
        }
        (Some(Family::Label), _) => ("at", listed(terms.iter().map(|t| format!("{t:#}")), "or")),
        (Some(family @ Family::Enum(_)), _) if terms.len() <= 3 && !name.contains('(') => {
            let names = listed(terms.iter().map(|term| term.to_string()), "or");
            let article = if names.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
            let mut nouns = columns.iter().filter(|column| holds_noun(column, family));
            let text = match (nouns.next(), nouns.next()) {
                (Some(noun), None) if noun.name == *name => format!("{article} {names}"),
                (None, _) if name.chars().all(char::is_alphabetic) => {
                    format!("{article} {names} {name}")
                }
                _ => format!("{article} {names} as {name}"),
            };
            ("with", text)
        }
        _ if name.chars().all(|c| c.is_alphanumeric() || "_[]".contains(c)) && family.is_none() => {
            ("with", format!("{name} {}", values(column, test.codes)))
        }
        _ => ("when", statement(columns, test)),
    }
}

/// `card = jack` reads "a jack", where `ball = green` reads "a green ball". A variable holds a noun
/// if it is named after its enum, or has a name too short to mean anything.
fn holds_noun(column: &Column, family: &Family) -> bool {
    let Family::Enum(enumeration) = family else { return false };
    let name = column.name.to_lowercase();
    column.values.iter().any(|value| value.family() == Some(family))
        && (name.ends_with(&enumeration.to_lowercase()) || name.chars().count() <= 2)
}

fn history(moves: &Term) -> String {
    match moves.items() {
        [] => "no move".into(),
        moves => moves.iter().map(Term::to_string).collect::<Vec<_>>().join(" - "),
    }
}

/// Such as `2, 4 to 6 or 9 or more`.
fn values(column: &Column, codes: &[Range<u32>]) -> String {
    let is_ordered = |a: &Term, b: &Term| a.kind() == b.kind() && a.items().is_empty();
    let parts = codes.iter().flat_map(|range| {
        let run = &column.values[range.start as usize..range.end as usize];
        match run {
            [low @ Term::Number(_), _, .., Term::Number(_)]
                if range.end as usize == column.values.len() =>
            {
                vec![format!("{low} or more")]
            }
            [Term::Number(_), _, .., high @ Term::Number(_)] if range.start == 0 => {
                vec![format!("{high} or less")]
            }
            [low, _, .., high] if is_ordered(high, low) => vec![format!("{low} to {high}")],
            _ => run.iter().map(Term::to_string).collect(),
        }
    });
    listed(parts, "or")
}

/// The same for numbers in a table: `2,4-6,9+`.
pub(super) fn figures(column: &Column, codes: &[Range<u32>], is_open: bool) -> String {
    let parts = codes.iter().map(|range| {
        let (low, high) = (&column.values[range.start as usize], range.end as usize - 1);
        match &column.values[high] {
            _ if is_open && high + 1 == column.values.len() => format!("{low}+"),
            high if high == low => low.to_string(),
            high if column.values[0].to_string().starts_with('-') => format!("{low}..{high}"),
            high => format!("{low}-{high}"),
        }
    });
    parts.collect::<Vec<_>>().join(",")
}
