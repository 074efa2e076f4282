//! Machines: what the panel shows, as text, as JSON, and live in a terminal.

mod description;
mod tally;
pub mod terminal;

use fairground_avr::Board;
use fairground_base::number::float;
use fairground_base::units::format_quantity;
use fairground_base::words::counted;
use fairground_machine::{Cue, Item, Kind, Machine, Probe, ProbeKind, Readout, Screen, Session};
use serde_json::{Map, Value as Json, json};

use super::table::Table;

pub use self::description::Description;
pub use self::tally::{Tally, round_line};

/// The display in a frame, and a table of all else on the panel, the readings and the probes.
pub fn text(session: &Session, probes: &[Probe]) -> String {
    let machine = session.machine();
    let mut table = Table::new(["", ""]).left(1);
    let items: Vec<(usize, &Item)> = machine.blueprint().panel().items.iter().enumerate().collect();
    for group in items.chunk_by(|a, b| a.1.group == b.1.group) {
        let (first, item) = group[0];
        let on = group.iter().filter(|member| machine.is_on(member.0));
        let shown = match item.kind {
            Kind::Display | Kind::Serial => continue,
            kind if kind.is_sprung() && on.clone().count() == 0 => continue,
            kind if kind.is_two_way() && item.number.is_some() => {
                let numbers: Vec<_> = on.filter_map(|member| member.1.number).collect();
                let numbers: Vec<_> = numbers.iter().map(i64::to_string).collect();
                let numbers = if numbers.is_empty() { "none".into() } else { numbers.join(", ") };
                format!("{numbers} {}", words(kind)[1])
            }
            _ if group.len() == 1 => state(machine, first),
            _ => group.iter().map(|member| state(machine, member.0)).collect::<Vec<_>>().join(" "),
        };
        table.row([item.group.clone(), shown]);
    }
    for (name, value) in readings(session) {
        table.row([format!("reads {name}"), value.to_string()]);
    }
    for probe in probes {
        table.row([probe.name.clone(), measured(machine, probe)]);
    }
    machine.screen().map(|screen| framed(&screen)).unwrap_or_default() + &table.text("  ")
}

pub fn json(session: &Session, probes: &[Probe]) -> Json {
    let machine = session.machine();
    let items = machine.blueprint().panel().items.iter().enumerate();
    let shown = items.filter_map(|(index, item)| {
        let value = match item.kind {
            Kind::Lamp | Kind::Beeper => json!(machine.is_on(index)),
            Kind::Counter => json!(machine.read(index) as i64),
            Kind::Digit => json!(u8::try_from(machine.read(index) as i64).ok()),
            Kind::Meter => json!(machine.read(index)),
            _ => return None,
        };
        Some((item.name.clone(), value))
    });
    let read = readings(session).map(|(name, value)| (name.to_owned(), json!(value.to_string())));
    let probed = probes.iter().map(|probe| (probe.name.clone(), json!(machine.measure(probe))));
    let mut state = json!({
        "seconds": machine.time().as_secs_f64(),
        "panel": shown.collect::<Map<_, _>>(),
        "readings": read.collect::<Map<_, _>>(),
        "probes": probed.collect::<Map<_, _>>(),
    });
    machine.board().inspect(|board| add_board(&mut state, board));
    state
}

/// Adds a processor's cycles, and what its display shows.
pub fn add_board(state: &mut Json, board: &Board) {
    state["cycles"] = json!(board.cycles());
    if let Some(screen) = board.screen() {
        state["lcd"] = json!(screen.rows());
        state["lcd_codes"] = (0..screen.size().rows()).map(|row| screen.codes(row)).collect();
    }
}

