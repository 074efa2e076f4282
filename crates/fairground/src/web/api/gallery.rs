//! The games and machines on offer, and the text of a game.

use fairground_lang::limits::FILE_BYTES;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{machine, parse};
use crate::built_in::{Kind, description};
use crate::failure::Outcome;
use crate::web::folder::Folder;
use crate::web::job::Job;
use crate::web::limits;

const STARTER: &str = include_str!("../../commands/new/starter.fair");

pub fn list(job: &Job, _: Json) -> Outcome<Json> {
    let folder = &job.server.folder;
    let built_in = |kind: Kind| {
        Json::from_iter(kind.names().into_iter().filter_map(|name| entry(folder, kind, name)))
    };
    let files = folder.files().into_iter().take_while(|_| job.progress("reading the folder", 0));
    let mut files = files.filter_map(|(kind, name)| entry(folder, kind, &name));
    let listed: Json = files.by_ref().take(limits::LISTED_FILES).collect();
    Ok(json!({
        "games": built_in(Kind::Game),
        "machines": built_in(Kind::Machine),
        "folder": folder.name(),
        "files": listed,
        "has_more_files": files.next().is_some(),
    }))
}

/// A machine with a fault is listed with it, but the TOML files of other programs are left out.
fn entry(folder: &Folder, kind: Kind, name: &str) -> Option<Json> {
    let text = read(folder, kind, name).ok()?;
    if kind == Kind::Game {
        return Some(json!({"kind": "game", "name": name, "about": description(&text)}));
    }
    let names_works = |line: &str| {
        line.split_once('=').is_some_and(|(key, _)| matches!(key.trim(), "netlist" | "firmware"))
    };
    let mut entry = match folder.machine(name, &[]) {
        Ok(blueprint) => machine::description(&blueprint),
        Err(failure) if text.lines().any(names_works) => json!({"fault": *failure.message}),
        Err(_) => return None,
    };
    (entry["kind"], entry["name"]) = ("machine".into(), name.into());
    Some(entry)
}

pub fn rules(job: &Job, request: Json) -> Outcome<Json> {
    #[derive(Deserialize)]
    struct Request {
        name: Option<String>,
    }
    let folder = &job.server.folder;
    let Some(name) = parse::<Request>(&request)?.name else {
        return Ok(json!({"name": "new-game.fair", "rules": STARTER}));
    };
    let rules = read(folder, Kind::Game, &name)?;
    Ok(match Kind::Game.get(&name) {
        Some(built_in) => json!({"name": built_in.name(), "rules": rules}),
        None => json!({"name": name, "rules": rules, "folder": folder.name()}),
    })
}

fn read(folder: &Folder, kind: Kind, name: &str) -> Outcome<String> {
    folder.find(name, kind)?.read_text(FILE_BYTES as u64)
}
