//! What the 4000B family shares: supply, inputs with clamp diodes, outputs, delay and waking.
//!
//! Not modelled: input capacitance, rise times, set-up times, the supply current of switching, and
//! the way delay changes with the supply.

use fairground_base::Result;

use super::Fitting;
use crate::build::Link;
use crate::circuit::IndicatorKind;
use crate::discrete::{Behaviour, Cell, Io, Sense, Switch, Timer, View};
use crate::network::{Delay, OPEN, Unknown};

/// About 66 ns. As a power of two picoseconds it is one rung of the closed form's ladder.
const DELAY: f64 = 65.536e-9;
/// A Schmitt input's thresholds, as shares of the supply.
const SCHMITT: [f64; 2] = [0.59, 0.39];

/// A chip's logic. Bit `n` of `inputs` or of the outputs is the `n`th pin in that list.
pub struct Logic {
    pub inputs: &'static [usize],
    pub schmitt_inputs: u64,
    pub outputs: &'static [usize],
    pub stage: Stage,
    /// It is a set of separate gates, which may be wired to race each other.
    pub are_gates: bool,
    /// Its state on waking, from random bits.
    pub wake: fn(u64) -> u64,
    /// Its next state, from its state and its inputs before and after a change.
    pub next: fn(u64, u64, u64) -> u64,
    /// Its outputs, from its state and inputs.
    pub drive: fn(u64, u64) -> u64,
    /// The suffix of each indicator, and its value from the state.
    pub shows: &'static [(&'static str, Reading)],
}

pub type Reading = fn(u64) -> f64;

#[derive(Clone, Copy)]
pub enum Stage {
    PushPull,
    /// An emitter follower pulls high, to drive LEDs.
    Follower,
    /// Each output is an analogue switch to this pin.
    Channel(usize),
}

impl Logic {
    /// A chip with no pins and no memory.
    pub const BLANK: Logic = Logic {
        inputs: &[],
        schmitt_inputs: 0,
        outputs: &[],
        stage: Stage::PushPull,
        are_gates: false,
        wake: |_| 0,
        next: |_, _, _| 0,
        drive: |_, _| 0,
        shows: &[],
    };

    /// The state of a chip of gates is a random number that decides their races.
    pub const GATES: Logic = Logic {
        are_gates: true,
        wake: |random| random & 0xfff,
        next: |state, _, _| state,
        ..Logic::BLANK
    };
}

pub fn bit(bits: u64, index: usize) -> bool {
    bits >> index & 1 == 1
}

struct Chip {
    logic: &'static Logic,
    power: Sense,
    /// The upper and lower threshold of each input; they are one unless it is a Schmitt input.
    inputs: Vec<[Sense; 2]>,
    /// The switches that pull each output high, and low.
    outputs: Vec<(Switch, Option<Switch>)>,
    awake: Cell,
    levels: Cell,
    state: Cell,
    driven: Cell,
    /// The gates that are changing one after another, and those that have just changed.
    batch: Cell,
    moved: Cell,
    delay: Timer,
}

/// Interpolates a resistance that is given at 5, 10 and 15 V.
fn at_supply(volts: f64, [low, middle, high]: [f64; 3]) -> f64 {
    let conductance = if volts < 10.0 {
        1.0 / middle + (1.0 / low - 1.0 / middle) * (10.0 - volts.max(3.0)) / 5.0
    } else {
        1.0 / middle + (1.0 / high - 1.0 / middle) * (volts.min(18.0) - 10.0) / 5.0
    };
    1.0 / conductance
}

pub fn fit(fitting: &mut Fitting, logic: &'static Logic) -> Result<()> {
    let supply_pins = [fitting.pins.len(), fitting.pins.len() / 2];
    let rails = supply_pins.map(|pin| fitting.pin(pin));
    let volts = fitting.settings.positive("supply", fitting.builder.wiring.likely_supply(rails))?;
    let power = fitting.supply(supply_pins, 1e7, 18.0);
    let inputs = logic.inputs.iter().enumerate();
    let inputs = inputs
        .map(|(at, &pin)| input(fitting, pin, rails, bit(logic.schmitt_inputs, at)))
        .collect();
    let outputs: Vec<_> =
        logic.outputs.iter().map(|&pin| output(fitting, pin, rails, logic.stage, volts)).collect();
    if let Stage::Channel(common) = logic.stage {
        let channels: Vec<Switch> = outputs.iter().map(|output| output.0).collect();
        fitting.offer_current(&channels);
        fitting.rate_current("the current through a channel", &channels, 0.025);
        clamp(fitting, common, rails);
    }
    for (reading, (suffix, _)) in logic.shows.iter().enumerate() {
        fitting.shows(suffix, IndicatorKind::State, reading);
    }
    let [awake, levels, state, driven, batch, moved] = [(); 6].map(|()| fitting.cell());
    let delay = fitting.timer(Delay::Gate);
    fitting.behave(Chip {
        logic,
        power,
        inputs,
        outputs,
        awake,
        levels,
        state,
        driven,
        batch,
        moved,
        delay,
    });
    Ok(())
}

fn clamp(fitting: &mut Fitting, pin: usize, rails: [Unknown; 2]) {
    let net = fitting.pin(pin);
    if !rails.contains(&net) {
        let diodes = [[net, rails[0]], [rails[1], net]]
            .map(|ends| fitting.diode(ends, 0.55, 100.0, Link::Leak));
        fitting.rate_current(
            &format!("the current in the clamp diodes of pin {pin}"),
            &diodes,
            0.01,
        );
    }
}

