//! What a symbol stands for, before it is wired.

/// A plan, or why there is none.
pub type Mapped = Result<Plan, String>;

pub const UNKNOWN: &str = "the library has no such part";

#[derive(Default)]
pub struct Plan {
    pub elements: Vec<Element>,
    pub model: Option<String>,
    /// What the schematic does not say, to follow the symbol's name.
    pub assumption: Option<String>,
}

pub struct Element {
    pub letter: char,
    /// The symbol's pin at each terminal: a number, or a function after a colon. `1=2` are joined
    /// inside the part, and so are all pins of one function. `-` is a terminal that it lacks.
    pub pins: String,
    /// What follows the nets on its card.
    pub rest: String,
}

impl Plan {
    pub fn of(letter: char, pins: &str, rest: &str) -> Plan {
        Plan::default().and(letter, pins, rest)
    }

    pub fn and(mut self, letter: char, pins: &str, rest: &str) -> Plan {
        self.elements.push(Element { letter, pins: pins.into(), rest: rest.into() });
        self
    }

    pub fn assuming(self, what: impl Into<String>) -> Plan {
        Plan { assumption: Some(what.into()), ..self }
    }
}
