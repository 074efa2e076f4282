//! NE555: the bipolar timer, as a divider, two comparators, a latch and three switches.
//!
//! Not modelled: switching delay (about 100 ns, which slows a real one above 100 kHz), input bias
//! currents and the supply spike at each edge. The output can sink current while it is high.

use fairground_base::Result;

use super::{Design, Fitting, Pins};
use crate::build::Link;
use crate::circuit::IndicatorKind;
use crate::discrete::{Behaviour, Cell, Io, Sense, Switch, View};
use crate::network::{OPEN, Sum};

pub const DESIGN: Design = Design {
    name: "NE555",
    pins: Pins::Fixed("ground trigger output reset control threshold discharge supply"),
    fit,
};

struct Ne555 {
    power: Sense,
    not_reset: Sense,
    not_triggered: Sense,
    past_threshold: Sense,
    latch: Cell,
    high: Switch,
    low: Switch,
    discharge: Switch,
}

fn fit(fitting: &mut Fitting) -> Result<()> {
    let [ground, trigger, output, reset, control, threshold, discharge, supply] =
        std::array::from_fn(|at| fitting.pins[at]);
    fitting.resistor([supply, control], 5e3, Link::Chip);
    fitting.resistor([control, ground], 10e3, Link::Chip);
    // Left open, trigger and reset drift high and threshold drifts low.
    for ends in [[trigger, supply], [reset, supply], [threshold, ground]] {
        fitting.resistor(ends, 10.0 / OPEN, Link::Leak);
    }
    let timer = Ne555 {
        power: fitting.supply([8, 1], 1.8e3, 16.0),
        not_reset: fitting.threshold(Sum::across(reset, ground), 0.7),
        not_triggered: fitting.divider_threshold(trigger, [control, ground], 0.5),
        past_threshold: fitting.threshold(Sum::across(threshold, control), 0.0),
        latch: fitting.cell(),
        high: fitting.switch([supply, output], 10.0, 1.4, Link::Chip),
        low: fitting.switch([output, ground], 10.0, 0.0, Link::Chip),
        discharge: fitting.switch([discharge, ground], 10.0, 0.0, Link::Chip),
    };
    fitting.builder.wiring.feeds.push(output);
    fitting.rate_current("the output current", &[timer.high, timer.low], 0.2);
    fitting.rate_current("the discharge current", &[timer.discharge], 0.2);
    fitting.allow_surges();
    fitting.shows("", IndicatorKind::State, 0);
    fitting.behave(timer);
    Ok(())
}

impl Behaviour for Ne555 {
    fn sense(&self, io: &mut Io) {
        let is_powered = io.is_high(self.power);
        let holds = io.get(self.latch) == 1 && !io.is_high(self.past_threshold);
        let is_set =
            is_powered && io.is_high(self.not_reset) && (holds || !io.is_high(self.not_triggered));
        io.put(self.latch, is_set.into());
        io.set(self.high, is_set);
        io.set(self.low, is_powered && !is_set);
        io.set(self.discharge, is_powered && !is_set);
    }

    fn show(&self, view: &View, _: usize) -> f64 {
        if view.is_closed(self.low) {
            0.0
        } else if view.is_closed(self.high) {
            1.0
        } else {
            -1.0
        }
    }
}
