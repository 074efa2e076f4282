//! A machine on paper: its parameters, its panel and its bill of materials.

use fairground_base::words::printable;
use fairground_machine::{Blueprint, Part};
use serde_json::{Value as Json, json};

use crate::views::table::Table;

pub struct Description(pub Blueprint);

impl Description {
    pub fn text(&self) -> String {
        let blueprint = &self.0;
        let mut parameters = Table::new(["", "", ""]).left(1);
        for parameter in blueprint.parameters() {
            let about = match parameter.options.as_slice() {
                [] => parameter.about.clone(),
                options => format!("{} ({})", parameter.about, options.join(" or ")),
            };
            parameters.row([&parameter.name, &parameter.value, about.trim()]);
        }
        let mut panel = Table::new(["", ""]);
        for group in blueprint.panel().items.chunk_by(|a, b| a.group == b.group) {
            let names = match group {
                [first, .., last] => format!("{} to {}", first.name, last.name),
                _ => group[0].name.clone(),
            };
            panel.row([names, group[0].kind.name().to_owned()]);
        }
        let mut parts = Table::new(["", "", "", ""]).left(2);
        for (part, names) in self.materials() {
            parts.row([names.len().to_string(), part.kind, part.value, run_of(&names)]);
        }
        let sections = [("Parameters", parameters), ("Panel", panel), ("Bill of materials", parts)];
        let sections = sections.map(|(heading, table)| match table.text("  ") {
            rows if rows.is_empty() => format!("\n{heading}\n  none\n"),
            rows => format!("\n{heading}\n{rows}"),
        });
        let head = [blueprint.title(), blueprint.about()].map(printable).join("\n");
        format!("{}\n{}", head.trim_end(), sections.concat())
    }

    pub fn json(&self) -> Json {
        let blueprint = &self.0;
        let parameters = blueprint.parameters().iter().map(|one| {
            json!({"name": one.name, "value": one.value, "about": one.about, "options": one.options})
        });
        let items = blueprint.panel().items.iter();
        let panel = items.map(|item| json!({"name": item.name, "kind": item.kind.name()}));
        let parts = self.materials().into_iter().map(|(part, names)| {
            json!({"count": names.len(), "kind": part.kind, "value": part.value, "names": names})
        });
        json!({
            "title": blueprint.title(),
            "about": blueprint.about(),
            "parameters": parameters.collect::<Json>(),
            "panel": panel.collect::<Json>(),
            "parts": parts.collect::<Json>(),
        })
    }

    /// Each different part, by kind, with the names of all that are like it.
    fn materials(&self) -> Vec<(Part, Vec<String>)> {
        let mut parts = self.0.parts();
        parts.sort_by_key(|part| (part.kind.to_lowercase(), part.value.clone()));
        let alike = parts.chunk_by(|a, b| (&a.kind, &a.value) == (&b.kind, &b.value));
        alike
            .map(|all| (all[0].clone(), all.iter().map(|one| one.name.clone()).collect()))
            .collect()
    }
}

fn run_of(names: &[String]) -> String {
    const MOST: usize = 8;
    match names {
        [first, second, .., last] if names.len() > MOST => format!("{first}, {second}, … {last}"),
        _ => names.join(", "),
    }
}
