//! The probability tree: multiply along each path, then add up the paths.

use std::collections::BTreeMap;

use dashu::rational::RBig;
use fairground_api::working::{Edge, Graph, Node};
use fairground_base::words::printable;
use fairground_base::{Number, number};
use fairground_lang::program::Reading;
use fairground_lang::{Program, Value};
use maud::html;

use super::{View, factor, means};
use crate::chart::{self, COLOURS, FAINT_INK, fitted, text_width};
use crate::table::Table;

const MOST_PATHS: usize = 64;
const MOST_DEPTH: usize = 16;

/// The branches in reading order, each before those that grow from it. The first is the root.
pub struct Tree(Vec<Branch>);

struct Branch {
    parent: usize,
    depth: usize,
    outcome: String,
    probability: RBig,
    /// The probability of the whole way here.
    path: RBig,
    tip: Tip,
}

enum Tip {
    Question(String),
    /// With the value of each report.
    End(Vec<Value>),
    Discarded,
}

impl Tree {
    /// There is none if the paths are too many or too long, or if one never ends.
    pub fn unfold(graph: &Graph, program: &Program) -> Option<Tree> {
        let mut tree = Tree(vec![]);
        tree.grow(graph, program, &graph.start, None, &vec![Value::ZERO; program.tallies])?;
        Some(tree)
    }

    fn grow(
        &mut self,
        graph: &Graph,
        program: &Program,
        edge: &Edge,
        parent: Option<usize>,
        tallies: &[Value],
    ) -> Option<()> {
        let tallies: Vec<_> = tallies.iter().zip(&edge.gains).map(|(a, b)| a.plus(b)).collect();
        let tip = match &graph.nodes[edge.to] {
            Node::Event { question, .. } => Tip::Question(printable(question)),
            Node::End(results) => {
                let values = program.reports.iter().map(|report| match report.reading {
                    Reading::Final(index) => results[index].clone(),
                    Reading::Tally(tally) => tallies[tally].clone(),
                });
                Tip::End(values.collect())
            }
            Node::Discarded => Tip::Discarded,
            Node::Endless => return None,
        };
        let above = parent.map(|parent| &self.0[parent]);
        let branch = Branch {
            parent: parent.unwrap_or(0),
            depth: above.map_or(0, |above| above.depth + 1),
            outcome: above.map(|_| edge.label(program)).unwrap_or_default(),
            probability: edge.probability.clone(),
            path: above.map_or(RBig::ONE, |above| &above.path * &edge.probability),
            tip,
        };
        if branch.depth > MOST_DEPTH || self.leaves().count() == MOST_PATHS {
            return None;
        }
        self.0.push(branch);
        let here = Some(self.0.len() - 1);
        graph
            .edges(edge.to)
            .iter()
            .try_for_each(|next| self.grow(graph, program, next, here, &tallies))
    }

    fn leaves(&self) -> impl Iterator<Item = &Branch> {
        self.0.iter().filter(|branch| !matches!(branch.tip, Tip::Question(_)))
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (parent + 1..self.0.len()).filter(move |&index| self.0[index].parent == parent)
    }

    /// The lines that join a branch to the tree.
    fn stem(&self, index: usize, is_own: bool) -> String {
        let parent = self.0[index].parent;
        let piece = match (self.children(parent).last() == Some(index), is_own) {
            _ if index == 0 => return String::new(),
            (false, true) => "├─ ",
            (true, true) => "└─ ",
            (false, false) => "│  ",
            (true, false) => "   ",
        };
        self.stem(parent, false) + piece
    }

    pub fn text(&self, view: &View) -> String {
        let names = view.reports.iter().map(|&index| view.program.reports[index].name.as_str());
        let mut table = Table::new(["", "path"].into_iter().chain(names));
        for (index, branch) in self.0.iter().enumerate() {
            let mut line = self.stem(index, true);
            if index > 0 {
                line += &format!("{} ({})", branch.outcome, number::fraction(&branch.probability));
            }
            let path = number::fraction(&branch.path);
            match &branch.tip {
                Tip::Question(question) if index == 0 => table.row([question]),
                Tip::Question(question) => table.row([format!("{line}, then {question}")]),
                Tip::Discarded => table.row([format!("{line}, discarded"), path]),
                Tip::End(values) => {
                    let values = view.reports.iter().map(|&i| view.program.show(&values[i]));
                    table.row([line, path].into_iter().chain(values));
                }
            }
        }
        let sums: String =
            means(view).map(|(i, name, mean)| self.sum(view, i, name, mean)).collect();
        let mut text = "Multiply the chances along each path.\n\n".to_owned() + &table.text("  ");
        if !sums.is_empty() {
            let division = match view.program.given {
                Some(_) => ",\nthen divide by the chance of the paths that are kept",
                None => "",
            };
            text += &format!(
                "\nAdd up the paths to each value, and weigh it by that chance{division}.\n\n"
            );
        }
        text + &sums
    }

