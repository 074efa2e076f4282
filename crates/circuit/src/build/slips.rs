//! Numbers such as `1M` and `1MHz`, which SPICE reads as thousandths though millions were meant.

use fairground_base::{Diagnostic, Place};

use super::Builder;
use crate::netlist::card::Card;

/// What may follow the `M` of a resistance.
pub const OHMS: &[&str] = &["", "r", "ω", "ohm", "ohms"];
pub const HERTZ: &[&str] = &["hz"];

#[derive(Clone)]
pub struct Slip {
    /// The number up to its `M`, and the unit after that.
    number: String,
    unit: String,
    origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Card(Place),
    /// The override of this parameter.
    Setting(String),
}

/// The numbers and names in an expression.
pub fn terms(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter))
}

impl Slip {
    /// The first number in `text` with a capital `M`, and then one of `units`.
    pub fn find(text: &str, units: &[&str], origin: impl FnOnce() -> Origin) -> Option<Slip> {
        let (number, unit) = terms(text).filter_map(|term| term.split_once('M')).find(|parts| {
            parts.0.parse::<f64>().is_ok() && units.contains(&&*parts.1.to_lowercase())
        })?;
        Some(Slip { number: number.into(), unit: unit.into(), origin: origin() })
    }
}

impl Builder<'_> {
    /// Warns of a slip, and notes a setting that is to blame.
    pub fn report(&mut self, slip: Option<Slip>) {
        let Some(Slip { number, unit, origin }) = slip else { return };
        let (small, large) = match HERTZ.contains(&&*unit.to_lowercase()) {
            true => ("millihertz", "megahertz"),
            false => ("milliohms", "megohms"),
        };
        let fault = format!("in SPICE, {number}M{unit} is in {small}");
        let remedy = format!("write {number}Meg for {large}, or {number}m for {small}");
        let mut warning = Diagnostic::warning(format!("{fault}; {remedy}"));
        match origin {
            Origin::Card(place) => warning = warning.at(place),
            Origin::Setting(name) => {
                let error = Diagnostic::error(format!("cannot set {name}: {fault}")).hint(remedy);
                self.catalogue.misread_settings.insert(name, error);
            }
        }
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn check_frequencies(&mut self, card: &Card) {
        let Some(rest) = card.cursor().rest() else { return };
        self.report(Slip::find(rest.written(), HERTZ, || Origin::Card(rest.place())));
    }
}
