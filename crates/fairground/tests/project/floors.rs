//! The floors of `ARCHITECTURE.md`: what a crate may depend on, and what it may do.

use std::collections::BTreeMap;

use crate::{names_in, read, sources};

const INPUT_AND_OUTPUT: [&str; 12] = [
    "fs::",
    "::fs",
    "process::",
    "::process",
    "stdin",
    "stdout",
    "stderr",
    "print!",
    "println!",
    "eprint!",
    "eprintln!",
    "dbg!",
];

/// The name and the crates of each floor, from the top.
fn floors() -> Vec<(String, Vec<String>)> {
    let page = read("ARCHITECTURE.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| faces |"));
    let floor = |row: &str| {
        let cells: Vec<_> = row.split('|').collect();
        (cells[1].trim().into(), cells[2].split('`').skip(1).step_by(2).map(Into::into).collect())
    };
    rows.take_while(|line| line.starts_with('|')).map(floor).collect()
}

fn sources_below(floor: &str) -> Vec<(String, String)> {
    let floors = floors();
    let below = &floors[1 + floors.iter().position(|(name, _)| name == floor).unwrap()..];
    let crates = below.iter().flat_map(|(_, crates)| crates);
    crates.flat_map(|name| sources(&format!("crates/{name}/src"))).collect()
}

/// The code and the strings of some Rust, without its comments.
fn code_and_strings(mut rest: &str) -> (String, String) {
    let (mut code, mut strings) = (String::new(), String::new());
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(quote) =
            ["'\"'", "'\\\"'"].iter().find(|quote| rest.starts_with(**quote))
        {
            quote.len()
        } else if first == '"' {
            let start = code.trim_end_matches('#');
            let (is_raw, end) = (start.ends_with('r'), format!("\"{}", &code[start.len()..]));
            let mut at = 1;
            while !rest.as_bytes()[at..].starts_with(end.as_bytes()) {
                at += if rest.as_bytes()[at] == b'\\' && !is_raw { 2 } else { 1 };
            }
            strings += &format!(" {}", &rest[1..at]);
            at + end.len()
        } else {
            code.push(first);
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    (code, strings)
}

fn input_and_output(source: &str) -> Vec<String> {
    let code = code_and_strings(source).0;
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let is_used = |word: &&str| {
        code.match_indices(word).any(|(at, _)| {
            !(word.starts_with(is_in_name) && code[..at].ends_with(is_in_name)
                || word.ends_with(is_in_name) && code[at + word.len()..].starts_with(is_in_name))
        })
    };
    INPUT_AND_OUTPUT.into_iter().filter(is_used).map(Into::into).collect()
}

fn flags(source: &str) -> Vec<String> {
    let strings = code_and_strings(source).1;
    let words = strings.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let is_flag = |word: &&str| {
        word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase))
    };
    words.filter(is_flag).map(Into::into).collect()
}

#[track_caller]
fn assert_none_below(floor: &str, find: fn(&str) -> Vec<String>) {
    let found = sources_below(floor).into_iter().map(|(name, text)| (name, find(&text)));
    let found: BTreeMap<_, _> = found.filter(|(_, words)| !words.is_empty()).collect();
    assert!(found.is_empty(), "below the {floor}: {found:#?}");
}

#[test]
fn a_crate_depends_only_on_its_own_floor_and_those_below() {
    let floors = floors();
    let depth = |name: &str| {
        let depth = floors.iter().position(|(_, crates)| crates.iter().any(|known| known == name));
        depth.unwrap_or_else(|| panic!("`{name}` is on no floor of ARCHITECTURE.md"))
    };
    let crates = names_in("crates");
    assert_eq!(crates.len(), floors.iter().map(|(_, crates)| crates.len()).sum::<usize>());
    // The lock file has each dependency in one form, however a manifest spells it.
    let lock = read("Cargo.lock");
    for name in &crates {
        let package = if name == "fairground" { name } else { &format!("fairground-{name}") };
        let entry = lock.split_once(&format!("name = \"{package}\"\n")).unwrap().1;
        let words = entry.split("[[package]]").next().unwrap().split('"');
        let own = depth(name);
        for used in words.filter(|word| word.starts_with("fairground")) {
            assert!(depth(used.trim_start_matches("fairground-")) >= own, "{name} uses {used}");
        }
    }
}

#[test]
fn only_a_face_reads_writes_prints_or_exits() {
    assert_none_below("faces", input_and_output);
}

#[test]
fn nothing_below_the_views_names_a_flag() {
    assert_none_below("views", flags);
}

#[test]
fn code_strings_and_comments_are_told_apart() {
    let source = r##"use std::{fs::read}; // println!("--one")
        fingerprint!('"', "stdin \" `--two` ---", r#"\" // --three"#); eprintln!(a --b)"##;
    assert_eq!(input_and_output(source), ["fs::", "eprintln!"]);
    assert_eq!(flags(source), ["--two", "--three"]);
}
