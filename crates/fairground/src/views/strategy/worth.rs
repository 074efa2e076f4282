//! Comparing what options are worth.

use fairground_base::{Number, number};

use crate::views::table::Table;

/// The first of the greatest values. There is none if none is defined.
pub fn greatest(values: &[Number]) -> Option<usize> {
    let defined = (0..values.len()).rev().filter(|&at| values[at] != Number::Undefined);
    defined.max_by(|&a, &b| match (values[a].exact(), values[b].exact()) {
        (Some(a), Some(b)) => a.cmp(b),
        _ => values[a].to_f64().total_cmp(&values[b].to_f64()),
    })
}

/// `best - own`, with what is known of its error.
pub fn shortfall(best: &Number, own: &Number) -> Number {
    let value = best.to_f64() - own.to_f64();
    match (best, own, best.error().zip(own.error())) {
        (Number::Exact(best), Number::Exact(own), _) => Number::Exact(best - own),
        _ if value.is_nan() => Number::Undefined,
        (Number::Infinite(sign), ..) => Number::Infinite(*sign),
        (_, Number::Infinite(sign), _) => Number::Infinite(-*sign),
        (.., Some((one, other))) => {
            let rounding = (best.to_f64().abs() + own.to_f64().abs()) * f64::EPSILON;
            Number::Bounded { value, error: (one + other + rounding).next_up() }
        }
        (.., None) => Number::Unknown(value),
    }
}

/// What one option gives away beside the `best`. Errors cancel where they are the same option.
pub fn cost(values: &[Number], best: usize, option: usize) -> Number {
    if option == best { Number::ZERO } else { shortfall(&values[best], &values[option]) }
}

/// How often each option is played, what it wins, and what it costs beside the best.
pub fn option_table(
    options: Vec<String>,
    probabilities: &[Number],
    values: &[Number],
    is_hidden: bool,
) -> String {
    let best = greatest(values);
    let wins = if is_hidden { "wins in the round" } else { "wins from here" };
    let more = best.map(|_| [wins, "costs"]);
    let mut table = Table::new(["option", "played"].into_iter().chain(more.into_iter().flatten()));
    for (at, (option, probability)) in options.into_iter().zip(probabilities).enumerate() {
        let figures = best.map(|best| [&values[at], &cost(values, best, at)].map(number::decimal));
        let start = [option, number::percent(probability)];
        table.row(start.into_iter().chain(figures.into_iter().flatten()));
    }
    table.left(0).text("  ")
}
