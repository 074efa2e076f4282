//! Solves a game at every setting of some parameters, in parallel.

use std::sync::atomic::{AtomicU64, Ordering};

use fairground_base::words::counted;
use fairground_base::{Diagnostic, Number, Progress};
use fairground_lang::{Program, Source};
use fairground_solve::{Detail, Odds, Questions};
use rayon::prelude::*;

use super::vary;
use crate::failure::{Outcome, Status};
use crate::progress;
use crate::rules::{self, Rules};
use crate::views::sweep::{Parameter, Point, Sweep};

#[derive(clap::Args)]
pub struct Grid {
    #[command(flatten)]
    pub rules: Rules,
    /// A parameter and its values: a range (n=2..20), one with a step (p=0..1:0.05) or a list
    /// (n=1,2,5) (repeatable)
    #[arg(long, value_name = "NAME=VALUES", required = true)]
    pub vary: Vec<String>,
}

/// The number in each column, and whether the setting meets a target.
type Measures = (Vec<Number>, Option<bool>);

/// What to work out at each setting.
pub struct Query {
    /// What messages call the claims.
    pub flag: &'static str,
    /// These take the place of the rules' own.
    pub claims: Vec<String>,
    pub detail: Detail,
    pub columns: Vec<String>,
}

impl Grid {
    /// Runs `work` under a progress bar as long as the grid.
    pub fn showing<T>(
        &self,
        program: &Program,
        work: impl FnOnce(Progress) -> Outcome<T>,
    ) -> Outcome<T> {
        let settings = Parameter::settings(&vary::parameters(&self.vary, program)?);
        progress::showing(Some(settings as u64), work)
    }

    /// Settings that cannot be solved are left out, and the second result is then the failure of
    /// the first of them.
    pub fn solve<'a>(
        &self,
        program: &'a Program,
        Query { flag, claims, detail, columns }: Query,
        progress: Progress,
        measure: impl Fn(&Program, &Odds) -> Measures + Sync,
    ) -> Outcome<(Sweep<'a>, Outcome)> {
        let (parameters, play) =
            (vary::parameters(&self.vary, program)?, self.rules.flags.manner_of_play(program));
        let mut sweep =
            Sweep { program, play, parameters, columns, points: vec![], warnings: vec![] };
        let source =
            claims.iter().fold(program.source.clone(), |all, claim| all.claim(flag, claim));
        rules::compile(&source)?;

        let done = AtomicU64::new(0);
        let goes_on = || progress("settings", done.load(Ordering::Relaxed));
        let solve = |index| {
            let setting = sweep.setting(index);
            let mut rules = self.rules.clone();
            rules.flags.set.extend(sweep.assignments(&setting));
            let source = sweep.assignments(&setting).fold(source.clone(), |all, one| all.set(&one));
            let solved = odds(&rules, &source, claims.len(), detail, &goes_on);
            done.fetch_add(1, Ordering::Relaxed);
            let (program, odds) = solved?;
            let (values, meets) = measure(&program, &odds);
            let params = program.params.into_iter().map(|(_, value)| value).collect();
            let never_ends = odds.may_never_end.then_some(odds.never_ends);
            Ok((Point { setting, params, values, meets, never_ends }, odds.warnings))
        };
        let all = (0..Parameter::settings(&sweep.parameters)).into_par_iter();
        let solved: Option<Vec<Outcome<_>>> =
            all.map(|index| goes_on().then(|| solve(index))).collect();
        let solved = solved.ok_or_else(|| Diagnostic::limit("cancelled"))?;

        let mut failures: Vec<(usize, Diagnostic)> = vec![];
        for (index, solved) in solved.into_iter().enumerate() {
            match solved {
                Ok((point, warnings)) => sweep.add(point, warnings),
                Err(failure) => failures.push((index, failure)),
            }
        }
        let others = counted(failures.len().saturating_sub(1), "other setting");
        let others =
            if failures.len() > 1 { format!("; {others} failed too") } else { String::new() };
        let first = failures.into_iter().next().map(|(index, failure)| {
            failure.note(format!("this is with {}{others}", sweep.describe(&sweep.setting(index))))
        });
        match first {
            Some(failure) if sweep.points.is_empty() => Err(failure),
            first => Ok((sweep, first.map_or(Ok(Status::Done), Err))),
        }
    }
}

/// Only the last `claims` claims are kept.
fn odds(
    rules: &Rules,
    source: &Source,
    claims: usize,
    detail: Detail,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Outcome<(Program, Odds)> {
    let mut program = rules::compile(source)?;
    program.claims.drain(..program.claims.len() - claims);
    let mut questions = Questions::default();
    questions.detail = detail;
    let odds = rules
        .playing(&program, &|_, _| goes_on(), |play, options| play.odds(&questions, options))?;
    Ok((program, odds))
}
