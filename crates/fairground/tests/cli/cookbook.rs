//! The manual and the examples run as they are written.
//!
//! - Every `fair` block must pass `check`. One that opens with a file's name, as in
//!   "```fair duel.fair", is saved for the commands after it, or must equal that file in `examples/`.
//! - In a `console` block, each `$ fairground` command on games must print the lines below it. A line
//!   of `...` stands for any lines. A picture that it draws must equal the one in `docs/images/`.
//!
//! With `REDRAW=1` in the environment, the pictures are replaced instead.

use std::fs;
use std::path::{Path, PathBuf};

use crate::program::Folder;

const COMMANDS: [&str; 9] =
    ["odds", "solve", "simulate", "match", "sweep", "tune", "check", "list", "new"];

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The names of the files in a folder of the project that have this ending.
fn files(folder: &str, ending: &str) -> Vec<String> {
    let names = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.map(|name| format!("{folder}/{}", name.to_str().unwrap()));
    names.filter(|name| name.ends_with(ending)).collect()
}

pub fn read(name: &str) -> String {
    fs::read_to_string(root().join(name)).unwrap()
}

fn with_examples() -> Folder {
    files("examples", ".fair").iter().fold(Folder::new(), |all, name| all.with(name, read(name)))
}

/// The words after the opening fence, and the text, of each fenced block.
pub fn blocks(page: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| {
        let (opening, text) = block.split_once('\n').unwrap_or((block, ""));
        (opening.split_whitespace().collect(), text)
    })
}

fn agrees(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        [line, rest @ ..] if line.trim() == "..." => {
            (0..=printed.len()).any(|skipped| agrees(rest, &printed[skipped..]))
        }
        [line, rest @ ..] => printed.first() == Some(line) && agrees(rest, &printed[1..]),
    }
}

/// Gives what is wrong with a command and the lines shown below it.
pub fn run(folder: &Folder, command: &str, shown: &[&str]) -> Option<String> {
    let done = folder.run(command);
    let printed = format!("{}{}", done.out, done.err);
    let is_right = match shown {
        [] => done.status == 0,
        _ => agrees(shown, &printed.lines().collect::<Vec<_>>()),
    };
    if !is_right {
        return Some(format!("$ fairground {command}\n{printed}"));
    }
    let picture = command.split_whitespace().skip_while(|word| *word != "--plot").nth(1)?;
    let (drawn, kept) = (folder.read(picture), root().join("docs/images").join(picture));
    roxmltree::Document::parse(&drawn).unwrap();
    if std::env::var_os("REDRAW").is_some() && kept.exists() {
        fs::write(&kept, &drawn).unwrap();
    }
    fs::read_to_string(kept).is_ok_and(|kept| kept != drawn).then(|| format!("{picture} is stale"))
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let (mut faults, mut commands) = (vec![], 0);
    for name in files("docs", ".md").into_iter().chain(files(".", "README.md")) {
        let (page, mut folder) = (read(&name), with_examples());
        let mut blame =
            |fault: Option<String>| faults.extend(fault.map(|f| format!("{name}: {f}")));
        for (opening, text) in blocks(&page) {
            match opening[..] {
                ["fair", file] if file.starts_with("examples/") => {
                    blame((read(file).trim_end() != text).then(|| format!("{file} differs")));
                }
                ["fair", file] => folder = folder.with(file, format!("{text}\n")),
                ["fair"] => {
                    folder = folder.with("block.fair", text);
                    blame(run(&folder, "check block.fair", &[]));
                }
                ["console"] => {
                    for session in format!("\n{text}").split("\n$ ").skip(1) {
                        let lines: Vec<_> = session.trim_end().lines().collect();
                        let command = lines[0].strip_prefix("fairground ").unwrap_or_default();
                        if COMMANDS.contains(&command.split(' ').next().unwrap()) {
                            blame(run(&folder, command, &lines[1..]));
                            commands += 1;
                        }
                    }
                }
                _ => {}
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(commands >= 30, "only {commands} commands were found");
}

#[test]
fn every_example_is_in_the_cookbook_and_its_claims_hold() {
    let examples = files("examples", ".fair");
    with_examples().run(&format!("check {}", examples.join(" "))).ok();
    let cookbook = read("docs/cookbook.md");
    assert!(examples.iter().all(|name| cookbook.contains(&format!("```fair {name}"))));
}
