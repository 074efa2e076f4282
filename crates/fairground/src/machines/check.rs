//! Checking a machine file, a netlist or firmware, without playing it.

use std::path::Path;

use fairground_base::Diagnostic;
use fairground_base::words::{counted, nearest};
use fairground_lang::Program;
use fairground_machine::{Blueprint, Machine, Step};

use super::{FIRMWARE_ENDINGS, NETLIST_ENDINGS, has_ending, is_machine, load};
use crate::commands::circuit::netlists;
use crate::commands::run::firmware;
use crate::failure::Outcome;
use crate::rules;

/// Whether [`check`] takes a file or built-in of this name.
pub fn reads(name: &Path) -> bool {
    is_machine(name) || has_ending(name, &NETLIST_ENDINGS) || has_ending(name, &FIRMWARE_ENDINGS)
}

/// Prints any warnings, and returns a line that says what the file is.
pub fn check(name: &Path, settings: &[String]) -> Outcome<String> {
    if has_ending(name, &FIRMWARE_ENDINGS) {
        return Ok(format!("firmware of {}", counted(firmware::load(name)?.size(), "byte")));
    }
    if has_ending(name, &NETLIST_ENDINGS) {
        let pairs = settings.iter().map(|setting| setting.split_once('=').unwrap_or((setting, "")));
        let pairs: Vec<_> = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        let circuit = netlists::load(name, &pairs)?;
        return Ok(format!("a netlist of {}", counted(circuit.parts().len(), "part")));
    }
    let blueprint = load(name, settings)?;
    Machine::new(&blueprint, 1)?;
    if let Some(source) = blueprint.rules() {
        let program = rules::compile(source)?;
        rules::tell_remarks(&program)?;
        agree(&blueprint, &program)?;
    }
    let items = counted(blueprint.panel().items.len(), "item");
    Ok(format!("a machine with {items} on its panel"))
}

/// Checks that the names which a machine takes from its rules are there.
fn agree(blueprint: &Blueprint, program: &Program) -> Outcome<()> {
    let find = |what: &str, name: &str, known: Vec<&str>, hint: &str| {
        if known.contains(&name) {
            return Ok(());
        }
        let message = format!("{} has no {what} named `{name}`", program.source.name());
        let near = nearest(name, known).map(|near| format!("did you mean `{near}`?"));
        Err(Diagnostic::error(message).hint(near.unwrap_or(hint.to_owned())))
    };
    let choosers = Step::flatten(blueprint.round()).into_iter().flat_map(|step| match step {
        Step::Choose(choices) => {
            choices.iter().filter_map(|choice| choice.player.as_ref()).collect()
        }
        _ => vec![],
    });
    for player in blueprint.players().iter().chain(choosers) {
        let known = program.players.iter().map(String::as_str).collect();
        find("player", player, known, "name the machine's players as the rules do")?;
    }
    for reading in blueprint.readings().iter().filter(|reading| reading.expect.is_none()) {
        let slots = &program.functions[program.main as usize].slots;
        let variables = slots.iter().filter_map(|slot| slot.name.as_deref());
        let known = program.reports.iter().map(|report| report.name.as_str()).chain(variables);
        let hint = "name the machine's reading after one, or give it an `expect`";
        find("report or variable", &reading.name, known.collect(), hint)?;
    }
    Ok(())
}
