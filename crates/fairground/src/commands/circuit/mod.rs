//! `circuit`: runs the analyses that a netlist asks for.

pub mod netlists;
mod trace;

use std::io;
use std::path::PathBuf;

use fairground_base::Diagnostic;
use fairground_base::units::parse_duration;
use fairground_circuit::{Circuit, Indicator, IndicatorKind, OperatingPoint, Transient};

use self::trace::Trace;
use crate::failure::{Outcome, Status};
use crate::files::{self, Existing};
use crate::views::circuit::{Plot, Report};
use crate::{output, progress, rules};

const EXAMPLES: &str = "\
Examples:
  fairground circuit flasher.cir
  fairground circuit flasher.cir --set r=47k --plot flasher.svg --show out --show 'i(R1)'
  fairground circuit hot-slot --seconds 200u --vcd clock.vcd";

/// The most signals that a plot shows unless they are named.
const PLOTTED: usize = 6;

/// Simulate a SPICE netlist: its .op, its .tran and its .meas cards
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A SPICE netlist, or a built-in machine that is a circuit
    netlist: PathBuf,
    /// Replace a .param (repeatable)
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Run from power-on for this long, such as 20ms or 2min, in place of the .tran card
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Draw the signals as an SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Write the signals as a VCD file, for GTKWave or PulseView
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// The signals to draw, write or print: NET, v(NET,NET), i(PART) or a library part (repeatable)
    #[arg(long, visible_alias = "nets", value_name = "SIGNALS")]
    show: Vec<String>,
    /// Decides contact bounce, and the state in which counters wake
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// The most time steps to take
    #[arg(long, value_name = "N", value_parser = rules::count)]
    #[arg(default_value_t = Transient::DEFAULT_STEP_LIMIT)]
    max_steps: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as r=4.7k")?;
    Ok((name.to_owned(), value.to_owned()))
}

fn seconds(text: &str) -> Result<f64, String> {
    let time = Some(parse_duration(text)?).filter(|&time| time > 0.0);
    time.ok_or_else(|| "write a time above 0, such as 0.5 or 20ms".to_owned())
}

pub fn run(args: Args) -> Outcome {
    for (path, ending) in [(&args.plot, "svg"), (&args.vcd, "vcd")] {
        path.iter().try_for_each(|path| files::check_ending(path, ending))?;
    }
    let mut netlist = netlists::read(&args.netlist)?;
    if let Some(seconds) = args.seconds {
        netlist.run_for(seconds);
    }
    let circuit = netlists::build(&netlist, &args.set)?;
    let chosen = args.show.iter().flat_map(|list| split_signals(list));
    let chosen = chosen.map(|name| circuit.signal(name)).collect::<Result<Vec<_>, _>>()?;
    let has_transient = circuit.transient_span().is_some();
    if !has_transient && (args.plot.is_some() || args.vcd.is_some()) {
        return Err(Diagnostic::error("the netlist has no .tran card, so it has no waveforms")
            .hint("add one, such as `.tran 10u 20m`, or give --seconds 20m"));
    }

    let mut report = Report::new(&circuit);
    if circuit.asks_for_operating_point() || !has_transient {
        let point = OperatingPoint::find(&circuit, args.seed)
            .map_err(|error| error.note("to run it from power-on instead, give --seconds"))?;
        let signals = or(&chosen, || overview(&circuit));
        report.at_rest = signals.into_iter().map(|one| (point.read(&one), one)).collect();
        report.warnings.extend(point.warnings());
    }
    if has_transient {
        let run = transient(&args, &circuit, &chosen)?;
        report.measures = run.measurements();
        if report.measures.is_empty() || !chosen.is_empty() {
            let signals = or(&chosen, || overview(&circuit));
            report.at_end = signals.into_iter().map(|one| (run.read(&one), one)).collect();
        }
        report.warnings.extend(run.warnings());
    }
    netlists::warn(&report.warnings);
    if args.json { output::print_json(&report.json()) } else { output::print(&report.text()) }?;
    Ok(Status::Done)
}

/// Splits `a,v(b,c)` at the commas outside brackets.
fn split_signals(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    list.split(move |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    })
}

fn or(chosen: &[Indicator], default: impl FnOnce() -> Vec<Indicator>) -> Vec<Indicator> {
    if chosen.is_empty() { default() } else { chosen.to_vec() }
}

/// The nets outside subcircuits, the currents of the sources, and what the library parts show.
fn overview(circuit: &Circuit) -> Vec<Indicator> {
    let nets = circuit.nets().iter().map(|net| format!("v({net})"));
    let sources = circuit.parts().iter().filter(|part| part.kind == "voltage source");
    let names = nets.chain(sources.map(|part| format!("i({})", part.name)));
    let is_outside = |name: &String| !(name[2..].starts_with(['x', 'X']) && name.contains('.'));
    let signals = names.filter(is_outside).filter_map(|name| circuit.indicator(&name).ok());
    signals.chain(circuit.indicators().iter().cloned()).collect()
}

fn worth_plotting(circuit: &Circuit) -> Vec<Indicator> {
    let is_voltage = |signal: &Indicator| signal.kind == IndicatorKind::Voltage;
    let voltages = || overview(circuit).into_iter().filter(is_voltage).collect();
    or(&circuit.measured_signals(), voltages).into_iter().take(PLOTTED).collect()
}

/// Runs the `.tran`, and writes the files that were asked for.
fn transient(args: &Args, circuit: &Circuit, chosen: &[Indicator]) -> Outcome<Transient> {
    let explain = |error: Diagnostic| match error.is_limit() {
        true => error.hint("take longer steps, or raise --max-steps"),
        false => error,
    };
    let mut run = Transient::start(circuit, args.seed, args.max_steps).map_err(explain)?;
    let span = circuit.transient_span().unwrap_or_default();
    let mut plot = (args.plot.as_ref())
        .map(|path| (path, Plot::new(span.clone(), or(chosen, || worth_plotting(circuit)))));
    let mut go = |record: &mut dyn FnMut(&Transient)| {
        progress::showing(Some(100), |progress| {
            for step in 0u64.. {
                if run.is_recording() {
                    plot.iter_mut().for_each(|(_, plot)| plot.add(&run));
                    record(&run);
                }
                if step.is_multiple_of(1024) {
                    progress("per cent simulated", (100.0 * run.time() / span.end) as u64);
                }
                if !run.step().map_err(explain)? {
                    break;
                }
            }
            Outcome::Ok(())
        })
    };
    if let Some(path) = &args.vcd {
        let mut ended = Ok(());
        let written = files::write_with(path, Existing::Replace, |file| {
            let mut trace = Trace::new(file, span.end, or(chosen, || overview(circuit)))?;
            ended = go(&mut |run| trace.add(run));
            // A run that fails leaves no file.
            if ended.is_ok() { trace.finish() } else { Err(io::ErrorKind::Other.into()) }
        });
        ended.and(written)?;
    } else {
        go(&mut |_| {})?;
    }
    if let Some((path, plot)) = plot {
        files::write(path, plot.svg(circuit.title()).as_bytes(), Existing::Replace)?;
    }
    Ok(run)
}
