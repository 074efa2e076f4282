//! Asks the solver for one round, and chooses how to play the rest.

use dashu::rational::RBig;
use fairground_base::{Diagnostic, Mention, Number, Stop, afforded, wording};
use fairground_solve::{Detail, Distribution, Options, Play, Precision, Questions, too_rough};

use crate::round::Round;
use crate::walk::{self, Floors};
use crate::work::{self, Allowance, SPARE, stopped};
use crate::{Match, Probability, Ruin, Standing, Terms, power, squaring};

/// A walk drops weights below the first of these, and then below the second if digits were lost.
const LEAST: [f64; 2] = [1e-30, 1e-285];
/// A probability has lost digits if its error is a larger part of it than this.
const BLUR: f64 = 1e-6;

/// Plays a match of independent rounds.
pub fn play(play: &Play, terms: &Terms, options: &Options) -> Result<Match, Diagnostic> {
    let program = play.game().program();
    if program.players.is_empty() {
        return Err(Diagnostic::error("a match needs players, and these rules have none")
            .hint("declare one with `players ann`, and `pay` her what she wins"));
    }
    let mut questions = Questions::default();
    questions.detail = Detail::Means;
    let odds = play.odds(&questions, options)?;
    if odds.may_never_end {
        return Err(Diagnostic::error(
            "a round of this game may never end, so a match may not either",
        )
        .note(format!("{} of rounds never end", odds.never_ends.roughly()))
        .hint("end such rounds with `stop`"));
    }
    let reports: Vec<usize> =
        (odds.reports.len() - program.players.len()..odds.reports.len()).collect();
    let round_of = |reports: &[usize]| round(&play.joint(reports, options)?, terms, options);

    let has_bankroll = terms.bankrolls.iter().any(Option::is_some);
    let together = match has_bankroll {
        true => Some(round_of(&reports)?),
        false => (reports.len() > 1).then(|| round_of(&reports).ok()).flatten(),
    };
    let floors = together.as_ref().map(|round| floors(round, terms)).unwrap_or_default();
    let mut result = match &together {
        Some(round) if floors.iter().any(Option::is_some) => {
            with_ruin(round, &floors, terms.fan, options).map_err(stopped)?
        }
        _ => {
            let players = reports
                .iter()
                .map(|&report| alone(&round_of(&[report])?, terms.fan, options).map_err(stopped));
            let players = players.collect::<Result<_, Diagnostic>>()?;
            without_ruin(players, together.as_ref(), has_bankroll.then_some(terms.rounds), options)
                .map_err(stopped)?
        }
    };

    // Wald's identity: stopping early changes the mean only through the rounds played.
    let all_rounds = Number::Exact(terms.rounds.into());
    let length = result.ruin.as_ref().map_or(&all_rounds, |ruin| &ruin.mean_length);
    for (player, &report) in result.players.iter_mut().zip(&reports) {
        let mean = odds.reports[report].mean.as_ref().unwrap_or(&Number::Undefined);
        player.mean = if mean.is_zero() { Number::ZERO } else { mean * length };
    }
    result.warnings = odds.warnings;
    result.warnings.extend(play.caveat().filter(|caveat| !result.warnings.contains(caveat)));
    match options.precision {
        Precision::Within(allowed) if largest_error(&result.players) > allowed => {
            Err(too_rough(largest_error(&result.players)))
        }
        _ => Ok(result),
    }
}

fn round(odds: &Distribution, terms: &Terms, options: &Options) -> Result<Round, Diagnostic> {
    if odds.listed.is_empty() {
        return Err(stopped(Stop::OverBudget));
    }
    let round = Round::new(odds, terms.rounds).map_err(stopped)?;
    if options.precision == Precision::Exact && round.exact.is_none() {
        return Err(Diagnostic::error(
            "a round's payments have no bound, so a match has no exact odds",
        )
        .hint(wording(
            "drop `{}`: the answer then states its error",
            [Mention::Setting("exact")],
        )));
    }
    Ok(round)
}

/// A player who cannot lose their bankroll in this many rounds has no floor.
fn floors(round: &Round, terms: &Terms) -> Vec<Option<i128>> {
    let floor = |(player, bankroll): (usize, &Option<RBig>)| {
        let floor =
            i128::try_from((-bankroll.as_ref()? / &round.unit).floor()).unwrap_or(i128::MIN);
        let is_safe = |(least, _)| floor < least * i128::from(terms.rounds);
        (!round.range(player).is_some_and(is_safe)).then_some(floor)
    };
    terms.bankrolls.iter().take(round.players()).enumerate().map(floor).collect()
}

/// The work that may go into fractions, when floats have given these players.
fn exact_budget(options: &Options, rough: &[Standing]) -> f64 {
    match options.precision {
        Precision::Exact => f64::INFINITY,
        Precision::Within(allowed) if largest_error(rough) <= allowed => 0.0,
        _ => SPARE,
    }
}

/// One player's standing, where nobody is ruined.
fn alone(round: &Round, fan: bool, options: &Options) -> work::Result<Standing> {
    let rough = squaring::standing(round, &mut Allowance::full(options))?;
    let (values, budget) =
        (rough.totals.listed.len(), exact_budget(options, std::slice::from_ref(&rough)));
    let mut exact = None;
    if let Some(weights) = &round.exact {
        let (insist, work) = (budget.is_infinite(), &mut Allowance::new(options, budget));
        // The recurrence visits every place, and a walk only those that are reached.
        let is_sparse = power::size(round, weights).0 > values as f64 * round.rounds as f64;
        exact = afforded(match is_sparse {
            true => walk::exactly(round, weights, &[], insist, work)
                .map(|mut all| all.players.remove(0)),
            false => power::standing(round, weights, insist, work),
        })?;
        if insist && exact.is_none() {
            return Err(Stop::OverBudget);
        }
    }
    let mut standing = exact.map_or_else(|| sharpened(rough, round, options), Ok)?;
    if fan {
        standing.fan = squaring::fan(round, &mut Allowance::full(options))?;
    }
    Ok(standing)
}

