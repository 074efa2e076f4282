//! The statistics of a machine's audit, on outcomes that are made up. For `examples/calibrate.rs`.

use crate::sample::Sample;
use crate::settings::{LANES, alarms};
use crate::{Expected, Kind, Report, Settings, bias, dependence};

/// Checks bias and dependence with the lanes, looks and stopping rule that a machine gets.
/// `draw` gives the position of a value in `expected`.
pub fn audit_stream(
    expected: &Expected,
    settings: &Settings,
    mut draw: impl FnMut() -> u32,
) -> Report {
    let (plan, mut report) = (settings.effort.plan(), Report::new());
    let mut sample = Sample::new("outcome", expected);
    sample.runs.resize(LANES, vec![]);
    for &rounds in plan.looks {
        for run in &mut sample.runs {
            run.resize_with(rounds / LANES, || {
                let code = draw();
                sample.counts[code as usize] += 1;
                code
            });
        }
        report.findings.extend(bias::check(&sample, alarms(Kind::Bias) * plan.look()));
        report.findings.extend(dependence::check(&sample, alarms(Kind::Dependence) * plan.look()));
        (report.shares, report.rounds) = (vec![sample.shares(plan.look())], rounds as u64);
        if plan.is_done(&report, rounds, settings.tolerance) {
            break;
        }
    }
    report.conclude(settings.tolerance, None);
    report
}
