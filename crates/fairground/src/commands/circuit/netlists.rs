//! Reading netlist files, and drawing what is wrong with them.

use std::collections::HashMap;
use std::path::Path;

use fairground_base::{Diagnostic, Text};
use fairground_circuit::{Circuit, Netlist};

use crate::built_in::Location;
use crate::failure::Outcome;
use crate::{files, output};

const LARGEST_FILE: u64 = 16 << 20;

/// Reads a netlist file with its includes, checks the wiring, and prints any notes and warnings.
pub fn load(path: &Path, settings: &[(String, String)]) -> Outcome<Circuit> {
    build(&read(path)?, settings)
}

/// Reads a netlist file, or else the built-in with that name. An include is found from the file that names it.
pub fn read(path: &Path) -> Outcome<Netlist> {
    // A file keeps the name by which it was first reached, so that a cycle shows.
    let mut names = HashMap::new();
    let mut source = |path: &Path| -> Outcome<Text> {
        let text = files::read_text(path, LARGEST_FILE)?;
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = names.entry(identity).or_insert_with(|| path.display().to_string());
        Ok(Text::new(name.clone(), text))
    };
    let top = match Location::built_in(&format!("{}.cir", path.display())) {
        Some(built_in) if !path.is_file() => {
            Text::new(built_in.name(), built_in.read_text(LARGEST_FILE)?)
        }
        _ => source(path)?,
    };
    let mut loader = |from: &str, written: &str| {
        let path = Path::new(from).with_file_name(written.replace('\\', "/"));
        source(&path).map_err(|failure| failure.message.to_string())
    };
    Netlist::parse(top, &mut loader)
}

pub fn build(netlist: &Netlist, settings: &[(String, String)]) -> Outcome<Circuit> {
    // A skipped card is often the cause of an error.
    let with_notes = |error: Diagnostic| {
        let notes = netlist.notes().iter().map(Diagnostic::to_string);
        notes.fold(error, Diagnostic::note)
    };
    let circuit = Circuit::build(netlist, settings).map_err(with_notes)?;
    settings.iter().try_for_each(|(name, _)| circuit.check_setting(name))?;
    circuit.notes().iter().for_each(|note| output::tell(&format!("note: {note}")));
    warn(circuit.warnings());
    Ok(circuit)
}

pub fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| output::tell(&format!("warning: {warning}")));
}
