//! An audit's report, as text, JSON and a page.

mod page;
mod request;
mod text;

use fairground_audit::{Check, Estimate, Finding, Report, Shares, Winnings};
use fairground_base::words::grouped;
use fairground_machine::Blueprint;
use serde_json::{Value as Json, json};

pub use self::request::Request;

pub struct Audit {
    pub request: Request,
    /// None for a tally.
    pub blueprint: Option<Blueprint>,
    pub report: Report,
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
                "reproduce": self.reproduction(finding),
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
        let settings = self.blueprint.as_ref().map(|_| self.request.settings);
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
            "command": self.request.command(),
            "audited": self.audited_json(),
            "seed": settings.map(|settings| settings.seed),
            "effort": settings.map(|settings| settings.effort.name()),
        })
    }

    fn title(&self) -> &str {
        self.blueprint.as_ref().map_or(self.request.name(), Blueprint::title)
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
