//! The words, labels and numbers that both formats are made of.

use std::borrow::Cow;
use std::ops::Range;

use fairground_base::number::{self, LENGTH, Misread, Written};
use fairground_base::{Diagnostic, Result};

const MAX_EXPONENT: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Open,
    Close,
    Label,
    Word,
    End,
}

pub(super) struct Scanner<'a> {
    text: &'a str,
    /// Where the next token starts.
    at: usize,
    /// Where the last token ended.
    end: usize,
}

/// Commas are optional wherever they are allowed, so they count as space.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r' | b',')
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut scanner = Scanner { text, at: 0, end: 0 };
        scanner.advance(0);
        scanner
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.end.max(start)
    }

    pub fn line(&self, position: usize) -> usize {
        1 + self.text[..position].matches('\n').count()
    }

    pub fn peek(&self) -> Token {
        match self.text.as_bytes().get(self.at) {
            None => Token::End,
            Some(b'{') => Token::Open,
            Some(b'}') => Token::Close,
            Some(b'"') => Token::Label,
            Some(_) => Token::Word,
        }
    }

    /// Reads a brace if it is next.
    pub fn take(&mut self, brace: Token) -> bool {
        let found = self.peek() == brace;
        if found {
            self.advance(1);
        }
        found
    }

    pub fn open(&mut self, hint: &str) -> Result<()> {
        if self.take(Token::Open) { Ok(()) } else { Err(self.expected("`{`", hint)) }
    }

    /// Skips a copy of earlier text if it is next. Most of a large file is such copies.
    pub fn take_copy(&mut self, earlier: &Range<usize>) -> bool {
        let bytes = self.text.as_bytes();
        let found = bytes[self.at..].starts_with(&bytes[earlier.clone()]);
        if found {
            self.advance(earlier.len());
        }
        found
    }

    /// Which of the words is next, in either case.
    pub fn keyword(&mut self, words: &[&str], what: &str, hint: &str) -> Result<usize> {
        let word = self.word();
        let index = words.iter().position(|known| known.eq_ignore_ascii_case(word));
        let index = index.ok_or_else(|| self.expected(what, hint))?;
        self.advance(word.len());
        Ok(index)
    }

    pub fn whole(&mut self, what: &str, hint: &str) -> Result<u64> {
        let word = self.word();
        let number = word.parse().map_err(|_| self.expected(what, hint))?;
        self.advance(word.len());
        Ok(number)
    }

    pub fn number(&mut self, what: &str, hint: &str) -> Result<Written> {
        let word = self.word();
        let number = number::read(word, MAX_EXPONENT).map_err(|fault| {
            let span = self.at..self.at + word.len();
            match fault {
                Misread::NotANumber => self.expected(what, &format!("{hint}; numbers look like 3, -1/2, 0.25 or 1e-3")),
                Misread::ZeroDenominator => Diagnostic::error("this fraction divides by zero").at(span).hint(hint),
                Misread::TooLarge => {
                    let hint = format!("a number may have {LENGTH} characters, and an exponent of up to {MAX_EXPONENT}");
                    Diagnostic::limit("this number has too many digits").at(span).hint(hint)
                }
            }
        })?;
        self.advance(word.len());
        Ok(number)
    }

    /// As in Gambit, a quote straight after a backslash never ends a label.
    pub fn label(&mut self, what: &str, hint: &str) -> Result<Cow<'a, str>> {
        if self.peek() != Token::Label {
            return Err(self.expected(what, hint));
        }
        let bytes = &self.text.as_bytes()[self.at..];
        let Some(length) = bytes.windows(2).position(|pair| pair[1] == b'"' && pair[0] != b'\\')
        else {
            let hint = "a quote is missing here or earlier; one inside a label is written `\\\"`";
            return Err(Diagnostic::error("this label never ends")
                .at(self.at..self.at + 1)
                .hint(hint));
        };
        let label = &self.text[self.at + 1..self.at + 1 + length];
        self.advance(length + 2);
        Ok(match label.bytes().any(|byte| matches!(byte, b'"' | b'\r')) {
            true => label.replace("\\\"", "\"").replace("\r\n", "\n").into(),
            false => label.into(),
        })
    }

    /// Empty if there is none.
    pub fn optional_label(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == Token::Label { self.label("", "") } else { Ok("".into()) }
    }

    /// A list of labels in braces.
    pub fn labels(&mut self, what: &str, hint: &str) -> Result<Vec<Cow<'a, str>>> {
        self.open(hint)?;
        let mut labels = Vec::new();
        while !self.take(Token::Close) {
            labels.push(self.label(what, hint)?);
        }
        Ok(labels)
    }

    pub fn expected(&self, what: &str, hint: &str) -> Diagnostic {
        let (length, found) = match self.peek() {
            Token::End => (0, "the end of the file".into()),
            Token::Open => (1, "`{`".into()),
            Token::Close => (1, "`}`".into()),
            Token::Label => (1, "a label".into()),
            Token::Word => {
                let shown: String = self.word().chars().take(30).collect();
                (shown.len(), format!("`{}`", shown.escape_debug()))
            }
        };
        let start = if length == 0 { self.end } else { self.at };
        Diagnostic::error(format!("expected {what}, but found {found}"))
            .at(start..start + length)
            .hint(hint)
    }

    /// Empty if the next token is not a word.
    fn word(&self) -> &'a str {
        let rest = &self.text[self.at..];
        let ends = |byte| is_space(byte) || matches!(byte, b'{' | b'}' | b'"');
        &rest[..rest.bytes().position(ends).unwrap_or(rest.len())]
    }

    fn advance(&mut self, length: usize) {
        self.end = self.at + length;
        let rest = &self.text.as_bytes()[self.end..];
        self.at = self.end + rest.iter().take_while(|&&byte| is_space(byte)).count();
    }
}
