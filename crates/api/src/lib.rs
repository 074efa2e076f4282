//! Every job as one request, one result and one function. The faces are built on this alone.
//!
//! ```
//! use fairground_api::{Host, Rules, jobs::odds};
//!
//! let request = odds::Request { rules: Rules::named("2d6"), ..Default::default() };
//! let odds = odds::run(&request, Host::BARE)?;
//! assert_eq!(odds.reports["result"].mean.as_ref().map(|mean| mean.to_f64()), Some(7.0));
//! # Ok::<(), fairground_base::Diagnostic>(())
//! ```
//!
//! # Invariants
//!
//! - Nothing here touches a file, a clock or a terminal, except through its [`Host`].
//! - A result holds all that its views show. Its JSON is what `serde` derives, and a field's comment
//!   is its line in the reference.
//! - A message names a setting or a job only as a [`Mention`](fairground_base::Mention).
//!
//! # Code map
//!
//! | Module | Job |
//! |---|---|
//! | [`jobs`] | one module for each job: its `Request`, its result, and `run` |
//! | `host` | what a face lends to a job: files, progress, and its own words |
//! | [`built_in`] | the games and machines inside the library, and how a name leads to a file |
//! | [`game`], [`machines`] | what the jobs on games share, and those on machines |

pub mod built_in;
pub mod game;
mod host;
pub mod jobs;
pub mod machines;
pub mod working;

pub use game::{Effort, Rules};
pub use host::{Files, Found, Host};
