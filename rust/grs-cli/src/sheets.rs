//! Opens the sheets that a command is pointed at.

use std::path::Path;
use std::sync::OnceLock;

use grs_import::Folder;
pub use grs_release::SheetFolder;

use crate::failure::Failure;

pub const PATH_HELP: &str =
    "The folder of sheets. A CSV file stands for its folder, and a workbook for itself alone";

/// The value of `--language`, which every command takes.
pub static LANGUAGE: OnceLock<String> = OnceLock::new();

pub fn open(path: &Path) -> Result<SheetFolder, Failure> {
    let mut sheets = SheetFolder::at(path)?;
    sheets.language = LANGUAGE.get().cloned();
    grs_studio::source_language::set(sheets.source_language());
    Ok(sheets)
}

/// Parses a locale such as `pl` or `pt_BR`.
pub fn locale(text: &str) -> Result<String, String> {
    let locale = text.trim().replace('-', "_");
    let language = grs_core::locale::language_of(&locale);
    let is_sound = (2..=3).contains(&language.len())
        && language.bytes().all(|it| it.is_ascii_alphabetic())
        && locale.bytes().all(|it| it.is_ascii_alphanumeric() || b"_@".contains(&it));
    match is_sound {
        true => Ok(language.to_ascii_lowercase() + &locale[language.len()..]),
        false => Err("write a language's code, such as pl or pt_BR".to_owned()),
    }
}
