//! `new`: files to start from.

use std::path::{Path, PathBuf};

use fairground_base::Diagnostic;
use fairground_lang::limits::FILE_BYTES;
use serde_json::json;

use crate::built_in::{Kind, Location};
use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::rules::quoted;
use crate::{machines, output};

const STARTER: &str = include_str!("starter.fair");

/// Start a game or machine of your own. No file is ever replaced
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground new my-game
  fairground new my-pig --from pig
  fairground new my-die --from led-die
  fairground new my-board --from wokwi-project/diagram.json")]
pub struct Args {
    /// What to call the new files, such as NAME.fair
    name: PathBuf,
    /// Copy a built-in game or machine, or make a machine of a Wokwi project, a KiCad or SPICE
    /// netlist, or firmware
    #[arg(long, value_name = "BUILT-IN|FILE")]
    from: Option<String>,
    /// A Wokwi project's firmware, in place of the one that wokwi.toml names or its only .hex file
    #[arg(long, value_name = "FILE", requires = "from")]
    firmware: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Outcome {
    let name = args.name.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let name = name.strip_suffix(".fair").or(name.strip_suffix(".toml")).unwrap_or(name);
    if name.is_empty() {
        return Err(
            Diagnostic::error("the new game needs a name").hint("write `fairground new my-game`")
        );
    }
    let (contents, left_out) = match args.from.as_deref() {
        Some(from) if machines::imports(Path::new(from)) => {
            let to = args.name.with_file_name(name);
            let imported = machines::import(Path::new(from), args.firmware.as_deref(), &to)?;
            (imported.files, imported.left_out)
        }
        Some(from) => (copy(from, name)?, vec![]),
        None => (vec![(format!("{name}.fair"), STARTER.into())], vec![]),
    };
    let paths: Vec<_> = contents.iter().map(|(file, _)| args.name.with_file_name(file)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Diagnostic::error(format!("{} already exists", taken.display()))
            .hint("choose another name; nothing was written"));
    }
    for (path, (_, bytes)) in paths.iter().zip(&contents) {
        files::write(path, bytes, Existing::Refuse)?;
    }

    let written: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
    if args.json {
        output::print_json(&json!({"files": written, "left_out": left_out}))?;
    } else {
        let steps =
            [(".fair", "odds"), (".toml", "play")].into_iter().filter_map(|(ending, command)| {
                let file = written.iter().find(|file| file.ends_with(ending))?;
                Some(format!("  fairground {command} {}\n", quoted(file)))
            });
        output::print(&format!(
            "Wrote {}. Try:\n{}",
            written.join(", "),
            steps.collect::<String>()
        ))?;
    }
    Ok(Status::Done)
}

/// The names and contents of the files.
fn copy(from: &str, name: &str) -> Outcome<Vec<(String, Vec<u8>)>> {
    if machines::is_built_in(from) {
        return machines::files_of(from, name);
    }
    let found = Kind::Game
        .get(from)
        .map_or_else(|| Location::find(from, &[Kind::Game, Kind::Machine]), Ok)?;
    if found.ending() != Kind::Game.ending() {
        return Err(Diagnostic::error(format!("{from} is neither a built-in nor a .fair file"))
            .hint("`fairground list` shows the built-ins; a diagram.json, netlist or .hex will also do"));
    }
    Ok(vec![(format!("{name}.fair"), found.read_bytes(FILE_BYTES as u64)?)])
}