/// Finds the digits of the side that a lone player rarely ends on.
fn sharpened(mut standing: Standing, round: &Round, options: &Options) -> work::Result<Standing> {
    if round.slack.lost > 0.0 {
        return Ok(standing);
    }
    rule_out(&mut standing, round, 0);
    if !round.can_end_level() {
        standing.level = Probability::Plain(Number::ZERO);
    }
    let is_favoured = standing.ahead.to_number().to_f64() > standing.behind.to_number().to_f64();
    let (sign, rare) =
        if is_favoured { (-1, &mut standing.behind) } else { (1, &mut standing.ahead) };
    let chances = [&mut standing.level, rare];
    if chances.iter().any(|chance| is_blurred(&chance.to_number()))
        && let Some(tail) = afforded(squaring::tail(round, sign, &mut Allowance::full(options)))?
    {
        for (chance, sharp) in chances.into_iter().zip(tail) {
            if let Some(sharp) = sharp.filter(|_| is_blurred(&chance.to_number())) {
                *chance = sharp;
            }
        }
    }
    Ok(standing)
}

/// `safe_rounds` is the length of a match with bankrolls that cannot be lost.
fn without_ruin(
    mut players: Vec<Standing>,
    together: Option<&Round>,
    safe_rounds: Option<u64>,
    options: &Options,
) -> work::Result<Match> {
    let race = together.filter(|round| round.has_race());
    let race = race.map(|round| walked(round, &[], false, options, Allowance::new(options, SPARE)));
    let race = race.map(afforded).transpose()?.flatten();
    for (index, player) in players.iter_mut().enumerate() {
        player.leads = race.as_ref().and_then(|race| race.players[index].leads.clone());
        player.ruined = safe_rounds.map(|_| Number::ZERO);
    }
    let ruin = safe_rounds.map(|rounds| Ruin {
        chance: Number::ZERO,
        mean_round: None,
        mean_length: Number::Exact(rounds.into()),
        by_round: vec![],
    });
    Ok(Match { players, ruin, warnings: vec![] })
}

fn with_ruin(round: &Round, floors: &Floors, fan: bool, options: &Options) -> work::Result<Match> {
    let settled = |mut result: Match| {
        for (player, standing) in result.players.iter_mut().enumerate() {
            rule_out(standing, round, player);
            if floors.get(player).is_none_or(Option::is_none) {
                standing.ruined = Some(Number::ZERO);
            }
        }
        result
    };
    let result = settled(walked(round, floors, fan, options, Allowance::full(options))?);
    if round.slack.lost > 0.0 || !result.players.iter().flat_map(chances).any(|p| is_blurred(&p)) {
        return Ok(result);
    }
    let deeper =
        walk::in_floats(round, floors, LEAST[1], fan, &mut Allowance::new(options, 2.0 * SPARE));
    Ok(afforded(deeper)?.map_or(result, |deeper| settled(deeper.result)))
}

/// Walks in floats, and then exactly if that is affordable.
fn walked(
    round: &Round,
    floors: &Floors,
    fan: bool,
    options: &Options,
    mut work: Allowance,
) -> work::Result<Match> {
    let rough = walk::in_floats(round, floors, LEAST[0], fan, &mut work)?;
    let budget = exact_budget(options, &rough.result.players);
    let Some(weights) =
        round.exact.as_ref().filter(|(_, all)| rough.exact_cost(round, all) <= budget)
    else {
        return Ok(rough.result);
    };
    let insist = budget.is_infinite();
    let mut exact =
        match walk::exactly(round, weights, floors, insist, &mut Allowance::new(options, budget)) {
            Err(Stop::OverBudget) if !insist => return Ok(rough.result),
            other => other?,
        };
    exact
        .players
        .iter_mut()
        .zip(rough.result.players)
        .for_each(|(player, rough)| player.fan = rough.fan);
    if let Some((ruin, rough)) = exact.ruin.as_mut().zip(rough.result.ruin) {
        ruin.by_round = rough.by_round;
    }
    Ok(exact)
}

/// Floats cannot tell an impossible ending from a very rare one, but the payments can.
fn rule_out(standing: &mut Standing, round: &Round, player: usize) {
    let Some((least, most)) = round.range(player) else { return };
    let sides = [
        (least >= 0, &mut standing.behind),
        (least > 0 || most < 0, &mut standing.level),
        (most <= 0, &mut standing.ahead),
    ];
    for (_, side) in sides.into_iter().filter(|(is_impossible, _)| *is_impossible) {
        *side = Probability::Plain(Number::ZERO);
    }
}

fn chances(player: &Standing) -> impl Iterator<Item = Number> {
    let sides = [&player.ahead, &player.level, &player.behind].map(Probability::to_number);
    sides.into_iter().chain(player.ruined.clone())
}

fn is_blurred(chance: &Number) -> bool {
    chance.error().is_none_or(|error| error > BLUR * chance.to_f64())
}

fn largest_error(players: &[Standing]) -> f64 {
    players.iter().flat_map(chances).filter_map(|chance| chance.error()).fold(0.0, f64::max)
}
