//! Loops without a bound, against closed forms.

use dashu::rational::RBig;
use fairground_lang::Value;
use fairground_solve::{Detail, Game, Options, Precision, Questions, Strategy};

use crate::asking::*;

const WAIT_FOR_SIX: &str = "var rolls = 1\nwhile d6 != 6 { rolls += 1 }\nreport rolls\n";

fn ratio(text: &str) -> RBig {
    text.parse().unwrap()
}

#[test]
fn a_wait_is_geometric() {
    let odds = odds(WAIT_FOR_SIX);
    let report = &odds.reports[0];
    assert_eq!([&report.mean, &report.variance].map(|n| text(n.as_ref().unwrap())), ["6", "30"]);
    let distribution = report.distribution.as_ref().unwrap();
    let mut missing = RBig::ONE;
    for ((value, probability), rolls) in distribution.listed.iter().zip(1..) {
        assert_eq!(
            (value, probability.exact()),
            (&Value::Int(rolls), Some(&(&missing / RBig::from(6))))
        );
        missing *= ratio("5/6");
    }
    assert_eq!(distribution.unlisted.exact(), Some(&missing));
    assert!(missing < ratio("1/1000000000"));
    assert_eq!(
        [50, 95].map(|p| distribution.percentile(p)),
        [4, 17].map(Value::Int).each_ref().map(Some)
    );
}

#[test]
fn claims_on_a_count_are_exact_however_far_out() {
    let claims = "expect prob(rolls > 500) == (5/6)^500\nexpect prob(rolls <= 3) == 91/216
        expect prob(rolls % 2 == 1) == 6/11 within 0.000001\nexpect prob(rolls % 2 == 1) == 6/11
        expect mean(rolls) == 7";
    let expected = [Some(true), Some(true), Some(true), None, Some(false)];
    for detail in [Detail::Claims, Detail::Means, Detail::Everything] {
        let mut questions = Questions::default();
        questions.detail = detail;
        let program = program(&format!("{WAIT_FOR_SIX}{claims}"));
        let odds = fairground_solve::odds(&program, &questions, &Options::default()).unwrap();
        assert_eq!(verdicts(&odds), expected);
    }
}

#[test]
fn a_total_that_only_falls_is_listed_from_the_top() {
    let odds = odds(
        "players p\nwhile chance(1/2) { pay 1/2 from p }\npay 3 to p\nexpect prob(p < 1) == 1/32",
    );
    let distribution = odds.reports[0].distribution.as_ref().unwrap();
    let (top, probability) = distribution.listed.last().unwrap();
    assert_eq!((top, text(probability)), (&Value::Int(3), "1/2".into()));
    assert_eq!(distribution.percentile(25), Some(&Value::Int(2)));
    assert_eq!((means(&odds), verdicts(&odds)), (vec!["5/2".into()], vec![Some(true)]));
}

#[test]
fn a_total_that_goes_both_ways_is_bounded() {
    // The chance of ending level after a geometric number of fair steps is (1 - q) / sqrt(1 - q²).
    let odds = odds("players p\nwhile chance(4/5) { pay pick([1, -1]) to p }");
    assert_eq!(text(odds.reports[0].variance.as_ref().unwrap()), "4");
    let listed = &odds.reports[0].distribution.as_ref().unwrap().listed;
    assert_near(&listed.iter().find(|row| row.0 == Value::ZERO).unwrap().1, 1.0 / 3.0, 1e-12);
}

#[test]
fn payments_that_cancel_round_a_cycle_have_an_exact_distribution() {
    let odds = odds(
        "players p\nvar purse = 3
         while purse > 0 and purse < 10 { let step = pick([1, -1]); purse += step; pay step to p }",
    );
    let distribution = odds.reports[0].distribution.as_ref().unwrap();
    let rows: Vec<_> =
        distribution.listed.iter().map(|(value, p)| (value.clone(), text(p))).collect();
    assert_eq!(rows, [(Value::Int(-3), "7/10".into()), (Value::Int(7), "3/10".into())]);
    assert!(distribution.unlisted.is_zero());
}

