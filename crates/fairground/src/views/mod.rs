//! TEMPORARY: the views that have not yet moved to their crate.

pub mod audit;
pub mod circuit;
pub mod matches;
#[allow(dead_code)]
pub mod odds;
pub mod panel;
pub mod play;
pub mod simulation;
pub mod strategy;
pub mod sweep;

pub use fairground_views::{chart, table};

pub fn number_json(number: &fairground_base::Number) -> serde_json::Value {
    serde_json::json!(number)
}
