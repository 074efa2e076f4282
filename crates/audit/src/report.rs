//! What an audit found. Texts are whole sentences, unless they are names.

use crate::proof::{self, Pool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fair,
    Unfair,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["fair", "unfair", "undecided"][self as usize]
    }
}

/// The six checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    Bias,
    Dependence,
    ColdStart,
    Timing,
    Sequence,
    Rules,
}

impl Kind {
    pub const ALL: [Kind; 6] =
        [Kind::Bias, Kind::Dependence, Kind::ColdStart, Kind::Timing, Kind::Sequence, Kind::Rules];

    pub fn name(self) -> &'static str {
        ["bias", "dependence", "cold-start", "timing", "sequence", "rules"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// Why the verdict is what it is.
    pub reason: String,
    pub findings: Vec<Finding>,
    /// What each check did, if it could be made.
    pub checks: Vec<Check>,
    /// What is no fault, but worth knowing.
    pub notes: Vec<String>,
    pub not_checked: Vec<String>,
    /// How often each outcome came in ordinary play.
    pub shares: Vec<Shares>,
    /// The same, for the first round after power-on.
    pub first_shares: Vec<Shares>,
    pub steering: Vec<Steering>,
    pub winnings: Vec<Winnings>,
    /// With 99% confidence, no probability is further than this from the rules'.
    pub bound: f64,
    /// All the rounds that were played, or the results in a tally.
    pub rounds: u64,
    /// About how many more results, or ordinary rounds of a machine, would prove the bounds that
    /// are unproven, if the source is sound.
    pub more_needed: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    pub kind: Kind,
    /// What is wrong, and by how much.
    pub summary: String,
    /// By how much a probability is off or, for a payment, by how many points.
    pub size: f64,
    pub evidence: String,
    pub cure: String,
    /// A tally has none.
    pub replay: Option<Replay>,
}

/// What `run` must be given to show a finding.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    pub seed: u64,
    /// A script from power-on. It may be empty.
    pub steps: String,
    /// Ordinary rounds to play after it.
    pub rounds: Option<u64>,
    pub lists_each: bool,
    /// Habits of the person, as `name=value`, to add to the machine's settings.
    pub settings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check {
    pub kind: Kind,
    pub summary: String,
}

/// A measured number, with its 99% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The outcomes of one reading. More than 20 values are grouped into about ten ranges.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shares {
    pub name: String,
    pub total: u64,
    pub rows: Vec<Row>,
    pub bound: f64,
    pub(crate) pools: Vec<Pool>,
    /// The share of the doubt that this look at the data may use.
    pub(crate) look: f64,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    pub label: String,
    pub count: u64,
    pub expected: f64,
    pub share: Estimate,
}

/// By how much a player with this timing error moved a probability, in rounds that were new to them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steering {
    /// In seconds.
    pub timing_error: f64,
    pub gain: Estimate,
    pub rounds: u64,
}

/// What a player won in an ordinary round, on average.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Winnings {
    pub player: String,
    pub mean: Estimate,
    /// By the rules, under best play.
    pub expected: Option<f64>,
}

impl Finding {
    pub(crate) fn new(
        kind: Kind,
        size: f64,
        summary: String,
        evidence: String,
        cure: &str,
    ) -> Finding {
        Finding { kind, summary, size, evidence, cure: cure.to_owned(), replay: None }
    }

    pub(crate) fn shown_by(self, replay: Replay) -> Finding {
        Finding { replay: Some(replay), ..self }
    }
}

impl Report {
    pub(crate) fn new() -> Report {
        Report {
            verdict: Verdict::Undecided,
            reason: String::new(),
            findings: vec![],
            checks: vec![],
            notes: vec![],
            not_checked: vec![],
            shares: vec![],
            first_shares: vec![],
            steering: vec![],
            winnings: vec![],
            bound: 1.0,
            rounds: 0,
            more_needed: None,
        }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.findings.iter().any(|finding| finding.kind == kind)
    }

    pub(crate) fn checked(&mut self, kind: Kind, summary: String) {
        self.checks.push(Check { kind, summary });
    }

    /// Gives the verdict. `open` is a question that the checks could not settle.
    pub(crate) fn conclude(&mut self, tolerance: f64, open: Option<String>) {
        self.findings.sort_by_key(|finding| finding.kind);
        self.checks.sort_by_key(|check| check.kind);
        self.bound = self.shares.iter().map(|shares| shares.bound).reduce(f64::max).unwrap_or(1.0);
        let shown = (self.bound * 1e4).ceil() / 1e4;
        let bound = format!("every probability is within {shown} of the rules' (99% confidence)");
        let lacks = self.shares.iter().filter_map(|shares| shares.shortfall(tolerance));
        let lack = lacks.max_by_key(|lack| lack.more);
        (self.verdict, self.reason) = match (self.findings.len(), lack, open) {
            (1, ..) => (Verdict::Unfair, "One fault was found.".to_owned()),
            (faults @ 2.., ..) => (Verdict::Unfair, format!("{faults} faults were found.")),
            (0, Some(lack), open) => {
                self.more_needed = Some(lack.more);
                self.notes.extend(open);
                let need = lack.need;
                let reason = format!("No fault was found, and {bound}, but `fair` needs {need}.");
                (Verdict::Undecided, reason)
            }
            (0, None, Some(open)) => (Verdict::Undecided, open),
            (0, None, None) => {
                let factor = proof::factor(tolerance);
                let reason = format!(
                    "No fault was found, and {bound}. Rare values, pooled where they carry little, \
                     are within a factor of {factor}."
                );
                (Verdict::Fair, reason)
            }
        };
    }
}
