//! The parts of a Wokwi project, as items of a panel.
//!
//! Pin names, attributes and their defaults are those of <https://docs.wokwi.com/parts/>.

use fairground_avr::Pin;
use fairground_base::{Diagnostic, Mention, Result, Text, wording};
use toml::de::DeTable;

use super::diagram::{Diagram, End, Part};
use super::{Draft, Sheet, quoted};
use crate::{Colour, Kind};

/// Wiring, labels and instruments, which need no place on a panel.
const PASSIVE: [&str; 9] = [
    "resistor",
    "breadboard",
    "breadboard-half",
    "breadboard-mini",
    "gnd",
    "vcc",
    "junction",
    "text",
    "logic-analyzer",
];

/// The item's kind, what it is wired to, and its other keys; or else why there is none.
type Mapped = std::result::Result<(Kind, String, Vec<(&'static str, String)>), &'static str>;

/// The firmware that a project's `wokwi.toml` names, as a path from that file's folder.
pub fn wokwi_firmware(settings: &Text) -> Result<String> {
    let table = DeTable::parse(&settings.text).map_err(|error| {
        Diagnostic::error(format!("{} is not well-formed TOML: {}", settings.name, error.message()))
    })?;
    let path = |key| table.get_ref().get("wokwi")?.get_ref().get(key)?.get_ref().as_str();
    let path = path("firmware").or(path("elf")).ok_or_else(|| {
        Diagnostic::error(format!("{} names no firmware", settings.name)).hint(wording(
            "write firmware = 'FILE' under [wokwi], or give {} FILE",
            [Mention::Setting("firmware")],
        ))
    })?;
    Ok(path.replace('\\', "/"))
}

/// Reads a `diagram.json` with an Uno or a Nano. `firmware` is the path of its `.hex` file.
pub fn wokwi(diagram: &Text, firmware: &str) -> Result<Draft> {
    let diagram = Diagram::read(diagram)?;
    let (mut panel, mut left_out) = (Sheet::default(), vec![]);
    for part in &diagram.parts {
        let wired = Wired { diagram: &diagram, part };
        let mut members = wired.members();
        // A part of many members is often wired in part, on purpose.
        if members.iter().any(|member| member.1.is_ok()) {
            members.retain(|member| member.1 != Err(SPARE));
            members
                .extend(wired.omission().map(|(what, reason)| (format!("'s {what}"), Err(reason))));
        } else {
            members.sort_by_key(|member| member.1 == Err(SPARE));
            members.truncate(1);
            members.iter_mut().for_each(|member| member.0.clear());
        }
        for (suffix, mapped) in members {
            let name = format!("{}{suffix}", part.id);
            match mapped {
                Ok((Kind::Display, ..)) if !panel.named(Kind::Display).is_empty() => {
                    left_out.push(format!("{name} ({}): a board can have one display", part.kind));
                }
                Ok((kind, target, keys)) => panel.add(&name, kind, &target, keys),
                Err(reason) => left_out.push(format!("{name} ({}): {reason}", part.kind)),
            }
        }
    }
    left_out.extend(diagram.straps().into_iter().map(|(pin, end)| {
        let end = match end {
            End::Pin(other) => other.to_string(),
            End::Ground => "ground".into(),
            End::Supply => "the supply".into(),
        };
        format!("the wire from {pin} to {end}: a pin can only lead to an item of the panel")
    }));
    let notes = left_out
        .iter()
        .map(|line| format!("# Left out: {}\n", line.replace(char::is_control, " ")));
    let head = format!("{}firmware = {}\n", notes.collect::<String>(), quoted(firmware));
    Ok(Draft { text: panel.text(&head, true), left_out })
}

const UNWIRED: &str = "it does not lead to one of the pins D0 to D13 and A0 to A5";
const SPARE: &str = "one of its sides is not wired";
const MISWIRED: &str = "its other side does not lead to the rail that it needs";

struct Wired<'a> {
    diagram: &'a Diagram,
    part: &'a Part,
}

impl Wired<'_> {
    /// The items that the part makes, each with what its name adds to the part's.
    fn members(&self) -> Vec<(String, Mapped)> {
        let kind = self.part.kind.strip_prefix("wokwi-").unwrap_or_default();
        let numbered = |count, map: &dyn Fn(u8) -> Mapped| {
            (1..=count).map(|number| (format!("_{number}"), map(number))).collect()
        };
        let colour = self.part.attr("color");
        let only = match kind {
            _ if PASSIVE.contains(&kind) => return vec![],
            "dip-switch-8" => {
                return numbered(8, &|at| {
                    self.contact(Kind::Switch, &format!("{at}a"), &format!("{at}b"))
                });
            }
            "led-bar-graph" => {
                return numbered(10, &|at| {
                    self.lamp(&format!("A{at}"), &format!("C{at}"), &colour)
                });
            }
            "rgb-led" => {
                let lamp = |(pin, colour)| match self.part.attr("common").as_str() {
                    "cathode" => (format!("_{colour}"), self.lamp(pin, "COM", colour)),
                    _ => (format!("_{colour}"), self.lamp("COM", pin, colour)),
                };
                return [("R", "red"), ("G", "green"), ("B", "blue")].map(lamp).into();
            }
            "pushbutton" | "pushbutton-6mm" => self.contact(Kind::Button, "1", "2"),
            "slide-switch" => self.slide_switch(),
            "potentiometer" | "slide-potentiometer" => self.knob(),
            "led" => self.lamp("A", "C", &colour),
            // A piezo sounds either way round.
            "buzzer" => (self.lamp("2", "1", "").or_else(|_| self.lamp("1", "2", "")))
                .map(|(_, pin, keys)| (Kind::Beeper, pin, keys)),
            "7segment" => self.digits(&colour),
            "lcd1602" => self.display("16x2"),
            "lcd2004" => self.display("20x4"),
            _ => Err("this kind of part is not simulated"),
        };
        let label = Some(self.part.attr("label")).filter(|label| !label.is_empty());
        let labelled = only.map(|(kind, target, mut keys)| {
            keys.extend(label.map(|label| ("label", label)));
            (kind, target, keys)
        });
        vec![(String::new(), labelled)]
    }

    /// What the part's item lacks, and why.
    fn omission(&self) -> Option<(&'static str, &'static str)> {
        if self.diagram.is_wired(self.part, "CLN") {
            return Some(("colon", "only digits and their points are simulated"));
        }
        let has_other_font = self.part.attr("variant").eq_ignore_ascii_case("A02");
        has_other_font.then_some(("font", "characters are drawn as in the usual A00"))
    }

    /// Why something between two of the part's pins leads to no pin of the board.
    fn astray(&self, pins: [&str; 2]) -> &'static str {
        if pins.iter().all(|pin| self.diagram.is_wired(self.part, pin)) { UNWIRED } else { SPARE }
    }

    fn end(&self, pin: &str) -> Option<End> {
        self.diagram.end(self.part, pin)
    }

    fn pin(&self, pin: &str) -> Option<Pin> {
        match self.end(pin)? {
            End::Pin(pin) => Some(pin),
            _ => None,
        }
    }

    /// The board's pins that all of these lead to, as a machine file lists them.
    fn pins(&self, pins: &[&str]) -> Option<String> {
        let names = pins.iter().map(|pin| Some(self.pin(pin)?.to_string()));
        Some(names.collect::<Option<Vec<_>>>()?.join(" "))
    }

    /// A contact between a pin and a rail.
    fn contact(&self, kind: Kind, one: &str, other: &str) -> Mapped {
        let (sensed, fed) = if self.pin(one).is_some() { (one, other) } else { (other, one) };
        let pin = self.pin(sensed).ok_or_else(|| self.astray([one, other]))?;
        let (mut keys, opposite) = match self.end(fed) {
            Some(End::Ground) => (vec![], End::Supply),
            Some(End::Supply) => (vec![("to", "5V".to_owned())], End::Ground),
            _ => return Err("its other side leads neither to ground nor to the supply"),
        };
        let [near, far] = self.diagram.reach(self.part, sensed);
        if far.contains(&opposite) {
            let is_on_ladder =
                near.is_empty() && !self.diagram.is_pulled(self.part, sensed, opposite);
            if is_on_ladder || self.diagram.reach(self.part, fed)[0].is_empty() {
                return Err("it is part of a voltage divider");
            }
            keys.push(("resistor", "true".to_owned()));
        }
        Ok((kind, pin.to_string(), keys))
    }

    /// Pin 2 touches pin 3 while the handle is to the right, and pin 1 otherwise.
    fn slide_switch(&self) -> Mapped {
        let is_right = self.part.attr("value") == "1";
        let sides = ["3", "1"].map(|side| self.contact(Kind::Switch, "2", side));
        let (is_on, (kind, pin, mut keys)) = match sides {
            [Ok(right), Ok(left)] if right.1 != left.1 => return Err("it switches two pins"),
            [Ok((kind, pin, mut keys)), Ok(_)] => {
                // The other rail does what a resistor would.
                keys.retain(|key| key.0 != "resistor");
                keys.push(("resistor", "true".to_owned()));
                (is_right, (kind, pin, keys))
            }
            [Ok(_), _] | [_, Ok(_)] if self.end("1").and(self.end("3")).is_some() => {
                return Err("it switches two pins");
            }
            [Ok(right), _] => (is_right, right),
            [_, left] => (!is_right, left?),
        };
        keys.extend(is_on.then(|| ("on", "true".to_owned())));
        Ok((kind, pin, keys))
    }

    fn knob(&self) -> Mapped {
        let value: f64 = self.part.attr("value").parse().unwrap_or(0.0);
        let turned = if value > 0.0 { value.min(1023.0) / 1023.0 } else { 0.0 };
        let pin = self.pin("SIG").ok_or(UNWIRED)?;
        let is_low = ["GND", "VCC"].iter().any(|end| self.diagram.is_on_low_supply(self.part, end));
        let [low, high] = ["GND", "VCC"].map(|end| {
            let [near, _] = self.diagram.reach(self.part, end);
            self.diagram.is_wired(self.part, end).then(|| near.first().copied())
        });
        // Wokwi lets the ends of the track go unwired.
        let position = match (low, high) {
            (None | Some(Some(End::Ground)), None | Some(Some(End::Supply))) if !is_low => turned,
            (Some(Some(End::Supply)), Some(Some(End::Ground))) if !is_low => 1.0 - turned,
            _ => return Err("its ends do not lead straight to ground and to 5V"),
        };
        Ok((Kind::Knob, pin.to_string(), vec![("position", format!("{position:.4}"))]))
    }

    fn lamp(&self, anode: &str, cathode: &str, colour: &str) -> Mapped {
        let (pin, mut keys) = match (self.end(anode), self.end(cathode)) {
            (Some(End::Pin(pin)), Some(End::Ground)) => (pin, vec![]),
            (Some(End::Supply), Some(End::Pin(pin))) => (pin, vec![("on", "low".to_owned())]),
            (Some(End::Pin(pin)), Some(End::Pin(other))) => {
                (pin, vec![("select", other.to_string())])
            }
            (Some(End::Pin(_)), _) | (_, Some(End::Pin(_)))
                if self.astray([anode, cathode]) != SPARE =>
            {
                return Err(MISWIRED);
            }
            _ => return Err(self.astray([anode, cathode])),
        };
        keys.extend(colour_key(colour));
        Ok((Kind::Lamp, pin.to_string(), keys))
    }

    fn digits(&self, colour: &str) -> Mapped {
        let segments = self.pins(&["A", "B", "C", "D", "E", "F", "G"]);
        let segments = segments.ok_or("its seven segments do not all lead to the board's pins")?;
        let (common, rail) = match self.part.attr("common").as_str() {
            "cathode" => ("cathode", End::Ground),
            _ => ("anode", End::Supply),
        };
        let mut keys = vec![("common", common.to_owned())];
        keys.extend(self.pins(&["DP"]).map(|pin| ("point", pin)));
        let select = match self.part.attr("digits").parse().unwrap_or(1) {
            count @ 2..=4 => self.pins(&["DIG1", "DIG2", "DIG3", "DIG4"][..count]),
            _ if self.end("COM") == Some(rail) => Some(String::new()),
            _ => self.pins(&["COM"]),
        };
        let select = select.ok_or("its common pins lead neither to the board nor to their rail")?;
        keys.extend((!select.is_empty()).then_some(("select", select)));
        keys.extend(colour_key(colour));
        Ok((Kind::Digit, segments, keys))
    }

    fn display(&self, size: &str) -> Mapped {
        if self.part.attr("pins") == "i2c" {
            if self.pins(&["SDA", "SCL"]).as_deref() != Some("A4 A5") {
                return Err("SDA and SCL do not lead to A4 and A5");
            }
            let given = ["i2cAddress", "i2c-address"].map(|name| self.part.attr(name));
            let address = given.into_iter().find(|address| !address.is_empty());
            let keys = address.map(|address| ("address", address)).into_iter().collect();
            return Ok((Kind::Display, size.to_owned(), keys));
        }
        if self.end("RW") == Some(End::Supply) {
            return Err("RW leads to the supply, so nothing can be written to it");
        }
        let needed =
            |pins| self.pins(pins).ok_or("RS, E and D4 to D7 do not all lead to the board");
        let pins = [
            Some(needed(&["RS"])?),
            self.pins(&["RW"]),
            Some(needed(&["E"])?),
            self.pins(&["D0", "D1", "D2", "D3"]),
            Some(needed(&["D4", "D5", "D6", "D7"])?),
        ];
        let pins: Vec<String> = pins.into_iter().flatten().collect();
        Ok((Kind::Display, size.to_owned(), vec![("pins", pins.join(" "))]))
    }
}

fn colour_key(colour: &str) -> Option<(&'static str, String)> {
    let known = Colour::ALL.iter().find(|known| colour.to_lowercase().ends_with(known.0))?;
    Some(("colour", known.0.to_owned()))
}
