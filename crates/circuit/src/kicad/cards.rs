//! The card that stands for each kind of symbol.

use std::collections::BTreeSet;

use super::schematic::{Schematic, Symbol, plain};
use super::value;
use crate::parts;

/// A card, or why there is none.
type Mapped = Result<String, String>;

/// Each switch symbol's library part and pins. `-` is a side that it lacks.
const SWITCHES: [(&str, &str, &str); 10] = [
    ("sw_push", "BUTTON", "1 2"),
    ("sw_mec_5g sw_mec_5e", "BUTTON", "1 3"),
    ("sw_push_open", "BUTTON", "1 - 2"),
    ("sw_push_spdt", "BUTTON", "2 3 1"),
    ("sw_push_dpdt", "BUTTON", "2 3 1 5 6 4"),
    ("sw_push_dual sw_push_dual_x2", "BUTTON", "1 2 - 3 4 -"),
    ("sw_spst sw_reed sw_dip_x01", "SWITCH", "1 2"),
    ("sw_spdt", "SWITCH", "2 3 1"),
    ("sw_dpst sw_dpst_x2", "SWITCH", "1 2 - 3 4 -"),
    ("sw_dpdt_x2", "SWITCH", "2 3 1 5 6 4"),
];
const LED_VOLTS: [(&str, f64); 4] =
    [("green", 2.1), ("yellow", 2.1), ("blue", 3.1), ("white", 3.1)];
const GROUNDS: [&str; 7] = ["GND", "0", "0V", "GNDD", "GNDA", "GNDREF", "VSS"];
const BATTERIES: &str = "battery battery_cell vdc";

pub struct Deck<'a> {
    schematic: &'a Schematic,
    grounds: Vec<usize>,
    /// The main supply, in volts.
    pub supply: f64,
    pub models: BTreeSet<String>,
    pub assumptions: Vec<String>,
}

impl<'a> Deck<'a> {
    pub fn new(schematic: &'a Schematic) -> Self {
        let is_ground =
            |&net: &usize| GROUNDS.contains(&&*schematic.nets[net].label.to_uppercase());
        let mut grounds: Vec<usize> = (0..schematic.nets.len()).filter(is_ground).collect();
        let mut deck = Deck {
            schematic,
            grounds: vec![],
            supply: 5.0,
            models: BTreeSet::new(),
            assumptions: vec![],
        };
        if grounds.is_empty() {
            grounds.extend(deck.batteries().last().and_then(|battery| battery.numbered("2")));
        }
        deck.grounds = grounds;
        let first_battery = deck.batteries().next().map(battery_volts);
        deck.supply = first_battery.or(deck.rails().find_map(|(_, volts)| volts)).unwrap_or(5.0);
        deck
    }

