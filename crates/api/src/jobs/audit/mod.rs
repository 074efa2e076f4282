//! Does a machine, a sketch or a tally of real results deliver its odds?

mod result;
mod tally;

use std::path::Path;
use std::sync::Arc;

use fairground_audit::{Expected, Look};
use fairground_avr::Pin;
use fairground_base::Mention::Setting;
use fairground_base::{Diagnostic, Result, decode, wording};
use fairground_machine::{Blueprint, File};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use fairground_audit::{Effort, Settings, Verdict};
pub use result::{Audit, Audited};
use tally::{Judge, LARGEST_TALLY};
pub use tally::{Live, News};

use crate::{Host, game, machines};

const TALLY_ENDINGS: [&str; 5] = ["csv", "tsv", "txt", "log", "dat"];

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    /// A machine, a sketch's firmware, or a file of results. With `text`, only a name for messages.
    pub name: String,
    /// What the file holds: a sketch as Intel HEX if there is a `button`, and else results.
    pub text: Option<String>,
    /// The pin of a sketch's button, which joins it to ground.
    pub button: Option<String>,
    /// The odds of a sketch's or a tally's outcomes, such as `2d6`.
    pub expect: Option<String>,
    /// The column of a tally that holds the outcomes or the counts, by its heading or its number.
    /// In a log, the place of the outcome among the numbers of a line.
    pub column: Option<String>,
    /// Each replaces a parameter or a habit of the person, and reads `name=value`.
    pub set: Vec<String>,
    #[serde(flatten)]
    pub settings: Settings,
}

pub fn run(request: &Request, host: Host) -> Result<Audit> {
    run_while(request, host, || true)
}

/// As [`run`], but a machine stops even in the middle of a round once `is_wanted` says no.
pub fn run_while(
    request: &Request,
    host: Host,
    is_wanted: impl Fn() -> bool + Send + Sync + 'static,
) -> Result<Audit> {
    let request = &request.checked()?;
    if request.is_tally(host) {
        let judge = Judge::new(request.clone(), &request.name)?;
        let bytes = request.bytes(LARGEST_TALLY as u64, host)?;
        return judge.judge(&decode(&bytes), Look::Only, host);
    }
    let blueprint = request.blueprint(host)?.run_while(Arc::new(is_wanted));
    if let Some(rules) = blueprint.rules() {
        game::with_remarks(game::compile(rules)?, host)?;
    }
    let report = fairground_audit::audit(&blueprint, &request.settings, host.progress)?;
    Ok(Audit::of(request, &request.name, Some(&blueprint), report, host))
}

impl Request {
    /// With the button under its usual name.
    fn checked(&self) -> Result<Request> {
        Settings::check_tolerance(self.settings.tolerance).map_err(|expected| {
            Diagnostic::error(expected).prefixed(wording("{}: ", [Setting("tolerance")]))
        })?;
        Ok(Request { button: self.pin()?.map(|pin| pin.to_string()), ..self.clone() })
    }

    fn pin(&self) -> Result<Option<Pin>> {
        self.button.as_ref().map(|button| button.trim().parse()).transpose()
    }

    fn bytes(&self, limit: u64, host: Host) -> Result<Vec<u8>> {
        match &self.text {
            Some(text) => Ok(text.clone().into_bytes()),
            None => host.read_bytes(&self.name, limit),
        }
    }

    fn is_tally(&self, host: Host) -> bool {
        let Request { name, text, button, expect, .. } = self;
        if text.is_some() {
            return button.is_none();
        }
        let is_other_file = || {
            host.files.find(Path::new(name)).is_some()
                && !machines::is_machine(name, host)
                && !machines::is_firmware(name, host)
        };
        machines::has_ending(name, &TALLY_ENDINGS)
            || expect.is_some() && button.is_none() && is_other_file()
    }

    fn blueprint(&self, host: Host) -> Result<Blueprint> {
        let Request { name, set, .. } = self;
        if self.column.is_some() {
            let message = wording("{} is for a tally of results", [Setting("column")]);
            return Err(Diagnostic::error(message));
        }
        let both = |template| wording(template, [Setting("button"), Setting("expect")]);
        let is_sketch = self.text.is_some() || machines::is_firmware(name, host);
        match (is_sketch, self.pin()?, &self.expect) {
            (true, Some(button), Some(expect)) if !expect.trim().is_empty() => {
                Expected::check_wording(expect)?;
                let bytes = self.bytes(machines::LARGEST_NAMED_FILE, host)?;
                machines::sketch(File { name: name.clone(), bytes }, button, expect, set)
            }
            (true, ..) => Err(Diagnostic::error(both("a sketch needs {} and {}"))
                .hint(both("add, for example, {} D2 {} d6"))),
            (false, None, None) => {
                let plain = machines::open(&machines::find(name, host)?, set, host)?;
                machines::load(name, &[plain.audit_settings(), set].concat(), host)
            }
            (false, ..) => {
                machines::load(name, set, host)?;
                Err(Diagnostic::error(both("{} and {} are not for a machine file")).hint(
                    "its [panel] has the buttons, and each [draw] or [outcome] takes an `expect`",
                ))
            }
        }
    }
}
