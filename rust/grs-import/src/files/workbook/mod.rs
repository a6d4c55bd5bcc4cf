//! From an `.xlsx` or `.ods` file to a table for each tab.

mod archive;
mod ods;
mod tabs;
mod xlsx;

use std::fmt::Display;

use super::table::{Depth, Table};
use crate::diagnostic::{Code, Fault, Plain};
use tabs::Tabs;

/// What is inside decides the kind, since people rename files.
pub(super) fn read(file_name: &str, bytes: &[u8], depth: Depth) -> Result<Vec<Table>, Fault> {
    let mut archive = archive::open(bytes)?;
    let mut tabs = Tabs::new(super::stem(file_name), depth);
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(content, &mut tabs)?,
        Err(_) => xlsx::read(bytes, &mut tabs)?,
    }
    Ok(tabs.finish())
}

fn damaged(detail: impl Display) -> Fault {
    let detail: String = detail.to_string().chars().take(120).collect();
    Fault::new(Code::BadWorkbook, format!("this workbook is damaged ({})", Plain(&detail)))
        .help("open it in a spreadsheet program, and save it again")
}

/// With the 15 digits that a spreadsheet shows, so that 0.07 times 100 is 7.
fn number_text(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

fn percent_text(fraction: f64) -> String {
    number_text(fraction * 100.0) + "%"
}
