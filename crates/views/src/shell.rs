//! Settings and jobs as a command line says them.

use fairground_base::Mention;

pub fn word(mention: &Mention) -> String {
    match mention {
        Mention::Setting(name) => format!("--{}", name.replace('_', "-")),
        Mention::Call(job) => format!("fairground {job}"),
        Mention::Value(value) => quoted(value),
        Mention::Job(_) | Mention::Plain(_) => mention.name().to_owned(),
    }
}

/// One word for a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=,:+%@".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