#[test]
fn in_rounds_that_never_end_only_totals_have_a_value() {
    let forever = |body: &str| {
        odds(&format!(
            "players p\nlet x = d4\npay 8 to p\nif x == 1 {{ loop {{ {body} }} }}\nreport x"
        ))
    };
    for (body, winnings) in [
        ("", "8"),
        ("let unused = d6", "8"),
        ("pay 1 to p", "Infinite(Positive)"),
        ("pay pick([2, -3]) to p", "Infinite(Negative)"),
        ("pay pick([1, -1]) to p", "Undefined"),
    ] {
        let odds = forever(body);
        assert_eq!(
            (text(&odds.never_ends), means(&odds)),
            ("1/4".into(), vec!["Undefined".into(), winnings.into()])
        );
        let unlisted = &odds.reports[1].distribution.as_ref().unwrap().unlisted;
        assert_eq!(text(unlisted), if winnings == "8" { "0" } else { "1/4" });
    }
}

#[test]
fn given_conditions_a_count() {
    // Mossel's puzzle: the wait for a six, given that every roll was even.
    let odds = odds(
        "var n = 0\nloop { n += 1; let x = d6; given x % 2 == 0; if x == 6 { break } }\nreport n",
    );
    assert_eq!((means(&odds), text(&odds.kept.unwrap())), (vec!["3/2".into()], "1/4".into()));
    assert_eq!(text(&odds.reports[0].distribution.as_ref().unwrap().listed[1].1), "2/9");
    let (is_limit, message) = refusal("let x = d6\ngiven x > 6\nreport x", &Options::default());
    assert!(!is_limit && message.contains("discards every round"));
}

#[test]
fn means_by_a_count_and_joint_odds() {
    let program = program(
        "var rolls = 0\nvar sum = 0\nvar last = 0
         loop { rolls += 1; last = d6; sum += last; if last >= 5 { break } }
         report rolls\nreport sum\nreport last",
    );
    let (options, mut questions) = (Options::default(), Questions::default());
    questions.by = Some(0);
    let game = Game::explore(&program, &options).unwrap();
    let play = game.best_play(&Strategy::default(), &options).unwrap();
    let third = &play.odds(&questions, &options).unwrap().by[2];
    assert_eq!(text(&third.probability), "4/27");
    assert_eq!(third.means.iter().flatten().map(text).collect::<Vec<_>>(), ["3", "21/2", "11/2"]);
    let joint = play.joint(&[2, 1, 0], &options).unwrap();
    let row = joint.listed.iter().find(|row| program.show(&row.0) == "(5, 8, 3)").unwrap();
    assert_near(&row.1, 2.0 / 216.0, 1e-12);
}

#[test]
fn a_large_walk_is_bounded_when_fractions_are_not_wanted() {
    let rules = "var x = 1000\nvar steps = 0\nwhile x > 0 and x < 3000 { steps += 1; x += pick([1, -1], [499, 501]) }
        report steps\nreport won = x > 0";
    let (mut options, mut questions) = (Options::default(), Questions::default());
    (options.precision, questions.detail) = (Precision::Within(0.01), Detail::Means);
    let odds = fairground_solve::odds(&program(rules), &questions, &options).unwrap();
    let growth = |steps: f64| (steps * (2.0f64 / 499.0).ln_1p()).exp_m1();
    let won = growth(1000.0) / growth(3000.0);
    assert!(odds.reports[1].mean.as_ref().unwrap().exact().is_none());
    assert_near(odds.reports[1].mean.as_ref().unwrap(), won, 1e-9);
    assert_near(odds.reports[0].mean.as_ref().unwrap(), (1000.0 - 3000.0 * won) * 500.0, 0.01);
}
