use fairground_circuit::{Circuit, Shortcuts};

use crate::{Bench, build, rewired, spread};

const NETLIST: &str = include_str!("../../../api/built-in/believe-it-or-not.cir");

impl Bench {
    pub fn select(&mut self, seconds: f64) -> &mut Bench {
        self.hold("SB1", seconds).wait(0.3)
    }

    pub fn believe(&mut self) -> &mut Bench {
        self.hold("SB2", 0.2).wait(0.2)
    }

    pub fn flap(&mut self, open: f64, shut: f64) -> &mut Bench {
        self.hold("SB3", open).wait(shut)
    }

    pub fn reset(&mut self) -> &mut Bench {
        self.hold("SB4", 0.2).wait(0.2)
    }

    pub fn lamps(&self) -> Vec<u8> {
        (1..=5).filter(|lamp| self.is_on(&format!("L{lamp}"))).collect()
    }

    /// The player's points, and the machine's.
    pub fn score(&self) -> (u32, u32) {
        (self.read("PC1") as u32, self.read("PC2") as u32)
    }
}

/// A machine with no score that has just made this draw.
pub fn drawn(circuit: &Circuit, red: bool, copper: bool) -> Bench {
    let mut bench = Bench::new(circuit, 1);
    for round in 0..200 {
        bench.wait(0.3).select(2.0 + spread(round));
        if (bench.is_on("K9"), bench.is_on("disc.brush")) == (red, copper) {
            return bench;
        }
        bench.believe().reset().hold("PC1", 0.1).hold("PC2", 0.1);
    }
    panic!("the draw never came");
}

#[test]
fn the_rails_and_the_ready_lamp_follow_the_mains() {
    let mut bench = Bench::new(&build(NETLIST, &[]), 1);
    assert_eq!(bench.wait(1.0).lamps(), [1]);
    assert!(
        (bench.read("v(relays)") - 32.0).abs() < 0.7
            && (bench.read("v(counters)") - 66.0).abs() < 1.5
    );
    assert!(bench.set("mains", 0.0).wait(1.0).lamps().is_empty());
}

#[test]
fn each_kind_of_round_pays_what_the_rules_say() {
    let circuit = build(NETLIST, &[]);
    for (red, copper, lamps, believed, doubted) in [
        (true, true, [1, 3, 5], (0, 1), (0, 2)),
        (true, false, [1, 3, 5], (0, 1), (0, 2)),
        (false, true, [1, 2, 5], (0, 1), (2, 0)),
        (false, false, [1, 2, 4], (1, 0), (0, 0)),
    ] {
        let mut bench = drawn(&circuit, red, copper);
        assert_eq!(bench.lamps(), lamps);
        assert_eq!(bench.clone().believe().reset().score(), believed);
        assert_eq!(bench.flap(0.5, 1.0).score(), (doubted.0 / 2, doubted.1 / 2));
        assert_eq!(bench.wait(1.0).score(), doubted);
        if doubted == (0, 0) {
            assert_eq!(bench.clone().believe().score(), believed);
        }
        bench.set("SB4", 1.0).wait(0.2);
        assert!((1..=8).all(|relay| !bench.is_on(&format!("K{relay}"))));
        assert_eq!(bench.set("SB4", 0.0).wait(1.0).score(), doubted);
        assert_eq!(bench.lamps(), [1]);
        assert_eq!(bench.set("mains", 0.0).wait(5.0).score(), doubted);
        assert_eq!(bench.hold("PC1", 0.1).hold("PC2", 0.1).score(), (0, 0));
        bench.assert_no_warnings();
    }
}

