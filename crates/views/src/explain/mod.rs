//! The working of a small game, as a teacher would show it: a probability tree where the paths are
//! few, and otherwise a state diagram with one equation for each state.

mod diagram;
mod tree;

use dashu::rational::RBig;
use fairground_api::jobs::odds::Odds;
use fairground_api::working::Working;
use fairground_base::{Number, Result, number};
use fairground_lang::Program;

use crate::odds::conclusion;
use crate::{heading, paragraphs};
use diagram::Diagram;
use tree::Tree;

struct View<'a> {
    program: &'a Program,
    reports: &'a [usize],
    odds: &'a Odds,
}

pub fn text(odds: &Odds, Working { graph, program, reports }: &Working) -> Result<String> {
    let view = &View { program, reports, odds };
    let working = match Tree::unfold(graph, program) {
        Some(tree) => tree.text(view),
        None => Diagram::of(graph)?.text(graph, view),
    };
    Ok(paragraphs([heading::text(&odds.heading), working, conclusion(odds)]))
}

pub fn svg(odds: &Odds, Working { graph, program, reports }: &Working) -> Result<String> {
    let view = &View { program, reports, odds };
    Ok(match Tree::unfold(graph, program) {
        Some(tree) => tree.svg(view),
        None => Diagram::of(graph)?.svg(graph, view),
    })
}

/// The reports shown that have a mean: the index, the name and the mean.
fn means<'a>(view: &'a View) -> impl Iterator<Item = (usize, &'a str, &'a Number)> {
    view.reports.iter().filter_map(|&index| {
        let name = &view.program.reports[index].name;
        Some((index, name.as_str(), view.odds.reports[name].mean.as_ref()?))
    })
}

/// A number as it stands in a product.
fn factor(number: &RBig) -> String {
    let text = number::fraction(number);
    if *number < RBig::ZERO { format!("({text})") } else { text }
}
