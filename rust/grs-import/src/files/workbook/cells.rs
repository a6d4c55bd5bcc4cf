//! What the readers of both kinds of workbook say alike.

use std::fmt::Display;

use crate::diagnostic::{Code, Fault, Plain};

pub(super) fn damaged(detail: impl Display) -> Fault {
    let detail: String = detail.to_string().chars().take(120).collect();
    Fault::new(Code::BadWorkbook, format!("this workbook is damaged ({})", Plain(&detail)))
        .help("open it in a spreadsheet program, and save it again")
}

/// Writes a number with the 15 digits that a spreadsheet shows, so that 0.07 times 100 is 7.
pub(super) fn number_text(number: f64) -> String {
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

pub(super) fn percent_text(fraction: f64) -> String {
    number_text(fraction * 100.0) + "%"
}
