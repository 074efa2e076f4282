//! A copy of a built-in machine, to start from.

use super::{LARGEST_NAMED_FILE, quoted};
use crate::built_in::{Kind, Location};
use crate::failure::Outcome;

/// A built-in's machine file and each file that it names, all renamed to `new_name`.
pub fn files_of(name: &str, new_name: &str) -> Outcome<Vec<(String, Vec<u8>)>> {
    let machine =
        Kind::Machine.get(name).map_or_else(|| Location::find(name, &[Kind::Machine]), Ok)?;
    let text = machine.read_text(LARGEST_NAMED_FILE)?;
    let (mut renamed, mut files) = (text.clone(), vec![]);
    for named in text.split('"').filter_map(Location::built_in) {
        let file = format!("{new_name}.{}", named.ending());
        renamed = renamed.replace(&quoted(&named.name()), &quoted(&file));
        files.push((file, named.read_bytes(LARGEST_NAMED_FILE)?));
    }
    files.insert(0, (format!("{new_name}.toml"), renamed.into_bytes()));
    Ok(files)
}
