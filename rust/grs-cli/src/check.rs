//! `grs check` lists the errors and warnings in the sheets.

use std::collections::BTreeMap;
use std::path::PathBuf;

use grs_import::{Code, Diagnostic};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{BAD, DOUBTFUL, GOOD, Page, Report, counted};
use crate::sheets::{self, PATH_HELP};

/// With more diagnostics than this, the output ends with a count for each code.
const COUNT_BY_CODE_ABOVE: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(default_value = ".", value_name = "FOLDER", help = PATH_HELP)]
    sheets: PathBuf,
    /// Leave out the warnings with this code, which a warning shows in square brackets
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = warning)]
    allow: Vec<Code>,
    /// Fail if there are warnings, and not only if there are errors
    #[arg(long)]
    strict: bool,
}

fn warning(text: &str) -> Result<Code, String> {
    Code::parse(text).filter(|&code| Code::warnings().any(|it| it == code)).ok_or_else(|| {
        let codes: Vec<&str> = Code::warnings().map(Code::as_str).collect();
        format!("the warning codes are {}", codes.join(", "))
    })
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Checked {
    diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    strict: bool,
    /// The number of rules and the number of responses, or `None` if the sheets have errors.
    #[serde(skip)]
    counts: Option<(usize, usize)>,
    #[serde(skip)]
    passed_over: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<Checked, Failure> {
    let mut compiled = grs_import::compile(&sheets::open(&arguments.sheets)?);
    compiled.diagnostics.retain(|it| !arguments.allow.contains(&it.code));
    let counts = compiled.database.as_ref().map(|database| {
        (database.rule_count(), database.groups.iter().map(|group| group.lines.len()).sum())
    });
    // The process is about to end, which frees these far quicker than dropping their parts.
    std::mem::forget((compiled.database, compiled.sources));
    let (diagnostics, passed_over) = (compiled.diagnostics, compiled.passed_over);
    Ok(Checked { diagnostics, strict: arguments.strict, counts, passed_over })
}

impl Report for Checked {
    fn write(&self, page: &mut Page) {
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.diagnostics.iter().partition(|it| it.is_error());
        // Errors are printed last, so that they stay on screen.
        page.diagnostics(warnings.iter().chain(&errors).copied());
        let warned = counted(warnings.len(), "warning");
        match self.counts {
            None => page.heading(BAD, format!("{}, {warned}", counted(errors.len(), "error"))),
            Some((rules, responses)) => page.heading(
                if warnings.is_empty() { GOOD } else { DOUBTFUL },
                format!(
                    "No errors, {warned}, in {} and {}",
                    counted(rules, "rule"),
                    counted(responses, "response")
                ),
            ),
        }
        if !self.passed_over.is_empty() {
            page.line(format!("Not read as sheets: {}", self.passed_over.join(", ")));
        }
        if self.diagnostics.len() > COUNT_BY_CODE_ABOVE {
            let mut by_code: BTreeMap<&str, usize> = BTreeMap::new();
            self.diagnostics
                .iter()
                .for_each(|it| *by_code.entry(it.code.as_str()).or_default() += 1);
            by_code.iter().for_each(|(code, count)| page.line(format!("{count:>7}  {code}")));
        }
    }

    fn is_success(&self) -> bool {
        !self.diagnostics.iter().any(|it| it.is_error() || self.strict)
    }
}
