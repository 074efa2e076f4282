//! Makes labels differ from each other.

use foldhash::HashMap;

/// The labels given out so far, each with the last number that was added to it.
#[derive(Default)]
pub(super) struct Distinct(HashMap<String, usize>);

impl Distinct {
    /// The label itself the first time, and then `label (2)`, `label (3)` and so on.
    pub fn claim(&mut self, label: &str) -> String {
        let mut name = label.to_owned();
        while self.0.contains_key(&name) {
            let count = self.0.entry(label.to_owned()).or_default();
            *count += 1;
            name = format!("{label} ({count})");
        }
        self.0.insert(name.clone(), 1);
        name
    }

    /// As [`claim`](Self::claim), but a blank label becomes `prefix` and its number.
    pub fn claim_or(&mut self, label: &str, prefix: &str, number: u64) -> String {
        if label.trim().is_empty() {
            self.claim(&format!("{prefix}{number}"))
        } else {
            self.claim(label)
        }
    }

    pub fn all(labels: &[impl AsRef<str>], prefix: &str) -> Vec<String> {
        let mut distinct = Distinct::default();
        labels
            .iter()
            .zip(1..)
            .map(|(label, number)| distinct.claim_or(label.as_ref(), prefix, number))
            .collect()
    }
}
