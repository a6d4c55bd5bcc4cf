//! Locales as Godot writes them, such as `pt_BR`.

/// The language of a project's sheets, unless its setting `grs/source_language` names another.
pub const DEFAULT: &str = "en";

/// Returns the part of a locale that names its language.
pub fn language_of(locale: &str) -> &str {
    locale.split(['_', '-', '@', '.']).next().unwrap_or_default()
}

pub fn share_language(one: &str, other: &str) -> bool {
    language_of(one).eq_ignore_ascii_case(language_of(other))
}
