//! Results as text, JSON and pictures. Nothing here prints, so the terminal and the web page share it.

pub mod audit;
pub mod chart;
pub mod circuit;
pub mod explain;
pub mod matches;
pub mod number;
pub mod odds;
pub mod panel;
pub mod play;
pub mod simulation;
pub mod strategy;
pub mod sweep;
pub mod table;
