//! What a move is worth, and what it cost.

use fairground_base::{Number, number};

use super::Table;
use super::oracle::{Moment, Opinion};
use crate::views::strategy::{self, greatest, option_table};

pub(super) fn worth(table: &Table, moment: &Moment) -> String {
    consult(table, moment, |opinions| {
        let options = moment.options.iter().map(|option| table.program.show(option)).collect();
        let (shares, values): (Vec<_>, Vec<_>) =
            opinions.into_iter().map(|it| (Number::Exact(it.probability), it.value)).unzip();
        option_table(options, &shares, &values, table.program.secret.is_some())
    })
}

pub(super) fn cost(table: &Table, moment: &Moment, taken: usize) -> String {
    consult(table, moment, |opinions| {
        let show = |at: usize| table.program.show(&moment.options[at]);
        let values: Vec<_> = opinions.into_iter().map(|opinion| opinion.value).collect();
        let Some(best) = greatest(&values) else {
            return format!("  Best play never comes here, so {} has no price.", show(taken));
        };
        match strategy::cost(&values, best, taken) {
            cost if cost.is_zero() => format!("  Choosing {} cost nothing.", show(taken)),
            cost => format!(
                "  Choosing {} cost {} on average; {} was best.",
                show(taken),
                number::decimal(&cost),
                show(best)
            ),
        }
    })
}

/// A game that cannot be solved can still go on.
fn consult(table: &Table, moment: &Moment, reply: impl FnOnce(Vec<Opinion>) -> String) -> String {
    match moment.opinions(table.oracle) {
        Ok(opinions) => reply(opinions),
        Err(failure) => format!("  Best play is not known: {}.", failure.message),
    }
}
