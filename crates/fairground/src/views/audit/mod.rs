//! An audit's report, as text, JSON and a page.

mod page;
mod text;

use fairground_audit::{Check, Estimate, Finding, Replay, Report, Settings, Shares, Winnings};
use serde_json::{Value as Json, json};

use super::number::grouped;
use crate::rules::quoted;

pub struct Audit {
    pub title: String,
    pub report: Report,
    /// For a machine, how it was audited.
    pub machine: Option<Played>,
}

/// How to play an audited machine again.
pub struct Played {
    /// The arguments of `run` that name the machine, with its settings.
    pub arguments: Vec<String>,
    pub settings: Settings,
}

impl Audit {
    pub fn json(&self) -> Json {
        let report = &self.report;
        let finding = |finding: &Finding| {
            json!({
                "kind": finding.kind.name(),
                "summary": finding.summary,
                "size": finding.size,
                "evidence": finding.evidence,
                "reproduce": self.command(finding),
                "cure": finding.cure,
            })
        };
        let checks = report
            .checks
            .iter()
            .map(|check| json!({"kind": check.kind.name(), "summary": check.summary}));
        let steering = report.steering.iter().map(|one| {
            json!({"timing_error": one.timing_error, "gain": estimate(one.gain), "rounds": one.rounds})
        });
        let winnings = report.winnings.iter().map(|one| {
            json!({"player": one.player, "mean": estimate(one.mean), "expected": one.expected})
        });
        let settings = self.machine.as_ref().map(|machine| machine.settings);
        json!({
            "verdict": report.verdict.name(),
            "reason": report.reason,
            "findings": report.findings.iter().map(finding).collect::<Json>(),
            "not_checked": report.not_checked,
            "notes": report.notes,
            "checks": checks.collect::<Json>(),
            "bound": report.bound,
            "rounds": report.rounds,
            "more_needed": report.more_needed,
            "shares": report.shares.iter().map(shares).collect::<Json>(),
            "first_shares": report.first_shares.iter().map(shares).collect::<Json>(),
            "steering": steering.collect::<Json>(),
            "winnings": winnings.collect::<Json>(),
            "seed": settings.map(|settings| settings.seed),
            "effort": settings.map(|settings| settings.effort.name()),
        })
    }

    /// The `run` command that shows a finding, ready for a shell.
    fn command(&self, finding: &Finding) -> Option<String> {
        let Replay { seed, steps, rounds, lists_each, settings, .. } = finding.replay.as_ref()?;
        let mut words = self.machine.as_ref()?.arguments.clone();
        words.extend(settings.iter().flat_map(|setting| ["--set".to_owned(), setting.clone()]));
        words.extend(["--seed".to_owned(), seed.to_string()]);
        words.extend(rounds.iter().flat_map(|rounds| ["--rounds".to_owned(), rounds.to_string()]));
        words.extend(lists_each.then(|| "--each".to_owned()));
        if !steps.is_empty() {
            words.extend(["--do".to_owned(), steps.clone()]);
        }
        Some(
            words.iter().fold("fairground run".to_owned(), |line, word| line + " " + &quoted(word)),
        )
    }

    /// How much was played, and how to have it played again.
    fn footer(&self) -> Option<String> {
        let Settings { seed, effort, .. } = self.machine.as_ref()?.settings;
        let (rounds, effort) = (grouped(self.report.rounds), effort.name());
        Some(format!(
            "{rounds} rounds were played. --seed {seed} --effort {effort} gives this report again."
        ))
    }

    fn mark(&self, check: &Check) -> &'static str {
        if self.report.has(check.kind) { "fault" } else { "no fault" }
    }
}

fn estimate(Estimate { value, low, high }: Estimate) -> Json {
    json!({"value": value, "low": low, "high": high})
}

fn shares(shares: &Shares) -> Json {
    let rows = shares.rows.iter().map(|row| {
        json!({"value": row.label, "count": row.count, "expected": row.expected, "share": estimate(row.share)})
    });
    json!({"name": shares.name, "total": shares.total, "bound": shares.bound, "rows": rows.collect::<Json>()})
}

const SHARE_HEADINGS: [&str; 4] = ["count", "seen", "rules", "99% interval"];

/// A row for each outcome: its name, and the cells under [`SHARE_HEADINGS`].
fn share_rows(shares: &Shares) -> impl Iterator<Item = [String; 5]> {
    let percent = |share: f64| format!("{:.2}%", 100.0 * share);
    shares.rows.iter().map(move |row| {
        let interval = format!("{} to {}", percent(row.share.low), percent(row.share.high));
        [
            row.label.clone(),
            grouped(row.count),
            percent(row.share.value),
            percent(row.expected),
            interval,
        ]
    })
}

fn winnings_sentence(Winnings { player, mean, expected, .. }: &Winnings) -> String {
    let rules = expected.map_or(String::new(), |value| format!("; the rules say {value:+.3}"));
    let margin = mean.high - mean.value;
    format!("In ordinary play, {player} wins {:+.3} a game (± {margin:.3}){rules}.", mean.value)
}
