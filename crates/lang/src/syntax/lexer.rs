//! Text to tokens.

use fairground_base::{Diagnostic, Result, Span};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::{Value, number};

pub const KEYWORDS: [&str; 34] = [
    "and", "bank", "break", "by", "continue", "else", "enum", "expect", "false", "fn", "for",
    "from", "given", "if", "in", "let", "loop", "nobody", "not", "or", "param", "pay", "players",
    "report", "return", "seen", "show", "stop", "to", "true", "var", "while", "win", "within",
];

/// Longer signs come first, so that the first match is the longest.
const SIGNS: [&str; 29] = [
    "//=", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "//", "..", "=", "<", ">", "+",
    "-", "*", "/", "%", "^", "(", ")", "[", "]", "{", "}", ",", ";",
];

/// Signs from other languages and from word processors, with what to write instead.
const FOREIGN: [(&str, &str); 24] = [
    ("&&", "write `and`"),
    ("||", "write `or`"),
    ("**", "write `^` for a power"),
    ("++", "write `+= 1`"),
    ("..=", "write `..`, which includes both ends"),
    ("...", "write `..`, which includes both ends"),
    ("=<", "write `<=`"),
    ("=>", "write `>=`"),
    ("<>", "write `!=`"),
    ("/*", "a comment starts with `#`"),
    (":=", "write `=`"),
    ("\u{2212}", "write the keyboard's `-`"),
    ("\u{2013}", "write the keyboard's `-`"),
    ("\u{2014}", "write the keyboard's `-`"),
    ("×", "write `*`"),
    ("÷", "write `/`"),
    ("≤", "write `<=`"),
    ("≥", "write `>=`"),
    ("≠", "write `!=`"),
    ("\u{fffd}", "the file is not UTF-8 text; save it again as UTF-8"),
    ("\0", "the file is not UTF-8 text; save it again as UTF-8"),
    ("::", "an enum's names stand alone: `heads`, not `Side::heads`"),
    ("@", "`highest(xs, 1)` gives the highest dice, and `xs[0]` the first element"),
    (
        ":",
        "blocks go in braces, `=` sets a variable, `xs[1..2]` is a slice, and types are never written",
    ),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Name,
    Number(Value),
    Dice {
        count: Value,
        sides: Value,
    },
    Keyword,
    Sign,
    /// Not a token. The parser reports it if it gets this far without another error.
    Faulty(Diagnostic),
    LineEnd,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

pub fn tokens(text: &str, offset: usize) -> Vec<Token<'_>> {
    let span = |start: usize, length: usize| Span {
        start: (offset + start) as u32,
        end: (offset + start + length) as u32,
    };
    let mut tokens = Vec::new();
    let mut position = 0;
    while let Some(first) = text[position..].chars().next() {
        let rest = &text[position..];
        if first == '#' {
            position += rest.find('\n').unwrap_or(rest.len());
        } else if first != '\n'
            && (first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}'))
        {
            position += first.len_utf8();
        } else {
            let (kind, length) = token(rest, first);
            let span = span(position, length);
            position = if kind.is_ok() { position + length } else { text.len() };
            let kind = kind.unwrap_or_else(|error| Kind::Faulty(error.at(span)));
            tokens.push(Token { kind, text: &rest[..length], span });
        }
    }
    tokens.push(Token { kind: Kind::End, text: "", span: span(text.trim_end().len(), 0) });
    tokens
}

/// The token at the start of `rest`, and its length.
fn token(rest: &str, first: char) -> (Result<Kind>, usize) {
    if first == '\n' {
        return (Ok(Kind::LineEnd), 1);
    }
    if first.is_ascii_digit() {
        return numeric(rest);
    }
    if let Some(after) = rest.strip_prefix(",0")
        && after.bytes().take_while(u8::is_ascii_digit).count() == 2
    {
        let error = Diagnostic::error("a comma separates values, and cannot group digits");
        let hint = "write a thousand as `1000` or `1_000`, and two values as `1, 0`";
        return (Err(error.hint(hint)), ",000".len());
    }
    if first == '_' || is_xid_start(first) {
        let word = &rest[..word_length(rest)];
        let plain = if KEYWORDS.contains(&word) { Kind::Keyword } else { Kind::Name };
        return (dice(word).unwrap_or(Ok(plain)), word.len());
    }
    let unknown = |text: &str, hint: &str| {
        let shown =
            if first.is_ascii_graphic() { text.into() } else { text.escape_debug().to_string() };
        let error = Diagnostic::error(format!("`{shown}` is not part of the language"));
        (Err(error.hint(hint)), text.len())
    };
    if let Some((text, hint)) = FOREIGN.iter().find(|(text, _)| rest.starts_with(text)) {
        return unknown(text, hint);
    }
    if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(*sign)) {
        return (Ok(Kind::Sign), sign.len());
    }
    let hint = match first {
        '!' => "write `not`; for exploding dice, write `explode(3, 6)`",
        '&' => "write `and`",
        '|' => "write `or`",
        '?' => "write `if condition { a } else { b }`",
        '.' => {
            "write a decimal as `0.5`, a call as `len(xs)`, and an enum's name alone; `xs += [x]` appends"
        }
        '"' | '\'' | '“' | '”' | '‘' | '’' => {
            "there are no texts; declare names with `enum Side { heads, tails }`"
        }
        _ => "remove it, or start a comment with `#`",
    };
    unknown(&rest[..first.len_utf8()], hint)
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_xid_continue(c)).unwrap_or(text.len())
}

fn digits_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return 0;
    }
    text.find(|c: char| !c.is_ascii_digit() && c != '_').unwrap_or(text.len())
}

fn numeric(rest: &str) -> (Result<Kind>, usize) {
    let word = &rest[..word_length(rest)];
    if let Some(dice) = dice(word) {
        return (dice, word.len());
    }
    let mut length = digits_length(rest);
    for marks in [&["."][..], &["e-", "E-", "e", "E"]] {
        let part = marks.iter().find_map(|mark| {
            let digits = digits_length(rest[length..].strip_prefix(mark)?);
            (digits > 0).then_some(mark.len() + digits)
        });
        length += part.unwrap_or(0);
    }
    let (digits, tail) = (&rest[..length], &rest[length..][..word_length(&rest[length..])]);
    if tail.is_empty() {
        let number = number::parse(digits).map_err(|error| error.hint("use a shorter number"));
        return (number.map(Kind::Number), length);
    }
    let hint = if tail.starts_with(['d', 'D']) && tail.contains(['k', 'h', 'l']) {
        "for the best 3 of 4 dice, write `sum(highest(roll(4, 6), 3))`".into()
    } else if tail.starts_with(['d', 'D']) {
        super::slips::DICE.into()
    } else {
        format!("to multiply, write `{digits} * {tail}`")
    };
    let error = Diagnostic::error(format!("`{digits}{tail}` is neither a number nor dice"));
    (Err(error.hint(hint)), length + tail.len())
}

/// Reads `d6` or `3d6`; gives `None` for any other word.
fn dice(word: &str) -> Option<Result<Kind>> {
    let (count, sides) = word.split_once('d')?;
    let sides_are_digits = digits_length(sides) == sides.len() && sides.ends_with(|c| c != '_');
    // `d6_1` is a name, as `d6_total` is.
    let is_name = count.is_empty() && sides.contains('_');
    if !sides_are_digits || is_name || digits_length(count) != count.len() {
        return None;
    }
    let count = if count.is_empty() { Ok(Value::Int(1)) } else { number::parse(count) };
    Some(count.and_then(|count| Ok(Kind::Dice { count, sides: number::parse(sides)? })))
}
