//! Making a machine of the files that a maker already has.

use std::path::{Path, PathBuf};

use fairground_base::words::printable;
use fairground_base::{Diagnostic, Text};
use fairground_circuit::{Circuit, Netlist, kicad};
use fairground_machine::{Blueprint, import};

use super::{FIRMWARE_ENDINGS, NETLIST_ENDINGS, has_ending, read};
use crate::commands::circuit::netlists;
use crate::failure::Outcome;
use crate::{files, output};

const LARGEST_DIAGRAM: u64 = 4 << 20;
/// How many folders down from a diagram its firmware may lie, as in `.pio/build/uno`.
const FIRMWARE_DEPTH: usize = 3;

/// Whether [`import`] takes a file or folder of this name.
pub fn imports(from: &Path) -> bool {
    from.join("diagram.json").is_file()
        || [&["json"], &NETLIST_ENDINGS[..], &FIRMWARE_ENDINGS]
            .iter()
            .any(|all| has_ending(from, all))
}

/// What becomes of a Wokwi project, a netlist or firmware.
pub struct Imported {
    /// The names and contents of the new files.
    pub files: Vec<(String, Vec<u8>)>,
    /// Each part that could not be mapped, and why.
    pub left_out: Vec<String>,
}

/// `to` is the path of the new machine, without an ending. `firmware` goes with a Wokwi project.
pub fn import(from: &Path, firmware: Option<&Path>, to: &Path) -> Outcome<Imported> {
    let from = &if from.is_dir() { from.join("diagram.json") } else { from.to_owned() };
    let name = to.file_name().unwrap_or_default().to_string_lossy();
    let folder = to.parent().unwrap_or(Path::new(""));
    let mut files = vec![];
    let (draft, mut left_out) = if has_ending(from, &["json"]) {
        let diagram =
            Text::new(from.display().to_string(), files::read_text(from, LARGEST_DIAGRAM)?);
        // A fault of the diagram itself comes before the search for its firmware.
        import::wokwi(&diagram, "")?;
        let firmware = firmware.map_or_else(|| firmware_of(from), |given| Ok(given.into()))?;
        (import::wokwi(&diagram, &path_from(folder, &firmware)?)?, vec![])
    } else if firmware.is_some() {
        return Err(Diagnostic::error("--firmware goes with a Wokwi project's diagram.json"));
    } else if has_ending(from, &FIRMWARE_ENDINGS) {
        read(from)?.firmware()?;
        (import::firmware(&path_from(folder, from)?), vec![])
    } else if let Some(export) = kicad_export(from)? {
        let conversion = kicad::convert(export)?;
        let assumptions = conversion.assumptions.iter();
        assumptions.for_each(|one| output::tell(&format!("assumed: {}", printable(one))));
        let netlist = Text::new(format!("{name}.cir"), conversion.spice);
        let unmapped = conversion.unmapped.iter();
        let left_out: Vec<String> = unmapped
            .map(|part| format!("{} ({}): {}", part.reference, part.value, part.reason))
            .collect();
        let circuit = converted(&netlist, &left_out)?;
        let draft = import::netlist(&circuit, &netlist.name);
        files.push((netlist.name.to_string(), netlist.text.into_bytes()));
        (draft, left_out)
    } else {
        (import::netlist(&netlists::load(from, &[])?, &path_from(folder, from)?), vec![])
    };
    left_out.extend(draft.left_out);
    left_out.iter().for_each(|part| output::tell(&format!("left out: {}", printable(part))));
    let machine = Text::new(format!("{name}.toml"), draft.text);
    if files.is_empty() && !has_ending(from, &NETLIST_ENDINGS) {
        let mut loader = |_: &str, path: &str| {
            read(&folder.join(path)).map_err(|failure| failure.message.to_string())
        };
        Blueprint::load(machine.clone(), &[], &mut loader)?;
    }
    files.insert(0, (machine.name.to_string(), machine.text.into_bytes()));
    Ok(Imported { files, left_out })
}

/// The file's text, if it is KiCad's own format and not SPICE.
fn kicad_export(path: &Path) -> Outcome<Option<Text>> {
    let source = read(path)?.text();
    let start = source.text.trim_start().strip_prefix('(').map(str::trim_start);
    Ok(start.is_some_and(|start| start.starts_with("export")).then_some(source))
}

fn converted(netlist: &Text, left_out: &[String]) -> Outcome<Circuit> {
    let parsed =
        Netlist::parse(netlist.clone(), &mut |_, path| Err(format!("cannot read {path}")))?;
    // A missing part is the likely cause of a fault.
    let notes = left_out.iter().map(|part| format!("left out: {}", printable(part)));
    netlists::build(&parsed, &[]).map_err(|failure| notes.fold(failure, Diagnostic::note))
}

/// The way from a folder to a file. The machine names the maker's own file, not a copy, so that it
/// follows each rebuild.
fn path_from(folder: &Path, file: &Path) -> Outcome<String> {
    let whole = |path: &Path| {
        Path::new(".")
            .join(path)
            .canonicalize()
            .map_err(|error| Diagnostic::error(format!("cannot find {}: {error}", path.display())))
    };
    let (folder, file) = (whole(folder)?, whole(file)?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    Ok(up.chain(down).collect::<Vec<_>>().join("/"))
}

/// The firmware that the project's `wokwi.toml` names, or else its one `.hex` file.
fn firmware_of(diagram: &Path) -> Outcome<PathBuf> {
    let settings = diagram.with_file_name("wokwi.toml");
    if !settings.exists() {
        return firmware_beside(diagram);
    }
    let name = settings.display().to_string();
    let source = Text::new(name, files::read_text(&settings, LARGEST_DIAGRAM)?);
    let firmware = settings.with_file_name(import::wokwi_firmware(&source)?);
    if !firmware.is_file() {
        let message = format!("{} names {}, which is missing", source.name, firmware.display());
        return Err(
            Diagnostic::error(message).hint("build it, or name another with --firmware FILE")
        );
    }
    Ok(firmware)
}

/// The one `.hex` file in or below a diagram's folder. Of several, any could be stale.
fn firmware_beside(diagram: &Path) -> Outcome<PathBuf> {
    let (mut folders, mut found) = (vec![diagram.with_file_name(".")], vec![]);
    for _ in 0..=FIRMWARE_DEPTH {
        let entries =
            folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let files: Vec<PathBuf>;
        (folders, files) = entries.map(|entry| entry.path()).partition(|path| path.is_dir());
        // The Arduino IDE exports each sketch twice.
        let is_twin = |path: &Path| path.to_string_lossy().contains(".with_bootloader.");
        found.extend(files.into_iter().filter(|path| has_ending(path, &["hex"]) && !is_twin(path)));
    }
    let beside = diagram.display();
    match found.len() {
        1 => Ok(found.remove(0)),
        0 => Err(Diagnostic::error(format!("there is no .hex file beside {beside}")).hint(
            "compile the sketch for the Uno, and put its .hex there or name it with --firmware FILE",
        )),
        _ => Err(Diagnostic::error(format!("there are several .hex files beside {beside}"))
            .hint("name one with --firmware FILE")),
    }
}
