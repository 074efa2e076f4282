//! `.meas` results against ngspice's.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fairground_base::decode;
use fairground_circuit::Circuit;

use crate::{assert_near, measures, parse};

fn netlist(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/circuit/netlists").join(name)
}

fn ours(path: &Path, settings: &[(String, String)]) -> BTreeMap<String, f64> {
    let netlist = parse(path, &fs::read_to_string(path).unwrap()).unwrap();
    measures(&Circuit::build(&netlist, settings).unwrap())
}

fn theirs(path: &Path) -> BTreeMap<String, f64> {
    let done = Command::new("ngspice").arg("-b").arg(path).output().expect("ngspice is installed");
    let result = |line: &str| {
        let (name, rest) = line.split_once('=')?;
        Some((name.trim().to_owned(), rest.split_whitespace().next()?.parse().ok()?))
    };
    String::from_utf8_lossy(&done.stdout).lines().filter_map(result).collect()
}

#[test]
fn our_netlists_measure_within_half_a_per_cent_of_ngspice() {
    let paths = fs::read_dir(netlist("")).unwrap().map(|entry| entry.unwrap().path());
    let (mut compared, mut misses) = (0, vec![]);
    for path in paths.filter(|path| path.extension().unwrap() == "cir") {
        let theirs = theirs(&path);
        for (name, value) in ours(&path, &[]) {
            compared += 1;
            let expected = theirs.get(&name);
            if !expected.is_some_and(|expected| (value - expected).abs() <= 0.005 * expected.abs())
            {
                misses.push(format!("{} {name}: {value}, not {expected:?}", path.display()));
            }
        }
    }
    assert!(misses.is_empty() && compared > 160, "of {compared}:\n{}", misses.join("\n"));
}

#[test]
fn the_benchmark_netlists_give_their_reference_values() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benches/baselines/spice");
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let mut results = BTreeMap::new();
    for row in table.lines().skip(1) {
        let [file, name, value, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let measures = results.entry(file).or_insert_with(|| ours(&folder.join(file), &[]));
        assert_near(measures[name], value.parse().unwrap(), 0.001);
    }
    assert_eq!(results.len(), 11);
}

/// ngspice fails or crawls on these, so they are held to the same circuits with capacitance.
#[test]
fn transistors_with_no_capacitance_snap_over() {
    for path in ["schmitt_trigger.cir", "led_flasher.cir"].map(netlist) {
        let smooth = ours(&path, &[]);
        for (name, value) in ours(&path, &[("cj".into(), "0".into())]) {
            assert_near(value, smooth[&name], 0.005);
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let path = netlist("expressions.cir");
    let text = fs::read_to_string(&path).unwrap();
    for variant in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.to_uppercase(),
        text.replace(' ', "\t").replace('\n', " \n\n  "),
        text.replace("\n.END\n", ""),
    ] {
        let netlist = parse(&path, &decode(variant.as_bytes())).unwrap();
        let circuit = Circuit::build(&netlist, &[]).unwrap();
        assert_eq!(measures(&circuit), ours(&path, &[]));
    }
}
