//! The means of the other reports, for each value of one.

use fairground_api::game::Shown;
use fairground_api::jobs::odds::{By, Odds};
use fairground_base::words::counted;
use fairground_base::{Number, number};

use super::{NEVER_ENDS, subtitle};
use crate::chart::{Axis, Chart};
use crate::table::Table;

/// Unless it is asked for in full, text has no more rows than this.
const MOST_ROWS: usize = 60;

pub fn text(odds: &Odds, by: &By, in_full: bool) -> String {
    let text = table(odds, by, Shown::to_string, number::percent, number::short).text("  ");
    let rows = if in_full { usize::MAX } else { MOST_ROWS };
    let mut lines = format!("The means for each value of {}\n", by.name);
    lines.extend(text.split_inclusive('\n').take(rows.saturating_add(1)));
    if by.rows.len() > rows {
        lines +=
            &format!("  and {}: --all shows them\n", counted(by.rows.len() - rows, "more row"));
    }
    lines
}

pub fn table(
    odds: &Odds,
    by: &By,
    value: fn(&Shown) -> String,
    probability: fn(&Number) -> String,
    mean: fn(&Number) -> String,
) -> Table {
    let others = by.others.iter().map(String::as_str);
    let mut table = Table::new([&by.name, "chance"].into_iter().chain(others));
    for row in &by.rows {
        let means = by.others.iter().map(|name| row.means.get(name).map(mean).unwrap_or_default());
        table.row([value(&row.value), probability(&row.probability)].into_iter().chain(means));
    }
    if by.lacks_endless {
        table.row([NEVER_ENDS.to_owned(), probability(&odds.never_ends)]);
    }
    table
}

pub fn chart(odds: &Odds, By { name, rows, others, .. }: &By) -> Chart {
    let numbers = rows.iter().all(|row| row.value.is_number());
    let x = match numbers {
        true => Axis::linear(name),
        false => Axis::names(name, rows.iter().map(|row| row.value.to_string())),
    };
    let title = format!("{}: means by {name}", odds.heading.title);
    let with_report = |chart: Chart, other: &String| {
        let points = rows.iter().enumerate().filter_map(|(position, row)| {
            let x = if numbers { row.value.to_f64() } else { position as f64 };
            Some((x, row.means.get(other)?.to_f64()))
        });
        if numbers { chart.line(other, points) } else { chart.bars(other, points) }
    };
    let blank = Chart::new(&title, x, Axis::linear("mean"));
    others.iter().fold(blank, with_report).subtitle(&subtitle(odds, []))
}
