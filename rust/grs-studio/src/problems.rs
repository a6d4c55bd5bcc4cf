//! The Problems view lists the errors and warnings of every folder.

use std::collections::BTreeMap;

use grs_import::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::project::Project;
use crate::view::{Listing, Mark, Paragraph, Row, Span, Tone, Words};
use crate::wording::{sentence, with_code, with_quotes};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Problem {
    pub folder: String,
    pub is_error: bool,
    pub code: String,
    pub cause: String,
    pub help: Option<String>,
    /// The file's name or the tab's title. It is empty for a problem of the whole folder.
    pub sheet: String,
    pub row: u32,
    pub column: String,
    pub subject: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub hides_errors: bool,
    pub hides_warnings: bool,
    /// The code of the problems to show, or empty to show all.
    pub code: String,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Detail {
    pub paragraphs: Vec<Paragraph>,
    pub tone: Tone,
    pub folder: String,
    pub sheet: String,
    pub row: u32,
    pub column: String,
}

impl Problem {
    pub(crate) fn of(folder: &str, diagnostic: &Diagnostic) -> Self {
        let file_name = diagnostic.file.strip_prefix(folder).unwrap_or(&diagnostic.file);
        let (cause, help) = diagnostic.cause_and_help();
        Self {
            folder: folder.to_owned(),
            is_error: diagnostic.is_error(),
            code: diagnostic.code.as_str().to_owned(),
            cause: cause.to_owned(),
            help: help.map(str::to_owned),
            sheet: grs_import::sheet_title(file_name.trim_start_matches('/'), &diagnostic.tab),
            row: diagnostic.row,
            column: diagnostic.column.clone(),
            subject: diagnostic.subject().map(str::to_owned),
        }
    }

    fn cells(&self) -> [Span; 4] {
        let folder = self.folder.strip_prefix("res://").unwrap_or(&self.folder);
        let path = [folder, &self.sheet].join("/");
        let cell = match (self.row, self.column.as_str()) {
            (0, _) => String::new(),
            (row, "") => format!("row {row}"),
            (row, column) => format!("{column}{row}"),
        };
        let cause = Tone::Plain.of(with_quotes(&sentence(&self.cause)));
        [
            cause,
            Tone::Faint.of(path.trim_matches('/')),
            Tone::Faint.of(cell),
            Tone::Faint.of(&self.code),
        ]
    }

    fn passes(&self, filter: &Filter, words: &Words) -> bool {
        let is_hidden = if self.is_error { filter.hides_errors } else { filter.hides_warnings };
        let has_words = || {
            let unlisted = self.subject.iter().chain(&self.help).map(|it| Tone::Plain.of(it));
            words.are_in_cells(&self.cells().into_iter().chain(unlisted).collect::<Vec<_>>())
        };
        !is_hidden
            && (filter.code.is_empty() || filter.code == self.code)
            && (words.is_empty() || has_words())
    }
}

/// Lists the problems, errors first. Pass a row's key to [`detail`] to get more about it.
pub fn list(project: &Project, filter: &Filter, limit: usize) -> Listing {
    let (words, all) = (Words::new(&filter.text), project.problems().enumerate());
    let ordered =
        all.clone().filter(|(_, it)| it.is_error).chain(all.filter(|(_, it)| !it.is_error));
    Listing::of(ordered.filter(|(_, it)| it.passes(filter, &words)), limit, |(key, problem)| {
        Row::new(key, if problem.is_error { Mark::Error } else { Mark::Warning }, problem.cells())
    })
}

/// Counts the problems that have each code.
pub fn codes(project: &Project) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    project.problems().for_each(|problem| *counts.entry(&*problem.code).or_default() += 1);
    counts
}

pub fn detail(project: &Project, key: usize) -> Option<Detail> {
    let problem = project.problems().nth(key)?;
    let (tone, severity) =
        if problem.is_error { (Tone::Bad, "Error") } else { (Tone::Doubtful, "Warning") };
    let subject = problem.subject.as_ref().map(|it| format!(" in the {it}")).unwrap_or_default();
    let mut first = with_code(&format!("{severity}{subject}: "), tone);
    first.extend(with_code(&sentence(&problem.cause), Tone::Plain));
    let mut paragraphs = vec![Paragraph::of(first)];
    paragraphs
        .extend(problem.help.iter().map(|it| Paragraph::of(with_code(&sentence(it), Tone::Plain))));
    if !problem.is_error && problem.row > 0 {
        let advice = format!(
            "If this is intended, write `{}` in an `allow` column on this row.",
            problem.code
        );
        paragraphs.push(Paragraph::of(with_code(&advice, Tone::Faint)));
    }
    let Problem { folder, sheet, row, column, .. } = problem.clone();
    Some(Detail { paragraphs, tone, folder, sheet, row, column })
}
