//! What the options of one choice are worth.

use fairground_base::Number;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Worth {
    /// In the order offered.
    pub options: Vec<Appraisal>,
    /// The index of the first that wins most; `null` if no value is defined.
    pub best: Option<usize>,
    /// Whether the values are for the whole round, as with secrets, or from here on.
    pub is_for_the_round: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Appraisal {
    /// As the rules write it.
    pub option: String,
    /// How often best play takes it.
    pub probability: Number,
    /// What it wins on average.
    pub value: Number,
    /// What it gives away beside the best.
    pub cost: Number,
}

impl Worth {
    /// `played` has each option with its probability. `values` may be empty.
    pub(crate) fn new(played: Vec<(String, Number)>, values: &[Number], is_hidden: bool) -> Self {
        let defined = (0..values.len()).rev().filter(|&at| values[at] != Number::Undefined);
        let best = defined.max_by(|&a, &b| match (values[a].exact(), values[b].exact()) {
            (Some(a), Some(b)) => a.cmp(b),
            _ => values[a].to_f64().total_cmp(&values[b].to_f64()),
        });
        let options = played.into_iter().enumerate().map(|(at, (option, probability))| {
            let value = values.get(at).cloned().unwrap_or(Number::Undefined);
            let cost = match best {
                // The errors cancel, since they are of the same option.
                Some(best) if best == at => Number::ZERO,
                Some(best) => &values[best] - &value,
                None => Number::Undefined,
            };
            Appraisal { option, probability, value, cost }
        });
        Worth { options: options.collect(), best, is_for_the_round: is_hidden }
    }
}
