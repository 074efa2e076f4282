//! The working of a small game, as a teacher would show it: a probability tree where the paths are
//! few, and otherwise a state diagram with one equation for each state.

mod diagram;
mod tree;

use dashu::rational::RBig;
use fairground_api::jobs::odds::Odds;
use fairground_api::working::Working;
use fairground_base::number;

use crate::odds::conclusion;
use crate::{heading, paragraphs};

pub fn text(odds: &Odds, working: &Working) -> String {
    let working = match working {
        Working::Tree(tree) => tree::text(tree),
        Working::Diagram(diagram) => diagram::text(diagram),
    };
    paragraphs([heading::text(&odds.heading), working, conclusion(odds)])
}

pub fn svg(odds: &Odds, working: &Working) -> String {
    match working {
        Working::Tree(tree) => tree::svg(tree, &odds.heading.title),
        Working::Diagram(diagram) => diagram::svg(diagram, odds),
    }
}

/// A number as it stands in a product.
fn factor(number: &RBig) -> String {
    let text = number::fraction(number);
    if *number < RBig::ZERO { format!("({text})") } else { text }
}
