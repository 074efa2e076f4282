//! A machine to play. The client keeps the clock: time passes only when a request says so.

mod average;
mod frame;
mod scope;
mod stall;

use fairground_lang::Source;
use fairground_machine::{Blueprint, Item, Parameter, Part, Probe, Sight};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use self::average::Average;
use self::stall::Stall;
use super::parse;
use crate::failure::Outcome;
use crate::web::job::Job;
use crate::web::sessions::fresh_seed;

#[derive(Deserialize)]
struct Request {
    name: String,
    #[serde(default)]
    set: Vec<String>,
    seed: Option<u64>,
}

pub fn open(job: &Job, request: Json) -> Outcome<Json> {
    let request: Request = parse(&request)?;
    let blueprint = job.server.folder.machine(&request.name, &request.set)?;
    let mut average = Average::of(&blueprint);

    let parts = blueprint.parts();
    let mut opening = description(&blueprint);
    opening["parameters"] = blueprint.parameters().iter().map(parameter).collect();
    opening["probes"] = blueprint.probes().iter().map(|it| probe(it, &parts)).collect();
    opening["nets"] = json!(blueprint.nets());
    opening["players"] = json!(blueprint.players());
    opening["rules"] = json!(blueprint.rules().map(game));
    opening["warnings"] = json!(blueprint.warnings());
    opening["average"] = json!(average.as_mut().map(|average| average.theory(job, &blueprint)));
    let mut stall = Stall::new(&blueprint, request.seed.unwrap_or_else(fresh_seed), average)?;
    job.converse(opening, |question| stall.answer(parse(&question)?))
}

/// Enough to draw the machine at rest.
pub fn description(blueprint: &Blueprint) -> Json {
    let panel = blueprint.panel();
    let item = |item: &Item| {
        let behind = match item.sight {
            Sight::Behind(flap) => Some(&panel.items[flap].name),
            Sight::Open | Sight::Hidden => None,
        };
        json!({
            "name": item.name,
            "label": item.label,
            "kind": item.kind.name(),
            "colour": item.colour.name(),
            "key": item.key,
            "unit": item.unit,
            "behind": behind,
        })
    };
    let row = |row: &Vec<Option<usize>>| {
        Json::from_iter(row.iter().map(|place| place.map(|item| panel.items[item].name.clone())))
    };
    json!({
        "title": blueprint.title(),
        "about": blueprint.about(),
        "has_round": !blueprint.round().is_empty(),
        "items": Json::from_iter(panel.items.iter().map(item)),
        "layout": Json::from_iter(panel.layout.iter().map(row)),
    })
}

fn parameter(parameter: &Parameter) -> Json {
    let Parameter { name, value, about, options, .. } = parameter;
    json!({"name": name, "value": value, "about": about, "options": options})
}

/// The machine's rules as a request would give them, with the parameters that the machine changes.
fn game(rules: &Source) -> Json {
    let settings = |source: &Source| {
        let Ok(program) = fairground_lang::compile(source) else { return vec![] };
        program.params.iter().map(|(name, it)| format!("{name}={}", program.show(it))).collect()
    };
    let (mut set, plain) = (settings(rules), settings(&Source::new(rules.name(), rules.text())));
    set.retain(|setting| !plain.contains(setting));
    let name = rules.name().rsplit(std::path::is_separator).next();
    json!({"name": name, "rules": rules.text(), "set": set})
}

fn probe(probe: &Probe, parts: &[Part]) -> Json {
    let value = parts.iter().find(|part| part.name == probe.name).map_or("", |part| &part.value);
    let kind = format!("{:?}", probe.kind).to_lowercase();
    json!({"name": probe.name, "part": probe.part, "kind": kind, "value": value})
}
