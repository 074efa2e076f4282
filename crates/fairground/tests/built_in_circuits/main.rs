//! The built-in machines' netlists, played through the simulator.

mod believe_it_or_not;
mod believe_it_or_not_improved;
mod hot_slot;
mod led_die;
mod mux_tester;

use fairground_base::Text;
use fairground_circuit::{Circuit, Netlist, Shortcuts, Simulation};

fn build(text: &str, settings: &[(&str, &str)]) -> Circuit {
    let source = Text::new("machine.cir", text);
    let netlist = Netlist::parse(source, &mut |_, _| Err("no includes".into())).unwrap();
    let settings: Vec<_> =
        settings.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    Circuit::build(&netlist, &settings).unwrap()
}

/// The netlist with one piece of wiring changed.
fn rewired(text: &str, from: &str, to: &str) -> Circuit {
    assert_eq!(text.matches(from).count(), 1, "{from}");
    build(&text.replace(from, to), &[])
}

#[derive(Clone)]
struct Bench(Simulation);

impl Bench {
    fn new(circuit: &Circuit, seed: u64) -> Bench {
        Bench::with(circuit, seed, Shortcuts::ALL)
    }

    fn with(circuit: &Circuit, seed: u64, shortcuts: Shortcuts) -> Bench {
        Bench(Simulation::with_shortcuts(circuit, seed, shortcuts).unwrap())
    }

    fn wait(&mut self, seconds: f64) -> &mut Bench {
        self.0.advance(seconds).unwrap();
        self
    }

    fn set(&mut self, control: &str, position: f64) -> &mut Bench {
        self.0.set(&self.0.circuit().control(control).unwrap(), position);
        self
    }

    fn hold(&mut self, control: &str, seconds: f64) -> &mut Bench {
        self.set(control, 1.0).wait(seconds).set(control, 0.0)
    }

    fn read(&self, indicator: &str) -> f64 {
        self.0.read(&self.0.circuit().indicator(indicator).unwrap())
    }

    fn is_on(&self, indicator: &str) -> bool {
        self.read(indicator) > 0.1
    }

    fn assert_no_warnings(&self) {
        assert_eq!(self.0.circuit().warnings(), []);
        assert_eq!(self.0.warnings(), []);
    }
}

/// Evenly spread shares from 0 to 1, in no simple order.
fn spread(round: usize) -> f64 {
    (round as f64 * 0.618_033_988_749_895 + (round * round) as f64 * 0.000_414_213_562).fract()
}

fn chi_square(counts: &[u32]) -> f64 {
    let expected = f64::from(counts.iter().sum::<u32>()) / counts.len() as f64;
    counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum()
}
