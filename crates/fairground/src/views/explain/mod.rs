//! The working of a small game, as a teacher would show it: a probability tree where the paths are
//! few, and otherwise a state diagram with one equation for each state.

mod diagram;
mod graph;
mod tree;

use dashu::rational::RBig;
use fairground_lang::Diagnostic;
use fairground_solve::{Number, Play};

use super::number;
use super::odds::{View, heading};
use diagram::Diagram;
use graph::Graph;
use tree::Tree;

pub struct Working {
    graph: Graph,
    form: Form,
}

enum Form {
    Tree(Tree),
    Diagram(Diagram),
}

impl Working {
    pub fn of(play: &Play) -> Result<Working, Diagnostic> {
        let graph = Graph::of(play)?;
        let form = match Tree::unfold(&graph, play.game().program()) {
            Some(tree) => Form::Tree(tree),
            None => Form::Diagram(Diagram::of(&graph)?),
        };
        Ok(Working { graph, form })
    }

    /// `view` must hold the means of the same game.
    pub fn text(&self, view: &View) -> String {
        let working = match &self.form {
            Form::Tree(tree) => tree.text(view),
            Form::Diagram(diagram) => diagram.text(&self.graph, view),
        };
        let blocks = [heading(view.program, view.play.as_deref()), working, view.conclusion()];
        blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub fn svg(&self, view: &View) -> String {
        match &self.form {
            Form::Tree(tree) => tree.svg(view),
            Form::Diagram(diagram) => diagram.svg(&self.graph, view),
        }
    }
}

/// The reports shown that have a mean: the index, the name and the mean.
fn means<'a>(view: &'a View) -> impl Iterator<Item = (usize, &'a str, &'a Number)> {
    view.reports.iter().filter_map(|&index| {
        let report = &view.odds.reports[index];
        Some((index, report.name.as_str(), report.mean.as_ref()?))
    })
}

/// A number as it stands in a product.
fn factor(number: &RBig) -> String {
    let text = number::fraction(number);
    if *number < RBig::ZERO { format!("({text})") } else { text }
}
