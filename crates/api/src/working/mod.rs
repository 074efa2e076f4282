//! The working of a small game.

mod graph;

use fairground_lang::Program;

pub use graph::{Edge, Graph, Node, too_large};

pub struct Working {
    pub graph: Graph,
    pub program: Program,
    /// The reports to show, by their index.
    pub reports: Vec<usize>,
}
