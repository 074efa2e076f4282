//! What a check found in a file that is well formed.

use fairground_api::jobs::check::Finding;
use fairground_base::words::printable;

use crate::odds::chance;
use crate::{claims, lines};

pub fn text(finding: &Finding) -> String {
    let notes = finding.notes.iter().map(|note| format!("Note: {note}."));
    let endless =
        finding.never_ends.iter().map(|it| format!("A round may never end: {}.", chance(it)));
    let details = lines(notes.chain(endless).chain(finding.warnings.iter().cloned()))
        + &claims::doubts(&finding.claims);
    let details = lines(details.lines().map(|line| format!("  {line}")));
    format!("{}: {}\n{details}", printable(&finding.file), finding.summary)
}
