//! The state diagram, and the equations that give each mean from it.

use dashu::rational::RBig;
use fairground_api::jobs::odds::Odds;
use fairground_api::working::{Arrow, Diagram, Equations, Mean, State};
use fairground_base::number;
use fairground_base::words::printable;
use maud::html;

use super::factor;
use crate::chart::{self, COLOURS, FAINT_INK, fitted, text_width};
use crate::odds::endless_in_short;
use crate::table::Table;

pub fn text(Diagram { states, opening, means }: &Diagram) -> String {
    let mut text = format!("A round starts at {}{}.\n", states[0].name, after(", with ", opening));
    for State { name, about, arrows } in states.iter().filter(|state| !state.arrows.is_empty()) {
        text += &format!("\n  {name}: {}\n", printable(about));
        let mut table = Table::new([""; 4]).left(0);
        for Arrow { outcomes, probability, gains, to } in arrows {
            let (chance, to) = (number::fraction(probability), format!("→ {}", states[*to].name));
            table.row([outcomes, &chance, &to, gains]);
        }
        text += &table.text("    ");
    }
    for Mean { report, mean, equations } in means {
        text += "\n";
        let mut start = String::new();
        if let Some(equations @ Equations { opening, .. }) = equations {
            text += &format!("Let each state stand for the mean of {report} still to come.\n\n");
            text += &table(states, equations).text("  ");
            start = match opening.is_zero() {
                true => "S1 = ".into(),
                false => format!("{} + S1 = ", number::fraction(opening)),
            };
        }
        text += &format!("  mean({report}) = {start}{}\n", number::text(mean));
    }
    text
}

fn table(states: &[State], Equations { steps, values, .. }: &Equations) -> Table {
    let term = |(chance, gain, to): &(RBig, RBig, usize)| {
        let worth = match (*to < steps.len()).then_some(&states[*to].name) {
            None if gain.is_zero() => return None,
            None => factor(gain),
            Some(next) if gain.is_zero() => next.clone(),
            Some(next) => format!("({} + {next})", number::fraction(gain)),
        };
        Some(format!("{} × {worth}", factor(chance)))
    };
    let mut table = Table::new(["", ""]);
    for ((State { name, .. }, steps), value) in states.iter().zip(steps).zip(values) {
        let sum = steps.iter().filter_map(term).reduce(|sum, term| sum + " + " + &term);
        let (sum, value) = (sum.unwrap_or("0".into()), number::fraction(value));
        table.row([format!("{name} = {sum}"), format!("so {name} = {value}")]);
    }
    table
}

/// The states stand in a column. Arrows down swing out to the right, and arrows back to the left.
pub fn svg(Diagram { states, .. }: &Diagram, odds: &Odds) -> String {
    const TOP: f64 = 60.0;
    const MARGIN: f64 = 20.0;
    const GAP: f64 = 22.0;
    const LINE: f64 = 17.0;
    let caption = |State { name, about, .. }: &State| {
        fitted(&format!("{name}{}", after(": ", &printable(about))), 480.0)
    };
    let row = |Arrow { outcomes, probability, gains, .. }: &Arrow| {
        let chance = number::fraction(probability);
        fitted(&format!("{outcomes}: {chance}{}", after(", ", gains)), 480.0)
    };
    let height = |state: &State| 26.0 + state.arrows.len() as f64 * LINE;
    let mut tops = vec![TOP];
    states.iter().for_each(|state| tops.push(tops[tops.len() - 1] + height(state) + GAP));
    let texts = states.iter().flat_map(|it| it.arrows.iter().map(row).chain([caption(it)]));
    let width = texts.map(|text| text_width(&text)).fold(120.0, f64::max) + 20.0;

    // Each arrow leaves from its own line of the box: (start, end, whether it goes down).
    let arrows: Vec<(f64, f64, bool)> = (states.iter().enumerate())
        .flat_map(|(from, state)| {
            let tops = &tops;
            state.arrows.iter().enumerate().map(move |(line, &Arrow { to, .. })| {
                (tops[from] + 33.0 + LINE * line as f64, tops[to] + 12.0, to > from)
            })
        })
        .collect();
    let swing = |&(start, end, _): &(f64, f64, bool)| 16.0 + 3.5 * (end - start).abs().sqrt();
    let room = |down| arrows.iter().filter(|arrow| arrow.2 == down).map(swing).fold(0.0, f64::max);
    let left = (MARGIN + 0.8 * room(false)).round();
    let endless = endless_in_short(odds).map(|share| format!("; {share}"));
    let heading =
        format!("{}: the states, from S1{}", odds.heading.title, endless.unwrap_or_default());
    let body = html! {
        text x=(MARGIN) y="32" font-size="16" font-weight="bold" { (printable(&heading)) }
        @for (state, &top) in states.iter().zip(&tops) {
            @let colour = if state.arrows.is_empty() { FAINT_INK } else { COLOURS[0] };
            rect x=(left) y=(top) width=(width) height=(height(state)) rx="5" fill="none" stroke=(colour) {}
            rect x=(left) y=(top) width=(width) height=(if state.arrows.is_empty() { 26 } else { 23 }) rx="5" fill=(colour) {}
            text x=(left + 10.0) y=(top + 16.0) fill="white" { (caption(state)) }
            @for (line, arrow) in state.arrows.iter().enumerate() {
                text x=(left + 10.0) y=(top + 37.0 + LINE * line as f64) { (row(arrow)) }
            }
        }
        @for arrow @ &(start, end, down) in &arrows {
            @let (side, out) = if down { (left + width, 1.0) } else { (left, -1.0) };
            @let bend = chart::pixels(side + out * swing(arrow));
            @let colour = COLOURS[usize::from(!down)];
            circle cx=(side) cy=(start) r="2.5" fill=(colour) {}
            path fill="none" stroke=(colour)
                d=(format!("M{side} {start}C{bend} {start} {bend} {end} {} {end}", side + out * 7.0)) {}
            path fill=(colour) d=(format!("M{side} {end}l{} -4v8z", out * 8.0)) {}
        }
    };
    let whole = (left + width + 0.8 * room(true)).max(1.45 * text_width(&heading)) + MARGIN;
    chart::document(&heading, whole.round(), tops[tops.len() - 1], body)
}

/// Words with what leads up to them, or nothing if there are none.
fn after(lead: &str, words: &str) -> String {
    if words.is_empty() { String::new() } else { format!("{lead}{words}") }
}