    fn batteries(&self) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        self.schematic.symbols.iter().filter(|symbol| symbol.is(BATTERIES) && symbol.is_fitted)
    }

    /// The nets that are named as supplies, with their voltages where the name gives one.
    fn rails(&self) -> impl Iterator<Item = (usize, Option<f64>)> + use<'a> {
        self.schematic.nets.iter().enumerate().filter_map(|(at, net)| {
            let label = net.label.to_uppercase();
            let is_level = label.chars().all(|c| c.is_ascii_digit() || "+-.V".contains(c));
            let sign = if label.starts_with('-') { -1.0 } else { 1.0 };
            let volts = value::volts(&label).filter(|_| is_level).map(|volts| sign * volts);
            (volts.is_some() || ["VCC", "VDD", "+BATT"].contains(&label.as_str()))
                .then_some((at, volts))
        })
    }

    /// Sources for the supply nets of a schematic that has no battery.
    pub fn supplies(&mut self) -> Vec<String> {
        let rails = self.rails().filter(|_| self.batteries().next().is_none()).collect::<Vec<_>>();
        let source = |(net, volts): (usize, Option<f64>)| {
            let (net, volts) = (&self.schematic.nets[net], volts.unwrap_or(self.supply));
            self.assumptions.push(format!("the net {} is fed with {volts} V", net.label));
            format!("VRAIL_{0} {0} 0 DC {1}", net.name, self.level(volts))
        };
        rails.into_iter().map(source).collect()
    }

    fn level(&self, volts: f64) -> String {
        if volts == self.supply { "{supply}".into() } else { volts.to_string() }
    }

    pub fn map(&mut self, symbol: &Symbol) -> Mapped {
        let has = |functions: &str| functions.split(' ').all(|pin| symbol.named(pin).is_some());
        if !symbol.is_fitted {
            Err("it is marked as not fitted".into())
        } else if let Some(card) = self.passive(symbol).or_else(|| self.contacts(symbol)) {
            card
        } else if symbol.is(BATTERIES) {
            let volts = battery_volts(symbol);
            if stated_volts(symbol).is_none() {
                self.assume(symbol, &format!("gives {volts} V"));
            }
            self.card('V', symbol, "1 2", &format!("DC {}", self.level(volts)))
        } else if symbol.is("buzzer") {
            self.assume(symbol, "sounds by itself, and suits the supply");
            let pins = if has("+ -") { ":+ :-" } else { "1 2" };
            self.card('X', symbol, pins, "BEEPER volts={supply}")
        } else if symbol.is("lamp") {
            self.assume(symbol, "draws 100 mA");
            self.card('X', symbol, "1 2", &format!("LAMP volts={}", self.rated_volts(symbol)))
        } else if has("A B C D E F G") && (has("CC") || has("CA")) {
            let common = if has("CC") { "CC" } else { "CA" };
            let kind = format!("SEVEN_SEGMENT common_anode={}", u8::from(has("CA")));
            self.card('X', symbol, &format!(":A :B :C :D :E :F :G :{common}"), &kind)
        } else if symbol.is("led d d_schottky d_zener") || has("A K") && symbol.pins.len() <= 3 {
            self.diode(symbol, if has("A K") { ":A :K" } else { "2 1" })
        } else if symbol.pins.len() == 3 && (has("C B E") || has("D G S")) {
            self.transistor(symbol)
        } else {
            self.chip(symbol)
        }
    }

    fn assume(&mut self, symbol: &Symbol, what: &str) {
        self.assumptions.push(format!("{} ({}) {what}", symbol.reference, symbol.value));
    }

    fn rated_volts(&self, symbol: &Symbol) -> String {
        value::volts(&symbol.value).map_or("{supply}".into(), |volts| volts.to_string())
    }

    /// `pins` are numbers, or functions after a colon. One that is on no net gets a net of its own.
    fn card(&self, letter: char, symbol: &Symbol, pins: &str, rest: &str) -> Mapped {
        let reference = plain(&symbol.reference);
        let find =
            |pin: &str| pin.strip_prefix(':').map_or(symbol.numbered(pin), |pin| symbol.named(pin));
        if pins.split(' ').all(|pin| find(pin).is_none()) {
            return Err("its pins are not numbered as in KiCad's own symbol".into());
        }
        let nets = pins.split(' ').enumerate().map(|(at, pin)| match find(pin) {
            Some(net) if self.grounds.contains(&net) => "0".to_owned(),
            Some(net) => self.schematic.nets[net].name.clone(),
            None => format!("{}#{}", reference.to_lowercase(), at + 1),
        });
        let letter = if letter != 'X' && reference.starts_with(letter) {
            String::new()
        } else {
            letter.into()
        };
        Ok(format!("{letter}{reference} {} {rest}", nets.collect::<Vec<_>>().join(" ")))
    }

    fn passive(&self, symbol: &Symbol) -> Option<Mapped> {
        const POTENTIOMETERS: &str = "r_potentiometer r_potentiometer_trim r_pot r_pot_trim pot";
        let kinds = [
            ('R', "r r_variable"),
            ('C', "c c_polarized cp cp1"),
            ('L', "l"),
            ('X', POTENTIOMETERS),
        ];
        if symbol.is("fuse polyfuse") {
            return Some(self.card('R', symbol, "1 2", "0.1"));
        }
        let (letter, _) = kinds.into_iter().find(|(_, families)| symbol.is(families))?;
        Some(match value::passive(&symbol.value, "RX".contains(letter)) {
            None => Err("its value cannot be read; write it like 4k7 or 100nF".into()),
            Some(ohms) if letter == 'X' => {
                self.card('X', symbol, "1 2 3", &format!("POTENTIOMETER resistance={ohms}"))
            }
            Some(size) => self.card(letter, symbol, "1 2", &size),
        })
    }

    /// Switches, buttons and relays.
    fn contacts(&mut self, symbol: &Symbol) -> Option<Mapped> {
        if let Some((_, kind, pins)) = SWITCHES.iter().find(|(families, ..)| symbol.is(families)) {
            let feeds_only_this = |battery: &Symbol| {
                let is_shared = |net: usize| {
                    self.schematic.nets[net].pins == 2
                        && symbol.pins.iter().any(|pin| pin.net == net)
                };
                battery.pins.iter().any(|pin| is_shared(pin.net))
            };
            if (*kind, *pins) == ("SWITCH", "1 2") && self.batteries().any(feeds_only_this) {
                self.assume(symbol, "is the power switch, and starts on");
                return Some(self.card('X', symbol, pins, "SWITCH on=1"));
            }
            return Some(self.card('X', symbol, pins, kind));
        }
        let pins = match symbol.part.as_str() {
            part if part.starts_with("sanyou_srd") || part == "g5le-1" => "2 5 1 3 4",
            "g5v-2" | "g5v-2_split" => "1 16 4 8 6 13 9 11",
            _ if !symbol.mentions("relay")
                || symbol.mentions("latch")
                || symbol.mentions("bistable") =>
            {
                return None;
            }
            _ if symbol.numbered("A1").is_none() => {
                return Some(Err("this relay's pins are not known".into()));
            }
            _ if symbol.numbered("21").is_some() => "A1 A2 11 14 12 21 24 22",
            _ => "A1 A2 11 14 12",
        };
        self.assume(symbol, "has a 0.9 W coil");
        Some(self.card('X', symbol, pins, &format!("RELAY volts={}", self.rated_volts(symbol))))
    }

    fn diode(&mut self, symbol: &Symbol, pins: &str) -> Mapped {
        if symbol.is("led") || symbol.description.split(' ').any(|word| word == "led") {
            let colour =
                LED_VOLTS.iter().find(|(colour, _)| symbol.value.to_lowercase().contains(colour));
            self.card(
                'X',
                symbol,
                pins,
                &format!("LED forward={}", colour.map_or(1.9, |colour| colour.1)),
            )
        } else if symbol.mentions("zener") {
            let volts =
                value::volts(&symbol.value).ok_or("its value gives no voltage, such as 5V1")?;
            self.models.insert(format!(".model ZENER{volts} D(BV={volts} IBV=5m RS=2)"));
            self.card('D', symbol, pins, &format!("ZENER{volts}"))
        } else if symbol.mentions("schottky") {
            self.card('X', symbol, pins, "RECTIFIER forward=0.3")
        } else if symbol.named("G").is_some() || symbol.mentions("photo") {
            Err("the library has no such part".into())
        } else {
            self.card('X', symbol, pins, "RECTIFIER")
        }
    }

    fn transistor(&mut self, symbol: &Symbol) -> Mapped {
        let is_mosfet = |channel: &str| {
            symbol.mentions(&format!("{channel}mos"))
                || symbol.mentions("mosfet") && symbol.mentions(&format!("{channel}-channel"))
        };
        let (kind, values) = match symbol {
            _ if symbol.mentions("darlington") || symbol.mentions("resistor") => ("", ""),
            _ if symbol.mentions("npn") => ("NPN", "IS=10f BF=200 CJE=10p CJC=5p"),
            _ if symbol.mentions("pnp") => ("PNP", "IS=10f BF=200 CJE=10p CJC=5p"),
            _ if is_mosfet("n") => ("NMOS", "VTO=2 KP=0.2 CGSO=0.2u"),
            _ if is_mosfet("p") => ("PMOS", "VTO=-2 KP=0.2 CGSO=0.2u"),
            _ => ("", ""),
        };
        if kind.is_empty() {
            return Err("only plain bipolar transistors and MOSFETs are known".into());
        }
        self.assume(symbol, &format!("is a typical small {kind} transistor"));
        self.models.insert(format!(".model SMALL_{kind} {kind}({values})"));
        let (letter, pins) =
            if kind.ends_with("MOS") { ('M', ":D :G :S :S") } else { ('Q', ":C :B :E") };
        self.card(letter, symbol, pins, &format!("SMALL_{kind}"))
    }

    fn chip(&mut self, symbol: &Symbol) -> Mapped {
        let names = [symbol.part.clone(), symbol.value.to_lowercase()];
        let numbers = names.iter().flat_map(|name| name.split(|c: char| !c.is_ascii_digit()));
        // Motorola's numbers start with 1, and some CMOS timers' with 7.
        let mut numbers =
            numbers.flat_map(|number| [number, number.trim_start_matches(['1', '7'])]);
        let is_a_chip = symbol.reference.starts_with(['U', 'I']);
        let Some((name, pins)) = numbers.find_map(parts::chip).filter(|_| is_a_chip) else {
            let is_connector = symbol.mentions("conn") || symbol.reference.starts_with('J');
            return Err(if is_connector {
                "a connector, with nothing plugged in"
            } else {
                "the library has no such part"
            }
            .into());
        };
        if !symbol.pins.iter().all(|pin| pin.number.parse().is_ok_and(|pin: usize| pin <= pins)) {
            return Err(format!("only the {pins}-pin package of the {name} is known"));
        }
        if ["tlc", "lmc", "icm", "74"]
            .iter()
            .any(|family| names.iter().any(|name| name.contains(family)))
        {
            self.assume(symbol, &format!("has the levels and the drive of the {name}"));
        }
        let pins: Vec<String> = (1..=pins).map(|pin| pin.to_string()).collect();
        self.card('X', symbol, &pins.join(" "), name)
    }
}

fn stated_volts(battery: &Symbol) -> Option<f64> {
    value::volts(&battery.value)
        .or(value::volts(&format!("{}V", battery.value)).filter(|_| battery.is("vdc")))
}

fn battery_volts(battery: &Symbol) -> f64 {
    stated_volts(battery).unwrap_or(if battery.is("battery_cell") { 3.0 } else { 9.0 })
}
