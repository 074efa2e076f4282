//! Plays a block: in native code, and in the interpreter for each round that native code gives up.

use fairground_base::Diagnostic;
use fairground_lang::{Execution, Program, Value};

use crate::Options;
use crate::blocks::Block;
use crate::generator::Generator;
use crate::interpreter::{Interpreter, Round, Witness};
use crate::native::{Code, Runner};
use crate::statistics::{Counts, Sample};

pub struct Worker<'a> {
    program: &'a Program,
    seed: u64,
    runner: Option<Runner<'a>>,
    interpreter: Interpreter<'a>,
    /// One for each report.
    counts: Vec<Counts>,
}

impl<'a> Worker<'a> {
    pub fn new(program: &'a Program, code: Option<&'a Code>, options: &Options<'a>) -> Self {
        Worker {
            program,
            seed: options.seed,
            runner: code.map(|code| Runner::new(code, program, options)),
            interpreter: Interpreter::new(program, options),
            counts: program.reports.iter().map(|_| Counts::new()).collect(),
        }
    }

    /// Tells `goes_on` of the rounds and events as they pass, and gives nothing if that says to stop.
    pub fn play(
        &mut self,
        block: &Block,
        mut goes_on: impl FnMut(u64) -> bool,
    ) -> Result<Option<Sample>, Diagnostic> {
        let mut generator = Generator::new(self.seed, block.index);
        let mut sample = Sample::new(self.program);
        sample.played = block.rounds.end - block.rounds.start;
        let mut next = block.rounds.start;
        let mut told = next;
        while next < block.rounds.end {
            if !goes_on(next - std::mem::replace(&mut told, next)) {
                return Ok(None);
            }
            if let Some(runner) = &mut self.runner {
                let (played, kept) =
                    runner.run(block.rounds.end - next, &mut generator, &mut self.counts);
                next += played;
                sample.kept += kept;
                // A round that only ran out of fuel gets the full amount by coming first.
                if played > 0 {
                    continue;
                }
            }
            next += 1;
            sample.interpreted += 1;
            match self.interpreter.play(next, &mut generator, &mut Meter(&mut goes_on))? {
                Round::Finished(values) => {
                    sample.kept += 1;
                    self.counts
                        .iter_mut()
                        .zip(values)
                        .for_each(|(counts, value)| counts.add(value));
                }
                Round::Discarded => {}
                Round::Left => return Ok(None),
            }
        }
        sample.take_in(self.program, &mut self.counts)?;
        Ok(Some(sample))
    }
}

struct Meter<F>(F);

impl<F: FnMut(u64) -> bool> Witness for Meter<F> {
    fn event(&mut self, _: &Execution, _: &Value) -> bool {
        self.0(1)
    }
}
