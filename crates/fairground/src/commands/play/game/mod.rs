//! `play` for a game: turn by turn, against best play or another person.

mod answer;
mod console;
mod oracle;

use std::cell::OnceCell;
use std::hash::{BuildHasher, RandomState};

use fairground_lang::Program;

use crate::commands::solve::player_named;
use crate::failure::{Outcome, Status};
use crate::rules::{self, Rules};
use crate::views::odds::heading;
use crate::views::play::{Question, Session, usual_seat};
use answer::{Answer, menu, understand};
use console::Console;
use oracle::LazySolver;

#[derive(clap::Args)]
#[group(id = "game_flags")]
pub struct Flags {
    /// In a game, the player that you are. Give it again for each further person at the keyboard
    #[arg(long = "as", value_name = "PLAYER")]
    players: Vec<String>,
    /// In a game, stop after this many rounds
    #[arg(long, value_name = "N", value_parser = rules::count)]
    rounds: Option<u64>,
    /// In a game, say after each of your moves what it cost
    #[arg(long)]
    costs: bool,
    #[command(flatten)]
    pub rules: rules::Flags,
}

impl Flags {
    pub fn are_for_a_game(&self) -> bool {
        self.costs || self.rounds.is_some() || self.players.len() + self.rules.strategy.len() > 0
    }
}

pub fn run(game: &str, seed: Option<u64>, flags: &Flags) -> Outcome {
    let rules = Rules { game: game.to_owned(), flags: flags.rules.clone() };
    let (program, people) = seat(&rules, &flags.players)?;
    rules::tell_remarks(&program)?;
    let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let console = Console::new();
    console.say(&welcome(&program, &people, &rules, seed))?;

    let (game, play) = (OnceCell::new(), OnceCell::new());
    let solver = LazySolver { rules: &rules, program: &program, game: &game, play };
    let session = Session::new(&program, people, &solver, seed);
    let mut screen = Screen { players: &program.players, session, console, flags };
    while flags.rounds != Some(screen.session.rounds()) && screen.round()? {}
    Ok(Status::Done)
}

struct Screen<'a> {
    players: &'a [String],
    session: Session<'a>,
    console: Console,
    flags: &'a Flags,
}

/// Each of these tells whether the person wants to go on.
impl Screen<'_> {
    fn round(&mut self) -> Outcome<bool> {
        self.console.say(&format!("\nRound {}", self.session.rounds() + 1))?;
        // A round would flash by if it asked nothing, or if the next one cleared the screen.
        let mut would_vanish = self.flags.rounds.is_none();
        loop {
            let turn = self.session.advance()?;
            if turn.is_new_viewer {
                self.console.clear()?;
            }
            let Some(question) = turn.question else {
                self.console.say(&(turn.news + &self.session.score()))?;
                let is_last = self.flags.rounds == Some(self.session.rounds());
                would_vanish |= turn.is_new_viewer && self.console.is_typed() && !is_last;
                return Ok(!would_vanish || self.console.pause("Enter plays on, and q quits.")?);
            };
            if turn.is_new_viewer && self.console.is_typed() {
                let name = &self.players[question.player];
                if !self.console.pause(&format!("Only {name} may look now. Press Enter."))? {
                    return Ok(false);
                }
            }
            self.console.say(&turn.news)?;
            if !self.ask(&question)? {
                return Ok(false);
            }
            would_vanish = false;
        }
    }

    fn ask(&mut self, Question { player, variables, options }: &Question) -> Outcome<bool> {
        self.console.say(variables)?;
        self.console.say(&menu(options))?;
        loop {
            let typed = self.console.ask(&format!("{}>", self.players[*player]))?;
            let reply = match typed.map_or(Answer::Quit, |typed| understand(&typed, options)) {
                Answer::Option(option) => {
                    self.session.choose(option);
                    break;
                }
                Answer::Quit => return Ok(false),
                Answer::Worth => self.session.worth(),
                Answer::Cost => self.session.cost(*player),
                Answer::Unclear => {
                    format!("Type `?`, `cost`, `quit` or one of:\n{}", menu(options))
                }
            };
            self.console.say(&reply)?;
        }
        if self.flags.costs {
            self.console.say(&self.session.cost(*player))?;
        }
        Ok(true)
    }
}

/// The program in which people make their own choices, and which players those are.
fn seat(rules: &Rules, named: &[String]) -> Outcome<(Program, Vec<usize>)> {
    let mut plain = rules.clone();
    plain.flags.strategy.clear();
    let plain = rules::compile(&plain.source()?)?;
    let named = named.iter().flat_map(|names| names.split(','));
    let mut people =
        named.map(|name| player_named(&plain.players, name.trim())).collect::<Outcome<Vec<_>>>()?;
    people.extend(people.is_empty().then(|| usual_seat(&plain)).flatten());
    people.sort_unstable();
    people.dedup();
    let source = people.iter().fold(rules.source()?, |source, &at| source.free(&plain.players[at]));
    Ok((rules::compile(&source)?, people))
}

fn welcome(program: &Program, seats: &[usize], rules: &Rules, seed: u64) -> String {
    let mut text = heading(program, None);
    let (people, others): (Vec<_>, Vec<_>) =
        (program.players.iter().zip(0..)).partition(|(_, at)| seats.contains(at));
    let names = |players: &[(&String, usize)]| {
        players.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" and ")
    };
    if program.choice.is_some() {
        text += &format!("You play {}", names(&people));
        if !others.is_empty() {
            let by_strategy = format!("the strategy {}", rules.flags.strategy.join(", "));
            let manner = if rules.flags.strategy.is_empty() { "best play" } else { &by_strategy };
            text += &format!(", against {manner} for {}", names(&others));
        }
        text += ".\nType an option, `?` for what each is worth, `cost` for your last move's cost, or `quit`.\n";
    }
    text + &format!("The seed is {seed}.")
}
