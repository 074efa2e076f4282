//! Chips, which are known by their number.

use crate::kicad::plan::{Mapped, Plan, UNKNOWN};
use crate::kicad::schematic::{Pin, Symbol};
use crate::parts::{self, Chip};

/// Chips of other families that have the pins and the logic of ours: their prefixes, and ours.
const COUSINS: [(&str, &str); 2] = [
    ("tlc lmc icm7 ts 7", "ne"),
    ("74hct 74hc cd74hct cd74hc sn74hct sn74hc mc74hct mc74hc m74hct m74hc", "cd"),
];
const POSITIVE: &str = ":VCC=:VDD=:V+";
const NEGATIVE: &str = ":GND=:VSS";
/// The names that symbols give to pins 2 to 7 of a 555, whatever its package.
const TIMER: &str = ":TR=:TRIG=:TRIGGER :Q=:OUT=:OUTPUT :R=:RST=:RESET :CV=:CONT=:CTRL=:CONTROL \
    :THR=:THRES=:THRESH=:THRESHOLD :DIS=:DISCH=:DISCHARGE";

/// The first word of a name that could be a part's number.
fn part_number(name: &str) -> Option<String> {
    let mut words =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).map(str::to_lowercase);
    words.find(|word| word.bytes().filter(u8::is_ascii_digit).count() >= 3 && !word.ends_with("hz"))
}

/// The library's chip, and whether it is only a cousin.
fn identify(number: &str) -> Option<(Chip, bool)> {
    let cousin = |(prefixes, ours): (&str, &str)| {
        let mut rests = prefixes.split(' ').filter_map(|prefix| number.strip_prefix(prefix));
        rests.find_map(|rest| parts::chip(&format!("{ours}{rest}")))
    };
    let exact = parts::chip(number).map(|chip| (chip, false));
    exact.or_else(|| Some((COUSINS.into_iter().find_map(cousin)?, true)))
}

pub fn map(symbol: &Symbol) -> Mapped {
    let [drawn, fitted] = [&symbol.part, &symbol.value].map(|name| part_number(name));
    // The value names what is fitted; the symbol may only have been borrowed for its pins.
    let known = fitted.as_ref().or(drawn.as_ref()).and_then(|number| identify(number));
    let Some((chip, is_cousin)) = known.filter(|_| symbol.reference.starts_with(['U', 'I'])) else {
        let is_connector = symbol.mentions("conn_ connector") || symbol.reference.starts_with('J');
        return Err(
            if is_connector { "a connector, with nothing plugged in" } else { UNKNOWN }.into()
        );
    };
    let drawn = drawn.and_then(|number| identify(&number));
    if let Some((other, _)) = drawn.filter(|(other, _)| other.pins != chip.pins) {
        return Err(format!("it is drawn as the {}, which has other pins", other.name));
    }
    let plan = Plan::of('X', &pins(symbol, chip)?, chip.name);
    Ok(match is_cousin {
        true => plan.assuming(format!("has the levels and the drive of the {}", chip.name)),
        false => plan,
    })
}

fn pins(symbol: &Symbol, chip: Chip) -> Result<String, String> {
    let timer = format!("{NEGATIVE} {TIMER} {POSITIVE}");
    let is_named = |pin: &Pin| pin.function == "NC" || timer.split(' ').any(|one| pin.is_at(one));
    if chip.name == "NE555" && symbol.pins.iter().all(is_named) {
        return Ok(timer);
    }
    let roles: Vec<&str> = chip.pins.split(' ').collect();
    let fits = |pin: &Pin| {
        let role =
            pin.number.parse().ok().and_then(|number: usize| roles.get(number.checked_sub(1)?));
        role.is_some_and(|role| {
            (!pin.is_at(POSITIVE) || ["vdd", "supply"].contains(role))
                && (!pin.is_at(NEGATIVE) || ["vss", "ground"].contains(role))
        })
    };
    if !symbol.pins.iter().all(fits) {
        return Err(format!("its pins are not those of the {}-pin {}", roles.len(), chip.name));
    }
    Ok((1..=roles.len()).map(|pin| pin.to_string()).collect::<Vec<_>>().join(" "))
}
