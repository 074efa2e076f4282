//! Best play needs something to play for.

use fairground_base::{Diagnostic, Mention, Result, wording};
use fairground_lang::{Program, Type};

use crate::Play;

/// Refuses play that comes to an open choice of a player whom no line pays, since any would do.
pub fn check(play: &Play) -> Result<()> {
    let Play { game, given, .. } = play;
    let program = game.program();
    let is_unpaid = |player: usize| program.paid >> player & 1 == 0;
    if !game.choosers().iter().copied().any(is_unpaid) {
        return Ok(());
    }
    let open = (0..game.situations()).filter(|&at| given.get(at).is_none() && play.reaches(at));
    let Some(idle) =
        open.map(|at| game.situation(at)).find(|it| is_unpaid(it.player) && it.options.len() > 1)
    else {
        return Ok(());
    };
    let name = &program.players[idle.player];
    Err(Diagnostic::error(format!(
        "no line of the rules pays {name}, so no play is better than another"
    ))
    .at(idle.place)
    .hint(format!("say what {name} plays for, as in `{}`", payment(program, name)))
    .hint(wording(
        "or say how {} chooses, as in `{} {}=random`",
        [Mention::plain(name), Mention::Setting("strategy"), Mention::plain(name)],
    )))
}

/// A line that pays for the first report that could be the aim.
fn payment(program: &Program, player: &str) -> String {
    let mut lines = program.reports.iter().filter_map(|report| {
        let value = program.source.quote(report.span?);
        match report.of {
            Type::Number => Some(format!("pay {value} to {player}")),
            Type::Bool => Some(format!("if {value} {{ pay 1 to {player} }}")),
            _ => None,
        }
    });
    lines.next().unwrap_or_else(|| format!("pay 1 to {player}"))
}
