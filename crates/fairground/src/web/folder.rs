//! The served folder: the only way from a name in a request to a file.

use std::collections::VecDeque;
use std::io::Read;
use std::path::{Path, PathBuf};

use fairground_api::{Files, Found};
use fairground_base::Diagnostic;
use fairground_machine::Blueprint;

use super::limits;
use crate::built_in::{Kind, Location};
use crate::failure::Outcome;
use crate::files::Disk;
use crate::machines;

/// Build tools fill these with thousands of files that are not the user's.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

pub struct Folder {
    /// With every symbolic link resolved.
    root: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Outcome<Folder> {
        let root = path.canonicalize().ok().filter(|root| root.is_dir());
        root.map(|root| Folder { root })
            .ok_or_else(|| Diagnostic::error(format!("{} is not a folder", path.display())))
    }

    pub fn name(&self) -> String {
        self.root.display().to_string()
    }

    /// A built-in by its name, or a file of this kind by its path within the folder.
    pub fn find(&self, name: &str, kind: Kind) -> Outcome<Location> {
        let location = kind.get(name).unwrap_or_else(|| Location::Disk(self.root.join(name)));
        if location.ending() != kind.ending() {
            let message = format!("`{name}` is neither built in nor a .{} file", kind.ending());
            return Err(Diagnostic::error(message));
        }
        self.admit(&location).map(|()| location)
    }

    pub fn machine(&self, name: &str, settings: &[String]) -> Outcome<Blueprint> {
        machines::open_with(&self.find(name, Kind::Machine)?, settings, &|named| self.admit(named))
    }

    /// What is missing and what is outside get the same message, which so tells nothing of either.
    fn admit(&self, location: &Location) -> Outcome<()> {
        let Location::Disk(path) = location else { return Ok(()) };
        if path.canonicalize().is_ok_and(|real| real.starts_with(&self.root) && real.is_file()) {
            return Ok(());
        }
        let shown = path.strip_prefix(&self.root).unwrap_or(path).display();
        Err(Diagnostic::error(format!("there is no file {shown} inside the served folder")))
    }

    /// The paths of the files that may be games or machines, nearest first.
    pub fn files(&self) -> Vec<(Kind, String)> {
        let (mut files, mut folders) = (vec![], VecDeque::from([String::new()]));
        let mut allowance = limits::SEARCHED_ENTRIES;
        while let Some(folder) = folders.pop_front() {
            let entries = self.root.join(&folder).read_dir().into_iter().flatten().flatten();
            let mut entries: Vec<_> = entries.take(allowance).collect();
            allowance -= entries.len();
            entries.sort_by_key(|entry| entry.file_name());
            for entry in entries {
                let Ok(name) = entry.file_name().into_string() else { continue };
                if name.starts_with('.') || SKIPPED.contains(&name.as_str()) {
                    continue;
                }
                let path = format!("{folder}{name}");
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    folders.push_back(path + "/");
                } else {
                    let ending = Location::Disk(name.into()).ending();
                    let kinds = [Kind::Game, Kind::Machine];
                    let kind = kinds.into_iter().find(|kind| kind.ending() == ending);
                    files.extend(kind.map(|kind| (kind, path)));
                }
            }
        }
        files
    }
}

/// What is missing and what is outside get the same answer, which so tells nothing of either.
impl Files for Folder {
    fn open(&self, path: &Path) -> Outcome<Box<dyn Read + '_>> {
        let found = Files::find(self, path).filter(|found| found.is_stored).ok_or_else(|| {
            Diagnostic::error(format!(
                "there is no file {} inside the served folder",
                path.display()
            ))
        })?;
        Disk.open(&found.identity)
    }

    /// No file hides a built-in.
    fn find(&self, path: &Path) -> Option<Found> {
        let is_built_in = |kind: Kind| kind.get(&path.to_string_lossy()).is_some();
        let real =
            self.root.join(path).canonicalize().ok().filter(|real| real.starts_with(&self.root))?;
        Disk.find(&real).filter(|found| {
            found.is_folder || ![Kind::Game, Kind::Machine].into_iter().any(is_built_in)
        })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let inside = Files::find(self, folder).map(|found| Disk.list(&found.identity));
        inside.iter().flatten().filter_map(|path| Some(folder.join(path.file_name()?))).collect()
    }
}
