//! The text of a game.

use fairground_base::{Diagnostic, Result};
use fairground_lang::limits::FILE_BYTES;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Host;
use crate::built_in::{Kind, Location};
use crate::jobs::new::STARTER;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Request {
    /// A built-in, or a path in the folder. Without it, a new game.
    pub name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct RulesFile {
    /// The name of the file.
    pub name: String,
    /// Its text.
    pub rules: String,
    /// The whole path of the folder, for a file that is in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

pub fn run(request: &Request, host: Host) -> Result<RulesFile> {
    let Some(name) = &request.name else {
        return Ok(RulesFile { name: "new-game.fair".into(), rules: STARTER.into(), folder: None });
    };
    let file = Kind::Game.get(name).unwrap_or_else(|| Location::Disk(name.into()));
    if file.ending() != Kind::Game.ending() {
        return Err(Diagnostic::error(format!("`{name}` is neither built in nor a .fair file")));
    }
    let rules = file.read_text(FILE_BYTES as u64, host)?.text;
    let folder = super::folder(host).filter(|_| matches!(file, Location::Disk(_)));
    Ok(RulesFile { name: file.name(), rules, folder })
}
