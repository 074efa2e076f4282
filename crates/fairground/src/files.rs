//! Reading users' files, and writing results without ever leaving half a file.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use crate::failure::{Failure, Outcome, Status};

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::bad_input(format!("cannot read {}: {error}", path.display())))?;
    if bytes.len() as u64 > limit {
        let message = format!("{} is past the size limit of {limit} bytes", path.display());
        return Err(Failure::new(Status::Limit, message));
    }
    Ok(bytes)
}

/// Reads UTF-8, or the encoding that a byte-order mark names. Bytes that are not valid become
/// U+FFFD: harmless in a comment, and an error with a place anywhere else.
pub fn read_text(path: &Path, limit: u64) -> Outcome<String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, limit)?).0.into_owned())
}

/// Checks the name of an output file before the work starts. Insisting on the ending keeps a slip
/// such as `--plot game.fair` from replacing the rules.
pub fn check_ending(path: &Path, ending: &str) -> Outcome<()> {
    if path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending)) {
        return Ok(());
    }
    Err(Failure::bad_input(format!("{} does not end in .{ending}", path.display()))
        .hint(format!("write {}", path.with_extension(ending).display())))
}

/// What to do when the file to write is already there.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Refuse,
}

/// Writes a whole file, or nothing.
pub fn write(path: &Path, mut contents: &[u8], existing: Existing) -> Outcome<()> {
    put(path, &mut contents, existing).map_err(|error| unwritable(path, &error))
}

/// As [`write`], for contents that are made as they go. Until they are whole they stay in a file
/// with no name, of which Ctrl-C leaves nothing behind.
pub fn write_with(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Outcome<()> {
    let written = tempfile::tempfile_in(folder_of(path)).and_then(|mut contents| {
        fill(&mut contents)?;
        contents.rewind()?;
        put(path, &mut contents, existing)
    });
    written.map_err(|error| unwritable(path, &error))
}

fn put(path: &Path, contents: &mut impl Read, existing: Existing) -> io::Result<()> {
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(path), |draft| File::create_new(draft))?;
    io::copy(contents, draft.as_file_mut())?;
    match existing {
        Existing::Replace => draft.persist(path)?,
        Existing::Refuse => draft.persist_noclobber(path)?,
    };
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::bad_input(format!("cannot write {}: {error}", path.display()))
}
