//! `simulate`.

use std::io::Read;
use std::process::{Command, Stdio};
use std::time::Duration;

use dashu::rational::RBig;
use serde_json::Value;

use crate::program::{Folder, fairground};

const PROBLEMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/problems");
const DIE: &str = "let x = d6\nreport x\n";

fn rules(text: &str) -> Folder {
    Folder::new().with("game.fair", text)
}

#[track_caller]
fn assert_near(report: &Value, truth: f64) {
    let [mean, error] = ["mean", "standard_error"].map(|field| report[field].as_f64().unwrap());
    assert!((mean - truth).abs() <= 4.0 * error, "{mean} ± {error} against {truth}");
}

#[test]
fn problems_with_known_answers_agree() {
    let table = std::fs::read_to_string(format!("{PROBLEMS}/expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| row[3] != "infinity").collect();
    assert!(rows.len() > 50);
    for rows in rows.chunk_by(|a, b| a[..2] == b[..2]) {
        let settings = rows[0][1].split(',').filter(|setting| *setting != "-");
        let settings: String = settings.map(|setting| format!(" --set {setting}")).collect();
        let line = format!(
            "simulate '{PROBLEMS}/{}' --rounds 50000 --no-exact --json{settings}",
            rows[0][0]
        );
        let found = fairground(&line).ok().json();
        assert_eq!(found["interpreted"], 0, "{line}");
        for row in rows {
            let truth = match row[3].strip_prefix('~') {
                Some(digits) => digits.parse().unwrap(),
                None => row[3].parse::<RBig>().unwrap().to_f64().value(),
            };
            assert_near(&found["reports"][row[2]], truth);
        }
    }
}

#[test]
fn the_output_depends_on_the_seed_alone() {
    let run =
        |flags| fairground(&format!("simulate believe-it-or-not --rounds 30000 {flags}")).ok().out;
    let usual = run("--seed 7 --threads 1");
    assert_eq!(run("--seed 7 --threads 3"), usual);
    assert_eq!(run("--seed 7 --interpret"), usual);
    assert_ne!(run("--seed 8").replace("seed 8", "seed 7"), usual);
    assert!(
        usual.contains("1/3 ≈ 0.33333, which agrees") && usual.contains("95% interval"),
        "{usual}"
    );
}

#[test]
fn json_has_the_promised_fields() {
    let found = fairground("simulate hot-slot --rounds 1e4 --seed 3 --json").ok().json();
    assert_eq!((&found["rounds"], &found["seed"]), (&10_000.into(), &3.into()));
    assert!(found["seconds"].as_f64().unwrap() > 0.0);
    let first = &found["reports"]["first"];
    assert_near(first, -0.5);
    assert_eq!((&first["exact"]["exact"], &first["agrees"]), (&"-1/2".into(), &true.into()));
    let counts =
        first["histogram"].as_array().unwrap().iter().map(|bar| bar["count"].as_u64().unwrap());
    assert_eq!(counts.sum::<u64>(), 10_000);
}

#[test]
fn players_follow_a_function_a_file_or_chance() {
    let folder = rules(
        "players p\nfn modest(options) { return options[1] }\npay choose(p, [1, 2, 6]) to p\n",
    );
    let winnings = |flags| {
        folder.run(&format!("simulate game.fair --rounds 5000 --json {flags}")).ok().json()["reports"]["p"].take()
    };
    assert_near(&winnings(""), 6.0);
    assert_near(&winnings("--strategy modest"), 2.0);
    assert_near(&winnings("--strategy random"), 3.0);
    folder.run("solve game.fair --save low.strategy").ok();
    let saved = folder.read("low.strategy");
    let (head, rest) = saved.rsplit_once('6').unwrap();
    std::fs::write(folder.path("low.strategy"), format!("{head}1{rest}")).unwrap();
    assert_near(&winnings("--strategy low.strategy"), 1.0);
}

#[test]
fn claims_are_checked_by_the_rounds() {
    let claims = "expect mean(x) == 7/2\nexpect prob(x > 4) < 1/2\nexpect variance(x) == 35/12\n";
    let evidence = |text: &str, status| {
        let done = rules(text).run("simulate game.fair --rounds 50000 --no-exact --json");
        assert_eq!(done.status, status, "{done:?}");
        Vec::from_iter(
            done.json()["claims"].as_array().unwrap().iter().map(|claim| claim["evidence"].clone()),
        )
    };
    assert_eq!(evidence(&format!("{DIE}{claims}"), 0), ["consistent", "confirmed", "consistent"]);
    let wrong = "expect mean(x) == 3.6\nexpect prob(x > 4) > 0.4\nexpect variance(x) == 3.1\n";
    assert_eq!(evidence(&format!("{DIE}{wrong}"), 1), ["refuted"; 3]);
    let lottery =
        "let x = if d1000000000 == 1 { 10 ^ 9 } else { 0 }\nreport x\nexpect mean(x) == 1\n";
    assert_eq!(evidence(lottery, 0), ["unchecked"]);
}

#[test]
fn the_exact_values_settle_a_claim_that_the_rounds_cannot() {
    let done =
        rules(&format!("{DIE}expect mean(x) == 3.5001\n")).run("simulate game.fair --rounds 1000");
    assert!(done.status == 1 && done.out.contains("fails by the exact values"), "{done:?}");
}

#[test]
fn a_precision_is_reached_or_refused() {
    let folder = rules(DIE);
    let found = folder.run("simulate game.fair --precision 0.005 --json").ok().json();
    let margin = 1.96 * found["reports"]["x"]["standard_error"].as_f64().unwrap();
    assert!((0.0045..=0.005).contains(&margin), "{margin}");
    let capped = folder
        .run("simulate game.fair --precision 0.005 --rounds 2000")
        .fails(3, "`--rounds` raises");
    assert!(capped.out.contains("2,000 rounds"));
    folder.run("simulate game.fair --precision 1e-9").fails(3, "100,000,000,000 rounds");
}

#[test]
fn warnings_name_their_cause() {
    let warns = |text: &str, warning: &str| {
        let out = rules(text).run("simulate game.fair --rounds 20000").ok().out;
        assert!(out.contains(warning), "{out}");
    };
    warns("var pot = 1\nwhile chance(1/2) { pot *= 2 }\nreport pot\n", "`pot` has a heavy tail");
    warns(
        "let x = if chance(1e-9) { 1 / (d2 - 1) } else { d6 }\nreport x\n",
        "can reach an error on line 1",
    );
    assert!(!rules(DIE).run("simulate game.fair --rounds 20000").ok().out.contains("Warning"));
}

#[test]
fn faults_and_limits_have_their_place_and_status() {
    let fault = rules("let x = d6\nlet y = 1 / (x - 3)\nreport y\n").run("simulate game.fair");
    assert!(fault.fails(2, "division by zero").err.contains("line 1: d6 gives 3"));
    let stuck = fairground(&format!("simulate '{PROBLEMS}/stuck-token.fair' --max-events 5000"));
    assert!(stuck.fails(3, "--max-events").err.contains("square = 9"));
    rules("given d6 > 6\nreport x = 1\n")
        .run("simulate game.fair --rounds 100")
        .fails(2, "discarded all of 100 rounds");
    rules(DIE).run("simulate game.fair --rounds 0").fails(2, "at least 1");
    rules(DIE).run("simulate game.fair --plot game.fair").fails(2, "does not end in .svg");
}

#[test]
fn a_trace_tells_each_step() {
    let text = "players ann, bob\nlet card = d1 seen by ann\nshow card to bob\nlet bet = choose(bob, [card + 1])\npay bet from ann to bob\n";
    let told = rules(text).run("simulate game.fair --trace 2").ok().out;
    let steps = [
        "Round 2",
        "line 2  d1 gives 1, seen by ann",
        "1 is shown to bob",
        "bob chooses 2",
        "ann pays 2",
        "bob gets 2",
        "ann = -2, bob = 2",
    ];
    assert!(steps.iter().all(|step| told.contains(step)) && !told.contains("Played"), "{told}");
    let found = rules(DIE).run("simulate game.fair --trace --rounds 50 --json").ok().json();
    assert_eq!((found["trace"].as_array().unwrap().len(), &found["rounds"]), (10, &50.into()));
}

#[test]
fn the_plot_shows_the_running_average_beside_the_exact_mean() {
    let folder = rules(DIE);
    folder.run("simulate game.fair --rounds 10000 --plot average.svg").ok();
    let picture = folder.read("average.svg");
    roxmltree::Document::parse(&picture).unwrap();
    assert!(picture.contains("running average") && picture.contains("exact: 7/2"));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interruption_prints_the_rounds_so_far() {
    let folder = rules(DIE);
    let line = "simulate game.fair --rounds 1e15 --threads 1 --json";
    let mut child = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
    // The main thread, the one that waits for Ctrl-C, and then the one that plays.
    while std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() < 3 {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    std::thread::sleep(Duration::from_millis(300));
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let mut out = String::new();
    child.stdout.take().unwrap().read_to_string(&mut out).unwrap();
    assert!(child.wait().unwrap().success());
    let found: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(found["interrupted"], true);
    assert!(found["rounds"].as_u64().unwrap() > 0);
}
