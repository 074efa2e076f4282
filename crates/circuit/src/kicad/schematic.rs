//! The symbols and nets of a KiCad netlist.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use fairground_base::{Diagnostic, Place, Result, Text};

use super::tree::List;

pub struct Schematic {
    pub title: String,
    pub symbols: Vec<Symbol>,
    pub nets: Vec<Net>,
}

pub struct Net {
    /// As KiCad gives it, less the path of the sheet.
    pub label: String,
    /// As the SPICE netlist gives it.
    pub name: String,
    pub pins: usize,
}

pub struct Symbol {
    pub reference: String,
    pub value: String,
    /// Its name and description in its library, in lower case.
    pub part: String,
    pub description: String,
    pub is_fitted: bool,
    pub pins: Vec<Pin>,
}

pub struct Pin {
    pub number: String,
    /// Such as `K` or `+`.
    pub function: String,
    pub net: usize,
    /// Its net leads somewhere.
    pub is_wired: bool,
}

impl Pin {
    /// Whether it is among the pins of a plan's terminal, such as `1=2` or `:K`.
    pub fn is_at(&self, terminal: &str) -> bool {
        let is_it = |pin: &str| {
            pin.strip_prefix(':').map_or(pin == self.number, |name| name == self.function)
        };
        terminal.split('=').any(is_it)
    }
}

impl Schematic {
    pub fn read(source: &Arc<Text>) -> Result<Schematic> {
        let root = List::parse(source)?;
        if root.head() != "export" {
            return Err(Diagnostic::error(format!("{} is not a KiCad netlist", source.name)).hint(
                "in the schematic editor choose File > Export > Netlist, in KiCad's own format",
            ));
        }
        let at = |list: &List| Place { source: source.clone(), span: list.start..list.start + 1 };
        let library: HashMap<_, _> = (root.items("libparts", "libpart"))
            .flat_map(|part| {
                let aliases = part.items("aliases", "alias").map(|alias| alias.text(&[]));
                aliases
                    .chain([part.text(&["part"])])
                    .map(move |name| ([part.text(&["lib"]), name], part))
            })
            .collect();
        let (mut symbols, mut by_reference) = (vec![], HashMap::new());
        for comp in root.items("components", "comp") {
            let reference = comp.text(&["ref"]);
            let key = ["lib", "part"].map(|field| comp.text(&["libsource", field]));
            let entry = library.get(&key).copied();
            if by_reference.insert(reference, (symbols.len(), entry)).is_some() {
                return Err(Diagnostic::error(format!("two symbols are both called {reference}"))
                    .at(at(comp))
                    .hint("annotate the schematic, and export it again"));
            }
            let descriptions = [
                comp.text(&["libsource", "description"]),
                entry.map_or("", |entry| entry.text(&["description"])),
            ];
            let value = comp.text(&["value"]);
            let mut words = value.split(|letter: char| !letter.is_alphanumeric());
            let is_fitted = comp.all("property").all(|property| property.text(&["name"]) != "dnp")
                && !words.any(|word| ["DNP", "DNF", "DNI"].contains(&&*word.to_uppercase()));
            symbols.push(Symbol {
                reference: reference.to_owned(),
                value: value.to_owned(),
                part: key[1].to_lowercase(),
                description: descriptions.join(" ").to_lowercase(),
                is_fitted,
                pins: vec![],
            });
        }
        if symbols.is_empty() {
            return Err(Diagnostic::error("the netlist has no components").at(at(&root)));
        }
        let (mut nets, mut names) = (vec![], HashSet::from(["0".to_owned(), "gnd".to_owned()]));
        for net in root.items("nets", "net") {
            let label = net.text(&["name"]).rsplit('/').next().unwrap_or_default().to_owned();
            let pins = net.all("node").count();
            // A name of the maker's own may be a supply.
            let is_wired = pins > 1 || !net.text(&["name"]).contains("-(") && !label.is_empty();
            for node in net.all("node") {
                let (reference, number) = (node.text(&["ref"]), node.text(&["pin"]));
                let &(symbol, entry) = by_reference.get(reference).ok_or_else(|| {
                    Diagnostic::error(format!("{reference} is not among the components"))
                        .at(at(node))
                })?;
                // Before version 6, only the library section names a pin.
                let mut listed = entry.into_iter().flat_map(|entry| entry.items("pins", "pin"));
                let listed = listed.find(|pin| pin.text(&["num"]) == number);
                let function =
                    listed.map_or(node.text(&["pinfunction"]), |pin| pin.text(&["name"]));
                let function = function.replace(['~', '{', '}'], "").to_uppercase();
                symbols[symbol].pins.push(Pin {
                    number: number.into(),
                    function,
                    net: nets.len(),
                    is_wired,
                });
            }
            let mut name = plain(label.trim_start_matches("Net-")).to_lowercase();
            while name.is_empty() || !names.insert(name.clone()) {
                name += &format!("_{}", nets.len());
            }
            nets.push(Net { label, name, pins });
        }
        let sheet = root.text(&["design", "sheet", "title_block", "title"]);
        let title = if sheet.is_empty() { &source.name } else { sheet };
        Ok(Schematic { title: title.replace(char::is_control, " "), symbols, nets })
    }

    pub fn batteries(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.is_battery() && symbol.is_fitted)
    }
}

/// A name with nothing in it that SPICE would take as syntax: `+5V` becomes `p5V`.
pub fn plain(name: &str) -> String {
    let name = name.replace('+', "p");
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

impl Symbol {
    pub fn numbered(&self, number: &str) -> Option<usize> {
        self.pins.iter().find(|pin| pin.number == number).map(|pin| pin.net)
    }

    pub fn named(&self, function: &str) -> Option<usize> {
        self.pins.iter().find(|pin| pin.function == function).map(|pin| pin.net)
    }

    /// Whether it has a pin of each of these functions.
    pub fn has(&self, functions: &str) -> bool {
        functions.split(' ').all(|function| self.named(function).is_some())
    }

    /// Whether the pins of any of these functions are on several nets.
    pub fn is_split(&self, functions: &str) -> bool {
        let mut pins =
            self.pins.iter().filter(|pin| functions.split(' ').any(|one| one == pin.function));
        pins.any(|pin| self.named(&pin.function) != Some(pin.net))
    }

    pub fn is_battery(&self) -> bool {
        self.is("battery battery_cell vdc")
    }

    /// Whether its part's name is one of these, or a variant of one such as `r_small`.
    pub fn is(&self, families: &str) -> bool {
        let is_variant = |rest: &str| {
            rest.split('_')
                .all(|word| ["", "small", "us", "alt", "filled", "45deg"].contains(&word))
        };
        families.split(' ').any(|family| self.part.strip_prefix(family).is_some_and(is_variant))
    }

    /// Whether its name or its description has any of these in it.
    pub fn mentions(&self, words: &str) -> bool {
        words.split(' ').any(|word| self.part.contains(word) || self.description.contains(word))
    }
}