fn input(fitting: &mut Fitting, pin: usize, rails: [Unknown; 2], is_schmitt: bool) -> [Sense; 2] {
    let net = fitting.pin(pin);
    fitting.builder.wiring.cmos_inputs.push((fitting.builder.owner, pin, net));
    fitting.resistor([net, rails[1]], 10.0 / OPEN, Link::Leak);
    clamp(fitting, pin, rails);
    if is_schmitt {
        SCHMITT.map(|share| fitting.divider_threshold(net, rails, share))
    } else {
        [fitting.divider_threshold(net, rails, 0.5); 2]
    }
}

fn output(
    fitting: &mut Fitting,
    pin: usize,
    rails: [Unknown; 2],
    stage: Stage,
    volts: f64,
) -> (Switch, Option<Switch>) {
    let net = fitting.pin(pin);
    let ohms = at_supply(volts, [400.0, 200.0, 150.0]);
    // An output transistor may dissipate 100 mW.
    let (high_ohms, drop, most) = match stage {
        Stage::PushPull => (ohms, 0.0, (0.1 / ohms).sqrt()),
        Stage::Follower => (20.0, 0.7, 0.025),
        Stage::Channel(common) => {
            let ohms = at_supply(volts, [470.0, 180.0, 125.0]);
            return (fitting.switch([fitting.pin(common), net], ohms, 0.0, Link::Firm), None);
        }
    };
    let high = fitting.switch([rails[0], net], high_ohms, drop, Link::Chip);
    let low = fitting.switch([net, rails[1]], ohms, 0.0, Link::Chip);
    fitting.builder.wiring.feeds.push(net);
    fitting.rate_current(&format!("the current at pin {pin}"), &[high, low], most);
    (high, Some(low))
}

impl Chip {
    fn wanted(&self, io: &Io) -> u64 {
        (self.logic.drive)(io.get(self.state), io.get(self.levels))
    }

    fn drive(&self, io: &mut Io, wanted: u64) {
        let is_awake = io.get(self.awake) == 1;
        io.put(self.driven, wanted);
        for (at, &(high, low)) in self.outputs.iter().enumerate() {
            io.set(high, is_awake && bit(wanted, at));
            if let Some(low) = low {
                io.set(low, is_awake && !bit(wanted, at));
            }
        }
    }

    fn delay(&self, io: &Io) -> f64 {
        // The timer's own number keeps two chips from ever being equally quick.
        let lag = (io.get(self.state) & !0xff) + self.delay.0 as u64 % 0x100;
        let picoseconds = if self.logic.are_gates { lag } else { 0 };
        DELAY + picoseconds as f64 * 1e-12
    }

    /// Real gates are never equally quick, and their edges are too slow to pass a glitch on. Ideal
    /// ones would leave a latch or a two-gate oscillator ringing for ever. So gates that are due
    /// together change one at a time, and one that has changed sits out the next delay.
    fn move_a_gate(&self, io: &mut Io) {
        let driven = io.get(self.driven);
        let due = self.wanted(io) ^ driven;
        let (batch, moved) = match io.get(self.batch) {
            0 => (due & !io.get(self.moved), 0),
            batch => (due & batch, io.get(self.moved)),
        };
        let order = (0..self.outputs.len()).filter(|&at| bit(batch, at));
        let first = if bit(io.get(self.state), 0) { order.min() } else { order.max() };
        let first = first.map_or(0, |at| 1 << at);
        self.drive(io, driven ^ first);
        io.put(self.batch, batch ^ first);
        io.put(self.moved, moved | first);
        if batch != first {
            io.start(self.delay, 0.0);
        } else if due | moved != 0 {
            io.start(self.delay, self.delay(io));
        }
    }
}

impl Behaviour for Chip {
    fn sense(&self, io: &mut Io) {
        let (is_powered, was_powered) = (io.is_high(self.power), io.get(self.awake) == 1);
        let before = io.get(self.levels);
        let level = |(at, [upper, lower]): (usize, &[Sense; 2])| {
            u64::from(io.is_high(if bit(before, at) { *lower } else { *upper })) << at
        };
        let levels = self.inputs.iter().enumerate().map(level).sum();
        let state = match (was_powered, is_powered) {
            (_, false) => 0,
            (false, true) => (self.logic.next)((self.logic.wake)(io.random_bits()), levels, levels),
            (true, true) => (self.logic.next)(io.get(self.state), before, levels),
        };
        io.put(self.awake, is_powered.into());
        io.put(self.levels, levels);
        io.put(self.state, state);
        if is_powered != was_powered || matches!(self.logic.stage, Stage::Channel(_)) {
            self.drive(io, self.wanted(io));
        } else if self.wanted(io) != io.get(self.driven) && !io.is_running(self.delay) {
            io.start(self.delay, self.delay(io));
        }
    }

    fn ring(&self, io: &mut Io, _: Timer) {
        if self.logic.are_gates {
            self.move_a_gate(io);
        } else {
            self.drive(io, self.wanted(io));
        }
    }

    fn show(&self, view: &View, reading: usize) -> f64 {
        if view.get(self.awake) == 1 {
            self.logic.shows[reading].1(view.get(self.state))
        } else {
            -1.0
        }
    }
}
