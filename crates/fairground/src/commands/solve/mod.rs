//! `solve`: best play, and what it is worth.

pub mod gambit;
mod game;
pub mod stream;

use std::path::{Path, PathBuf};

use fairground_base::words::nearest;
use fairground_base::{Diagnostic, Number};

use super::forms::Forms;
use crate::failure::Outcome;
use crate::files::{self, Existing};
use crate::output;
use crate::rules::Rules;
use crate::views::strategy::{Solved, Standing, View};

/// Find best play and what it is worth, for a game or a Gambit file (.efg, .nfg, .gz)
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground solve kuhn-poker --save kuhn.strategy
  fairground solve pig-solitaire --when 'score == 40 and turn == 12'
  fairground solve leduc.efg --approx 0.001 --json --no-strategy")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,
    /// Find the best reply to a saved strategy or a function
    #[arg(long, value_name = "STRATEGY")]
    against: Option<String>,
    /// Show and save this player's strategy alone. With --against, this is who replies
    #[arg(long = "as", value_name = "PLAYER")]
    player: Option<String>,
    /// Give the value of each option wherever this holds. In a Gambit file, it is part of a label
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    when: Option<String>,
    /// List every rule of a long strategy
    #[arg(long)]
    all: bool,
    /// Print the value alone
    #[arg(long, conflicts_with_all = ["csv", "all"])]
    no_strategy: bool,
    #[command(flatten)]
    forms: Forms,
    /// Also write the strategy to a file that can be edited
    #[arg(long, value_name = "FILE.strategy")]
    save: Option<PathBuf>,
}

pub fn run(mut args: Args) -> Outcome {
    args.forms.check()?;
    args.save.as_deref().map(check_replaceable).transpose()?;
    args.rules.flags.strategy.extend(args.against.clone());
    // A clash between the file to save and one to read is refused before the work, not after it.
    args.save.as_deref().map(files::reserve).transpose()?;
    for path in args.rules.flags.strategy_files().filter(|path| path.is_file()) {
        files::open(path)?;
    }
    match gambit::is_file(&args.rules.game) {
        true => gambit::solve(&args),
        false => game::solve(&args),
    }
}

/// A strategy replaces only another strategy, or nothing.
fn check_replaceable(path: &Path) -> Outcome<()> {
    const START: &str = "fairground strategy";
    let start = files::replaced_by(path, 64)?;
    let start = String::from_utf8_lossy(&start);
    let problem = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fair")) {
        "is named like a rules file"
    } else if !start.is_empty() && !start.trim_start_matches('\u{feff}').starts_with(START) {
        "is there already, and is not a strategy file"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("{} {problem}", path.display()))
        .hint("save the strategy under another name, such as best.strategy"))
}

/// The index of the player that a flag names.
pub fn player_named(players: &[String], name: &str) -> Outcome<usize> {
    players.iter().position(|player| player == name).ok_or_else(|| {
        let hint = match nearest(name, players.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the players are {}", players.join(", ")),
        };
        Diagnostic::error(format!("there is no player named `{name}`")).hint(hint)
    })
}

/// How strategies that were given are to be set against best play.
#[derive(Default)]
struct Comparison {
    /// The player who, in the answer, disregards what was given for them.
    replier: Option<usize>,
    /// For each player who was given a strategy: what best play wins them, and what their strategy
    /// wins against the best reply, unless the answer itself will tell.
    sides: Vec<(usize, Number, Option<Number>)>,
}

impl Args {
    fn player(&self, players: &[String]) -> Outcome<Option<usize>> {
        self.player.as_deref().map(|name| player_named(players, name)).transpose()
    }

    fn needs_sheet(&self) -> bool {
        !self.no_strategy || self.when.is_some() || self.forms.plot.is_some() || self.save.is_some()
    }

    fn prints_words(&self) -> bool {
        !(self.forms.json || self.forms.csv || self.no_strategy)
    }

    /// `bound` are the players who were given a strategy. `against_reply(player, replier)` is what
    /// the one wins when the other is free.
    fn compare(
        &self,
        best: &dyn Solved,
        bound: &[usize],
        against_reply: impl Fn(usize, usize) -> Outcome<Number>,
    ) -> Outcome<Comparison> {
        let named = self.player(best.players())?.filter(|_| self.against.is_some());
        if let Some(replier) = named.filter(|&replier| bound == [replier]) {
            let name = &best.players()[replier];
            return Err(Diagnostic::error(format!(
                "the strategy is for {name}, who cannot reply to it"
            ))
            .hint("leave out `--as`"));
        }
        let &[first, second] = bound else {
            let sides = bound.iter().map(|&player| (player, best.value_to(player), None));
            return Ok(Comparison { replier: None, sides: sides.collect() });
        };
        let replier = self.against.as_ref().map(|_| named.unwrap_or(first));
        let sides = [(first, second), (second, first)].into_iter().map(|(player, other)| {
            let wins = (replier != Some(other)).then(|| against_reply(player, other));
            Ok((player, best.value_to(player), wins.transpose()?))
        });
        Ok(Comparison { replier, sides: sides.collect::<Outcome<_>>()? })
    }

    /// Writes the files that were asked for, and then prints the answer.
    fn deliver(&self, mut view: View, comparison: Comparison) -> Outcome<()> {
        let standings = comparison.sides.into_iter().map(|(player, best, wins)| Standing {
            player,
            best,
            wins: wins.unwrap_or_else(|| view.solved.value_to(player)),
        });
        view.standings = standings.collect();
        view.player = self.player(view.solved.players())?.or(comparison.replier);
        view.every_rule = self.all;
        view.condition = match self.when.clone().unwrap_or_default() {
            label if gambit::is_file(&self.rules.game) => format!("the label fits {label:?}"),
            condition => condition,
        };
        if view.when.as_ref().is_some_and(|when| !when.contains(&true)) {
            return Err(Diagnostic::error("`--when` fits no situation in which a player chooses")
                .hint("`--csv` lists the situations"));
        }
        let blank = "there is nothing to draw: no player has two situations to show";
        self.forms.draw(|| view.svg().ok_or_else(|| Diagnostic::error(blank)))?;
        if let Some((path, sheet)) = self.save.as_ref().zip(view.sheet) {
            files::write(path, view.file(sheet).as_bytes(), Existing::Replace)?;
        }
        view.sheet = view.sheet.filter(|_| !self.no_strategy);
        if self.forms.json {
            stream::print(view.json())
        } else if self.forms.csv {
            view.caveats().lines().chain(view.footing.lines()).for_each(output::tell);
            stream::print(view.csv())
        } else {
            output::print(&view.text())
        }
    }
}
