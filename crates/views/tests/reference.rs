//! `docs/json.md` is made from the types. With `REDRAW=1` in the environment, it is written anew.

use fairground_api::{Rules, jobs};
use fairground_base::Number;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value as Json;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/json.md");
const OPENING: &str = "# JSON

What each command prints with `--json`, and the requests of the [library](installing.md#the-library).
[The server](web.md#the-json-api) takes some of those requests. `NAME` stands for any key, and `[]` for each
element of a list. This page is made from the types in `crates/api`.
";

/// A schema, and all those that it refers to or is made of.
fn parts<'a>(root: &'a Json, schema: &'a Json) -> Vec<&'a Json> {
    let named = schema["$ref"].as_str().map(|name| root.pointer(&name[1..]).unwrap());
    let listed = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|key| schema[key].as_array());
    let inner = named.into_iter().chain(listed.flatten()).flat_map(|part| parts(root, part));
    [schema].into_iter().chain(inner).collect()
}

fn is_number(root: &Json, schema: &Json) -> bool {
    parts(root, schema).iter().any(|part| part["properties"].get("decimal").is_some())
}

/// What a field's type adds to its comment.
fn kind(root: &Json, field: &Json) -> String {
    if [field, &field["additionalProperties"]].iter().any(|it| is_number(root, it)) {
        return " ([number](#a-number))".into();
    }
    let words = parts(root, field)
        .into_iter()
        .flat_map(|part| part["enum"].as_array().into_iter().flatten().chain(part.get("const")));
    let words: Vec<_> = words.map(|word| format!("`{word}`")).collect();
    if words.is_empty() { String::new() } else { format!(" ({})", words.join(", ")) }
}

/// Each field below `schema` with its comment. A number's own fields are given only once.
fn fields(root: &Json, schema: &Json, path: &str, rows: &mut Vec<(String, String)>) {
    if !path.is_empty() && is_number(root, schema) {
        return;
    }
    let joined =
        |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    for part in parts(root, schema) {
        for (name, field) in part["properties"].as_object().into_iter().flatten() {
            let path = joined(name);
            if rows.iter().all(|(known, _)| *known != path) {
                // The comment of an enum's variant stands on the object around it.
                let is_variant =
                    part["additionalProperties"] == false && part["required"][0] == **name;
                let about =
                    field.get("description").or(part.get("description").filter(|_| is_variant));
                let about = about.unwrap_or_else(|| panic!("`{path}` has no comment"));
                let about = about.as_str().unwrap().replace('\n', " ").replace('|', "\\|");
                rows.push((path.clone(), about + &kind(root, field)));
            }
            fields(root, field, &path, rows);
        }
        for (key, path) in
            [("items", format!("{path}[]")), ("additionalProperties", joined("NAME"))]
        {
            part.get(key).into_iter().for_each(|inner| fields(root, inner, &path, rows));
        }
    }
}

fn rows<T: JsonSchema>() -> Vec<(String, String)> {
    let root =
        SchemaSettings::default().for_serialize().into_generator().into_root_schema_for::<T>();
    let mut rows = vec![];
    fields(root.as_value(), root.as_value(), "", &mut rows);
    rows
}

fn table(heading: &str, rows: &[(String, String)]) -> String {
    let rows: String =
        rows.iter().map(|(path, about)| format!("| `{path}` | {about} |\n")).collect();
    if rows.is_empty() { rows } else { format!("\n| {heading} | Holds |\n|---|---|\n{rows}") }
}

fn part<T: JsonSchema>(title: &str) -> String {
    format!("\n## {title}\n{}", table("Field", &rows::<T>()))
}

fn job<Request: JsonSchema, Answer: JsonSchema>(name: &str) -> String {
    let (game, mut request) = (rows::<Rules>(), rows::<Request>());
    let mut text = format!("\n## {name}\n");
    if game.iter().all(|row| request.contains(row)) {
        request.retain(|row| !game.contains(row));
        text += "\nThe request gives [a game](#a-game).\n";
    }
    text + &table("Request", &request) + &table("Result", &rows::<Answer>())
}

#[test]
fn the_reference_is_that_of_the_types() {
    let page = [
        OPENING.to_owned(),
        part::<Number>("A number"),
        part::<Rules>("A game"),
        job::<jobs::odds::Request, jobs::odds::Odds>("odds"),
        job::<jobs::solve::Request, jobs::solve::BestPlay>("solve"),
        job::<jobs::simulate::Request, jobs::simulate::Simulated>("simulate"),
        job::<jobs::matches::Request, jobs::matches::Match>("match"),
        job::<jobs::sweep::Request, jobs::sweep::Sweep>("sweep"),
        job::<jobs::tune::Request, jobs::tune::Tuning>("tune"),
        job::<jobs::check::Request, jobs::check::Findings>("check"),
        job::<jobs::circuit::Request, jobs::circuit::Analyses>("circuit"),
        job::<jobs::run::Request, jobs::run::Ran>("run"),
        job::<jobs::audit::Request, jobs::audit::Audit>("audit"),
        job::<jobs::list::Request, jobs::list::Listing>("list"),
        job::<jobs::new::Request, jobs::new::Start>("new"),
        job::<jobs::outline::Request, jobs::outline::Outline>("outline"),
        job::<jobs::gallery::Request, jobs::gallery::Gallery>("gallery"),
        job::<jobs::machine::Request, jobs::machine::Opening>("machine"),
        job::<jobs::machine::Turn, jobs::machine::Answer>("A turn of a running machine"),
        part::<fairground_views::failure::Failure>("An error of the server"),
    ]
    .concat();
    if std::env::var_os("REDRAW").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page, "docs/json.md is stale: set REDRAW=1");
}
