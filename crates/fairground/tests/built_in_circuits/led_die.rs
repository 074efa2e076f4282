use crate::{Bench, build, chi_square, rewired, spread};

const NETLIST: &str = include_str!("../../../api/built-in/led-die.cir");

fn lit_faces(bench: &Bench) -> Vec<usize> {
    (1..=6).filter(|face| bench.is_on(&format!("led{face}"))).collect()
}

#[test]
fn each_roll_lights_one_face_even_for_a_player_who_aims_within_five_milliseconds() {
    let mut bench = Bench::new(&build(NETLIST, &[]), 1);
    let mut steps = [0; 6];
    let mut last = 0;
    for round in 0..1200 {
        let faces = lit_faces(bench.wait(0.3).hold("roll", 0.2 + 0.005 * spread(round)).wait(0.1));
        assert_eq!(faces.len(), 1);
        steps[(6 + faces[0] - last) % 6] += 1;
        last = faces[0];
    }
    assert!(chi_square(&steps) < 20.5, "{steps:?}");
    bench.assert_no_warnings();
}

#[test]
fn while_it_rolls_every_face_glows_alike() {
    let mut bench = Bench::new(&build(NETLIST, &[]), 2);
    bench.set("roll", 1.0).wait(0.5);
    let glows: Vec<f64> = (1..=6).map(|face| bench.read(&format!("led{face}"))).collect();
    assert!(glows.iter().all(|glow| (glow - 0.15).abs() < 0.015), "{glows:?}");
}

#[test]
fn without_the_reset_wire_four_rolls_in_ten_are_dark() {
    let mut bench = Bench::new(&rewired(NETLIST, "clock q6 vcc", "clock 0 vcc"), 3);
    let is_dark =
        |&round: &usize| lit_faces(bench.hold("roll", 0.1 + spread(round)).wait(0.2)).is_empty();
    assert!((90..150).contains(&(0..300).filter(is_dark).count()));
}
