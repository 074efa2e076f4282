//! `solve` for a game in the rules language.

use fairground_base::Diagnostic;
use fairground_lang::Program;
use fairground_solve::{Game, Play, Strategy};
use fairground_strategy::Sheet;

use super::{Args, Comparison};
use crate::failure::{Outcome, Status};
use crate::rules::{self, Remark, Rules};
use crate::views::odds::{self, claims};
use crate::views::strategy::{View, part, pure_table};

/// With more situations than this, a player has too many pure strategies to list.
const MOST_TABLED: usize = 8;

pub fn solve(args: &Args) -> Outcome {
    let rules = &args.rules;
    let program = rules::compile(&rules.source()?)?;
    rules::remarks_on_rules(&program).for_each(Remark::tell);
    if program.players.is_empty() {
        return Err(Diagnostic::error("this game has no players, so there is no play to find")
            .hint(format!("`{}` gives its odds", rules.command("odds"))));
    }
    args.player(&program.players)?;
    let game = explore(rules, &program)?;
    let setting = Setting { rules, game: &game, given: rules.flags.given(&game)? };
    let comparison = match rules.flags.strategy.is_empty() {
        true => Comparison::default(),
        false => setting.compare(args)?,
    };
    setting.playing(comparison.replier, |play, given| answer(args, play, given, comparison))
}

fn explore<'p>(rules: &Rules, program: &'p Program) -> Outcome<Game<'p>> {
    rules.solving(program, |options| Game::explore(program, options))
}

fn best_play<'g>(rules: &Rules, game: &'g Game, given: &Strategy) -> Outcome<Play<'g>> {
    rules.solving(game.program(), |options| rules::best_play(game, given, options))
}

/// A game with all the strategies that the flags give: functions, which are part of its program,
/// and files.
struct Setting<'a> {
    rules: &'a Rules,
    game: &'a Game<'a>,
    given: Strategy,
}

impl Setting<'_> {
    /// Hands `work` the play in which the `free` player disregards their strategy, and what is left
    /// of the files.
    fn playing<T>(
        &self,
        free: Option<usize>,
        work: impl FnOnce(&Play, &Strategy) -> Outcome<T>,
    ) -> Outcome<T> {
        let rules = self.rules;
        let Some(free) = free else {
            return work(&best_play(rules, self.game, &self.given)?, &self.given);
        };
        let freeing = |game: &Game, given: &Strategy| {
            let others = (0..game.situations()).filter(|&at| game.situation(at).player != free);
            let given = part(given, others);
            work(&best_play(rules, game, &given)?, &given)
        };
        if !self.rules.flags.has_strategy_functions() {
            return freeing(self.game, &self.given);
        }
        let program = rules::compile(&rules.source()?.free(&self.game.program().players[free]))?;
        let game = explore(rules, &program)?;
        freeing(&game, &rules.flags.given(&game)?)
    }

    fn compare(&self, args: &Args) -> Outcome<Comparison> {
        let compare = |plain: &Game| {
            let bound = plain.choosers().iter().copied().filter(|&player| self.binds(player));
            let bound: Vec<_> = bound.collect();
            let needs_no_reply = args.against.is_none() || bound.len() < plain.choosers().len();
            let best = match best_play(self.rules, plain, &Strategy::default()) {
                // Best play for the others may be defined only once these strategies are given.
                Err(failure)
                    if failure.cause == fairground_base::Cause::Input && needs_no_reply =>
                {
                    return Ok(Comparison::default());
                }
                best => best?,
            };
            args.compare(&best, &bound, |player, replier| {
                self.playing(Some(replier), |play, _| Ok(play.value_to(player)))
            })
        };
        if !self.rules.flags.has_strategy_functions() {
            return compare(self.game);
        }
        let mut plain = self.rules.clone();
        plain.flags.strategy.clear();
        let unbound = rules::compile(&plain.source()?)?;
        let (program, plain) = (self.game.program(), explore(&plain, &unbound)?);
        if plain.is_hidden() {
            self.rules.solving(program, |_| rules::refuse_peeking(program))?;
        }
        compare(&plain)
    }

    /// Whether a file or a function makes any of the player's choices.
    fn binds(&self, player: usize) -> bool {
        let (flags, game) = (&self.rules.flags, self.game);
        let is_file = |spec: &&String| flags.strategy_files().any(|file| file == *spec);
        let functions: Vec<_> = flags.strategy.iter().filter(|spec| !is_file(spec)).collect();
        let is_theirs = |spec: &&String| {
            spec.split_once('=').is_none_or(|(who, _)| who.trim() == game.program().players[player])
        };
        let is_filed = |at| self.given.get(at).is_some() && game.situation(at).player == player;
        flags.has_strategy_functions() && (functions.is_empty() || functions.iter().any(is_theirs))
            || (0..game.situations()).any(is_filed)
    }
}

fn answer(args: &Args, play: &Play, given: &Strategy, comparison: Comparison) -> Outcome {
    let (rules, game) = (&args.rules, play.game());
    let program = game.program();
    let sheet = args.needs_sheet().then(|| Sheet::of_game(game));
    let mut view = View::new(play, sheet.as_ref());
    view.given = Some(given);
    view.fields.insert("parameters".into(), odds::parameters_json(program));
    let manner = match (&args.against, comparison.replier) {
        (Some(against), Some(replier)) => {
            Some(format!("the best reply of {} to {against}", program.players[replier]))
        }
        (Some(against), None) if program.players.len() > 1 => {
            Some(format!("the best reply to {against}"))
        }
        _ => rules.flags.manner_of_play(program),
    };
    view.heading = odds::heading(program, manner.as_deref());
    if let Some((condition, sheet)) = args.when.as_ref().zip(view.sheet) {
        let when = sheet.when(program, "--when", condition);
        view.when = Some(when.map_err(|fault| fault.1.placed(fault.0))?);
    }

    let mut footing = Vec::new();
    let is_plain = rules.flags.strategy.is_empty();
    if is_plain && game.choosers().is_empty() && args.prints_words() {
        let odds = rules.command("odds");
        footing.push(format!("Nobody chooses in this game. `{odds}` gives its odds.\n"));
    }
    let is_small = game.is_hidden() && game.situations() <= MOST_TABLED;
    let wants_table = is_plain && is_small && args.prints_words() && args.when.is_none();
    if let Some(sheet) = view.sheet.filter(|_| wants_table) {
        footing.extend(pure_table(&rules.solving(program, |options| game.tree(options))?, sheet));
    }
    // The claims are about best play.
    let mut verdicts = Vec::new();
    if is_plain && !program.claims.is_empty() {
        verdicts = rules.solving(program, |options| play.claims(options))?;
        footing.push(claims::doubts(program, &verdicts));
    }
    view.fields.insert("claims".into(), claims::json(program, &verdicts));
    footing.retain(|block| !block.is_empty());
    view.footing = footing.join("\n");
    args.deliver(view, comparison)?;
    Ok(if claims::any_fails(&verdicts) { Status::Refuted } else { Status::Done })
}
