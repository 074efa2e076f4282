//! The state diagram, and the equations that give each mean from it.

use dashu::rational::RBig;
use fairground_api::working::{Edge, Graph, Node, too_large};
use fairground_base::words::printable;
use fairground_base::{Diagnostic, number};
use fairground_lang::program::Reading;
use fairground_lang::{Program, Value};
use maud::html;

use super::{View, factor, means};
use crate::chart::{self, COLOURS, FAINT_INK, fitted, text_width};
use crate::odds::endless_in_short;
use crate::table::Table;

const MOST_STATES: usize = 40;

/// The nodes in the order shown. The first `events` are the states, named from S1.
pub struct Diagram {
    order: Vec<usize>,
    events: usize,
}

impl Diagram {
    pub fn of(graph: &Graph) -> Result<Diagram, Diagnostic> {
        let mut order = vec![graph.start.to];
        for done in 0.. {
            let Some(&node) = order.get(done) else { break };
            for edge in graph.edges(node) {
                if !order.contains(&edge.to) {
                    order.push(edge.to);
                }
            }
        }
        order.sort_by_key(|&node| graph.edges(node).is_empty());
        match order.partition_point(|&node| !graph.edges(node).is_empty()) {
            events @ ..=MOST_STATES => Ok(Diagram { order, events }),
            events => {
                Err(too_large(format!("its {events} states are past the limit of {MOST_STATES}")))
            }
        }
    }

    fn states(&self) -> &[usize] {
        &self.order[..self.events]
    }

    fn position(&self, node: usize) -> usize {
        self.order.iter().position(|&known| known == node).expect("every node is in the order")
    }

    fn name(&self, graph: &Graph, program: &Program, node: usize) -> String {
        match &graph.nodes[node] {
            Node::Event { .. } => format!("S{}", self.position(node) + 1),
            Node::End(results) if results.is_empty() => "end".into(),
            Node::End(results) => {
                let finals = program.reports.iter().filter_map(|report| match report.reading {
                    Reading::Final(i) => {
                        Some(format!("{} = {}", report.name, program.show(&results[i])))
                    }
                    Reading::Tally(_) => None,
                });
                format!("end: {}", finals.collect::<Vec<_>>().join(", "))
            }
            Node::Discarded => "discarded".into(),
            Node::Endless => "never ends".into(),
        }
    }

    pub fn text(&self, graph: &Graph, view: &View) -> String {
        let (program, name) = (view.program, |node| self.name(graph, view.program, node));
        let opening = Some(gains(program, &graph.start)).filter(|gains| !gains.is_empty());
        let opening = opening.map(|gains| format!(", with {gains}")).unwrap_or_default();
        let mut text = format!("A round starts at {}{opening}.\n", name(graph.start.to));
        for &state in self.states() {
            text += &format!("\n  {}: {}\n", name(state), description(&graph.nodes[state]));
            let mut table = Table::new([""; 4]).left(0);
            for edge in graph.edges(state) {
                let (chance, to) = (number::fraction(&edge.probability), name(edge.to));
                table.row([edge.label(program), chance, format!("→ {to}"), gains(program, edge)]);
            }
            text += &table.text("    ");
        }
        for (report, name, mean) in means(view) {
            text += &format!("\n{}", self.equations(graph, program, report).unwrap_or_default());
            let opening = match graph.gain(program, &graph.start, report) {
                _ if self.solve(graph, program, report).is_none() => String::new(),
                gain if gain.is_zero() => "S1 = ".into(),
                gain => format!("{} + S1 = ", number::fraction(&gain)),
            };
            text += &format!("  mean({name}) = {opening}{}\n", number::text(mean));
        }
        text
    }

    fn equations(&self, graph: &Graph, program: &Program, report: usize) -> Option<String> {
        let mut table = Table::new(["", ""]);
        for (&state, value) in self.states().iter().zip(self.solve(graph, program, report)?) {
            let terms = graph.edges(state).iter().filter_map(|edge| {
                let gain = graph.gain(program, edge, report);
                let next =
                    (!graph.edges(edge.to).is_empty()).then(|| self.name(graph, program, edge.to));
                let worth = match next {
                    None if gain.is_zero() => return None,
                    None => factor(&gain),
                    Some(next) if gain.is_zero() => next,
                    Some(next) => format!("({} + {next})", number::fraction(&gain)),
                };
                Some(format!("{} × {worth}", factor(&edge.probability)))
            });
            let sum = terms.reduce(|sum, term| sum + " + " + &term).unwrap_or("0".into());
            let name = self.name(graph, program, state);
            table.row([
                format!("{name} = {sum}"),
                format!("so {name} = {}", number::fraction(&value)),
            ]);
        }
        let name = &program.reports[report].name;
        Some(format!(
            "Let each state stand for the mean of {name} still to come.\n\n{}",
            table.text("  ")
        ))
    }

