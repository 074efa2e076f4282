//! How the results of a game move with its parameters. [`tune`](super::tune) is built on this.

mod formula;
mod grid;
mod vary;

use fairground_base::words::counted;
use fairground_base::{Diagnostic, Mention, Number, Result, wording};
use fairground_lang::Type;
use fairground_solve::Detail;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use grid::{Grid, Query};
pub(super) use vary::quotient;

use crate::game::{Heading, Shown, compile};
use crate::{Host, Rules};

const SHOW: Mention = Mention::Setting("show");

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Request {
    #[serde(flatten)]
    pub rules: Rules,
    /// Each is a parameter with its values: `n=2..20`, `p=0..1:0.05` or `n=1,2,5`.
    pub vary: Vec<String>,
    /// Reports or formulas, to be given in place of the mean of every report.
    #[serde(default)]
    pub show: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Sweep {
    /// One for each setting that could be solved. The last parameter changes fastest.
    pub rows: Vec<Row>,
    /// Sentences that a reader must see beside the numbers.
    pub warnings: Vec<String>,
    /// It has only the parameters that keep their value.
    #[serde(skip)]
    pub heading: Heading,
    #[serde(skip)]
    pub varied: Vec<Parameter>,
    /// The formulas, of which some may read alike.
    #[serde(skip)]
    pub columns: Vec<String>,
    /// That of the first setting that could not be solved. A face must show it.
    #[serde(skip)]
    pub failure: Option<Diagnostic>,
}

pub struct Parameter {
    pub name: String,
    /// As expressions.
    pub values: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[schemars(rename = "SweepRow")]
pub struct Row {
    /// The value of each varied parameter.
    pub settings: IndexMap<String, Shown>,
    /// What each formula comes to.
    pub values: IndexMap<String, Number>,
    /// The probability that a round never ends.
    pub never_ends: Number,
    #[serde(skip)]
    pub may_never_end: bool,
    /// For each varied parameter, the index of its value.
    #[serde(skip)]
    pub position: Vec<usize>,
    /// One for each column.
    #[serde(skip)]
    pub figures: Vec<Number>,
    /// Whether the last claim holds, if that is known.
    #[serde(skip)]
    pub meets: Option<bool>,
}

pub fn run(request: &Request, host: Host) -> Result<Sweep> {
    let Request { rules, vary, show } = request;
    let program = rules.load(host)?;
    let grid = Grid::new(rules, &program, vary)?;
    let as_formula = |shown: &String| match shown.chars().all(|c| c.is_alphanumeric() || c == '_') {
        true => format!("mean({shown})"),
        false => shown.clone(),
    };
    let mut columns: Vec<String> = show.iter().map(as_formula).collect();
    let claims: Vec<_> = columns.iter().map(|shown| formula::as_claim(shown)).collect();
    for (shown, claim) in columns.iter().zip(&claims) {
        let asked = compile(&program.source.clone().claim(SHOW, claim))?;
        if !asked.claims.last().is_some_and(formula::is_plain) {
            let message = wording("`{}` cannot work out `{}`", [SHOW, Mention::plain(shown)]);
            return Err(Diagnostic::error(message)
                .hint("use arithmetic on mean(r), variance(r) and prob(condition), without lists or functions of the rules"));
        }
    }
    if show.is_empty() {
        let with_means =
            program.reports.iter().filter(|it| matches!(it.of, Type::Number | Type::Bool));
        columns = with_means.map(|report| format!("mean({})", report.name)).collect();
    }
    if columns.is_empty() {
        let example = [SHOW, Mention::Value("prob(colour == red)".into())];
        return Err(Diagnostic::error("no report of these rules has a mean")
            .hint(wording("say what to show, as in `{} {}`", example)));
    }

    let detail = if show.is_empty() { Detail::Means } else { Detail::Claims };
    let query = Query { setting: SHOW, claims, detail, columns };
    let mut sweep = grid.solve(query, host, |program, odds| match detail {
        Detail::Means => odds.reports.iter().filter_map(|report| report.mean.clone()).collect(),
        _ => program.claims.iter().zip(&odds.claims).map(formula::value).collect(),
    })?;
    let endless = sweep.endless().next().map(|first| {
        format!(
            "A round may never end at {} of {}, first at {}.",
            sweep.endless().count(),
            counted(sweep.rows.len(), "setting"),
            sweep.describe(&first.position)
        )
    });
    sweep.warnings.splice(..0, endless);
    Ok(sweep)
}

impl Sweep {
    /// The settings at which a round may never end.
    pub fn endless(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.may_never_end)
    }

    /// The values at a [`Row::position`], as they were asked for.
    pub fn labels(&self, position: &[usize]) -> impl Iterator<Item = &str> {
        self.varied.iter().zip(position).map(|(parameter, &index)| &*parameter.values[index])
    }

    /// `n=2, p=0.5`
    pub fn describe(&self, position: &[usize]) -> String {
        self.assignments(position).join(", ")
    }

    fn assignments(&self, position: &[usize]) -> Vec<String> {
        let all = self.varied.iter().zip(self.labels(position));
        all.map(|(parameter, value)| format!("{}={value}", parameter.name)).collect()
    }
}
