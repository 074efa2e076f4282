//! `check`: whether files are well formed, and whether their claims hold.

use std::path::Path;

use fairground_base::words::{counted, printable};
use fairground_solve::{Detail, Game, Questions};
use serde_json::{Value as Json, json};

use super::solve::gambit;
use crate::built_in::{Kind, Location};
use crate::failure::{Outcome, Status};
use crate::rules::{Flags, Rules};
use crate::views::odds::{claims, endless};
use crate::{machines, output, progress};

/// Check that files are well formed, and that their claims hold
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground check *.fair
  fairground check hot-slot --set slots=15
  fairground check die.toml die.cir")]
pub struct Args {
    /// Rules, Gambit files, machine files, netlists, firmware, or the names of built-ins
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Finding {
    status: Status,
    summary: String,
    details: String,
    claims: Json,
}

/// Every file is checked. The status is the highest among them, but any fault outranks a doubt.
pub fn run(args: Args) -> Outcome {
    let (mut worst, mut files) = (Status::Done, vec![]);
    for file in &args.files {
        let finding = check(&Rules { game: file.clone(), flags: args.flags.clone() });
        if let Some(finding) = finding.as_ref().ok().filter(|_| !args.json) {
            output::print(&format!(
                "{}: {}\n{}",
                printable(file),
                finding.summary,
                finding.details
            ))?;
        }
        let Finding { status, summary, claims, .. } = finding.unwrap_or_else(|failure| Finding {
            status: crate::failure::report(&failure),
            ..sound(failure.message.worded(fairground_views::shell::word))
        });
        files.push(
            json!({"file": file, "status": status as u8, "summary": summary, "claims": claims}),
        );
        worst = std::cmp::max_by_key(worst, status, |&status| {
            (!matches!(status, Status::Done | Status::Undecided), status)
        });
    }
    if args.json {
        output::print_json(&json!({"files": files}))?;
    }
    Ok(worst)
}

fn check(rules: &Rules) -> Outcome<Finding> {
    let path = Path::new(&rules.game);
    let is_game = Kind::Game.get(&rules.game).is_some();
    if machines::reads(path) && !is_game {
        return Ok(sound(format!("well formed, {}", machines::check(path, &rules.flags.set)?)));
    }
    if gambit::is_file(&rules.game) {
        let document = gambit::read(rules)?;
        let nodes = counted(document.tree.node_count(), "node");
        let details = document.notes.iter().map(|note| format!("  Note: {note}.\n")).collect();
        return Ok(Finding { details, ..sound(format!("well formed, a game tree of {nodes}")) });
    }
    Location::find(&rules.game, &[Kind::Game, Kind::Machine])?;
    let program = rules.load()?;
    if program.claims.is_empty() {
        // This finds the faults that a round can reach, also where best play is not defined.
        rules.solving(&program, |options| Game::explore(&program, options))?;
        return Ok(sound("well formed, no claims".into()));
    }
    let mut questions = Questions::default();
    questions.detail = Detail::Claims;
    let odds = progress::showing(None, |progress| {
        rules.playing(&program, progress, |play, options| play.odds(&questions, options))
    })?;
    let endless = endless(&odds).map(|share| format!("A round may never end: {share}.\n"));
    let mut statistics = odds.claims.iter().flat_map(|verdict| &verdict.statistics);
    let is_unproven = statistics.any(|statistic| statistic.error().is_none());
    let warnings = odds.warnings.iter().filter(|_| is_unproven).map(|line| format!("{line}\n"));
    let doubts: String = endless
        .into_iter()
        .chain(warnings)
        .chain([claims::doubts(&program, &odds.claims)])
        .collect();
    let status = if claims::any_fails(&odds.claims) {
        Status::Refuted
    } else if odds.claims.iter().any(|verdict| verdict.holds.is_none()) {
        Status::Undecided
    } else {
        Status::Done
    };
    Ok(Finding {
        status,
        summary: format!("well formed, {}", claims::tally(&program, &odds.claims)),
        details: doubts.lines().map(|line| format!("  {line}\n")).collect(),
        claims: claims::json(&program, &odds.claims),
    })
}

fn sound(summary: String) -> Finding {
    Finding { status: Status::Done, summary, details: String::new(), claims: json!([]) }
}