/// Who has won what and, where there is a pot, whose turn it is.
pub fn standing(machine: &Machine) -> Option<String> {
    let players = machine.blueprint().players();
    let winnings = players.iter().zip(machine.winnings());
    let mut parts: Vec<String> =
        winnings.map(|(player, won)| format!("{player} {}", signed(won.into()))).collect();
    if let Some(pot) = machine.pot() {
        let coins = |count: i64| counted(count, "coin");
        parts.push(match pot.taken() {
            Some((winner, count)) => format!("{} takes {}!", players[winner], coins(count)),
            None => format!("{} in the pot · {} to play", coins(pot.coins()), players[pot.turn()]),
        });
    }
    (!parts.is_empty()).then(|| parts.join(" · "))
}

/// What the players of a pot should do next.
pub fn prompt(machine: &Machine) -> Option<String> {
    let (pot, blueprint) = (machine.pot()?, machine.blueprint());
    let control = |index: usize| match &blueprint.panel().items[index] {
        item if item.label == item.kind.name() => format!("the {}", item.label),
        item => format!("“{}”", item.label),
    };
    Some(match machine.cue()? {
        Cue::SwitchOn(switch) => format!("Switch {} on.", control(switch)),
        Cue::Press(opener) => format!("Press {} to start a round.", control(opener)),
        Cue::Release(opener) => format!("The round starts when {} comes up.", control(opener)),
        Cue::Insert => format!("Put a coin in an empty slot, {}.", blueprint.players()[pot.turn()]),
        Cue::Clear(opener) => {
            let unpaid = if pot.taken().is_some() { "" } else { "No coin won, so all go back. " };
            let how =
                opener.map_or("Empty the slots".into(), |it| format!("Press {}", control(it)));
            format!("{unpaid}{how} for a new round.")
        }
    })
}

fn signed(amount: i128) -> String {
    if amount == 0 { "0".to_owned() } else { format!("{amount:+}") }
}

/// The draws and outcomes that can be read at this moment.
fn readings(session: &Session) -> impl Iterator<Item = (&str, Readout)> {
    let all = session.machine().blueprint().readings().iter().enumerate();
    all.filter_map(|(index, reading)| Some((reading.name.as_str(), session.read(index)?)))
}

/// What an item is called when it is off, and when it is on.
fn words(kind: Kind) -> [&'static str; 2] {
    match kind {
        Kind::Lamp => ["dark", "lit"],
        Kind::Beeper => ["silent", "sounding"],
        Kind::Slot => ["empty", "filled"],
        Kind::Flap => ["shut", "open"],
        Kind::Switch => ["off", "on"],
        _ => ["up", "held"],
    }
}

fn state(machine: &Machine, index: usize) -> String {
    let (item, value) = (&machine.blueprint().panel().items[index], machine.read(index));
    match item.kind {
        kind if kind.is_two_way() => words(kind)[usize::from(machine.is_on(index))].to_owned(),
        Kind::Digit if value < 0.0 => "_".to_owned(),
        Kind::Counter | Kind::Digit => value.to_string(),
        _ => quantity(value, item.unit),
    }
}

fn quantity(value: f64, unit: &str) -> String {
    // Far below what a meter resolves lies the leakage of open contacts.
    const RESOLUTION: f64 = 1e-7;
    match unit {
        "" => float(value, 4),
        _ => format_quantity((value / RESOLUTION).round() * RESOLUTION, unit),
    }
}

fn measured(machine: &Machine, probe: &Probe) -> String {
    let value = machine.measure(probe);
    match probe.kind {
        ProbeKind::Voltage => quantity(value, "V"),
        ProbeKind::Current => quantity(value, "A"),
        ProbeKind::Angle => format!("{:.0}°", value * 360.0),
        ProbeKind::Light | ProbeKind::Sound => format!("{:.0}%", value * 100.0),
        _ if value < 0.0 => "none".to_owned(),
        _ => value.to_string(),
    }
}

pub fn framed(screen: &Screen) -> String {
    let edge = "─".repeat(screen.size().columns());
    let rows: String = screen.rows().iter().map(|row| format!("│{row}│\n")).collect();
    format!("┌{edge}┐\n{rows}└{edge}┘\n")
}
