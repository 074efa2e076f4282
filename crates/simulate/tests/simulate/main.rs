mod estimates;
mod exact;
mod native;
#[path = "../../../solve/tests/solve/random_programs.rs"]
mod random_programs;
mod runs;

use fairground_base::Diagnostic;
use fairground_lang::{Program, Source, compile};
use fairground_simulate::{Length, Options, Simulation, simulate};

#[track_caller]
fn program(rules: &str) -> Program {
    compile(&Source::new("test.fair", rules))
        .unwrap_or_else(|error| panic!("{error:?} in:\n{rules}"))
}

fn rounds<'a>(rounds: u64) -> Options<'a> {
    Options::new(Length::Rounds(rounds), 1)
}

fn run<'a>(program: &'a Program, options: &Options<'a>) -> Result<Simulation, Diagnostic> {
    simulate(program, options, &mut |_| true)
}

/// Plays in native code and in the interpreter, which must find the very same.
#[track_caller]
fn run_both<'a>(program: &'a Program, options: &Options<'a>) -> Result<Simulation, Diagnostic> {
    let mut slowly = *options;
    slowly.interpret = true;
    let (native, mut interpreted) = (run(program, options), run(program, &slowly));
    if let (Ok(native), Ok(interpreted)) = (&native, &mut interpreted) {
        assert_eq!(interpreted.interpreted, interpreted.rounds);
        interpreted.interpreted = native.interpreted;
    }
    // As text, because a standard error may be NaN.
    let histograms = |result: &Result<Simulation, _>| match result {
        Ok(all) => {
            format!("{:?}", Vec::from_iter(all.reports.iter().map(|report| &report.histogram)))
        }
        Err(error) => format!("{error:?}"),
    };
    assert_eq!(histograms(&native), histograms(&interpreted), "in:\n{}", program.source.text());
    assert!(format!("{native:?}") == format!("{interpreted:?}"), "in:\n{}", program.source.text());
    native
}
