//! The symbols and nets of a KiCad netlist.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::tree::List;
use crate::error::{Error, Place, Result, Source};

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
}

impl Schematic {
    pub fn read(source: &Arc<Source>) -> Result<Schematic> {
        let root = List::parse(source)?;
        if root.head() != "export" {
            return Err(Error::new(format!("{} is not a KiCad netlist", source.name)).hint(
                "in the schematic editor choose File > Export > Netlist, in KiCad's own format",
            ));
        }
        let at = |list: &List| Place { source: source.clone(), span: list.start..list.start + 1 };
        let library: HashMap<_, _> = (root.items("libparts", "libpart"))
            .map(|part| ([part.text(&["lib"]), part.text(&["part"])], part))
            .collect();
        let (mut symbols, mut by_reference) = (vec![], HashMap::new());
        for comp in root.items("components", "comp") {
            let reference = comp.text(&["ref"]);
            let key = ["lib", "part"].map(|field| comp.text(&["libsource", field]));
            let entry = library.get(&key).copied();
            if by_reference.insert(reference, (symbols.len(), entry)).is_some() {
                return Err(Error::new(format!("two symbols are both called {reference}"))
                    .at(at(comp))
                    .hint("annotate the schematic, and export it again"));
            }
            let descriptions = [
                comp.text(&["libsource", "description"]),
                entry.map_or("", |entry| entry.text(&["description"])),
            ];
            symbols.push(Symbol {
                reference: reference.to_owned(),
                value: comp.text(&["value"]).to_owned(),
                part: key[1].to_lowercase(),
                description: descriptions.join(" ").to_lowercase(),
                is_fitted: comp.all("property").all(|property| property.text(&["name"]) != "dnp"),
                pins: vec![],
            });
        }
        if symbols.is_empty() {
            return Err(Error::new("the netlist has no components").at(at(&root)));
        }
        let (mut nets, mut names) = (vec![], HashSet::from(["0".to_owned(), "gnd".to_owned()]));
        for net in root.items("nets", "net") {
            for node in net.all("node") {
                let (reference, number) = (node.text(&["ref"]), node.text(&["pin"]));
                let &(symbol, entry) = by_reference.get(reference).ok_or_else(|| {
                    Error::new(format!("{reference} is not among the components")).at(at(node))
                })?;
                // Before version 6, only the library section names a pin.
                let mut listed = entry.into_iter().flat_map(|entry| entry.items("pins", "pin"));
                let listed = listed.find(|pin| pin.text(&["num"]) == number);
                let function =
                    listed.map_or(node.text(&["pinfunction"]), |pin| pin.text(&["name"]));
                let function = function.to_uppercase();
                symbols[symbol].pins.push(Pin { number: number.into(), function, net: nets.len() });
            }
            let label = net.text(&["name"]).rsplit('/').next().unwrap_or_default().to_owned();
            let mut name = plain(label.trim_start_matches("Net-")).to_lowercase();
            while name.is_empty() || !names.insert(name.clone()) {
                name += &format!("_{}", nets.len());
            }
            nets.push(Net { label, name, pins: net.all("node").count() });
        }
        let sheet = root.text(&["design", "sheet", "title_block", "title"]);
        let title = if sheet.is_empty() { &source.name } else { sheet };
        Ok(Schematic { title: title.replace(char::is_control, " "), symbols, nets })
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

    /// Whether its part's name is one of these, or a variant of one such as `r_small`.
    pub fn is(&self, families: &str) -> bool {
        let is_variant = |rest: &str| {
            rest.split('_')
                .all(|word| ["", "small", "us", "alt", "filled", "45deg"].contains(&word))
        };
        families.split(' ').any(|family| self.part.strip_prefix(family).is_some_and(is_variant))
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.part.contains(word) || self.description.contains(word)
    }
}
