//! Prints a command's result. All output passes through here, so that control characters in a
//! writer's text cannot act on the terminal.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use grs_import::{Diagnostic, Plain};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::failure::{self, Failure};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

pub trait Report: Serialize {
    fn write(&self, page: &mut Page);

    fn is_success(&self) -> bool {
        true
    }
}

/// Text for a terminal. Its colours are dropped wherever they would not show.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn styled(&mut self, style: Style, text: impl Display) {
        _ = writeln!(self.0, "{style}{}{style:#}", Plain(&text.to_string()));
    }

    pub fn line(&mut self, text: impl Display) {
        self.styled(PLAIN, text);
    }

    /// Adds a line with a blank line above it, unless it is the first.
    pub fn heading(&mut self, style: Style, text: impl Display) {
        if !self.0.is_empty() {
            self.line("");
        }
        self.styled(style, text);
    }

    /// Adds a heading with a count and a line for each item, if there are any.
    pub fn list(&mut self, style: Style, title: &str, items: &[impl Display]) {
        if !items.is_empty() {
            self.heading(style, format!("{title}: {}", items.len()));
        }
        items.iter().for_each(|item| self.line(format!("  {item}")));
    }

    pub fn diagnostics<'a>(&mut self, diagnostics: impl IntoIterator<Item = &'a Diagnostic>) {
        for diagnostic in diagnostics {
            let text = diagnostic.to_string();
            let mut lines = text.lines();
            let style = if diagnostic.is_error() { BAD } else { DOUBTFUL };
            self.heading(style, lines.next().unwrap_or_default());
            lines.for_each(|line| self.line(line));
        }
    }
}

/// Returns a progress bar, which is drawn only on a terminal.
pub fn progress_bar(length: usize, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {unit}"));
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Returns a count with its noun, as in `1 rule` or `2 rules`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn print_result(result: Result<impl Report, Failure>, format: Format) -> ExitCode {
    let mut page = Page::default();
    let printed = match (&result, format) {
        (Ok(report), Format::Json) => print_json(report),
        (Err(failure), Format::Json) => print_json(&failure::to_json(failure)),
        (Ok(report), Format::Text) => {
            report.write(&mut page);
            anstream::stdout().write_all(page.0.as_bytes())
        }
        (Err(failure), Format::Text) => {
            if let Failure::SheetErrors(errors) = failure {
                page.diagnostics(errors);
            }
            page.heading(BAD, format!("error: {failure}"));
            anstream::stderr().write_all(page.0.as_bytes())
        }
    };
    // A broken pipe is no error, since a reader such as `head` may stop early.
    if let Some(error) = printed.err().filter(|it| it.kind() != io::ErrorKind::BrokenPipe) {
        _ = writeln!(io::stderr(), "error: the output cannot be written: {error}");
        return ExitCode::FAILURE;
    }
    result.map_or_else(|it| failure::exit_code(&it), |report| u8::from(!report.is_success())).into()
}

fn print_json(value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut escaped = String::with_capacity(json.len() + 1);
    for character in json.chars().chain(['\n']) {
        // JSON itself escapes only the lower control characters.
        match character {
            '\u{7f}'..='\u{9f}' => _ = write!(escaped, "\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    io::stdout().write_all(escaped.as_bytes())
}
