//! Finding a machine's files, on the disk or among the built-ins.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use fairground_avr::Pin;
use fairground_base::{Diagnostic, Text};
use fairground_machine::{Blueprint, File};

use crate::built_in::{Kind, Location};
use crate::failure::Outcome;
use crate::{files, output};

const LARGEST_MACHINE_FILE: u64 = 1 << 20;
/// An ELF file with debugging information is far larger than its program.
const LARGEST_NAMED_FILE: u64 = 64 << 20;

const NETLIST_ENDINGS: [&str; 6] = ["cir", "sp", "spice", "net", "ckt", "spi"];
const FIRMWARE_ENDINGS: [&str; 4] = ["hex", "elf", "ihex", "ino"];

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    endings.contains(&Location::Disk(path.to_owned()).ending().as_str())
}

pub fn is_built_in(name: &str) -> bool {
    Kind::Machine.get(name).is_some()
}

/// Whether a name is that of a machine file or a built-in machine.
pub fn is_machine(name: &Path) -> bool {
    has_ending(name, &["toml"]) || !name.is_file() && is_built_in(&name.to_string_lossy())
}

/// Whether a name is that of firmware, by its ending or, failing that, by how the file begins.
pub fn is_firmware(name: &Path) -> bool {
    let begins_so = || {
        let mut start = [0; 4];
        name.is_file()
            && std::fs::File::open(name).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && (start[0] == b':' || start == *b"\x7FELF")
    };
    has_ending(name, &FIRMWARE_ENDINGS) || !is_machine(name) && begins_so()
}

/// Reads a machine file or a built-in machine, and prints any warnings about its wiring.
pub fn load(name: &Path, settings: &[String]) -> Outcome<Blueprint> {
    open(&find(name)?, settings).inspect(|blueprint| warn(&blueprint.warnings()))
}

/// As [`load`], with the settings that the file asks an audit to make.
pub fn load_for_audit(name: &Path, settings: &[String]) -> Outcome<Blueprint> {
    let asked = open(&find(name)?, settings)?.audit_settings().to_vec();
    load(name, &[&asked, settings].concat())
}

/// The machine that is a sketch which prints a line for each press of a button to ground.
pub fn sketch(hex: &Path, button: Pin, expect: &str, settings: &[String]) -> Outcome<Blueprint> {
    sketch_of(read(hex)?, button, expect, settings)
}

/// As [`sketch`], for firmware that is already in memory.
pub fn sketch_of(
    firmware: File,
    button: Pin,
    expect: &str,
    settings: &[String],
) -> Outcome<Blueprint> {
    let expect = (!expect.is_empty()).then(|| format!("expect = {}", quoted(expect)));
    let text = format!(
        "firmware = 'sketch'\npanel.button.button = '{button}'\npanel.log.serial = true\n\
         [outcome.outcome]\nserial = '{{}}'\n{}\n",
        expect.unwrap_or_default()
    );
    let source = Text::new(firmware.name.clone(), text);
    let mut loader = |_: &str, _: &str| Ok(firmware.clone());
    Blueprint::load(source.clone(), settings, &mut loader).map_err(|mut error| {
        // The user never saw the text above.
        match error.source.take_if(|text| **text == source) {
            Some(_) => error.prefixed("--expect: "),
            None => error,
        }
    })
}

/// Reads a netlist or firmware file.
pub fn read(path: &Path) -> Outcome<File> {
    Ok(File {
        name: path.display().to_string(),
        bytes: files::read_bytes(path, LARGEST_NAMED_FILE)?,
    })
}

/// Text as TOML writes it, which is how JSON does.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn find(name: &Path) -> Outcome<Location> {
    let shown = name.display();
    let refuse = |what: &str, hint: String| {
        Err(Diagnostic::error(format!("{shown} is {what}, not a machine file")).hint(hint))
    };
    let wrap = format!("`fairground new NAME --from {shown}` writes a machine file for it");
    match Location::find(&name.to_string_lossy(), &[Kind::Machine])? {
        _ if has_ending(name, &NETLIST_ENDINGS) => refuse("a netlist", wrap),
        _ if has_ending(name, &FIRMWARE_ENDINGS) => refuse("firmware", wrap),
        _ if has_ending(name, &["fair"]) => {
            refuse("a game", format!("try `fairground odds {shown}`"))
        }
        location => Ok(location),
    }
}

fn open(location: &Location, settings: &[String]) -> Outcome<Blueprint> {
    open_with(location, settings, &|_| Ok(()))
}

/// Reads a machine file, and prints nothing. `admit` may refuse each file that it names.
pub fn open_with(
    location: &Location,
    settings: &[String],
    admit: &dyn Fn(&Location) -> Outcome<()>,
) -> Outcome<Blueprint> {
    let source = Text::new(location.name(), location.read_text(LARGEST_MACHINE_FILE)?);
    // A file keeps the name by which it was first reached, so that a cycle of includes shows.
    let mut names = HashMap::new();
    let mut loader = |from: &str, written: &str| {
        let from = match location {
            Location::Disk(_) => &Location::Disk(from.into()),
            built_in => built_in,
        };
        let read = from.beside(&written.replace('\\', "/")).and_then(|found| {
            admit(&found)?;
            let identity = Path::new(&found.name()).canonicalize().unwrap_or(found.name().into());
            let name = names.entry(identity).or_insert_with(|| found.name()).clone();
            Ok(File { name, bytes: found.read_bytes(LARGEST_NAMED_FILE)? })
        });
        read.map_err(|failure| failure.message.to_string())
    };
    Blueprint::load(source, settings, &mut loader)
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| output::tell(&format!("warning: {warning}")));
}
