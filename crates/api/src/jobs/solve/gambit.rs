//! Best play for a Gambit file.

use std::cell::OnceCell;
use std::sync::Arc;

use dashu::rational::RBig;
use fairground_base::{Diagnostic, Result};
use fairground_solve::Strategy;
use fairground_strategy::Sheet;
use fairground_tree::{InfoSetId, Precision, Solution, Tree};

use super::solved::{Solved, SolvedTree};
use super::{BestPlay, Comparison, Listing, PureStrategies, Request, part};
use crate::game::gambit;
use crate::{Effort, Host, Rules};

pub(super) fn solve(request: &Request, rules: &Rules, host: Host) -> Result<BestPlay> {
    let document = Arc::new(gambit::read(rules, host)?);
    let tree = &document.tree;
    request.player(tree.players())?;
    let play = |given: &Strategy| {
        let solution = best_play(tree, given, rules.effort, host);
        solution.map(|solution| SolvedTree::new(document.clone(), solution))
    };

    let (mut given, mut comparison) = (Strategy::default(), Comparison::default());
    let (sheet, is_plain) = (OnceCell::new(), rules.strategy.is_empty());
    if !is_plain {
        let sheet = sheet.get_or_init(|| Sheet::of_tree(tree));
        given = rules.given_on(sheet, host)?;
        let is_bound =
            |&player: &usize| sheet.situations_of(player).any(|at| given.get(at).is_some());
        let bound: Vec<_> = (0..tree.players().len()).filter(is_bound).collect();
        if !request.play_only {
            comparison = request.compare(&play(&Strategy::default())?, &bound, |player, _| {
                Ok(play(&part(&given, sheet.situations_of(player)))?.value_to(player))
            })?;
        }
        if let Some(replier) = comparison.replier {
            given = part(&given, sheet.situations_of(1 - replier));
        }
    }
    let mut best =
        request.answer(Listing::new(Arc::new(play(&given)?), given, sheet), comparison)?;
    best.title = document.title.clone();
    if let Some(label) = &request.when {
        best.strategy.restrict(format!("the label fits {label:?}"), labelled(tree, label))?;
    } else if is_plain && request.pure {
        best.pure = PureStrategies::of(tree, best.strategy.sheet());
    }
    Ok(best)
}

fn best_play(tree: &Tree, given: &Strategy, effort: Effort, host: Host) -> Result<Solution> {
    let precision = match effort.approx {
        Some(error) => Precision::Approximate(error),
        None if effort.exact => Precision::Exact,
        None => Precision::Default,
    };
    let mix = |set: InfoSetId| {
        let mix = given.get(set.index())?;
        let mut all = vec![RBig::ZERO; tree.info_set(set).actions().len()];
        mix.into_iter().for_each(|(action, probability)| all[action] = probability);
        Some(all)
    };
    let fixed: Vec<_> =
        tree.info_sets().filter_map(|set| Some((set.id(), mix(set.id())?))).collect();
    let narrowed = (!fixed.is_empty()).then(|| tree.with_given(mix)).transpose();
    let narrowed = narrowed.map_err(|error| Diagnostic::limit(error.to_string()))?;
    let mut solution = narrowed.as_ref().unwrap_or(tree).solve(precision, host.progress)?;
    for (set, mix) in fixed {
        solution.profile.set(set, &mix).expect("a strategy's probabilities add up to 1");
    }
    Ok(solution)
}

/// The information sets with this very label or, if there are none, with it in their label.
fn labelled(tree: &Tree, wanted: &str) -> Vec<bool> {
    let is_whole = tree.info_sets().any(|set| set.label() == wanted);
    let fits = |label: &str| if is_whole { label == wanted } else { label.contains(wanted) };
    tree.info_sets().map(|set| fits(set.label())).collect()
}