    /// `mean(x) = 1/3 × 1 + 2/3 × 4 = 3`
    fn sum(&self, view: &View, report: usize, name: &str, mean: &Number) -> String {
        let mut chances = BTreeMap::<RBig, RBig>::new();
        for leaf in self.leaves() {
            if let Tip::End(values) = &leaf.tip {
                *chances.entry(values[report].to_ratio()).or_default() += &leaf.path;
            }
        }
        let terms = chances.iter().map(|(value, p)| format!("{} × {}", factor(p), factor(value)));
        let lines: Vec<_> =
            terms.collect::<Vec<_>>().chunks(6).map(|line| line.join(" + ")).collect();
        let mut sum = lines.join("\n    + ");
        if view.program.given.is_some() {
            let kept = chances.values().fold(RBig::ZERO, |sum, p| sum + p);
            sum = format!("({sum}) ÷ {}", factor(&kept));
        }
        format!("  mean({name}) = {sum} = {}\n", number::text(mean))
    }

    pub fn svg(&self, view: &View) -> String {
        const ROW: f64 = 40.0;
        const TOP: f64 = 78.0;
        const MARGIN: f64 = 20.0;
        let label = |branch: &Branch| {
            format!("{}: {}", fitted(&branch.outcome, 150.0), number::fraction(&branch.probability))
        };
        let tip = |branch: &Branch| match &branch.tip {
            Tip::Question(question) => fitted(question, 190.0),
            Tip::Discarded => "discarded".into(),
            Tip::End(values) => {
                let value = |&i: &usize| {
                    format!("{} = {}", view.program.reports[i].name, view.program.show(&values[i]))
                };
                fitted(&view.reports.iter().map(value).collect::<Vec<_>>().join(", "), 460.0)
            }
        };
        let asks = |branch: &Branch| matches!(branch.tip, Tip::Question(_));
        let box_width =
            |branch: &Branch| if asks(branch) { text_width(&tip(branch)) + 12.0 } else { 0.0 };

        // Leaves take a row each, and a question stands midway between its first and last answer.
        let mut rows = (0..self.leaves().count()).rev();
        let mut ys = vec![0.0f64; self.0.len()];
        for index in (0..self.0.len()).rev() {
            ys[index] = match (self.children(index).next(), self.children(index).last()) {
                (Some(first), Some(last)) => ys[first].midpoint(ys[last]),
                _ => TOP + ROW * rows.next().unwrap_or(0) as f64,
            };
        }
        let mut xs = vec![MARGIN; self.0.len()];
        for (index, branch) in self.0.iter().enumerate().skip(1) {
            let labels = self.children(branch.parent).map(|i| text_width(&label(&self.0[i])));
            let reach = box_width(&self.0[branch.parent]) + labels.fold(0.0, f64::max);
            xs[index] = xs[branch.parent] + reach + 36.0;
        }
        let right = xs.iter().copied().fold(0.0, f64::max) + 8.0;
        let widest = |text: &dyn Fn(&Branch) -> String| {
            self.leaves().map(|leaf| text_width(&text(leaf))).fold(0.0, f64::max)
        };
        let results = right + widest(&|leaf| number::fraction(&leaf.path)) + 16.0;
        let heading = format!("{}: every path and its chance", view.odds.heading.title);
        let body = html! {
            text x=(MARGIN) y="32" font-size="16" font-weight="bold" { (printable(&heading)) }
            @for (index, branch) in self.0.iter().enumerate() {
                @let (x, y, parent) = (xs[index], ys[index], branch.parent);
                @if index > 0 {
                    @let from = xs[parent] + box_width(&self.0[parent]);
                    @let to = if asks(branch) { x } else { right - 8.0 };
                    path fill="none" stroke=(FAINT_INK)
                        d={ "M" (from) " " (ys[parent]) "c14 0 10 " (y - ys[parent]) " 24 " (y - ys[parent]) "H" (to) } {}
                    text x=(from + 28.0) y=(y - 6.0) { (label(branch)) }
                }
                @if asks(branch) {
                    rect x=(x) y=(y - 12.0) width=(box_width(branch)) height="24" rx="6" fill=(COLOURS[0]) {}
                    text x=(x + box_width(branch) / 2.0) y=(y + 4.0) text-anchor="middle" fill="white" { (tip(branch)) }
                } @else {
                    text x=(right) y=(y + 4.0) font-weight="bold" { (number::fraction(&branch.path)) }
                    text x=(results) y=(y + 4.0) { (tip(branch)) }
                }
            }
        };
        let width = (results + widest(&tip)).max(1.3 * text_width(&heading)) + MARGIN;
        chart::document(&heading, width, TOP + ROW * self.leaves().count() as f64 - 10.0, body)
    }
}
