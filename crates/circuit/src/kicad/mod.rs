//! Turns a KiCad netlist (`.net`, from File > Export > Netlist) into a SPICE netlist.
//!
//! The file has the sections that the schematic editor's manual gives for its intermediate
//! netlist, as S-expressions. Pin numbers are those of KiCad's own symbol libraries.

mod deck;
mod plan;
mod schematic;
mod symbols;
mod tree;
mod value;

use std::sync::Arc;

use fairground_base::{Result, Text};

use self::deck::Deck;
use self::schematic::Schematic;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// The netlist. What was assumed or left out is in its comments too.
    pub spice: String,
    pub unmapped: Vec<Unmapped>,
    /// What the schematic did not say, and had to be assumed.
    pub assumptions: Vec<String>,
}

/// A part that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unmapped {
    pub reference: String,
    pub value: String,
    pub reason: String,
}

pub fn convert(source: Text) -> Result<Conversion> {
    let schematic = Schematic::read(&Arc::new(source))?;
    let mut deck = Deck::new(&schematic);
    let mut unmapped = vec![];
    for symbol in &schematic.symbols {
        if let Err(reason) = deck.add(symbol) {
            let (reference, value) = (symbol.reference.clone(), symbol.value.clone());
            deck.cards.push(format!("* Left out: {reference} ({value}): {reason}"));
            unmapped.push(Unmapped { reference, value, reason });
        }
    }
    let mut lines = vec![format!("* {}", schematic.title)];
    lines.extend(deck.assumptions.iter().map(|text| format!("* Assumed: {text}")));
    lines.extend([format!(".param supply={}", deck.supply), String::new()]);
    lines.extend(deck.cards.into_iter().chain(deck.models).chain([".end\n".to_owned()]));
    Ok(Conversion { spice: lines.join("\n"), unmapped, assumptions: deck.assumptions })
}
