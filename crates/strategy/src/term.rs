//! Values that carry their own names, so that they can be shown without the game at hand.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use dashu::rational::RBig;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Term {
    /// The player has not seen this yet.
    Unknown,
    Number(RBig),
    Name(Name),
    List(Vec<Term>),
    Tuple(Vec<Term>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Name {
    pub family: Family,
    pub rank: u32,
    pub text: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Family {
    Truth,
    Player,
    Enum(Arc<str>),
    /// Any text, from a Gambit file.
    Label,
}

impl Term {
    pub fn name(family: Family, rank: usize, text: &str) -> Term {
        Term::Name(Name { family, rank: rank as u32, text: text.into() })
    }

    pub fn count(count: usize) -> Term {
        Term::Number(count.into())
    }

    /// The elements of a list or tuple. Other terms have none.
    pub fn items(&self) -> &[Term] {
        match self {
            Term::List(items) | Term::Tuple(items) => items,
            _ => &[],
        }
    }

    pub fn item(&self, index: usize) -> Term {
        self.items().get(index).cloned().unwrap_or(Term::Unknown)
    }

    pub fn number(&self) -> Option<&RBig> {
        match self {
            Term::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn family(&self) -> Option<&Family> {
        match self {
            Term::Name(name) => Some(&name.family),
            _ => None,
        }
    }

    /// Only terms of one kind can be compared meaningfully. Kinds ascend as terms do.
    pub fn kind(&self) -> (u8, Option<&Family>) {
        let variant = match self {
            Term::Unknown => 0,
            Term::Number(_) => 1,
            Term::Name(_) => 2,
            Term::List(_) => 3,
            Term::Tuple(_) => 4,
        };
        (variant, self.family())
    }
}

/// The alternate form, `{:#}`, puts labels in quotes, as a strategy file needs them.
impl Display for Term {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let (open, close) = match self {
            Term::Unknown => return out.write_str("?"),
            Term::Number(number) => return write!(out, "{number}"),
            Term::Name(name) if name.family == Family::Label && out.alternate() => {
                return out.write_str(&quoted(&name.text));
            }
            Term::Name(name) => return out.write_str(&name.text),
            Term::List(_) => ("[", "]"),
            Term::Tuple(_) => ("(", ")"),
        };
        out.write_str(open)?;
        for (index, item) in self.items().iter().enumerate() {
            out.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(out)?;
        }
        out.write_str(close)
    }
}

pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r"))
}
