//! Solves a game at every setting of some parameters, in parallel.

use std::sync::atomic::{AtomicU64, Ordering};

use fairground_base::words::counted;
use fairground_base::{Cancelled, Mention, Number, Result};
use fairground_lang::{Program, Source};
use fairground_solve::{Detail, Odds, Questions};
use rayon::prelude::*;

use super::{Parameter, Row, Sweep, vary};
use crate::game::{Heading, Shown, compile};
use crate::{Host, Rules};

pub struct Grid<'a> {
    rules: &'a Rules,
    /// The rules before anything is varied.
    program: &'a Program,
    varied: Vec<Parameter>,
}

/// What to work out at each setting.
pub struct Query {
    /// What messages call the claims.
    pub setting: Mention,
    /// These take the place of the rules' own.
    pub claims: Vec<String>,
    pub detail: Detail,
    pub columns: Vec<String>,
}

impl<'a> Grid<'a> {
    pub fn new(rules: &'a Rules, program: &'a Program, vary: &[String]) -> Result<Self> {
        Ok(Grid { rules, program, varied: vary::parameters(vary, program)? })
    }

    /// `measure` gives the number in each column. This fails only if no setting can be solved.
    pub fn solve(
        self,
        query: Query,
        host: Host,
        measure: impl Fn(&Program, &Odds) -> Vec<Number> + Sync,
    ) -> Result<Sweep> {
        let Grid { rules, program: base, varied } = self;
        let add_claim = |all: Source, claim: &String| all.claim(query.setting.clone(), claim);
        let source = query.claims.iter().fold(base.source.clone(), add_claim);
        compile(&source)?;
        let (heading, columns) = (Heading::of(base, &rules.strategy), query.columns);
        let mut sweep =
            Sweep { rows: vec![], warnings: vec![], heading, varied, columns, failure: None };
        let mut questions = Questions::default();
        questions.detail = query.detail;

        let (settings, done) = (vary::settings(&sweep.varied), AtomicU64::new(0));
        (host.foresee)(settings as u64);
        let goes_on = || (host.progress)("settings", done.load(Ordering::Relaxed));
        let solve = |index| -> Result<_> {
            let (position, mut rules) = (position(&sweep.varied, index), rules.clone());
            let set = sweep.assignments(&position);
            let mut program = compile(&set.iter().fold(source.clone(), |all, one| all.set(one)))?;
            program.claims.drain(..program.claims.len() - query.claims.len());
            rules.set.extend(set);
            let progress = |_: &str, _: u64| goes_on();
            let host = Host { progress: &progress, ..host };
            let odds =
                rules.playing(&program, host, |play, options| play.odds(&questions, options))?;
            let figures = measure(&program, &odds);
            let taken = sweep.varied.iter().filter_map(|varied| {
                let (name, value) = program.params.iter().find(|it| it.0 == varied.name)?;
                Some((name.clone(), Shown::new(&program, value.clone())))
            });
            let row = Row {
                settings: taken.collect(),
                values: sweep.columns.iter().cloned().zip(figures.clone()).collect(),
                never_ends: if odds.may_never_end { odds.never_ends } else { Number::ZERO },
                may_never_end: odds.may_never_end,
                meets: odds.claims.last().and_then(|verdict| verdict.holds),
                position,
                figures,
            };
            Ok((row, program.params, odds.warnings))
        };
        let solved: Option<Vec<_>> = (0..settings)
            .into_par_iter()
            .map(|index| {
                let solved = goes_on().then(|| solve(index));
                done.fetch_add(1, Ordering::Relaxed);
                solved
            })
            .collect();

        let mut failures = vec![];
        for (index, solved) in solved.ok_or(Cancelled)?.into_iter().enumerate() {
            match solved {
                Ok((row, params, warnings)) => {
                    // A parameter that is worked out from a varied one may change too.
                    let changed = params.iter().filter(|it| !base.params.contains(it));
                    for name in changed.map(|it| &it.0).chain(row.settings.keys()) {
                        sweep.heading.parameters.shift_remove(name);
                    }
                    add(&mut sweep, row, warnings);
                }
                Err(failure) => failures.push((index, failure)),
            }
        }
        let others = match failures.len() {
            ..=1 => String::new(),
            all => format!("; {} failed too", counted(all - 1, "other setting")),
        };
        let first = failures.into_iter().next().map(|(index, failure)| {
            let setting = sweep.describe(&position(&sweep.varied, index));
            failure.note(format!("this is with {setting}{others}"))
        });
        match first {
            Some(failure) if sweep.rows.is_empty() => Err(failure),
            failure => Ok(Sweep { failure, ..sweep }),
        }
    }
}

/// The [`Row::position`] of the setting with this number.
fn position(varied: &[Parameter], mut number: usize) -> Vec<usize> {
    let mut position = vec![0; varied.len()];
    for (index, parameter) in position.iter_mut().zip(varied).rev() {
        (number, *index) = (number / parameter.values.len(), number % parameter.values.len());
    }
    position
}

/// Of the warnings that differ only in their figures, the first is kept.
fn add(sweep: &mut Sweep, row: Row, warnings: Vec<String>) {
    let words = |text: &str| -> String {
        text.split(' ').filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).collect()
    };
    for warning in warnings {
        if !sweep.warnings.iter().any(|known| words(known).ends_with(&words(&warning))) {
            sweep.warnings.push(format!("First at {}: {warning}", sweep.describe(&row.position)));
        }
    }
    sweep.rows.push(row);
}
