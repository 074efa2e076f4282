//! What a netlist's analyses found, as text and as JSON.

mod plot;

use fairground_base::units::format_digits;
use fairground_base::words::printable;
use fairground_base::{Diagnostic, number};
use fairground_circuit::{Circuit, Indicator, IndicatorKind, Measurement};
use serde_json::{Map, Value, json};

use super::table::Table;

pub use plot::Plot;

const DIGITS: usize = 5;

pub struct Report {
    circuit: Circuit,
    /// The operating point.
    pub at_rest: Vec<(f64, Indicator)>,
    /// The last point of the `.tran`.
    pub at_end: Vec<(f64, Indicator)>,
    pub measures: Vec<Measurement>,
    /// Those of the run, without those of the wiring.
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn new(circuit: &Circuit) -> Report {
        let circuit = circuit.clone();
        Report { circuit, at_rest: vec![], at_end: vec![], measures: vec![], warnings: vec![] }
    }

    pub fn text(&self) -> String {
        let stop = self.circuit.transient_span().unwrap_or_default().end;
        let measure = |measure: &Measurement| match &measure.value {
            Ok(value) => [measure.name.clone(), quantity(*value, measure.unit)],
            Err(reason) => [measure.name.clone(), format!("no value: {reason}")],
        };
        let reading = |(value, signal): &(f64, Indicator)| {
            let is_level = matches!(signal.kind, IndicatorKind::Light | IndicatorKind::Sound);
            let text = if is_level {
                format!("{:.0}%", 100.0 * value)
            } else {
                quantity(*value, unit(signal))
            };
            [signal.name.clone(), text]
        };
        let sections: [(String, Vec<_>); 3] = [
            ("Operating point".into(), self.at_rest.iter().map(reading).collect()),
            (format!("At {}", quantity(stop, "s")), self.at_end.iter().map(reading).collect()),
            ("Measures".into(), self.measures.iter().map(measure).collect()),
        ];
        let mut text = printable(self.circuit.title()) + "\n";
        for (heading, rows) in sections.into_iter().filter(|(_, rows)| !rows.is_empty()) {
            let mut table = Table::new(["", ""]).left(1);
            rows.into_iter().for_each(|row| table.row(row));
            text += &format!("\n{heading}\n{}", table.text("  "));
        }
        text
    }

    pub fn json(&self) -> Value {
        let readings = |all: &[(f64, Indicator)]| -> Map<_, _> {
            all.iter().map(|(value, signal)| (signal.name.to_lowercase(), json!(value))).collect()
        };
        let measure = |one: &Measurement| (one.name.clone(), json!(one.value.as_ref().ok()));
        let texts = |all: &[Diagnostic]| all.iter().map(Diagnostic::to_string).collect::<Vec<_>>();
        json!({
            "title": self.circuit.title(),
            "measures": self.measures.iter().map(measure).collect::<Map<_, _>>(),
            "operating_point": readings(&self.at_rest),
            "end": readings(&self.at_end),
            "warnings": texts(&[self.circuit.warnings(), &self.warnings].concat()),
            "notes": texts(self.circuit.notes()),
        })
    }
}

fn unit(signal: &Indicator) -> &'static str {
    match signal.kind {
        IndicatorKind::Voltage => "V",
        IndicatorKind::Current => "A",
        _ => "",
    }
}

fn quantity(value: f64, unit: &str) -> String {
    if unit.is_empty() { number::float(value, 6) } else { format_digits(value, unit, DIGITS) }
}
