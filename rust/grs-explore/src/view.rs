//! Shows the reports of several folders in the editor.

use grs_studio::view::{Link, Listing, Mark, Paragraph, Row, Tone};
use grs_studio::wording::{counted, sentence, with_code, with_quotes};
use serde::Serialize;

use crate::{Finding, Report};

const UNDECIDED_SHOWN: usize = 3;
const STEPS_SHOWN: usize = 200;

/// Each folder with its report, or with the reason why it has none.
#[derive(Default)]
pub struct Reports(pub Vec<(String, Result<Report, String>)>);

#[derive(Serialize)]
pub struct Detail {
    pub paragraphs: Vec<Paragraph>,
    pub cell: Link,
    pub has_steps: bool,
}

impl Reports {
    fn findings(&self) -> impl Iterator<Item = (&str, &Finding)> {
        let reports =
            self.0.iter().filter_map(|(folder, report)| Some((folder, report.as_ref().ok()?)));
        reports.flat_map(|(folder, report)| {
            report.findings.iter().map(move |it| (folder.as_str(), it))
        })
    }

    /// Returns the finding with a row's key, and its folder.
    pub fn finding(&self, key: usize) -> Option<(&str, &Finding)> {
        self.findings().nth(key)
    }

    pub fn headline(&self) -> Vec<Paragraph> {
        let mut paragraphs = Vec::new();
        for (folder, report) in &self.0 {
            let summary = match report {
                Ok(report) if report.findings.is_empty() && report.complete => {
                    Tone::Good.of(report.summary())
                }
                Ok(report) => Tone::Strong.of(report.summary()),
                Err(why) => Tone::Bad.of(with_quotes(&sentence(why))),
            };
            paragraphs.push(Paragraph::of([Tone::Faint.of(format!("{folder}   ")), summary]));
            for (report, warning) in report.iter().filter_map(|it| Some((it, it.warning()?))) {
                paragraphs.push(Paragraph::from(Tone::Doubtful.of(warning)).indented());
                let open = report.undecided.iter().take(UNDECIDED_SHOWN);
                paragraphs.extend(
                    open.map(|it| Paragraph::of(with_code(it, Tone::Faint)).indented().indented()),
                );
            }
        }
        paragraphs
    }

    pub fn list(&self, limit: usize) -> Listing {
        Listing::of(self.findings().enumerate(), limit, |(key, (_, finding))| {
            let cells = [
                Tone::Plain.of(with_quotes(&sentence(&finding.message))),
                Tone::Faint.of(&finding.location),
                Tone::Faint.of(counted(finding.steps.len(), "step")),
                Tone::Faint.of(finding.code.as_str()),
            ];
            Row::new(key, Mark::Warning, cells)
        })
    }

    pub fn detail(&self, key: usize) -> Option<Detail> {
        let (folder, finding) = self.finding(key)?;
        let cell = |at: &grs_import::Location, column: &str| {
            let (sheet, column) = (grs_import::sheet_title(&at.file, &at.tab), column.to_owned());
            Link::Row { folder: folder.to_owned(), sheet, row: at.row, column }
        };
        let mut paragraphs =
            vec![Paragraph::of(with_code(&sentence(&finding.message), Tone::Strong))];
        let cause = finding
            .cause
            .iter()
            .map(|it| [Tone::Plain.of("The cause is at "), Tone::Faint.of(it).to(cell(it, ""))]);
        paragraphs.extend(cause.map(Paragraph::of));
        for (index, step) in finding.steps.iter().enumerate().take(STEPS_SHOWN) {
            paragraphs.extend(
                (finding.loop_start == Some(index))
                    .then(|| Tone::Doubtful.of("Again and again:").into()),
            );
            paragraphs.push(
                Paragraph::of([Tone::Faint.of(format!("{}.  ", index + 1)), Tone::Plain.of(step)])
                    .indented(),
            );
        }
        paragraphs.push(Paragraph::of(with_code(&sentence(&finding.help), Tone::Plain)).apart());
        let advice = format!(
            "If this is intended, write `{}` in an `allow` column on this row.",
            finding.code.as_str()
        );
        paragraphs.push(Paragraph::of(with_code(&advice, Tone::Faint)));
        Some(Detail {
            paragraphs,
            cell: cell(&finding.location, &finding.column),
            has_steps: !finding.steps.is_empty(),
        })
    }
}
