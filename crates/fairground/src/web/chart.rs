//! The task that draws the page's charts.

use fairground_base::Diagnostic;
use fairground_views::chart::Request;
use serde_json::Value as Json;

use super::job::Job;

pub fn draw(_: &Job, request: Json) -> Result<Json, Diagnostic> {
    let request: Request = serde_json::from_value(request)
        .map_err(|error| Diagnostic::error(format!("bad request: {error}")))?;
    Ok(serde_json::to_value(request.draw()?).expect("every key of a drawing is text"))
}
