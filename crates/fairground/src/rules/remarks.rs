//! What is said beside the answer, on rules and strategies that are sound but may surprise.

use fairground_base::words::printable;
use fairground_base::{Diagnostic, Span};
use fairground_lang::{Peek, Program, peeks};

use crate::failure::Outcome;
use crate::output;

/// How far a strategy is searched for peeking, where the answer does not wait on that.
const QUICK_MOVES: usize = 200_000;

pub struct Remark<'p> {
    /// The name of the file, and the line.
    pub place: Option<(String, usize)>,
    marker: std::marker::PhantomData<&'p ()>,
    pub text: String,
}

impl<'p> Remark<'p> {
    fn new(program: &'p Program, span: Option<Span>, text: String) -> Self {
        let source = &program.source;
        Remark {
            marker: Default::default(),
            place: span
                .map(|span| (source.locate(span).source.name.to_string(), source.line(span))),
            text,
        }
    }

    fn on_peek(program: &'p Program, peek: &Peek) -> Self {
        let text = describe(program, peek);
        match peek {
            Peek::Found { span, .. } => {
                Remark::new(program, Some(*span), text + ", so this is the worth of cheating")
            }
            Peek::Unsure { .. } => Remark::new(program, None, text),
        }
    }

    /// Prints it on standard error.
    pub fn tell(self) {
        let place = self.place.map(|(file, line)| format!("{file}, line {line}: "));
        output::tell(&printable(&format!("note: {}{}", place.unwrap_or_default(), self.text)));
    }
}

pub fn remarks_on_rules(program: &Program) -> impl Iterator<Item = Remark<'_>> {
    program.remarks.iter().map(|it| Remark::new(program, Some(it.span), it.text.clone()))
}

/// Those on the rules, and then those on the strategies.
pub fn remarks(program: &Program) -> Outcome<impl Iterator<Item = Remark<'_>>> {
    let peeks = peeks(program, QUICK_MOVES).map_err(|error| program.source.placed(error))?;
    Ok(remarks_on_rules(program)
        .chain(peeks.into_iter().map(|peek| Remark::on_peek(program, &peek))))
}

pub fn tell_remarks(program: &Program) -> Outcome<()> {
    remarks(program).map(|remarks| remarks.for_each(Remark::tell))
}

/// Best play is fair play, so a strategy that peeks cannot be set against it. The search has no
/// limit: it goes through a part of the game without strategies, which must have been explored.
pub fn refuse_peeking(program: &Program) -> Result<(), Diagnostic> {
    for peek in peeks(program, usize::MAX)? {
        if let Peek::Found { span, variable, .. } = &peek {
            return Err(Diagnostic::error(describe(program, &peek))
                .at(*span)
                .note("best play does not look, so the two cannot be compared")
                .hint(format!("do without `{variable}`; `odds` gives the worth of cheating")));
        }
        Remark::on_peek(program, &peek).tell();
    }
    Ok(())
}

fn describe(program: &Program, peek: &Peek) -> String {
    match peek {
        Peek::Found { player, function, variable, .. } => {
            let player = &program.players[*player];
            format!(
                "the strategy `{function}` depends on `{variable}`, which {player} has not seen"
            )
        }
        Peek::Unsure { player } => {
            let player = &program.players[*player];
            format!(
                "the game is too large to prove that the strategy of {player} uses only what they have seen"
            )
        }
    }
}
