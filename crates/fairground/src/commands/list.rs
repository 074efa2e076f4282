//! `list`: the built-in games and machines.

use std::path::Path;

use fairground_lang::limits::FILE_BYTES;
use serde_json::{Value as Json, json};

use crate::built_in::{Kind, Location, description};
use crate::failure::{Outcome, Status};
use crate::views::table::Table;
use crate::{machines, output};

/// List the built-in games and machines, or show one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground list
  fairground list pig
  fairground list led-die --json")]
pub struct Args {
    /// Show the rules of this game, and the panel and parts of this machine
    name: Option<String>,
    /// Replace a parameter of the machine (repeatable)
    #[arg(long, value_name = "NAME=VALUE", requires = "name")]
    set: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let (text, json) = args.name.as_deref().map_or_else(all, |name| one(name, &args.set))?;
    if args.json { output::print_json(&json) } else { output::print(&text) }?;
    Ok(Status::Done)
}

fn all() -> Outcome<(String, Json)> {
    let game = |name: &str| {
        let rules = Kind::Game.get(name)?.read_text(FILE_BYTES as u64).ok()?;
        Some((name.to_owned(), description(&rules).to_owned()))
    };
    let games: Vec<_> = Kind::Game.names().into_iter().filter_map(game).collect();
    let machines = machines::summaries();
    let table = |entries: &[(String, String)]| {
        let mut table = Table::new(["", ""]);
        entries.iter().for_each(|(name, about)| table.row([name, about]));
        table.text("  ")
    };
    let listed = |entries: &[(String, String)]| {
        Json::from_iter(
            entries.iter().map(|(name, about)| json!({"name": name, "description": about})),
        )
    };
    let advice =
        "`fairground list NAME` shows one. `fairground new mine --from NAME` makes a copy to edit.";
    let text = format!("Games\n{}\nMachines\n{}\n{advice}\n", table(&games), table(&machines));
    Ok((text, json!({"games": listed(&games), "machines": listed(&machines)})))
}

fn one(name: &str, settings: &[String]) -> Outcome<(String, Json)> {
    let location = Location::find(name, &[Kind::Game, Kind::Machine])?;
    let (mut blocks, mut json) = (vec![], json!({"name": name}));
    if location.ending() != Kind::Machine.ending() {
        let rules = location.read_text(FILE_BYTES as u64)?;
        json["rules"] = rules.as_str().into();
        blocks.push(rules);
    }
    if machines::is_machine(Path::new(name)) {
        let machine = machines::describe(Path::new(name), settings)?;
        json["machine"] = machine.json();
        blocks.push(machine.text());
    }
    Ok((blocks.join("\n"), json))
}
