//! The oscilloscope. It gives each column's lowest and highest value, since single samples would
//! show a fast wave as a slow one. It works on copies, so that watching changes nothing.

use std::collections::VecDeque;
use std::time::Duration;

use fairground_base::Result;
use fairground_machine::{Machine, Probe};

/// Across the screen.
const COLUMNS: u32 = 250;

pub struct Sweep {
    probe: Probe,
    column: Duration,
    /// The latest spans of time, each with the machine at its start.
    spans: VecDeque<(Machine, Duration)>,
    length: Duration,
}

impl Sweep {
    pub fn new(probe: Probe, screen: Duration) -> Sweep {
        let column = (screen / COLUMNS).max(Duration::from_nanos(10));
        Sweep { probe, column, spans: VecDeque::new(), length: Duration::ZERO }
    }

    /// Two screens, so that the client can start the picture at a rising edge.
    fn kept(&self) -> Duration {
        self.column.saturating_mul(2 * COLUMNS)
    }

    /// Takes note that this machine is about to run for `span`.
    pub fn note(&mut self, machine: &Machine, span: Duration) {
        self.spans.push_back((machine.clone(), span));
        self.length += span;
        while self.length - self.spans[0].1 >= self.kept()
            || self.spans.len() > 4 * COLUMNS as usize
        {
            self.length -= self.spans.pop_front().map_or(self.length, |(_, oldest)| oldest);
        }
    }

    /// Pairs of time and value. A column's two have one time, and end with the nearer to the present.
    pub fn samples(self) -> Result<Vec<[f64; 2]>> {
        let (mut unseen, mut samples) = (self.length.saturating_sub(self.kept()), vec![]);
        for (mut machine, span) in self.spans {
            let mut left = span - unseen;
            machine.advance(std::mem::take(&mut unseen))?;
            while !left.is_zero() {
                let [low, high] = machine.advance_watching(self.column.min(left), &self.probe)?;
                left = left.saturating_sub(self.column);
                let is_high = machine.measure(&self.probe) > low.midpoint(high);
                let values = if is_high { [low, high] } else { [high, low] };
                samples.extend(values.map(|value| [machine.time().as_secs_f64(), value]));
            }
        }
        samples.dedup();
        Ok(samples)
    }
}
