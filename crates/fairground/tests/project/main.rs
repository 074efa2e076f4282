//! Holds the source to what the project's pages say of it.

mod floors;
mod limits;

use std::fs;
use std::path::{Path, PathBuf};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// The name and text of each file under a folder, without the unit tests at its end.
fn sources(name: &str) -> Vec<(String, String)> {
    if path(name).is_dir() {
        return names_in(name)
            .iter()
            .flat_map(|inner| sources(&format!("{name}/{inner}")))
            .collect();
    }
    vec![(name.into(), read(name).split("#[cfg(test)]\nmod tests {").next().unwrap().into())]
}
