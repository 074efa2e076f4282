//! A strategy in plain words.

mod action;
mod digest;
mod features;
mod plan;
mod prose;
mod words;

use std::cmp::Reverse;

use fairground_solve::Strategy;

use crate::sheet::{Decision, Sheet};
use plan::Plan;
use prose::Prose;

/// A passage no longer than this is never shortened.
const SHORT_PASSAGE: usize = 12;

/// What is played at one `choose`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// Who chooses, and where.
    pub heading: String,
    /// Sentences and tables, wrapped to fit a terminal.
    pub lines: Vec<String>,
    /// Whether it covers every situation, or only remarks on them.
    pub is_complete: bool,
}

/// Some situations, and the words that pick them out.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub condition: &'a str,
    /// For each situation.
    pub holds: &'a [bool],
}

struct Draft<'s> {
    players: Vec<usize>,
    decision: &'s Decision,
    plan: Plan,
    lines: Vec<String>,
    is_complete: bool,
}

impl Sheet {
    /// What the strategy does at each `choose` where some situation is `wanted`. It is true of all
    /// the situations there, or of those in the `scope`, which the heading then names. Until the
    /// whole has about `most_lines`, the longest passages give way to remarks.
    pub fn advice(
        &self,
        strategy: &Strategy,
        wanted: &dyn Fn(usize) -> bool,
        scope: Option<Scope>,
        most_lines: usize,
    ) -> Vec<Passage> {
        let is_wanted = |it: &&Decision| it.situations.iter().any(|&at| wanted(at as usize));
        let drafts = self.decisions.iter().filter(is_wanted).filter_map(|decision| {
            let played = decision.played(strategy, &|at| scope.is_none_or(|it| it.holds[at]));
            let plan = (!played.rows.is_empty()).then(|| Plan::find(decision, &played))?;
            let blocks =
                Prose::new(&plan, self.is_hidden).blocks(usize::MAX, most_lines.max(SHORT_PASSAGE));
            let (players, lines) = (vec![decision.player], blocks.concat());
            Some(Draft { players, decision, plan, lines, is_complete: true })
        });
        let mut drafts: Vec<_> = drafts.collect();
        let mut total: usize = drafts.iter().map(|draft| draft.lines.len()).sum();
        let mut longest_first: Vec<_> = drafts.iter_mut().collect();
        longest_first.sort_by_key(|draft| Reverse(draft.lines.len()));
        for draft in longest_first {
            if total > most_lines && draft.lines.len() > SHORT_PASSAGE {
                let remarks = digest::digest(&draft.plan, &Prose::new(&draft.plan, self.is_hidden));
                total = total - draft.lines.len() + remarks.len();
                (draft.lines, draft.is_complete) = (remarks, false);
            }
        }
        let within = scope.map(|it| format!(", where {}", it.condition)).unwrap_or_default();
        let passages = joined(drafts).into_iter().map(|draft| Passage {
            heading: self.heading(&draft.players, draft.decision) + &within,
            lines: draft.lines,
            is_complete: draft.is_complete,
        });
        passages.collect()
    }
}

/// Players of whom the same is said at one `choose` share a passage.
fn joined(drafts: Vec<Draft>) -> Vec<Draft> {
    let place = |draft: &Draft| draft.decision.choose.as_ref().map(|choose| choose.ordinal);
    let mut kept: Vec<Draft> = Vec::new();
    for draft in drafts {
        match kept.iter_mut().find(|it| place(it) == place(&draft) && it.lines == draft.lines) {
            Some(twin) => twin.players.extend(draft.players),
            None => kept.push(draft),
        }
    }
    kept
}
