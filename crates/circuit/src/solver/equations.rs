//! The slots that both solvers share: fixed entries, contacts and tracks.

use fairground_base::Diagnostic;

use super::sparse::{Pattern, Unsolvable};
use crate::discrete::Discrete;
use crate::network::{Entry, Network, Unknown};

/// The four slots of a current between two nets that depends on the voltage between two others.
#[derive(Clone, Copy)]
pub struct Stamp([usize; 4]);

impl Stamp {
    pub fn new(
        pattern: &mut Pattern,
        [from, to]: [Unknown; 2],
        [plus, minus]: [Unknown; 2],
    ) -> Self {
        let corners = [(from, plus), (to, minus), (from, minus), (to, plus)];
        Stamp(corners.map(|(row, column)| pattern.slot(row, column)))
    }

    pub fn add(&self, values: &mut [f64], slope: f64) {
        values[self.0[0]] += slope;
        values[self.0[1]] += slope;
        values[self.0[2]] -= slope;
        values[self.0[3]] -= slope;
    }
}

pub struct Equations {
    pub pattern: Pattern,
    fixed: Vec<(usize, f64)>,
    contacts: Vec<Stamp>,
    tracks: Vec<Stamp>,
}

impl Equations {
    /// The network's resistive part, with some more constant entries.
    pub fn new(network: &Network, more: &[Entry]) -> Equations {
        let mut pattern = Pattern::new(network.unknowns.len());
        let entries = network.entries.iter().chain(more);
        let fixed = entries.map(|at| (pattern.slot(at.row, at.column), at.value)).collect();
        let mut stamp = |ends| Stamp::new(&mut pattern, ends, ends);
        let contacts = network.contacts.iter().map(|contact| stamp(contact.ends)).collect();
        let tracks = network.tracks.iter().map(|track| stamp(track.ends)).collect();
        Equations { pattern, fixed, contacts, tracks }
    }

    /// The matrix, and the contacts' share of the right-hand side.
    pub fn fill(&self, network: &Network, discrete: &Discrete) -> (Vec<f64>, Vec<f64>) {
        let mut values = vec![0.0; self.pattern.slot_count()];
        let mut right = vec![0.0; network.unknowns.len()];
        for &(slot, value) in &self.fixed {
            values[slot] += value;
        }
        for ((contact, stamp), &closed) in
            network.contacts.iter().zip(&self.contacts).zip(&discrete.closed)
        {
            stamp.add(&mut values, if closed { contact.closed } else { contact.open });
            if closed {
                // The two lines meet at the knee, so a diode's current has no jump.
                let offset = (contact.closed - contact.open) * contact.drop;
                right[contact.ends[0]] += offset;
                right[contact.ends[1]] -= offset;
            }
        }
        for (track, stamp) in network.tracks.iter().zip(&self.tracks) {
            stamp.add(&mut values, discrete.track_conductance(track));
        }
        (values, right)
    }
}

impl Unsolvable {
    pub fn explain(&self, network: &Network) -> Diagnostic {
        match *self {
            Unsolvable::Singular(unknown) => {
                let name = &network.unknowns[unknown].0;
                Diagnostic::error(format!(
                    "the circuit has no single solution: nothing determines {name}"
                ))
                .hint("look for sources that contradict each other, or values that cancel")
            }
            Unsolvable::TooDense => Diagnostic::limit(format!(
                "the circuit is too densely connected: one solution may take {} multiplications",
                crate::limits::FACTOR_WORK
            )),
        }
    }
}
