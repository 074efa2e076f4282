//! `match`: who is ahead, or broke, after many rounds.

use dashu::rational::RBig;
use fairground_base::Diagnostic;
use fairground_base::words::counted;
use fairground_lang::Program;
use fairground_matches::Terms;

use super::forms::Forms;
use super::solve::player_named;
use crate::failure::{Outcome, Status};
use crate::rules::{self, Rules};
use crate::views::matches::View;
use crate::{output, progress};

const MOST_ROUNDS: u64 = 1_000_000_000;

/// Find who is ahead, or broke, after many rounds of a game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fairground match believe-it-or-not --rounds 10
  fairground match hot-slot --rounds 200 --bankroll 100 --plot evening.svg
  fairground match blackjack --rounds 500 --bankroll player=20")]
pub struct Args {
    #[command(flatten)]
    rules: Rules,
    /// How many rounds the match has
    #[arg(long, value_name = "N", value_parser = rules::count)]
    rounds: u64,
    /// What every player starts with, or as PLAYER=B one player (repeatable). The match stops when a
    /// round leaves somebody with nothing
    #[arg(long, value_name = "B", value_parser = bankroll, allow_hyphen_values = true)]
    bankroll: Vec<Bankroll>,
    /// List every total, without grouping them
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    forms: Forms,
}

#[derive(Clone)]
struct Bankroll {
    player: Option<String>,
    amount: RBig,
}

pub fn run(args: Args) -> Outcome {
    args.forms.check()?;
    if args.rounds > MOST_ROUNDS {
        let limit = counted(MOST_ROUNDS, "round");
        return Err(Diagnostic::limit(format!("a match is limited to {limit}")));
    }
    let mut program = args.rules.load()?;
    // They speak of one round, and may be slow to check.
    program.claims.clear();
    let mut terms = Terms::new(args.rounds);
    (terms.bankrolls, terms.fan) =
        (bankrolls(&args.bankroll, &program)?, args.forms.plot.is_some());
    let result = progress::showing(None, |progress| {
        args.rules.playing(&program, progress, |play, options| {
            Ok(fairground_matches::play(play, &terms, options))
        })
    })?;
    let result = result.map_err(|error| program.source.placed(error))?;

    let play = args.rules.flags.manner_of_play(&program);
    let view =
        View { program: &program, terms: &terms, result: &result, play, every_value: args.all };
    args.forms.draw(|| Ok(view.svg()))?;
    if args.forms.json {
        output::print_json(&view.json())?;
    } else if args.forms.csv {
        output::print(&view.csv())?;
        result.warnings.iter().for_each(|warning| output::tell(warning));
    } else {
        output::print(&view.text())?;
    }
    Ok(Status::Done)
}

/// A player's own bankroll counts before the common one.
fn bankrolls(given: &[Bankroll], program: &Program) -> Outcome<Vec<Option<RBig>>> {
    let players = &program.players;
    for name in given.iter().filter_map(|bankroll| bankroll.player.as_ref()) {
        player_named(players, name)?;
    }
    let last_for =
        |player: Option<&String>| given.iter().rfind(|bankroll| bankroll.player.as_ref() == player);
    Ok(players
        .iter()
        .map(|name| Some(last_for(Some(name)).or(last_for(None))?.amount.clone()))
        .collect())
}

fn bankroll(text: &str) -> Result<Bankroll, String> {
    let (player, amount) = match text.split_once('=') {
        Some((player, amount)) => (Some(player.trim().to_owned()), amount),
        None => (None, text),
    };
    let amount = rules::count(amount).ok().map(RBig::from).or_else(|| rules::fraction(amount));
    let amount = amount.filter(|amount| *amount > RBig::ZERO);
    Ok(Bankroll {
        player,
        amount: amount.ok_or("expected an amount above 0, such as 100 or 2.50")?,
    })
}
