//! The same machine with contacts that do not bounce.

use std::collections::HashMap;

use fairground_base::Text;
use fairground_circuit::{Circuit, ControlKind};

use super::File;
use crate::Blueprint;

/// All that a machine was read from, so that it can be read again.
pub struct Papers {
    pub source: Text,
    /// By the name of the file that names each, and the path as written there.
    pub files: HashMap<(String, String), File>,
    pub is_clean: bool,
}

impl Blueprint {
    /// The setting that takes the bounce from every contact, on a board or in a netlist.
    pub const CLEAN_CONTACTS: &str = "person.bounce=0ms";

    pub fn has_clean_contacts(&self) -> bool {
        self.0.papers.is_clean
    }
}

/// Ends the card of each of a circuit's contacts with `bounce=0`, which overrules what went before.
pub fn without_bounce(source: Text, circuit: &Circuit) -> Text {
    const PARTS: [&str; 4] = ["BUTTON", "FLAP", "SWITCH", "COIN_SLOT"];
    let is_contact = |card: &str| {
        let mut words = card.split(|letter: char| letter.is_whitespace() || "+,;".contains(letter));
        let name = words.next().unwrap_or_default();
        let controls = circuit.controls().iter().filter(|control| {
            !matches!(control.kind, ControlKind::Potentiometer | ControlKind::Lever)
        });
        let mut names = controls.filter_map(|control| control.name.rsplit('.').next());
        names.any(|known| known.eq_ignore_ascii_case(name))
            && words.any(|word| PARTS.iter().any(|part| part.eq_ignore_ascii_case(word)))
    };
    let mut cards = vec![String::new()];
    for line in source.text.split_inclusive(['\n', '\r']) {
        let card = cards.last_mut().expect("there is a card");
        let is_continued = card.trim_end().ends_with("\\\\");
        if !is_continued && line.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '.') {
            cards.push(line.to_owned());
        } else {
            card.push_str(line);
        }
    }
    let ended = |card: &String| match is_contact(card.trim_start()) {
        true => format!("{card}\n+ bounce=0\n"),
        false => card.clone(),
    };
    Text { text: cards.iter().map(ended).collect(), ..source }
}
