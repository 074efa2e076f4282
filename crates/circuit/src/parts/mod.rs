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

use fitting::Fitting;

use crate::build::{Builder, Settings};
use crate::error::{Error, Result};
use crate::netlist::card::Word;
use crate::network::Unknown;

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

/// A chip is known by its number, whoever made it: 4017, CD4017BE and HEF4017B are one part.
fn chip_number(name: &str) -> Option<&str> {
    let makers = ["cd", "hef", "hcf", "mc1", "ne", "lm", "se", "sa", "na", ""];
    let rest = makers.iter().find_map(|maker| name.strip_prefix(maker))?;
    let number = rest.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    number.parse::<u32>().is_ok().then_some(number)
}

/// The name of the chip with this number, and how many pins it has.
pub fn chip(number: &str) -> Option<(&'static str, usize)> {
    let is_it = |design: &&Design| chip_number(&design.name.to_ascii_lowercase()) == Some(number);
    match LIBRARY.into_iter().find(is_it)? {
        Design { name, pins: Pins::Fixed(pins), .. } => Some((name, pins.split(' ').count())),
        _ => None,
    }
}

/// `defined` holds the netlist's own subcircuits, for the hint.
pub fn find<'a>(name: Word, defined: impl Iterator<Item = &'a str>) -> Result<&'static Design> {
    let wanted = name.lower().replace("polarized", "polarised");
    let matches = |design: &&Design| {
        let own = design.name.to_ascii_lowercase();
        own == wanted
            || chip_number(&own).is_some_and(|number| Some(number) == chip_number(&wanted))
    };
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
        return Err(Error::new(format!(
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
