//! Judges what Godot printed. Its exit code is 0 even after script errors, panics and leaks.

use anyhow::{Result, ensure};

/// A test prints this, then part of an error or a warning that it is about to cause.
const EXPECTATION: &str = "EXPECT: ";
/// A test prints this, then part of a message of Godot's own that may or may not come.
const ALLOWANCE: &str = "ALLOW: ";
const COMPLAINTS: [&str; 5] =
    ["ERROR:", "WARNING:", "SCRIPT ERROR:", "USER ERROR:", "USER WARNING:"];
const ALARMS: [&str; 4] = ["panicked at", "[panic", "Leaked instance", "handle_crash"];

pub struct Transcript {
    pub text: String,
    pub exited_well: bool,
}

impl Transcript {
    pub fn new(exited_well: bool, raw: &str) -> Self {
        // Colour codes run from ESC to `m`.
        let raw = raw.replace("\r\n", "\n");
        let mut pieces = raw.split('\u{1b}');
        let start = pieces.next().unwrap_or_default().to_owned();
        let text = pieces.fold(start, |text, it| text + it.split_once('m').map_or(it, |it| it.1));
        Self { text, exited_well }
    }

    /// Returns every error, warning, panic or leak that no test announced, and every one that was
    /// announced but never came.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        // Each announced message is kept with whether it must come.
        let mut expected: Vec<(&str, bool)> = Vec::new();
        for line in self.text.lines().map(str::trim) {
            if let Some(part) = line.strip_prefix(EXPECTATION) {
                expected.push((part, true));
            } else if let Some(part) = line.strip_prefix(ALLOWANCE) {
                expected.push((part, false));
            } else if ALARMS.iter().any(|alarm| line.contains(alarm)) {
                faults.push(line.to_owned());
            } else if COMPLAINTS.iter().any(|start| line.starts_with(start)) {
                match expected.iter().position(|(part, _)| line.contains(part)) {
                    Some(index) => _ = expected.remove(index),
                    None => faults.push(line.to_owned()),
                }
            }
        }
        let missing = expected.iter().filter(|&&(_, must_come)| must_come);
        faults.extend(missing.map(|(part, _)| format!("expected, but never printed: {part}")));
        faults.extend((!self.exited_well).then(|| "Godot exited with an error".to_owned()));
        faults
    }

    pub fn clean(self) -> Result<Self> {
        self.clean_but_for(None)
    }

    /// Fails on any fault, except those that begin with `start`.
    pub fn clean_but_for(self, start: Option<&str>) -> Result<Self> {
        let mut faults = self.faults();
        faults.retain(|fault| start.is_none_or(|start| !fault.starts_with(start)));
        ensure!(faults.is_empty(), "{}\nGodot's run had faults:\n{}", self.text, faults.join("\n"));
        Ok(self)
    }

    /// Returns how many tests passed. Fails unless the run was clean and had some tests.
    pub fn passed_tests(self) -> Result<u32> {
        let text = self.clean()?.text;
        let passed = |line: &str| line.strip_suffix(" passed, 0 failed")?.parse().ok();
        let count = text.lines().find_map(passed).unwrap_or(0);
        ensure!(count > 0, "{text}\nGodot ran no test, or some failed");
        Ok(count)
    }
}
