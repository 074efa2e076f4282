//! A few true remarks on a plan that is too long to read.

use std::cmp::Reverse;

use fairground_base::words::listed;

use super::plan::Plan;
use super::prose::{Prose, wrapped};
use crate::rules::Test;

const MOST_ACTIONS: usize = 3;
const MOST_CERTAINTIES: usize = 3;
const EXAMPLE_LINES: usize = 7;
/// A remark must cover at least one in this many situations.
const WORTH_SAYING: usize = 20;

pub(super) fn digest(plan: &Plan, prose: &Prose) -> Vec<String> {
    let mut is_used = vec![false; plan.columns.len()];
    plan.rules.leaves(|path, _| path.iter().for_each(|test| is_used[test.column] = true));
    let used: Vec<_> = (0..is_used.len()).filter(|&at| is_used[at]).collect();
    let names = listed(used.iter().map(|&at| plan.columns[at].name.clone()), "and");

    let mut lines =
        wrapped(&format!("Too long to list: it depends on {names}.{}", shares(plan, prose)));
    lines.extend(certainties(plan, prose, &used));
    let mut examples: Vec<Vec<String>> = Vec::new();
    // The fewest conditions come first. A part of a table would be false, since its "otherwise"
    // would cover the rest.
    for block in
        (1..=used.len()).flat_map(|conditions| prose.blocks(conditions, 20 * EXAMPLE_LINES))
    {
        if examples.concat().len() + block.len() <= EXAMPLE_LINES && !examples.contains(&block) {
            examples.push(block);
        }
    }
    if !examples.is_empty() {
        lines.push("For example:".into());
        lines.extend(examples.concat().into_iter().map(|line| format!("  {line}")));
    }
    lines
}

/// The plain actions that are taken in most situations.
fn shares(plan: &Plan, prose: &Prose) -> String {
    let mut counts: Vec<_> = (0..plan.actions.len() as u32).map(|label| (label, 0)).collect();
    plan.labels.iter().for_each(|&label| counts[label as usize].1 += 1);
    let all = plan.labels.len();
    counts.retain(|&(label, n)| n * WORTH_SAYING >= all && plan.actions[label as usize].is_plain());
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let shares = counts.iter().take(MOST_ACTIONS).map(|&(label, count)| {
        format!("{} in {}%", prose.action(label), ((200 * count + all) / (2 * all)).min(99))
    });
    match listed(shares, "and") {
        shares if shares.is_empty() => shares,
        shares => format!(" The choice is {shares} of the situations."),
    }
}

/// The widest ranges at either end of a number in which nothing else matters.
fn certainties(plan: &Plan, prose: &Prose, used: &[usize]) -> Vec<String> {
    let mut found = Vec::new();
    for &at in used.iter().filter(|&&at| plan.columns[at].is_numeric()) {
        let column = &plan.columns[at];
        // For each value: its label if it has only one, and its number of rows.
        let mut values = vec![(None, 0); column.values.len()];
        for (&code, &label) in column.codes.iter().zip(&plan.labels) {
            let (only, rows) = &mut values[code as usize];
            *only = (*rows == 0 || *only == Some(label)).then_some(label);
            *rows += 1;
        }
        let mut runs = values.chunk_by(|a, b| a.0 == b.0);
        let (first, last) = (runs.next().map(|run| (0, run)), runs.next_back());
        for (start, run) in first.into_iter().chain(last.map(|run| (values.len() - run.len(), run)))
        {
            let rows: usize = run.iter().map(|value| value.1).sum();
            if let Some(label) = run[0].0.filter(|_| rows * WORTH_SAYING >= plan.labels.len()) {
                found.push((rows, at, start as u32..(start + run.len()) as u32, label));
            }
        }
    }
    found.sort_by_key(|&(rows, ..)| Reverse(rows));
    let sentences = found.iter().take(MOST_CERTAINTIES).flat_map(|(_, column, codes, label)| {
        let test = Test { column: *column, codes: std::slice::from_ref(codes) };
        prose.sentence(&[test], &prose.action(*label))
    });
    sentences.collect()
}
