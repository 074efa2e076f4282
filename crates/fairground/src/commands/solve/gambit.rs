//! `solve` for Gambit's files.

use std::io::Read;
use std::path::Path;

use dashu::rational::RBig;
use fairground_base::words::printable;
use fairground_base::{Diagnostic, Text, decode};
use fairground_solve::Strategy;
use fairground_strategy::Sheet;
use fairground_tree::gambit::{self, Document};
use fairground_tree::{InfoSetId, Precision, Solution, Tree};
use flate2::bufread::MultiGzDecoder;

use super::{Args, Comparison};
use crate::failure::{Outcome, Status};
use crate::rules::Rules;
use crate::views::strategy::{Solved, SolvedTree, View, part, pure_table};
use crate::{files, progress};

/// For a file, and for what it unpacks to.
const MAX_BYTES: u64 = 512 << 20;
const GZIP_START: [u8; 2] = [0x1f, 0x8b];

pub fn is_file(name: &str) -> bool {
    let ending = Path::new(name).extension().unwrap_or_default();
    ["efg", "nfg", "gz"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

pub fn read(rules: &Rules) -> Outcome<Document> {
    let name = &rules.game;
    if !rules.flags.set.is_empty() {
        return Err(Diagnostic::error("a Gambit file has no parameters").hint("leave out `--set`"));
    }
    if rules.flags.has_strategy_functions() {
        return Err(Diagnostic::error("a Gambit file takes strategies only from strategy files")
            .hint("`solve --save` writes one to start from"));
    }
    let mut bytes = files::read_bytes(Path::new(name), MAX_BYTES)?;
    if bytes.starts_with(&GZIP_START) {
        bytes = unpacked(name, &bytes)?;
    }
    let text = decode(&bytes);
    gambit::read(&text).map_err(|error| error.within(Text::new(name, text)))
}

fn unpacked(name: &str, packed: &[u8]) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    (MultiGzDecoder::new(packed).take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::error(format!("cannot unpack {name}: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = format!("{name} unpacks to more than the size limit of {MAX_BYTES} bytes");
        return Err(Diagnostic::limit(message));
    }
    Ok(bytes)
}

pub(super) fn solve(args: &Args) -> Outcome {
    let document = read(&args.rules)?;
    let (tree, flags) = (&document.tree, &args.rules.flags);
    args.player(tree.players())?;
    let notes: Vec<_> = document.notes.iter().map(|note| format!("Note: {note}.")).collect();
    let sheet = (args.needs_sheet() || !flags.strategy.is_empty()).then(|| Sheet::of_tree(tree));
    let play = |given: &Strategy| {
        best_play(args, tree, given).map(|solution| SolvedTree::new(tree, solution, &notes))
    };

    let (mut given, mut comparison) = (Strategy::default(), Comparison::default());
    if let Some(sheet) = sheet.as_ref().filter(|_| !flags.strategy.is_empty()) {
        given = flags.given_on(sheet)?;
        let is_bound =
            |&player: &usize| sheet.situations_of(player).any(|at| given.get(at).is_some());
        let bound: Vec<_> = (0..tree.players().len()).filter(is_bound).collect();
        comparison = args.compare(&play(&Strategy::default())?, &bound, |player, _| {
            Ok(play(&part(&given, sheet.situations_of(player)))?.value_to(player))
        })?;
        if let Some(replier) = comparison.replier {
            given = part(&given, sheet.situations_of(1 - replier));
        }
    }
    let solved = play(&given)?;
    let mut view = View::new(&solved, sheet.as_ref());
    view.given = Some(&given);
    view.heading = document.title.lines().map(|line| printable(line) + "\n").collect();
    view.when = args.when.as_deref().map(|wanted| labelled(tree, wanted));
    let wants_table = args.prints_words() && args.when.is_none() && flags.strategy.is_empty();
    if let Some(sheet) = view.sheet.filter(|_| wants_table) {
        view.footing = pure_table(tree, sheet).unwrap_or_default();
    }
    args.deliver(view, comparison).map(|()| Status::Done)
}

fn best_play(args: &Args, tree: &Tree, given: &Strategy) -> Outcome<Solution> {
    let precision = match args.rules.flags.approx {
        Some(error) => Precision::Approximate(error),
        None if args.rules.flags.exact => Precision::Exact,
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
    let open = narrowed.as_ref().unwrap_or(tree);
    let mut solution = progress::showing(None, |progress| open.solve(precision, progress))
        .expect("the work is never cancelled");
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
