//! The netlist that is being written: its ground and supplies, and each plan wired to its nets.

use std::collections::BTreeSet;

use super::plan::{Element, Plan};
use super::schematic::{Pin, Schematic, Symbol, plain};
use super::{symbols, value};

/// The names of ground, the likeliest first.
const GROUNDS: [&str; 7] = ["GND", "0", "0V", "GNDD", "GNDA", "GNDREF", "VSS"];
/// The functions of pins that lead nowhere inside their part.
const IDLE_PINS: [&str; 4] = ["NC", "PAD", "EP", "MOUNTPIN"];

pub struct Deck<'a> {
    schematic: &'a Schematic,
    grounds: Vec<usize>,
    /// The main supply, in volts.
    pub supply: f64,
    pub cards: Vec<String>,
    pub models: BTreeSet<String>,
    pub assumptions: Vec<String>,
}

impl<'a> Deck<'a> {
    pub fn new(schematic: &'a Schematic) -> Self {
        let named = |name| {
            (0..schematic.nets.len())
                .filter(move |&net| schematic.nets[net].label.eq_ignore_ascii_case(name))
        };
        let (cards, models, assumptions) = Default::default();
        let grounds = GROUNDS.into_iter().flat_map(named).collect();
        let mut deck = Deck { schematic, grounds, supply: 5.0, cards, models, assumptions };
        match schematic.batteries().last() {
            // The board feeds itself, so nets that it keeps apart are apart.
            Some(battery) => {
                deck.grounds.extend(battery.named("-").or(battery.numbered("2")));
                deck.grounds.truncate(1);
                let mut known =
                    schematic.batteries().filter_map(|one| symbols::battery_volts(one).ok());
                deck.supply = known.find(|&volts| volts > 0.0).unwrap_or(deck.supply);
            }
            None => deck.feed_rails(),
        }
        deck
    }

    /// Gives a source to each net that is named as a supply.
    fn feed_rails(&mut self) {
        let nets = &self.schematic.nets;
        let rails = nets.iter().filter_map(|net| {
            let label = net.label.to_uppercase();
            let is_level = label.chars().all(|c| c.is_ascii_digit() || "+-.V".contains(c));
            let sign = if label.starts_with('-') { -1.0 } else { 1.0 };
            let volts = value::volts(&label).filter(|_| is_level).map(|volts| sign * volts);
            (volts.is_some() || ["VCC", "VDD", "+BATT"].contains(&label.as_str()))
                .then_some((net, volts))
        });
        let positive = rails.clone().find_map(|(_, volts)| volts.filter(|&volts| volts > 0.0));
        self.supply = positive.unwrap_or(self.supply);
        for (net, volts) in rails {
            let volts = volts.unwrap_or(self.supply);
            self.assumptions.push(format!("the net {} is fed with {volts} V", net.label));
            self.cards.push(format!(
                "VRAIL_{0} {0} 0 DC {1}",
                net.name,
                symbols::level(volts, self.supply)
            ));
        }
        for &other in self.grounds.iter().skip(1) {
            let [other, ground] = [other, self.grounds[0]].map(|net| &nets[net].label);
            self.assumptions.push(format!("the net {other} is joined to {ground}"));
        }
    }

    /// Adds a symbol's cards, or says why it is left out.
    pub fn add(&mut self, symbol: &Symbol) -> Result<(), String> {
        let Plan { elements, model, assumption } =
            symbols::map(symbol, self.schematic, self.supply)?;
        let is_placed = |pin: &&Pin| {
            elements.iter().flat_map(|one| one.pins.split(' ')).any(|terminal| pin.is_at(terminal))
        };
        let matters = |pin: &&Pin| pin.is_wired && !IDLE_PINS.contains(&pin.function.as_str());
        if let Some(stray) = symbol.pins.iter().filter(matters).find(|pin| !is_placed(pin)) {
            return Err(format!("what its pin {} does is not known", stray.number));
        }
        if !symbol.pins.iter().any(|pin| is_placed(&pin)) {
            return Err("its pins are not numbered as in KiCad's own symbol".into());
        }
        let (reference, mut joins, mut spares) = (plain(&symbol.reference), BTreeSet::new(), 0);
        for (at, Element { letter, pins, rest }) in elements.iter().enumerate() {
            let has_letter = *letter != 'X' && reference.starts_with(*letter);
            let mut card =
                if has_letter { reference.clone() } else { format!("{letter}{reference}") };
            card.extend((at > 0).then(|| format!("_{}", at + 1)));
            for terminal in pins.split(' ') {
                let mut pins: Vec<&Pin> =
                    symbol.pins.iter().filter(|pin| pin.is_at(terminal)).collect();
                pins.sort_by_key(|pin| !pin.is_wired);
                let net = pins.first().map(|pin| self.net(pin).to_owned()).unwrap_or_else(|| {
                    spares += 1;
                    format!("{}#{spares}", reference.to_lowercase())
                });
                let others = pins.iter().filter(|pin| pin.is_wired && self.net(pin) != net);
                joins.extend(others.map(|pin| format!("{net} {}", self.net(pin))));
                card += &format!(" {net}");
            }
            self.cards.push(format!("{card} {rest}"));
        }
        let join = |(at, nets)| format!("R{reference}_join{at} {nets} 1m");
        self.cards.extend((1..).zip(joins).map(join));
        self.models.extend(model);
        self.assumptions.extend(
            assumption.map(|what| format!("{} ({}) {what}", symbol.reference, symbol.value)),
        );
        Ok(())
    }

    fn net(&self, pin: &Pin) -> &'a str {
        if self.grounds.contains(&pin.net) { "0" } else { &self.schematic.nets[pin.net].name }
    }
}
