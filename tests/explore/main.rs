//! Tests what `grs explore` finds, without the command.
#![cfg(test)]

mod exhaustive;
mod properties;
mod reach;
mod rewards;
mod softlocks;
mod stories;

use std::sync::Arc;

use grs_explore::{Progress, Report, Settings};

#[track_caller]
fn explore_with(sheets: &str, settings: &Settings) -> Report {
    let compiled = grs_tests::compile(sheets);
    let database = compiled.database.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
    grs_explore::explore(&Arc::new(database), &compiled.sources, settings, &Progress::default())
        .unwrap()
}

/// Describes each finding as `code file row: step, step`, with `|` before a loop.
fn described(report: &Report) -> Vec<String> {
    let describe = |finding: &grs_explore::Finding| {
        let steps = finding.steps.iter().enumerate().map(|(index, step)| {
            format!("{}{step}", if finding.loop_start == Some(index) { "| " } else { "" })
        });
        let (code, steps) = (finding.code.as_str(), Vec::from_iter(steps).join(", "));
        format!("{code} {}: {steps}", finding.location).trim_end().to_owned()
    };
    report.findings.iter().map(describe).collect()
}

/// Explores the sheets to the end, and describes the findings.
#[track_caller]
fn findings(sheets: &str) -> Vec<String> {
    let report = explore_with(sheets, &Settings::default());
    assert!(report.complete, "{:?}", report.undecided);
    described(&report)
}
