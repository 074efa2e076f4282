//! Verdicts on made-up outcomes.

use fairground_audit::calibration::audit_stream;
use fairground_audit::{Effort, Expected, Kind, Look, Report, Settings, Tally, Verdict};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Luck;

/// Audits a die whose next face may depend on those before it.
fn die(rolls: usize, seed: u64, mut next: impl FnMut(&mut Luck, &[u32]) -> u32) -> Report {
    let (mut luck, mut faces) = (Luck::seed_from_u64(seed), vec![1; 8]);
    for _ in 0..rolls {
        faces.push(next(&mut luck, &faces));
    }
    let expected = Expected::of_expression("d6").unwrap();
    Tally::of(faces[8..].iter().map(u32::to_string), &expected)
        .audit(&Settings::default(), Look::Only)
}

fn roll(luck: &mut Luck) -> u32 {
    luck.random_range(1..=6)
}

#[track_caller]
fn finds(report: Report, kind: Kind, words: &str) {
    let [finding] = &report.findings[..] else { panic!("{:#?}", report.findings) };
    let text = format!("{} {}", finding.summary, finding.cure);
    assert!(finding.kind == kind && text.contains(words), "{finding:#?}");
    assert_eq!(report.verdict, Verdict::Unfair);
}

#[test]
fn sound_dice_are_fair_only_with_enough_rolls() {
    for seed in 0..20 {
        assert_eq!(die(6_000, seed, |luck, _| roll(luck)).verdict, Verdict::Fair);
        assert_eq!(die(300, seed, |luck, _| roll(luck)).verdict, Verdict::Undecided);
    }
}

#[test]
fn the_rolls_asked_for_usually_give_a_verdict() {
    let is_enough = |&seed: &u64| {
        let more = die(300, seed, |luck, _| roll(luck)).more_needed.unwrap() as usize;
        assert!(more < 6_000);
        die(300 + more, seed, |luck, _| roll(luck)).verdict == Verdict::Fair
    };
    assert!((0..40).filter(is_enough).count() > 20);
}

#[test]
fn each_shape_of_bias_gets_its_own_cure_and_is_not_called_dependence() {
    let bias = |face: fn(&mut Luck) -> u32, words| {
        finds(die(6_000, 1, |luck, _| face(luck)), Kind::Bias, words)
    };
    bias(|luck| roll(luck) - 1, "is 0 in");
    bias(|luck| luck.random_range(1..6), "one short");
    bias(|luck| [1, 2, 4, 5, 6][luck.random_range(0..5)], "skipped");
    bias(|luck| (roll(luck) - 1) / 2 * 2 + 1, "stuck");
    bias(|luck| luck.random_range(0..16) % 6 + 1, "modulo");
    bias(|luck| if luck.random_bool(0.05) { 6 } else { roll(luck) }, "is 6 in");
}

#[test]
fn each_kind_of_memory_is_found() {
    let memory = |next: fn(&mut Luck, &[u32]) -> u32, words| {
        finds(die(6_000, 1, next), Kind::Dependence, words)
    };
    fn back(faces: &[u32], lag: usize) -> u32 {
        faces[faces.len() - lag]
    }
    fn other(luck: &mut Luck, face: u32) -> u32 {
        (face + luck.random_range(0..5)) % 6 + 1
    }
    memory(|luck, faces| other(luck, back(faces, 1)), "Real dice repeat");
    memory(
        |luck, faces| if luck.random_bool(0.1) { (back(faces, 1) + 1) % 6 + 1 } else { roll(luck) },
        "2 further on",
    );
    memory(
        |luck, faces| if luck.random_bool(0.1) { back(faces, 7) } else { roll(luck) },
        "7 results before",
    );
    memory(
        |luck, faces| {
            if luck.random_bool(0.3) {
                (back(faces, 1) + back(faces, 2)) % 6 + 1
            } else {
                roll(luck)
            }
        },
        "after",
    );
    memory(
        |_, faces| roll(&mut Luck::seed_from_u64(faces.len() as u64 % 4_001)),
        "every 4001 results",
    );
}

#[test]
fn rare_outcomes_raise_no_false_alarms() {
    let lottery = Expected::of_expression("pick([1, 2, 3], [1, 30, 969])").unwrap();
    let mut luck = Luck::seed_from_u64(3);
    let mut draw = || {
        ["1", "2", "3"][[1, 31].partition_point({
            let point = luck.random_range(0..1000);
            move |&edge| edge <= point
        })]
    };
    let mut is_unfair = || {
        let tally = Tally::of((0..60).map(|_| draw()), &lottery);
        tally.audit(&Settings::default(), Look::Only).verdict == Verdict::Unfair
    };
    assert!((0..2_000).filter(|_| is_unfair()).count() <= 4);
}

#[test]
fn high_effort_finds_a_face_that_is_off_by_a_twentieth() {
    let (mut settings, mut luck) = (Settings::default(), Luck::seed_from_u64(4));
    settings.effort = Effort::High;
    let face = || if luck.random_bool(0.01) { 2 } else { roll(&mut luck) - 1 };
    finds(
        audit_stream(&Expected::of_expression("d6").unwrap(), &settings, face),
        Kind::Bias,
        "is 3 in",
    );
}
