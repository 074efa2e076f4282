//! One module for each job.

pub mod audit;
pub mod check;
pub mod circuit;
pub mod export;
pub mod gallery;
pub mod list;
pub mod machine;
pub mod matches;
pub mod new;
pub mod odds;
pub mod outline;
pub mod play;
pub mod run;
pub mod simulate;
pub mod solve;
pub mod sweep;
pub mod tune;
