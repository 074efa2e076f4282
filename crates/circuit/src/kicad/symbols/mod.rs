//! The plan for each kind of symbol. One that is not understood has none.

mod chips;
mod contacts;
mod semiconductors;

use fairground_base::units::{format_quantity, parse_number};

use super::plan::{Mapped, Plan};
use super::schematic::{Schematic, Symbol};
use super::value;

pub fn map(symbol: &Symbol, schematic: &Schematic, supply: f64) -> Mapped {
    let polar = if symbol.has("+ -") { ":+ :-" } else { "1 2" };
    if !symbol.is_fitted {
        Err("it is marked as not fitted".into())
    } else if symbol.is_battery() {
        let volts = battery_volts(symbol)?;
        let plan = Plan::of('V', polar, &format!("DC {}", level(volts, supply)));
        let is_stated = value::voltages(&symbol.value) == [volts];
        Ok(if is_stated { plan } else { plan.assuming(format!("gives {volts} V")) })
    } else if symbol.is("buzzer") {
        let (volts, rating) = rated_volts(symbol)?;
        let plan = Plan::of('X', polar, &format!("BEEPER volts={volts}"));
        Ok(plan.assuming(format!("sounds by itself, and is made for {rating}")))
    } else if symbol.is("lamp") {
        let (volts, rating) = rated_volts(symbol)?;
        let amperes = value::lamp_current(&symbol.value).unwrap_or(0.1);
        let plan = Plan::of('X', "1 2", &format!("LAMP volts={volts} current={amperes}"));
        Ok(plan.assuming(format!("draws {} at {rating}", format_quantity(amperes, "A"))))
    } else {
        let known = passive(symbol).or_else(|| contacts::map(symbol, schematic));
        known.or_else(|| semiconductors::map(symbol)).unwrap_or_else(|| chips::map(symbol))
    }
}

/// A voltage on a card, where the main supply follows its parameter.
pub fn level(volts: f64, supply: f64) -> String {
    if volts == supply { "{supply}".into() } else { volts.to_string() }
}

pub fn battery_volts(symbol: &Symbol) -> Result<f64, &'static str> {
    if symbol.is("vdc") {
        let volts = parse_number(&symbol.value).or(value::battery(&symbol.value)?);
        return volts.ok_or("its value gives no voltage");
    }
    let is_cell = symbol.is("battery_cell");
    let value = symbol.value.to_lowercase();
    let mut words = value.split(|letter: char| !letter.is_alphanumeric());
    let is_unnamed =
        words.all(|word| ["", "bat", "batt", "battery", "cell", "holder"].contains(&word));
    match value::battery(&symbol.value)? {
        Some(..2.0) if !is_cell && value::voltages(&symbol.value).is_empty() => {
            Err("its value does not say how many cells it has; write it like 3xAA")
        }
        Some(volts) => Ok(volts),
        None if !is_unnamed => Err("its value names no known battery; write it like 4.5V or 3xAA"),
        None => Ok(if is_cell { 3.0 } else { 9.0 }),
    }
}

/// The voltage that a part is made for: as a card gives it, and in words.
fn rated_volts(symbol: &Symbol) -> Result<(String, String), &'static str> {
    match value::voltages(&symbol.value)[..] {
        [] if value::is_for_mains(&symbol.value) => Err("it is made for AC"),
        [] => Ok(("{supply}".into(), "the supply's voltage".into())),
        [volts] => Ok((volts.to_string(), format!("{volts} V"))),
        _ => Err("its value gives several voltages"),
    }
}

fn passive(symbol: &Symbol) -> Option<Mapped> {
    const POTENTIOMETERS: &str = "r_potentiometer r_potentiometer_trim r_pot r_pot_trim pot";
    let kinds =
        [('R', "r r_variable"), ('C', "c c_polarized cp cp1"), ('L', "l"), ('X', POTENTIOMETERS)];
    if symbol.is("fuse polyfuse") {
        return Some(Ok(Plan::of('R', "1 2", "0.1").assuming("has 0.1 Ω, and never blows")));
    }
    if symbol.is("net-tie_2 nettie_2") {
        return Some(Ok(Plan::of('R', "1 2", "1m")));
    }
    let (letter, _) = kinds.into_iter().find(|(_, families)| symbol.is(families))?;
    Some(match value::passive(&symbol.value, "RX".contains(letter)) {
        None => Err("its value cannot be read; write it like 4k7 or 100nF".into()),
        Some(ohms) if letter == 'X' => {
            Ok(Plan::of('X', "1 2 3", &format!("POTENTIOMETER resistance={ohms}")))
        }
        Some(ohms) if symbol.is("r_variable") => {
            Ok(Plan::of('R', "1 2", &ohms).assuming("is turned up to its whole value"))
        }
        Some(size) => Ok(Plan::of(letter, "1 2", &size)),
    })
}
