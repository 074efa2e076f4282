//! Making a machine of the files that a maker already has.

use std::path::{Path, PathBuf};

use fairground_base::words::printable;
use fairground_base::{Diagnostic, Mention, Result, Text, wording};
use fairground_circuit::{Circuit, Netlist, kicad};
use fairground_machine::{Blueprint, import};

use super::Contents;
use crate::Host;
use crate::jobs::circuit::netlist;
use crate::machines::{FIRMWARE_ENDINGS, NETLIST_ENDINGS, has_ending, read};

const LARGEST_DIAGRAM: u64 = 4 << 20;
/// How many folders down from a diagram its firmware may lie, as in `.pio/build/uno`.
const FIRMWARE_DEPTH: usize = 3;

/// Whether [`import`] takes a file or folder of this name.
pub fn takes(from: &Path, host: Host) -> bool {
    host.is_file(from.join("diagram.json"))
        || has_ending(from, &[&["json"], &NETLIST_ENDINGS[..], &FIRMWARE_ENDINGS].concat())
}

/// Gives the files for a Wokwi project, a netlist or firmware, and each part that was left out.
/// `to` is the path of the new machine, without an ending. `firmware` goes with a Wokwi project.
pub fn import(
    from: &Path,
    firmware: Option<&Path>,
    to: &Path,
    host: Host,
) -> Result<(Contents, Vec<String>)> {
    let from = &if is_folder(from, host) { from.join("diagram.json") } else { from.to_owned() };
    let name = to.file_name().unwrap_or_default().to_string_lossy();
    let folder = to.parent().unwrap_or(Path::new(""));
    let mut files = vec![];
    let (draft, mut left_out) = if has_ending(from, &["json"]) {
        let diagram = host.read_text(from, LARGEST_DIAGRAM)?;
        // A fault of the diagram itself comes before the search for its firmware.
        import::wokwi(&diagram, "")?;
        let firmware =
            firmware.map_or_else(|| firmware_of(from, host), |given| Ok(given.into()))?;
        (import::wokwi(&diagram, &path_from(folder, &firmware, host)?)?, vec![])
    } else if firmware.is_some() {
        return Err(Diagnostic::error(wording(
            "{} goes with a Wokwi project's diagram.json",
            [Mention::Setting("firmware")],
        )));
    } else if has_ending(from, &FIRMWARE_ENDINGS) {
        read(from, host)?.firmware()?;
        (import::firmware(&path_from(folder, from, host)?), vec![])
    } else if let Some(export) = kicad_export(from, host)? {
        let conversion = kicad::convert(export)?;
        let assumptions = conversion.assumptions.iter();
        assumptions.for_each(|one| (host.tell)(&format!("assumed: {}", printable(one))));
        let netlist = Text::new(format!("{name}.cir"), conversion.spice);
        let unmapped = conversion.unmapped.iter();
        let left_out: Vec<String> = unmapped
            .map(|part| format!("{} ({}): {}", part.reference, part.value, part.reason))
            .collect();
        let circuit = converted(&netlist, &left_out, host)?;
        let draft = import::netlist(&circuit, &netlist.name);
        files.push((netlist.name.to_string(), netlist.text.into_bytes()));
        (draft, left_out)
    } else {
        let circuit = netlist::build(&netlist::read(from, host)?, &[], host)?;
        (import::netlist(&circuit, &path_from(folder, from, host)?), vec![])
    };
    left_out.extend(draft.left_out);
    left_out.iter().for_each(|part| (host.tell)(&format!("left out: {}", printable(part))));
    let machine = Text::new(format!("{name}.toml"), draft.text);
    if files.is_empty() && !has_ending(from, &NETLIST_ENDINGS) {
        let mut loader = |_: &str, path: &str| {
            read(folder.join(path), host).map_err(|failure| failure.message.to_string())
        };
        Blueprint::load(machine.clone(), &[], &mut loader)?;
    }
    files.insert(0, (machine.name.to_string(), machine.text.into_bytes()));
    Ok((files, left_out))
}

/// The file's text, if it is KiCad's own format and not SPICE.
fn kicad_export(path: &Path, host: Host) -> Result<Option<Text>> {
    let source = read(path, host)?.text();
    let start = source.text.trim_start().strip_prefix('(').map(str::trim_start);
    Ok(start.is_some_and(|start| start.starts_with("export")).then_some(source))
}

fn converted(netlist: &Text, left_out: &[String], host: Host) -> Result<Circuit> {
    let parsed =
        Netlist::parse(netlist.clone(), &mut |_, path| Err(format!("cannot read {path}")))?;
    // A missing part is the likely cause of a fault.
    let notes = left_out.iter().map(|part| format!("left out: {}", printable(part)));
    netlist::build(&parsed, &[], host).map_err(|failure| notes.fold(failure, Diagnostic::note))
}

/// The way from a folder to a file. The machine names the maker's own file, not a copy, so that it
/// follows each rebuild.
fn path_from(folder: &Path, file: &Path, host: Host) -> Result<String> {
    let whole = |path: &Path| {
        let found = host.files.find(&Path::new(".").join(path)).map(|found| found.identity);
        found.ok_or_else(|| Diagnostic::error(format!("cannot find {}", path.display())))
    };
    let (folder, file) = (whole(folder)?, whole(file)?);
    let shared = folder.iter().zip(&file).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    Ok(up.chain(down).collect::<Vec<_>>().join("/"))
}

/// The firmware that the project's `wokwi.toml` names, or else its one `.hex` file.
fn firmware_of(diagram: &Path, host: Host) -> Result<PathBuf> {
    let settings = diagram.with_file_name("wokwi.toml");
    if host.files.find(&settings).is_none() {
        return firmware_beside(diagram, host);
    }
    let source = host.read_text(&settings, LARGEST_DIAGRAM)?;
    let firmware = settings.with_file_name(import::wokwi_firmware(&source)?);
    if !host.is_file(&firmware) {
        let message = format!("{} names {}, which is missing", source.name, firmware.display());
        return Err(Diagnostic::error(message).hint(wording(
            "build it, or name another with {} FILE",
            [Mention::Setting("firmware")],
        )));
    }
    Ok(firmware)
}

/// The one `.hex` file in or below a diagram's folder. Of several, any could be stale.
fn firmware_beside(diagram: &Path, host: Host) -> Result<PathBuf> {
    let (mut folders, mut found) = (vec![diagram.with_file_name(".")], vec![]);
    for _ in 0..=FIRMWARE_DEPTH {
        let entries = folders.iter().flat_map(|folder| host.files.list(folder));
        let files: Vec<PathBuf>;
        (folders, files) = entries.partition(|path| is_folder(path, host));
        // The Arduino IDE exports each sketch twice.
        let is_twin = |path: &Path| path.to_string_lossy().contains(".with_bootloader.");
        found.extend(files.into_iter().filter(|path| has_ending(path, &["hex"]) && !is_twin(path)));
    }
    let (count, hint) = match found.len() {
        1 => return Ok(found.remove(0)),
        0 => (
            "is no .hex file",
            "compile the sketch for the Uno, and put its .hex there or name it with {} FILE",
        ),
        _ => ("are several .hex files", "name one with {} FILE"),
    };
    Err(Diagnostic::error(format!("there {count} beside {}", diagram.display()))
        .hint(wording(hint, [Mention::Setting("firmware")])))
}

fn is_folder(path: &Path, host: Host) -> bool {
    host.files.find(path).is_some_and(|found| found.is_folder)
}
