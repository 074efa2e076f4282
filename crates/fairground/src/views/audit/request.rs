//! What was audited, and the commands that do it again.

use fairground_audit::{Finding, Replay, Settings};
use fairground_avr::Pin;
use fairground_base::words::grouped;
use fairground_machine::{Blueprint, Reading};
use serde_json::{Value as Json, json};

use super::Audit;
use crate::rules::quoted;

/// All that decides a report, as the user gave it.
pub struct Request {
    pub target: String,
    pub button: Option<Pin>,
    pub expect: Option<String>,
    pub column: Option<String>,
    pub set: Vec<String>,
    pub settings: Settings,
}

/// A command for a POSIX shell, on one line.
struct Command(String);

impl Command {
    fn word(mut self, word: &str) -> Command {
        // A control character must neither reach a terminal nor be lost.
        let piece = |piece: &str| match piece.strip_suffix(char::is_control) {
            Some(plain) => {
                let bytes = piece[plain.len()..].bytes().map(|byte| format!("\\{byte:03o}"));
                format!("{}$'{}'", quoted(plain), bytes.collect::<String>())
            }
            None => quoted(piece),
        };
        let pieces: String = word.split_inclusive(char::is_control).map(piece).collect();
        self.0 += &format!(" {}", if word.is_empty() { "''" } else { &pieces });
        self
    }

    /// Gives the flag once for each value.
    fn flag(self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Command {
        values.into_iter().fold(self, |command, value| match value.to_string() {
            value if value.starts_with('-') => command.word(&format!("{name}={value}")),
            value => command.word(name).word(&value),
        })
    }
}

impl Request {
    pub fn name(&self) -> &str {
        if self.target == "-" { "standard input" } else { &self.target }
    }

    fn start(&self, verb: &str) -> Command {
        let looks_like_flag = self.target.starts_with('-') && self.target != "-";
        let target = format!("{}{}", if looks_like_flag { "./" } else { "" }, self.target);
        Command(format!("fairground {verb}")).word(&target).flag("--button", self.button)
    }

    /// The command that gives the same report.
    pub fn command(&self) -> String {
        let Settings { seed, effort, tolerance, .. } = self.settings;
        let command = self.start("audit").flag("--expect", &self.expect);
        let command = command.flag("--column", &self.column).flag("--set", &self.set);
        let command = command.flag("--seed", [seed]).flag("--effort", [effort.name()]);
        command.flag("--tolerance", [tolerance]).0
    }
}

impl Audit {
    /// The `run` command that shows a finding.
    pub(super) fn reproduction(&self, finding: &Finding) -> Option<String> {
        let Replay { seed, steps, rounds, lists_each, settings, .. } = finding.replay.as_ref()?;
        let set = self.blueprint.as_ref()?.settings().iter().chain(settings);
        let command = self.request.start("run").flag("--set", set).flag("--seed", [seed]);
        let command = lists_each
            .then_some("--each")
            .into_iter()
            .fold(command.flag("--rounds", rounds), Command::word);
        Some(command.flag("--do", Some(steps).filter(|steps| !steps.is_empty())).0)
    }

    /// Each reading that has odds of its own, with those.
    fn expectations(&self) -> Vec<(&str, &str)> {
        if let Some(expect) = &self.request.expect {
            return vec![("outcome", expect)];
        }
        let readings = self.blueprint.iter().flat_map(Blueprint::readings);
        let own = readings.filter_map(|reading| Some((&*reading.name, reading.expect.as_ref()?)));
        own.map(|(name, rules)| (name, Reading::expression_in(rules))).collect()
    }

    fn rules(&self) -> Option<&str> {
        Some(self.blueprint.as_ref()?.rules()?.name())
    }

    /// With those that the machine's file asks an audit to make.
    fn settings(&self) -> &[String] {
        self.blueprint.as_ref().map_or(&[], Blueprint::settings)
    }

    /// Labels, each with its text.
    pub(super) fn audited(&self) -> Vec<(&'static str, String)> {
        let request = &self.request;
        let odds = self.expectations().into_iter().map(|(name, odds)| format!("{name}: {odds}"));
        let odds: Vec<String> = odds.chain(self.rules().map(str::to_owned)).collect();
        let is_machine = self.blueprint.is_some();
        let mut lines = vec![
            (if is_machine { "Machine" } else { "Tally" }, request.name().to_owned()),
            ("Button", request.button.iter().map(Pin::to_string).collect()),
            ("Column", request.column.clone().unwrap_or_default()),
            ("Odds", odds.join("; ")),
            ("Settings", self.settings().join("; ")),
            (if is_machine { "Rounds" } else { "Results" }, grouped(self.report.rounds)),
        ];
        lines.retain(|(_, text)| !text.is_empty());
        lines
    }

    pub(super) fn audited_json(&self) -> Json {
        json!({
            "target": self.request.target,
            "button": self.request.button.map(|pin| pin.to_string()),
            "column": self.request.column,
            "expect": Json::from_iter(self.expectations()),
            "rules": self.rules(),
            "set": self.settings(),
            "tolerance": self.request.settings.tolerance,
        })
    }
}
