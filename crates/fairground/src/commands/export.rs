//! `export`: the game tree, for other programs.

use fairground_base::Diagnostic;
use fairground_solve::Game;
use fairground_tree::gambit::write;

use super::solve::{gambit, stream};
use crate::failure::{Outcome, Status};
use crate::output;
use crate::rules::Rules;
use crate::views::odds;

/// Print the game tree for Gambit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground export kuhn-poker --to efg > kuhn.efg
  fairground export liars-dice --set sides=4 --to efg | gzip > dice.efg.gz")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,
    /// The format to write
    #[arg(long, value_name = "FORMAT", default_value = "efg", ignore_case = true)]
    to: Format,
}

#[derive(Clone, clap::ValueEnum)]
enum Format {
    /// Gambit's extensive form
    Efg,
}

pub fn run(Args { rules, to: Format::Efg }: Args) -> Outcome {
    if rules.flags.has_saved_strategies() {
        return Err(Diagnostic::error("a saved strategy cannot be part of a game tree")
            .hint("leave out `--strategy`"));
    }
    let (tree, title) = if gambit::is_file(&rules.game) {
        let document = gambit::read(&rules)?;
        document.notes.iter().for_each(|note| output::tell(&format!("note: {note}")));
        (document.tree, document.title)
    } else {
        let program = rules.load()?;
        let tree =
            rules.solving(&program, |options| Game::explore(&program, options)?.tree(options))?;
        let title =
            [odds::title(&program).to_owned()].into_iter().chain(odds::parameters(&program));
        (tree, title.collect::<Vec<_>>().join(", "))
    };
    stream::print(write(&tree, &title)).map(|()| Status::Done)
}
