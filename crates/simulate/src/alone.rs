//! Plays the blocks one after another on the calling thread, for a host with no threads or clock.

use fairground_base::Diagnostic;
use fairground_lang::Program;

use crate::native::Code;
use crate::statistics::Record;
use crate::worker::Worker;
use crate::{Ending, Options, Simulation, blocks};

/// In rounds and events.
const REPORT_EVERY: u64 = 1 << 16;

pub fn run<'a>(
    program: &'a Program,
    options: &'a Options<'a>,
    code: Option<&'a Code>,
    watch: &mut dyn FnMut(&Simulation) -> bool,
) -> Result<Simulation, Diagnostic> {
    let (mut worker, mut record) = (Worker::new(program, code, options), Record::new(program));
    let mut unreported = 0;
    for block in blocks::all(options.length.most_rounds()) {
        let goes_on = |work| {
            unreported += work;
            unreported < REPORT_EVERY || {
                unreported = 0;
                watch(&record.summary(program, Ending::Interrupted))
            }
        };
        let Some(sample) = worker.play(&block, goes_on)? else {
            return Ok(record.summary(program, Ending::Interrupted));
        };
        record.add(program, sample);
        if let Some(ending) = record.ending(program, options.length) {
            return Ok(record.summary(program, ending));
        }
    }
    Ok(record.summary(program, Ending::Complete))
}

#[cfg(test)]
mod tests {
    use fairground_lang::{Source, compile};

    use super::*;
    use crate::{Length, crew, native};

    fn program(rules: &str) -> Program {
        compile(&Source::new("test.fair", rules)).unwrap()
    }

    #[test]
    fn it_gives_what_threads_give() {
        let precision = |margin, most_rounds| Length::Precision { margin, most_rounds };
        let lengths = [
            Length::Rounds(0),
            Length::Rounds(5001),
            precision(0.1, None),
            precision(1e-9, Some(99)),
        ];
        let waiting = "var n = 1\nwhile d6 != 6 { n += 1 }\ngiven n != 2\nreport n";
        for program in [waiting, "let x = 1 / (d500 - 1)\nreport x"].map(program) {
            for length in lengths {
                let options = Options { threads: 3, ..Options::new(length, 1) };
                for code in [None, native::compile(&program, &options).as_ref()] {
                    let [alone, shared] = [run, crew::run]
                        .map(|run| format!("{:?}", run(&program, &options, code, &mut |_| true)));
                    assert_eq!(alone, shared, "{length:?}");
                }
            }
        }
    }

    #[test]
    fn it_can_be_stopped_between_rounds_and_inside_one() {
        let options = Options::new(Length::Rounds(u64::MAX), 1);
        let endless = "var n = 0\nwhile d6 > 0 { n = 1 - n }\nreport n";
        for (rules, has_rounds) in [("report x = 1", true), (endless, false)] {
            let mut looks = 0;
            let cut = run(&program(rules), &options, None, &mut |_| {
                looks += 1;
                looks < 2
            });
            let cut = cut.unwrap();
            assert_eq!((looks, cut.ending, cut.rounds > 0), (2, Ending::Interrupted, has_rounds));
        }
    }
}
