//! Holds both the exact and the bounded answers to a plain enumeration, and to closed forms.

use std::collections::BTreeMap;

use dashu::base::Abs;
use dashu::rational::RBig;
use fairground_base::Number;
use fairground_lang::{Source, compile};
use fairground_matches::{Match, Probability, Terms};
use fairground_solve::{Game, Options, Precision, Strategy};

const ROUGHLY: Precision = Precision::Within(1e-5);

fn play(rules: &str, rounds: u64, bankrolls: &[Option<RBig>], precision: Precision) -> Match {
    let program = compile(&Source::new("test", rules)).unwrap();
    let (mut options, mut terms) = (Options::default(), Terms::new(rounds));
    (terms.bankrolls, terms.fan) = (bankrolls.to_vec(), true);
    let game = Game::explore(&program, &options).unwrap();
    let play = game.best_play(&Strategy::default(), &options).unwrap();
    options.precision = precision;
    fairground_matches::play(&play, &terms, &options).unwrap()
}

#[track_caller]
fn assert_covers(number: &Number, truth: &RBig) {
    let float = |number: f64| RBig::try_from(number).unwrap();
    match *number {
        Number::Bounded { value, error } => {
            assert!((float(value) - truth).abs() <= float(error), "{number:?} for {truth}");
        }
        _ => assert_eq!(number.exact(), Some(truth)),
    }
}

fn sum<'a>(numbers: impl Iterator<Item = &'a RBig>) -> RBig {
    numbers.fold(RBig::ZERO, |sum, number| sum + number)
}

/// How matches end: the totals and the rounds played, with their chance. Outcomes are equally likely.
fn enumerate(
    outcomes: &[Vec<RBig>],
    rounds: u64,
    is_ruin: impl Fn(&[RBig]) -> bool,
) -> BTreeMap<(Vec<RBig>, u64), RBig> {
    let mut all = BTreeMap::from([((vec![RBig::ZERO; outcomes[0].len()], 0), RBig::ONE)]);
    for _ in 0..rounds {
        for ((totals, played), chance) in std::mem::take(&mut all) {
            if is_ruin(&totals) {
                *all.entry((totals, played)).or_default() += chance;
                continue;
            }
            for paid in outcomes {
                let next = totals.iter().zip(paid).map(|(total, paid)| total + paid).collect();
                *all.entry((next, played + 1)).or_default() += &chance / RBig::from(outcomes.len());
            }
        }
    }
    all
}

#[test]
fn random_matches_agree_with_enumeration() {
    let mut seed = 1u64;
    let mut below = |bound: u64| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        ((seed >> 33) % bound) as i64
    };
    for _ in 0..300 {
        let (players, rounds) = (1 + below(3) as usize, 1 + below(7) as u64);
        let (cancel, unit) =
            (players > 1 && below(2) == 0, RBig::from(1 + below(3)) / RBig::from(1 + below(4)));
        let mut outcomes = vec![vec![]; 1 + below(4) as usize];
        for paid in &mut outcomes {
            let size = if below(8) == 0 { 1000 } else { 1 };
            paid.extend((0..players).map(|_| RBig::from(size * (below(7) - 3)) * &unit));
            if cancel {
                paid[0] = -sum(paid[1..].iter());
            }
        }
        let bankrolls: Vec<_> =
            (0..players).map(|_| (below(2) == 0).then(|| RBig::from(1 + below(6)))).collect();

        let names = &["a", "b", "c"][..players];
        let list = |paid: &Vec<RBig>| {
            format!("[{}]", paid.iter().map(RBig::to_string).collect::<Vec<_>>().join(", "))
        };
        let (all, table) =
            (names.join(", "), outcomes.iter().map(list).collect::<Vec<_>>().join(", "));
        let rules = format!(
            "players {all}\nlet paid = pick([{table}])\nfor p in [{all}] {{ pay paid[p] to p }}"
        );

        let is_ruined = |totals: &[RBig], p: usize| {
            bankrolls[p].as_ref().is_some_and(|b| b + &totals[p] <= RBig::ZERO)
        };
        let is_ruin = |totals: &[RBig]| (0..players).any(|p| is_ruined(totals, p));
        let endings = enumerate(&outcomes, rounds, is_ruin);
        let mean = |of: &dyn Fn(&[RBig], u64) -> RBig| {
            endings
                .iter()
                .fold(RBig::ZERO, |sum, ((totals, played), p)| sum + p * of(totals, *played))
        };
        let chance =
            |test: &dyn Fn(&[RBig]) -> bool| mean(&|totals, _| u8::from(test(totals)).into());

        for precision in [Precision::Default, ROUGHLY] {
            let result = play(&rules, rounds, &bankrolls, precision);
            for (p, player) in result.players.iter().enumerate() {
                assert!(
                    precision == ROUGHLY || player.ahead.to_number().exact().is_some(),
                    "{rules}"
                );
                assert_covers(&player.ahead.to_number(), &chance(&|t| t[p] > RBig::ZERO));
                assert_covers(&player.level.to_number(), &chance(&|t| t[p].is_zero()));
                assert_covers(&player.behind.to_number(), &chance(&|t| t[p] < RBig::ZERO));
                assert_covers(&player.mean, &mean(&|t, _| t[p].clone()));
                assert_covers(
                    player.ruined.as_ref().unwrap_or(&Number::ZERO),
                    &chance(&|t| is_ruined(t, p)),
                );
                if players > 1 {
                    let leads = chance(&|t| (0..players).all(|q| q == p || t[p] > t[q]));
                    assert_covers(
                        &player.leads.clone().unwrap_or(player.ahead.to_number()),
                        &leads,
                    );
                }
                for (total, listed) in &player.totals.listed {
                    assert_covers(listed, &chance(&|t| t[p] == total.to_ratio()));
                }
                let median = player.fan.last().unwrap().1[2];
                assert!(
                    chance(&|t| t[p].to_f64().value() <= median + 1e-9).to_f64().value() >= 0.5
                );
                assert!(chance(&|t| t[p].to_f64().value() < median - 1e-9).to_f64().value() < 0.5);
            }
            if let Some(ruin) = result.ruin {
                assert_covers(&ruin.chance, &chance(&is_ruin));
                assert_covers(&ruin.mean_length, &mean(&|_, played| played.into()));
                let rounds = mean(&|t, played| (played * u64::from(is_ruin(t))).into());
                assert_eq!(ruin.mean_round.is_some(), !rounds.is_zero());
                ruin.mean_round.inspect(|mean| assert_covers(mean, &(rounds / chance(&is_ruin))));
            }
        }
    }
}

