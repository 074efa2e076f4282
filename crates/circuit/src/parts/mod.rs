//! The part library: subcircuit names that need no definition. One part to a file.

mod beeper;
mod button;
mod cd40106;
mod cd4011;
mod cd4013;
mod cd4017;
mod cd4026;
mod cd4067;
mod cd4093;
mod cd4511;
mod cd4520;
mod cmos;
mod coil;
mod contact_disc;
mod fitting;
mod impulse_counter;
mod lamp;
mod led;
mod ne555;
mod polarised_relay;
mod potentiometer;
mod rectifier;
mod relay;
mod seven_segment;
mod switch;

use fairground_base::{Diagnostic, Result};

use crate::build::{Builder, Settings};
use crate::netlist::card::Word;
use crate::network::Unknown;
use fitting::Fitting;

pub struct Design {
    pub name: &'static str,
    pins: Pins,
    fit: fn(&mut Fitting) -> Result<()>,
}

enum Pins {
    /// Their names, in order.
    Fixed(&'static str),
    /// A coil, then any number of changeover contacts.
    CoilAndPoles,
    /// One contact that closes, or any number of changeovers.
    Poles,
}

/// A part on a card, waiting to be fitted.
pub struct Placed<'a> {
    pub design: &'static Design,
    pub owner: usize,
    pub pins: Vec<Unknown>,
    pub settings: Settings<'a>,
    /// Its line in the bill of materials.
    pub listed: usize,
}

const LIBRARY: [&Design; 24] = [
    &ne555::DESIGN,
    &cd4011::DESIGN,
    &cd4013::DESIGN,
    &cd4017::DESIGN,
    &cd4026::DESIGN,
    &cd4067::DESIGN,
    &cd4093::DESIGN,
    &cd4511::DESIGN,
    &cd4520::DESIGN,
    &cd40106::DESIGN,
    &relay::DESIGN,
    &polarised_relay::DESIGN,
    &impulse_counter::DESIGN,
    &contact_disc::DESIGN,
    &lamp::DESIGN,
    &led::DESIGN,
    &seven_segment::DESIGN,
    &beeper::DESIGN,
    &rectifier::DESIGN,
    &potentiometer::DESIGN,
    &switch::SWITCH,
    &switch::COIN_SLOT,
    &button::BUTTON,
    &button::FLAP,
];

/// The makers' prefixes of each family of chips. The library's own comes first.
const MAKERS: [&[&str]; 2] = [
    &["ne", "lm", "se", "sa", "na", "ua", "ka", "ca", ""],
    &["cd", "hef", "hcf", "hcc", "mc1", "tc", "bu", ""],
];

#[derive(Clone, Copy)]
pub struct Chip {
    pub name: &'static str,
    /// Their names, in order.
    pub pins: &'static str,
}

/// A chip is known by its number, between a prefix of its family and a suffix for its package:
/// `4017`, `cd4017be` and `hef4017b` are one part, and `mcp4017` is another.
pub fn chip(name: &str) -> Option<Chip> {
    // Motorola numbered its timer in its own way.
    let name = name.replacen("mc1455", "ne555", 1);
    LIBRARY.into_iter().find_map(|design| {
        let (Pins::Fixed(pins), own) = (&design.pins, design.name.to_ascii_lowercase()) else {
            return None;
        };
        let (makers, number) =
            MAKERS.iter().find_map(|all| Some((all, own.strip_prefix(all[0])?)))?;
        let suffix =
            makers.iter().find_map(|maker| name.strip_prefix(maker)?.strip_prefix(number))?;
        let is_suffix = !suffix.starts_with(|letter: char| letter.is_ascii_digit())
            && suffix.chars().all(|letter| letter.is_ascii_alphanumeric());
        is_suffix.then_some(Chip { name: design.name, pins })
    })
}

/// `defined` holds the netlist's own subcircuits, for the hint.
pub fn find<'a>(name: Word, defined: impl Iterator<Item = &'a str>) -> Result<&'static Design> {
    let wanted = name.lower().replace("polarized", "polarised");
    let wanted = chip(&wanted).map_or(wanted.as_str(), |chip| chip.name);
    let matches = |design: &&Design| design.name.eq_ignore_ascii_case(wanted);
    LIBRARY.into_iter().find(matches).ok_or_else(|| {
        let library = LIBRARY.map(|design| design.name);
        name.error(format!(
            "unknown part {}: it is not a .subckt here, nor in the library",
            name.written()
        ))
        .hint(format!("the library has {}", library.join(", ")))
        .suggest(name.lower(), defined.chain(library))
    })
}

pub fn fit(builder: &mut Builder, placed: Placed) -> Result<()> {
    let Placed { design, owner, pins, settings, listed } = placed;
    builder.owner = owner;
    builder.wiring.library_parts.insert(owner);
    let (count, place) = (pins.len(), builder.network.owners[owner].place.clone());
    let (fits, wanted, order) = match design.pins {
        Pins::Fixed(names) => {
            (count == names.split(' ').count(), names.split(' ').count().to_string(), names)
        }
        Pins::CoilAndPoles => (
            count % 3 == 2,
            "2, and 3 for each contact".into(),
            "coil+ coil-, then common no nc for each contact",
        ),
        Pins::Poles => (
            count == 2 || count > 0 && count % 3 == 0,
            "2, or 3 for each pole".into(),
            "a b, or common no nc for each pole",
        ),
    };
    if !fits {
        return Err(Diagnostic::error(format!(
            "{} has {count} pins, but {} has {wanted}",
            builder.name(),
            design.name
        ))
        .at(place)
        .hint(format!("they are {order}; give an unused pin a net of its own")));
    }
    let mut fitting = Fitting { builder, pins, settings, listed };
    (design.fit)(&mut fitting)
        .and_then(|()| fitting.settings.finish())
        .map_err(|error| error.at(place))
}
