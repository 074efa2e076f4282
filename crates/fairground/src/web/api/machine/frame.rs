//! What a machine shows at one moment.

use fairground_machine::{Kind, Machine, Probe, Screen};
use serde_json::{Value as Json, json};

use crate::views::panel::prompt;

/// Without `inside`, it holds only what a player can see.
pub fn json(machine: &Machine, inside: Option<&Vec<Probe>>) -> Json {
    let items = machine.blueprint().panel().items.iter().enumerate();
    let mut screen = None;
    let mut panel = json!({});
    for (index, item) in items {
        let value = inside.map(|_| machine.read(index)).or_else(|| machine.seen(index));
        match item.kind {
            Kind::Display => screen = value.and_then(|_| machine.screen()),
            Kind::Serial => {}
            Kind::Digit => panel[&item.name] = json!(value.map(|_| machine.segments(index))),
            _ => panel[&item.name] = json!(value),
        }
    }
    let measured = |probe: &Probe| (probe.name.clone(), machine.measure(probe));
    let pot = machine.pot().map(|pot| {
        let taken = pot.taken().map(|(player, coins)| json!({"player": player, "coins": coins}));
        json!({"coins": pot.coins(), "turn": pot.turn(), "taken": taken, "prompt": prompt(machine)})
    });
    json!({
        "seconds": machine.time().as_secs_f64(),
        "panel": panel,
        "screen": screen.as_ref().map(display),
        "winnings": machine.winnings(),
        "pot": pot,
        "probes": inside.map(|probes| Json::from_iter(probes.iter().map(measured))),
        "warnings": machine.warnings(),
    })
}

fn display(screen: &Screen) -> Json {
    let size = screen.size();
    let row = |row| Json::from_iter((0..size.columns()).map(|at| json!(screen.dots(row, at))));
    json!({
        "rows": screen.rows(),
        "dots": Json::from_iter((0..size.rows()).map(row)),
        "backlight": screen.backlight(),
    })
}
