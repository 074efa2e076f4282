//! The probability tree: multiply along each path, then add up the paths.

use fairground_api::working::{Branch, Sum, Tip, Tree};
use fairground_base::number;
use fairground_base::words::printable;
use maud::html;

use super::factor;
use crate::chart::{self, COLOURS, FAINT_INK, fitted, text_width};
use crate::table::Table;

/// The lines that join a branch to the tree.
fn stem(tree: &Tree, index: usize, is_own: bool) -> String {
    let parent = tree.branches[index].parent;
    let piece = match (tree.children(parent).last() == Some(index), is_own) {
        _ if index == 0 => return String::new(),
        (false, true) => "├─ ",
        (true, true) => "└─ ",
        (false, false) => "│  ",
        (true, false) => "   ",
    };
    stem(tree, parent, false) + piece
}

pub fn text(tree: &Tree) -> String {
    let mut table = Table::new(["", "path"].into_iter().chain(tree.reports.iter().map(|it| &**it)));
    for (index, branch) in tree.branches.iter().enumerate() {
        let mut line = stem(tree, index, true);
        if index > 0 {
            line += &format!("{} ({})", branch.outcome, number::fraction(&branch.probability));
        }
        let path = number::fraction(&branch.path);
        match &branch.tip {
            Tip::Question(question) if index == 0 => table.row([printable(question)]),
            Tip::Question(question) => table.row([format!("{line}, then {}", printable(question))]),
            Tip::Discarded => table.row([format!("{line}, discarded"), path]),
            Tip::End(values) => table.row([&line, &path].into_iter().chain(values)),
        }
    }
    let mut text = "Multiply the chances along each path.\n\n".to_owned() + &table.text("  ");
    if let Some(first) = tree.sums.first() {
        let division = match first.kept {
            Some(_) => ",\nthen divide by the chance of the paths that are kept",
            None => "",
        };
        text += &format!(
            "\nAdd up the paths to each value, and weigh it by that chance{division}.\n\n"
        );
    }
    text + &tree.sums.iter().map(sum).collect::<String>()
}

/// `mean(x) = 1/3 × 1 + 2/3 × 4 = 3`
fn sum(Sum { report, chances, kept, mean }: &Sum) -> String {
    let terms = chances.iter().map(|(value, p)| format!("{} × {}", factor(p), factor(value)));
    let lines: Vec<_> = terms.collect::<Vec<_>>().chunks(6).map(|line| line.join(" + ")).collect();
    let mut sum = lines.join("\n    + ");
    if let Some(kept) = kept {
        sum = format!("({sum}) ÷ {}", factor(kept));
    }
    format!("  mean({report}) = {sum} = {}\n", number::text(mean))
}

pub fn svg(tree: &Tree, title: &str) -> String {
    const ROW: f64 = 40.0;
    const TOP: f64 = 78.0;
    const MARGIN: f64 = 20.0;
    let label = |branch: &Branch| {
        format!("{}: {}", fitted(&branch.outcome, 150.0), number::fraction(&branch.probability))
    };
    let tip = |branch: &Branch| match &branch.tip {
        Tip::Question(question) => fitted(&printable(question), 190.0),
        Tip::Discarded => "discarded".into(),
        Tip::End(values) => {
            let each = tree.reports.iter().zip(values).map(|(name, it)| format!("{name} = {it}"));
            fitted(&each.collect::<Vec<_>>().join(", "), 460.0)
        }
    };
    let asks = |branch: &Branch| matches!(branch.tip, Tip::Question(_));
    let box_width =
        |branch: &Branch| if asks(branch) { text_width(&tip(branch)) + 12.0 } else { 0.0 };

    // Leaves take a row each, and a question stands midway between its first and last answer.
    let mut rows = (0..tree.leaves().count()).rev();
    let mut ys = vec![0.0f64; tree.branches.len()];
    for index in (0..tree.branches.len()).rev() {
        ys[index] = match (tree.children(index).next(), tree.children(index).last()) {
            (Some(first), Some(last)) => ys[first].midpoint(ys[last]),
            _ => TOP + ROW * rows.next().unwrap_or(0) as f64,
        };
    }
    let mut xs = vec![MARGIN; tree.branches.len()];
    for (index, branch) in tree.branches.iter().enumerate().skip(1) {
        let labels = tree.children(branch.parent).map(|i| text_width(&label(&tree.branches[i])));
        let reach = box_width(&tree.branches[branch.parent]) + labels.fold(0.0, f64::max);
        xs[index] = xs[branch.parent] + reach + 36.0;
    }
    let right = xs.iter().copied().fold(0.0, f64::max) + 8.0;
    let widest = |text: &dyn Fn(&Branch) -> String| {
        tree.leaves().map(|leaf| text_width(&text(leaf))).fold(0.0, f64::max)
    };
    let results = right + widest(&|leaf| number::fraction(&leaf.path)) + 16.0;
    let heading = format!("{title}: every path and its chance");
    let body = html! {
        text x=(MARGIN) y="32" font-size="16" font-weight="bold" { (printable(&heading)) }
        @for (index, branch) in tree.branches.iter().enumerate() {
            @let (x, y, parent) = (xs[index], ys[index], branch.parent);
            @if index > 0 {
                @let from = xs[parent] + box_width(&tree.branches[parent]);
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
    chart::document(&heading, width, TOP + ROW * tree.leaves().count() as f64 - 10.0, body)
}