#[test]
fn far_tails_in_floats_have_the_digits_of_the_exact_ones() {
    let rules = "players p\npay pick([-2, -1, 1, 3], [1, 2, 3, 4]) to p";
    for rounds in [600, 5000] {
        let [exact, rough] = [Precision::Default, ROUGHLY]
            .map(|how| play(rules, rounds, &[], how).players.remove(0));
        for (exact, rough) in [(exact.not_ahead(), rough.not_ahead()), (exact.level, rough.level)] {
            let truth = exact.to_number().exact().unwrap().clone();
            match rough {
                Probability::Plain(number) => {
                    assert_covers(&number, &truth);
                    assert!(rounds == 600 && number.error().unwrap() < 1e-6 * number.to_f64());
                }
                Probability::Tiny { log10, relative_error } => {
                    let scaled = truth * RBig::from(10).pow(-log10.floor() as isize);
                    let ratio = scaled.to_f64().value() / 10f64.powf(log10.rem_euclid(1.0));
                    assert!((ratio - 1.0).abs() <= relative_error && relative_error < 1e-6);
                }
            }
        }
    }
}

#[test]
fn a_long_match_ends_as_the_gambler_s_ruin_does() {
    let rules = "players a, b\nif chance(2/5) { pay 1 from b to a } else { pay 1 from a to b }";
    let result = play(rules, 1_000_000, &[Some(200.into()), Some(200.into())], Precision::Default);
    // After a million rounds, the matches still going on are far rarer than any error here.
    let upset = RBig::ONE / (RBig::ONE + (RBig::from(3) / RBig::from(2)).pow(200));
    let ruined = result.players[1].ruined.clone().unwrap();
    assert_covers(&ruined, &upset);
    assert!(ruined.error().unwrap() < 1e-6 * ruined.to_f64());
    assert_covers(
        &result.ruin.unwrap().mean_length,
        &(RBig::from(1000) - RBig::from(2000) * upset),
    );
}

#[test]
fn payments_without_a_bound_give_a_proven_error() {
    // The total is the number of heads before the twentieth tail, less 20.
    let rules = "players p\npay 1 from p\nwhile chance(1/2) { pay 1 to p }";
    let player = play(rules, 20, &[], Precision::Default).players.remove(0);
    assert_covers(&player.behind.to_number(), &(RBig::ONE / RBig::from(2)));
    assert!(player.behind.to_number().error().unwrap() < 1e-7);
    assert_eq!(player.mean, Number::ZERO);
}
