//! Settings and jobs as a command line says them.

use fairground_base::Mention;

pub fn word(mention: &Mention) -> String {
    match mention {
        Mention::Setting(name) => format!("--{}", name.replace('_', "-")),
        Mention::Call(job) => format!("fairground {job}"),
        Mention::Value(value) if value.is_empty() => quoted(value),
        Mention::Value(value) => value.split_inclusive(char::is_control).map(escaped).collect(),
        Mention::Job(_) | Mention::Plain(_) => mention.name().to_owned(),
    }
}

/// A control character at the end must neither reach a terminal nor be lost.
fn escaped(piece: &str) -> String {
    let Some(plain) = piece.strip_suffix(char::is_control) else { return quoted(piece) };
    let bytes = piece[plain.len()..].bytes().map(|byte| format!("\\{byte:03o}"));
    format!("{}$'{}'", quoted(plain), bytes.collect::<String>())
}

/// One word for a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=,:+%@".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