#[test]
fn abused_buttons_pay_as_the_ladder_predicts() {
    type Abuse = (fn(&mut Bench) -> &mut Bench, (u32, u32), (u32, u32));
    let abuses: [Abuse; 13] = [
        (|bench| (0..5).fold(bench, |bench, _| bench.flap(0.3, 0.2)), (0, 6), (6, 0)),
        (|bench| (0..30).fold(bench, |bench, _| bench.flap(0.5, 0.1)), (0, 31), (31, 0)),
        (|bench| (0..3).fold(bench, |bench, _| bench.flap(0.3, 2.5)), (0, 2), (2, 0)),
        (|bench| bench.flap(0.3, 0.3).reset(), (0, 1), (1, 0)),
        (|bench| bench.flap(0.3, 0.3).select(2.0), (0, 1), (1, 0)),
        (|bench| bench.set("SB3", 1.0).wait(0.3).believe().set("SB3", 0.0), (0, 1), (1, 1)),
        (|bench| bench.flap(0.3, 0.3).believe(), (0, 2), (1, 1)),
        (|bench| bench.flap(0.3, 2.5).believe(), (0, 2), (2, 1)),
        (|bench| bench.believe().flap(0.3, 0.3), (0, 1), (0, 1)),
        (|bench| bench.believe().believe(), (0, 1), (0, 1)),
        (|bench| bench.reset(), (0, 0), (0, 0)),
        (|bench| bench.select(2.0), (0, 0), (0, 0)),
        (
            |bench| {
                (0..100).find(|&round| bench.select(2.0 + spread(round)).is_on("L4"));
                bench.believe()
            },
            (1, 0),
            (1, 0),
        ),
    ];
    let circuit = build(NETLIST, &[]);
    let (red, bluff) = (drawn(&circuit, true, false), drawn(&circuit, false, true));
    for (row, (abuse, on_red, on_bluff)) in abuses.into_iter().enumerate() {
        assert_eq!(abuse(&mut red.clone()).wait(3.0).score(), on_red, "row {row}, true red");
        assert_eq!(abuse(&mut bluff.clone()).wait(3.0).score(), on_bluff, "row {row}, bluff");
    }
}

#[test]
fn the_machine_wins_a_third_of_a_point_a_game() {
    const GAMES: usize = 400;
    let mut bench = Bench::new(&build(NETLIST, &[]), 2);
    let (mut reds, mut coppers) = (0.0, 0.0);
    for game in 0..GAMES {
        bench.wait(0.5 + spread(7 * game)).select(2.0 + spread(game));
        reds += bench.read("K9") / GAMES as f64;
        coppers += bench.read("disc.brush") / GAMES as f64;
        if bench.is_on("L4") || game % 3 == 0 { bench.believe() } else { bench.flap(0.5, 2.0) }
            .reset();
    }
    let (player, machine) = bench.score();
    let edge = (f64::from(machine) - f64::from(player)) / GAMES as f64;
    // Each bound is three standard errors.
    assert!((edge - 1.0 / 3.0).abs() < 0.224, "{edge}");
    assert!((reds - 0.5).abs() < 0.075 && (coppers - 1.0 / 3.0).abs() < 0.071, "{reds} {coppers}");
    bench.assert_no_warnings();
}

#[test]
fn the_disc_turns_only_while_select_is_held_and_a_third_of_it_is_copper() {
    for sectors in [1, 4, 12] {
        let mut bench = Bench::new(&build(NETLIST, &[("sectors", &sectors.to_string())]), 3);
        let angle = bench.wait(0.5).read("disc");
        assert_eq!(bench.wait(3.3).read("disc"), angle);
        let turned = (bench.select(2.25).wait(1.0).read("disc") - angle).rem_euclid(1.0);
        assert!((turned - 0.25).abs() < 0.01, "{turned}");
        bench.set("SB1", 1.0).wait(0.1);
        let brush: Vec<bool> = (0..=1000).map(|_| bench.wait(0.001).is_on("disc.brush")).collect();
        assert_eq!(brush.windows(2).filter(|pair| pair[1] && !pair[0]).count(), sectors);
        assert!(brush.iter().filter(|&&copper| copper).count().abs_diff(333) <= sectors + 1);
    }
}

#[test]
fn a_cut_wire_loses_the_second_point() {
    let mut bench = drawn(&rewired(NETLIST, "R2 delay k7", "R2 cut k7"), false, true);
    assert_eq!(bench.flap(0.5, 5.0).score(), (1, 0));
}

#[test]
fn shortcuts_give_what_plain_stepping_gives() {
    let circuit = build(NETLIST, &[]);
    for seed in 0..3 {
        let play = |closed_form, skip_periods| {
            let mut bench = Bench::with(&circuit, seed, Shortcuts { closed_form, skip_periods });
            bench.wait(0.2).select(0.5 + 0.007 * seed as f64).flap(0.2, 0.8);
            let midway =
                ["v(c3)", "v(relays)", "v(counters)", "disc", "K9"].map(|name| bench.read(name));
            (midway, bench.wait(0.7).score(), bench.lamps())
        };
        let plain = play(false, false);
        for fast in [play(true, true), play(true, false), play(false, true)] {
            assert!(
                fast.0.iter().zip(plain.0).all(|(a, b)| (a - b).abs() <= 2e-4 * b.abs()),
                "{fast:?} {plain:?}"
            );
            assert_eq!((fast.1, &fast.2), (plain.1, &plain.2));
        }
    }
}
