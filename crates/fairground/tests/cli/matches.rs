//! `match`. The engine's own tests hold it to closed forms and to a plain enumeration.

use crate::program::{Folder, fairground};

#[test]
fn the_bluffing_machine_ends_ahead() {
    let machine = |rounds| {
        let line = format!("match believe-it-or-not --rounds {rounds} --json");
        fairground(&line).ok().json()["players"]["machine"].take()
    };
    assert_eq!(machine(10)["ahead"]["exact"], "842330801/1162261467");
    assert!(machine(10).get("ruined").is_none());
    let long = machine(2000);
    let not_ahead = ["level", "behind"].map(|side| long[side]["approx"].as_f64().unwrap());
    assert_eq!(format!("{:.2e}", not_ahead[0] + not_ahead[1]), "1.15e-23");
    assert_eq!(format!("{:.2e}", long["not_ahead"]["approx"].as_f64().unwrap()), "1.15e-23");
}

#[test]
fn the_first_player_of_hot_slot_is_ruined_three_times_in_five() {
    let folder = Folder::new();
    let result =
        folder.run("match hot-slot --rounds 200 --bankroll 100 --json --plot fan.svg").ok();
    let ruined = result.json()["players"]["first"]["ruined"].take();
    assert!(ruined["exact"].is_string());
    assert_eq!(format!("{:.3}", ruined["approx"].as_f64().unwrap()), "0.607");
    roxmltree::Document::parse(&folder.read("fan.svg")).unwrap();
}

#[test]
fn a_chance_below_the_range_of_floats_keeps_its_digits() {
    let folder = Folder::new().with("coin.fair", "players p\nif chance(0.9) { pay 1 to p }");
    for (flags, digits) in [("--rounds 400", "1e-400"), ("--rounds 100_000", "1e-100000")] {
        let text = folder.run(&format!("match coin.fair {flags}")).ok().out;
        assert!(text.contains(digits), "{text}");
    }
}

#[test]
fn a_player_may_have_a_bankroll_of_their_own() {
    let line = "match believe-it-or-not --rounds 1 --bankroll human=1.5 --json";
    let players = fairground(line).ok().json()["players"].take();
    assert_eq!(
        [&players["human"]["ruined"]["exact"], &players["machine"]["ruined"]["exact"]],
        ["1/3", "0"]
    );
}

#[test]
fn matches_that_cannot_be_played_are_refused() {
    fairground("match tin-can-alley --rounds 5").fails(2, "needs players");
    fairground("match hot-slot --rounds 0").fails(2, "at least 1");
    fairground("match hot-slot --rounds 1e10").fails(3, "limited");
    fairground("match hot-slot --rounds 1e9 --max-states 1000").fails(3, "--max-states");
    fairground("match hot-slot --rounds 5 --bankroll -3").fails(2, "above 0");
    fairground("match hot-slot --rounds 5 --bankroll frist=3").fails(2, "did you mean `first`?");
    let endless = Folder::new().with("x.fair", "players p\nif chance(1/2) { loop { } }");
    endless.run("match x.fair --rounds 2").fails(2, "may never end");
}
