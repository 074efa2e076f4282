//! The games and machines inside the program, and how a name leads to a file.

use std::path::{Path, PathBuf};

use fairground_base::Diagnostic;
use fairground_base::words::nearest;
use include_dir::{Dir, include_dir};

use crate::failure::Outcome;
use crate::files;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/../api/built-in");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Game,
    Machine,
}

impl Kind {
    pub fn ending(self) -> &'static str {
        match self {
            Kind::Game => "fair",
            Kind::Machine => "toml",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Kind::Game => "game",
            Kind::Machine => "machine",
        }
    }

    /// The built-ins of this kind, in alphabetical order.
    pub fn names(self) -> Vec<&'static str> {
        let name = |path: &'static Path| {
            path.to_str()?.strip_suffix(self.ending()).and_then(|name| name.strip_suffix('.'))
        };
        let mut names: Vec<_> = FOLDER.files().filter_map(|file| name(file.path())).collect();
        names.sort_unstable();
        names
    }

    /// The built-in of this kind with that name. This never looks at the disk.
    pub fn get(self, name: &str) -> Option<Location> {
        Location::built_in(&format!("{name}.{}", self.ending()))
    }
}

/// Where a file is.
#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    Disk(PathBuf),
    BuiltIn { name: &'static str, contents: &'static [u8] },
}

impl Location {
    /// The file with this path, or else the first built-in of these kinds with this name.
    pub fn find(name: &str, kinds: &[Kind]) -> Outcome<Location> {
        let path = Path::new(name);
        if path.exists() && !path.is_dir() {
            return Ok(Location::Disk(path.to_owned()));
        }
        kinds.iter().find_map(|kind| kind.get(name)).ok_or_else(|| not_found(name, kinds))
    }

    /// The built-in file with this whole name, such as `hot-slot.cir`.
    pub fn built_in(file: &str) -> Option<Location> {
        let file = FOLDER.get_file(file)?;
        Some(Location::BuiltIn { name: file.path().to_str()?, contents: file.contents() })
    }

    /// A file that this one names.
    pub fn beside(&self, relative: &str) -> Outcome<Location> {
        match self {
            Location::Disk(path) => {
                Ok(Location::Disk(path.parent().unwrap_or(Path::new("")).join(relative)))
            }
            Location::BuiltIn { .. } => Location::built_in(relative)
                .ok_or_else(|| Diagnostic::error(format!("there is no built-in file {relative}"))),
        }
    }

    /// What messages call the file.
    pub fn name(&self) -> String {
        self.path().display().to_string()
    }

    /// In lower case, without the dot.
    pub fn ending(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn read_bytes(&self, limit: u64) -> Outcome<Vec<u8>> {
        match self {
            Location::Disk(path) => files::read_bytes(path, limit),
            Location::BuiltIn { contents, .. } => Ok(contents.to_vec()),
        }
    }

    pub fn read_text(&self, limit: u64) -> Outcome<String> {
        match self {
            Location::Disk(path) => files::read_text(path, limit),
            Location::BuiltIn { contents, .. } => Ok(String::from_utf8_lossy(contents).into()),
        }
    }

    fn path(&self) -> &Path {
        match self {
            Location::Disk(path) => path,
            Location::BuiltIn { name, .. } => Path::new(name),
        }
    }
}

/// The first line of a rules file, if it is a comment.
pub fn description(rules: &str) -> &str {
    rules.lines().next().and_then(|line| line.strip_prefix('#')).unwrap_or_default().trim()
}

fn not_found(name: &str, kinds: &[Kind]) -> Diagnostic {
    let nouns = kinds.iter().map(|kind| kind.noun()).collect::<Vec<_>>().join(" or ");
    let failure = Diagnostic::error(if Path::new(name).is_dir() {
        format!("{name} is a folder, not a file or a built-in {nouns}")
    } else {
        format!("there is no file or built-in {nouns} named `{name}`")
    });
    let with_ending = kinds.iter().map(|kind| format!("{name}.{}", kind.ending()));
    let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let near = with_ending
        .into_iter()
        .find(|file| Path::new(file).is_file())
        .or_else(|| nearest(&stem, kinds.iter().flat_map(|kind| kind.names())).map(str::to_owned));
    match near {
        Some(near) => failure.hint(format!("did you mean `{near}`?")),
        None => failure.hint("`fairground list` shows the built-ins"),
    }
}
