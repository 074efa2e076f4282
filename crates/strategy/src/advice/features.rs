//! Figures that a person can work out from what they know, and that may be all that matters.

use dashu::integer::IBig;
use dashu::rational::RBig;

use crate::column::{Classes, Column};
use crate::term::Term;

/// With fewer values than this, a pattern in a number is as likely to be chance.
const MANY_VALUES: usize = 8;
const LARGEST_MODULUS: usize = 12;
/// Pairs are formed among this many numbers at most.
const MOST_PAIRED: usize = 5;

pub(super) fn derive(columns: &[Column]) -> Vec<Column> {
    let lists = columns.iter().filter(|column| column.varies() && column.is_list());
    let mut features: Vec<_> = lists.flat_map(of_list).collect();
    let is_rich = |column: &&Column| column.values.len() >= MANY_VALUES && column.is_numeric();
    let numbers: Vec<_> = columns.iter().filter(is_rich).take(MOST_PAIRED).collect();
    for (index, first) in numbers.iter().enumerate() {
        for second in &numbers[index + 1..] {
            features.push(paired(first, "+", second, |a, b| a + b));
            features.push(paired(first, "-", second, |a, b| a - b));
        }
    }
    for column in numbers {
        for modulus in 2..=LARGEST_MODULUS.min(column.values.len() / 3) {
            let divisor = RBig::from(modulus);
            features.push(column.map(format!("{} % {modulus}", column.name), |value| {
                let whole: IBig = (number(value) / &divisor).floor();
                Term::Number(number(value) - RBig::from(whole) * &divisor)
            }));
        }
    }
    features.retain(Column::varies);
    features
}

fn of_list(column: &Column) -> Vec<Column> {
    let named = |what: &str, measure: &dyn Fn(&[Term]) -> Option<Term>| {
        column.map(format!("{what}({})", column.name), |list| {
            measure(list.items()).unwrap_or(Term::Unknown)
        })
    };
    let mut features = vec![named("len", &|items| Some(Term::count(items.len())))];
    if column.is_move {
        features.push(named("last", &|items| items.last().cloned()));
        return features;
    }
    let mut most_alike = named("", &|items| {
        let copies = |item| items.iter().filter(|&other| other == item).count();
        items.iter().map(copies).max().map(Term::count)
    });
    most_alike.name = format!("the most alike in {}", column.name);
    features.push(most_alike);
    features.push(named("max", &|items| items.iter().max().cloned()));
    features.push(named("min", &|items| items.iter().min().cloned()));
    if column.values.iter().flat_map(Term::items).all(|item| item.number().is_some()) {
        features.push(named("sum", &|items| {
            Some(Term::Number(items.iter().fold(RBig::ZERO, |sum, item| sum + number(item))))
        }));
    }
    features
}

fn paired(first: &Column, sign: &str, second: &Column, join: fn(&RBig, &RBig) -> RBig) -> Column {
    let pairs = Classes::by(first.codes.len(), [first, second]);
    let mut values = vec![Term::Unknown; pairs.count];
    for (row, &pair) in pairs.of.iter().enumerate() {
        if values[pair as usize] == Term::Unknown {
            values[pair as usize] =
                Term::Number(join(number(first.get(row)), number(second.get(row))));
        }
    }
    Column::new(format!("{} {sign} {}", first.name, second.name), values, pairs.of)
}

fn number(term: &Term) -> &RBig {
    term.number().expect("the column is numeric")
}
