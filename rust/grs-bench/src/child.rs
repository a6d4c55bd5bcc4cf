//! Times a run of `grs check`, and finds its peak memory.
//!
//! A process inherits its parent's peak memory, so a fresh copy of this program starts `grs`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xtask::process::stdout;

const FOLDER_VARIABLE: &str = "GRS_BENCH_MEASURE";

#[derive(Deserialize, Serialize)]
pub struct Run {
    pub seconds: f64,
    /// The peak memory, or `None` on Windows.
    megabytes: Option<f64>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Deserialize, Serialize)]
pub struct Diagnostic {
    pub severity: String,
    pub code: String,
}

impl Run {
    pub fn memory(&self) -> String {
        self.megabytes.map_or("?".into(), |it| format!("{it:.0} MB"))
    }
}

/// Runs `grs check` three times, and returns the quickest run.
pub fn check(folder: &Path) -> Result<Run> {
    let run = |_| {
        let json = stdout(Command::new(std::env::current_exe()?).env(FOLDER_VARIABLE, folder))?;
        Ok(serde_json::from_str(&json)?)
    };
    let runs = (0..3).map(run).collect::<Result<Vec<Run>>>()?;
    runs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).context("nothing ran")
}

pub fn is_measuring() -> bool {
    std::env::var_os(FOLDER_VARIABLE).is_some()
}

pub fn measure_and_print() -> Result<()> {
    let grs = std::env::current_exe()?.with_file_name("grs");
    let mut command = Command::new(&grs);
    command.args(["check", "--format=json"]).args(std::env::var_os(FOLDER_VARIABLE));
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {}", grs.display()))?;
    let seconds = start.elapsed().as_secs_f64();
    let diagnostics = serde_json::from_slice(&output.stdout).context(output.status)?;
    println!(
        "{}",
        serde_json::to_string(&Run { seconds, megabytes: peak_megabytes(), diagnostics })?
    );
    Ok(())
}

#[cfg(unix)]
fn peak_megabytes() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    let bytes_per_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Some(getrusage(UsageWho::RUSAGE_CHILDREN).ok()?.max_rss() as f64 * bytes_per_unit / 1e6)
}

#[cfg(not(unix))]
fn peak_megabytes() -> Option<f64> {
    None
}
