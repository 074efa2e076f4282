//! The audit of a machine, or of firmware that comes with the request.

use std::sync::Arc;

use fairground_audit::{Effort, Expected, Settings};
use fairground_avr::Pin;
use fairground_base::Diagnostic;
use fairground_machine::{Blueprint, File};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Format, in_own_pool, parse};
use crate::failure::Outcome;
use crate::views::audit::Audit;
use crate::web::job::Job;
use crate::{machines, views};

#[derive(Deserialize)]
struct Request {
    name: String,
    #[serde(default)]
    set: Vec<String>,
    upload: Option<Upload>,
    effort: Option<String>,
    seed: Option<u64>,
    #[serde(default)]
    format: Format,
}

#[derive(Deserialize)]
struct Upload {
    hex: String,
    button: String,
    expect: String,
}

pub fn audit(job: &Job, request: Json) -> Outcome<Json> {
    let request: Request = parse(&request)?;
    let (settings, blueprint) = (request.settings()?, request.blueprint(job)?);
    let blueprint = blueprint.run_while(Arc::new(job.listener()));
    let progress = |stage: &str, done| job.progress(stage, done);
    let report = in_own_pool(|| fairground_audit::audit(&blueprint, &settings, &progress))?;

    let upload = request.upload.as_ref();
    let asked = views::audit::Request {
        target: request.name.clone(),
        button: upload.map(Upload::pin).transpose()?,
        expect: upload.map(|upload| upload.expect.clone()),
        column: None,
        set: request.set.clone(),
        settings,
    };
    let audit = Audit { request: asked, blueprint: Some(blueprint), report };
    match request.format {
        Format::Json => Ok(audit.json()),
        Format::Page => Ok(json!({"verdict": audit.report.verdict.name(), "page": audit.html()})),
        Format::Csv | Format::Svg => Err(Diagnostic::error("an audit comes as `json` or `page`")),
    }
}

impl Upload {
    fn pin(&self) -> Outcome<Pin> {
        self.button.trim().parse::<Pin>().map_err(|error| Diagnostic::error(error.to_string()))
    }
}

impl Request {
    fn settings(&self) -> Outcome<Settings> {
        let mut settings = Settings::default();
        settings.seed = self.seed.unwrap_or(settings.seed);
        if let Some(name) = &self.effort {
            let effort = Effort::ALL.into_iter().find(|effort| effort.name() == name);
            settings.effort =
                effort.ok_or_else(|| Diagnostic::error("the effort is low, normal or high"))?;
        }
        Ok(settings)
    }

    fn blueprint(&self, job: &Job) -> Outcome<Blueprint> {
        let Some(upload @ Upload { hex, expect, .. }) = &self.upload else {
            let folder = &job.server.folder;
            let asked = folder.machine(&self.name, &self.set)?.audit_settings().to_vec();
            return folder.machine(&self.name, &[asked, self.set.clone()].concat());
        };
        if expect.trim().is_empty() {
            return Err(Diagnostic::error("the expected odds are missing").hint("write `d6`, say"));
        }
        Expected::check_wording(expect)?;
        let firmware = File { name: self.name.clone(), bytes: hex.clone().into_bytes() };
        machines::sketch_of(firmware, upload.pin()?, expect, &self.set)
    }
}
