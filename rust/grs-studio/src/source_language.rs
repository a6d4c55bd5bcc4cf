//! The language of the sheets that the tools show, whose plural rules their previews follow. A process
//! works on one project at a time.

use std::sync::{Mutex, PoisonError};

use grs_core::template::{self, Wording};
use grs_core::{Name, Value, locale};

static LANGUAGE: Mutex<Option<String>> = Mutex::new(None);

pub fn set(language: String) {
    *LANGUAGE.lock().unwrap_or_else(PoisonError::into_inner) = Some(language);
}

pub fn get() -> String {
    let language = LANGUAGE.lock().unwrap_or_else(PoisonError::into_inner).clone();
    language.unwrap_or_else(|| locale::DEFAULT.to_owned())
}

/// Fills in a text of the sheets.
pub fn fill<'v>(text: &str, value_of: impl Fn(&Name) -> Option<&'v Value>) -> String {
    template::fill_in(text, Wording::of(&get()), value_of).text
}
