//! What can be asked of the server: one module for each task.

mod audit;
mod bars;
mod gallery;
mod game;
mod machine;
mod odds;
mod play;
mod simulate;
mod solve;
mod sweep;

use fairground_solve::Number;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::job::{Job, STACK_BYTES};
use crate::failure::{Failure, Outcome};
use crate::views::number;

pub type Task = fn(&Job, Json) -> Outcome<Json>;

pub fn task(name: &str) -> Option<Task> {
    Some(match name {
        "gallery" => gallery::list,
        "rules" => gallery::rules,
        "outline" => game::outline,
        "solve" => solve::solve,
        "odds" => odds::odds,
        "values" => bars::every_value,
        "sweep" => sweep::sweep,
        "simulate" => simulate::simulate,
        "play" => play::open,
        "machine" => machine::open,
        "audit" => audit::audit,
        _ => return None,
    })
}

/// What a result is made for.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    /// What the command prints with `--json`.
    #[default]
    Json,
    Csv,
    Svg,
    /// What the page draws.
    Page,
}

fn parse<T: DeserializeOwned>(request: &Json) -> Outcome<T> {
    T::deserialize(request).map_err(|error| Failure::bad_input(format!("bad request: {error}")))
}

/// Runs work that spreads over the cores. In a shared pool, long work would hold up all the rest.
fn in_own_pool<T: Send>(work: impl FnOnce() -> Outcome<T> + Send) -> Outcome<T> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    pool.map_err(|error| Failure::bad_input(format!("cannot start threads: {error}")))?
        .install(work)
}

/// A number as the page needs it: a float to draw, and in words with all that is known.
fn figure(number: &Number) -> Json {
    json!({"approx": number.to_f64(), "text": number::text(number), "error": number.error()})
}