    /// Each state's mean, by elimination. Plain equations do not give it where rounds are discarded
    /// or may not end.
    fn solve(&self, graph: &Graph, program: &Program, report: usize) -> Option<Vec<RBig>> {
        if graph.nodes.iter().any(|node| matches!(node, Node::Discarded | Node::Endless)) {
            return None;
        }
        let size = self.events;
        let mut rows = vec![vec![RBig::ZERO; size + 1]; size];
        for (index, &state) in self.states().iter().enumerate() {
            rows[index][index] = RBig::ONE;
            for edge in graph.edges(state) {
                rows[index][size] += &edge.probability * graph.gain(program, edge, report);
                if let Some(cell) = rows[index][..size].get_mut(self.position(edge.to)) {
                    *cell -= &edge.probability;
                }
            }
        }
        for index in 0..size {
            // In a chain of chances, a pivot is 0 only for states that are never left.
            let pivot = Some(&rows[index][index]).filter(|pivot| !pivot.is_zero())?;
            let unit: Vec<_> = rows[index].iter().map(|cell| cell / pivot).collect();
            for row in &mut rows {
                let times = row[index].clone();
                row.iter_mut().zip(&unit).for_each(|(cell, unit)| *cell -= &times * unit);
            }
            rows[index] = unit;
        }
        rows.into_iter().map(|mut row| row.pop()).collect()
    }

    /// The nodes stand in a column. Arrows down swing out to the right, and arrows back to the left.
    pub fn svg(&self, graph: &Graph, view: &View) -> String {
        const TOP: f64 = 60.0;
        const MARGIN: f64 = 20.0;
        const GAP: f64 = 22.0;
        const LINE: f64 = 17.0;
        let program = view.program;
        let caption = |node: usize| {
            let name = self.name(graph, program, node);
            let about = description(&graph.nodes[node]);
            fitted(&if about.is_empty() { name } else { format!("{name}: {about}") }, 480.0)
        };
        let row = |edge: &Edge| {
            let gains = Some(gains(program, edge)).filter(|gains| !gains.is_empty());
            let gains = gains.map(|gains| format!(", {gains}")).unwrap_or_default();
            let (label, chance) = (edge.label(program), number::fraction(&edge.probability));
            fitted(&format!("{label}: {chance}{gains}"), 480.0)
        };
        let height = |node: usize| 26.0 + graph.edges(node).len() as f64 * LINE;
        let mut tops = vec![TOP];
        self.order.iter().for_each(|&node| tops.push(tops[tops.len() - 1] + height(node) + GAP));
        let texts = (self.order.iter())
            .flat_map(|&node| graph.edges(node).iter().map(row).chain([caption(node)]));
        let width = texts.map(|text| text_width(&text)).fold(120.0, f64::max) + 20.0;

        // Each arrow leaves from its own line of the box: (start, end, whether it goes down).
        let arrows: Vec<(f64, f64, bool)> = (self.states().iter().enumerate())
            .flat_map(|(from, &state)| {
                let tops = &tops;
                graph.edges(state).iter().enumerate().map(move |(line, edge)| {
                    let to = self.position(edge.to);
                    (tops[from] + 33.0 + LINE * line as f64, tops[to] + 12.0, to > from)
                })
            })
            .collect();
        let swing = |&(start, end, _): &(f64, f64, bool)| 16.0 + 3.5 * (end - start).abs().sqrt();
        let room =
            |down| arrows.iter().filter(|arrow| arrow.2 == down).map(swing).fold(0.0, f64::max);
        let left = (MARGIN + 0.8 * room(false)).round();
        let endless = endless_in_short(view.odds).map(|share| format!("; {share}"));
        let heading = format!(
            "{}: the states, from S1{}",
            view.odds.heading.title,
            endless.unwrap_or_default()
        );
        let body = html! {
            text x=(MARGIN) y="32" font-size="16" font-weight="bold" { (printable(&heading)) }
            @for (&node, &top) in self.order.iter().zip(&tops) {
                @let colour = if graph.edges(node).is_empty() { FAINT_INK } else { COLOURS[0] };
                rect x=(left) y=(top) width=(width) height=(height(node)) rx="5" fill="none" stroke=(colour) {}
                rect x=(left) y=(top) width=(width) height=(if graph.edges(node).is_empty() { 26 } else { 23 }) rx="5" fill=(colour) {}
                text x=(left + 10.0) y=(top + 16.0) fill="white" { (caption(node)) }
                @for (line, edge) in graph.edges(node).iter().enumerate() {
                    text x=(left + 10.0) y=(top + 37.0 + LINE * line as f64) { (row(edge)) }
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
}

/// `d6, when score = 3`
fn description(node: &Node) -> String {
    match node {
        Node::Event { question, facts, .. } if facts.is_empty() => printable(question),
        Node::Event { question, facts, .. } => printable(&format!("{question}, when {facts}")),
        _ => String::new(),
    }
}

/// `turns +1, player -1`
fn gains(program: &Program, edge: &Edge) -> String {
    let gains = program.reports.iter().filter_map(|report| {
        let Reading::Tally(tally) = report.reading else { return None };
        let gain = Some(&edge.gains[tally]).filter(|gain| **gain != Value::ZERO)?;
        let sign = if *gain > Value::ZERO { "+" } else { "" };
        Some(format!("{} {sign}{}", report.name, program.show(gain)))
    });
    gains.collect::<Vec<_>>().join(", ")
}
