//! What a point or a comma between digits means, which depends on the file.

use grs_core::database::QUOTES;

use super::full_width;
use crate::diagnostic::{Code, Fault, Shown};

/// How a file writes fractions. A file separated by semicolons may use commas or points, and only
/// its other numbers can tell what `1.200` is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Decimals {
    /// A comma between digits is an error.
    #[default]
    OnlyPoints,
    /// The text is GRS's own, so it has only points, and no spreadsheet has changed it.
    Stored,
    /// Commas are allowed, and the file's fractions have commas.
    Commas,
    /// Commas are allowed, but the file's fractions have points.
    Points,
    /// Commas are allowed, and the file has fractions of both kinds, or none.
    Unsettled,
}

impl Decimals {
    /// Judges the cells of a file that is separated by semicolons.
    pub fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut has_commas, mut has_points) = (false, false);
        // A sum has its own way of writing numbers.
        let parts = cells.flat_map(|cell| cell.split(QUOTES).step_by(2));
        for unquoted in parts.flat_map(|part| part.split(['{', '}']).step_by(2)) {
            let is_of_word = |it: char| it.is_alphanumeric() || matches!(it, '.' | ',' | '_');
            for word in full_width::number(unquoted).split(|it| !is_of_word(it)) {
                let word = word.trim_matches(',');
                has_commas |= is_plain_fraction(word, ',');
                has_points |= is_plain_fraction(word, '.');
            }
        }
        match (has_commas, has_points) {
            (true, false) => Self::Commas,
            (false, true) => Self::Points,
            _ => Self::Unsettled,
        }
    }

    /// Rewrites a number as Rust reads it. A text that is no number may come back changed too.
    pub(super) fn plain(self, text: &str) -> Result<String, Fault> {
        let Some(comma) = text.find(',').filter(|&offset| is_between_digits(text, offset)) else {
            return match self {
                Self::Commas if is_grouped(text, '.') => Ok(text.replace('.', "")),
                Self::Unsettled if is_either(text, '.') => Err(ambiguous(text, '.')),
                _ => Ok(text.to_owned()),
            };
        };
        let (whole, fraction) = (&text[..comma], &text[comma + 1..]);
        let whole = if is_grouped(whole, '.') { &whole.replace('.', "") } else { whole };
        let plain = format!("{whole}.{fraction}");
        match self {
            Self::Points if is_either(text, ',') => Err(ambiguous(text, ',')),
            Self::Commas | Self::Points | Self::Unsettled if plain.parse::<f64>().is_ok() => {
                Ok(plain)
            }
            _ => Err(misplaced_comma(text)),
        }
    }
}

pub(super) fn is_between_digits(text: &str, offset: usize) -> bool {
    let (before, after) = (text[..offset].chars().next_back(), text[offset..].chars().nth(1));
    [before, after].into_iter().all(|it| it.is_some_and(full_width::is_digit))
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// Whether the mark could stand between thousands, as in `1.200` and `1.200.000`.
fn is_grouped(text: &str, mark: char) -> bool {
    text.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(first, rest)| {
        let is_first = are_digits(first) && first.len() <= 3 && !first.starts_with('0');
        is_first && rest.split(mark).all(|group| group.len() == 3 && are_digits(group))
    })
}

/// Whether the text could be a fraction as well as thousands.
fn is_either(text: &str, mark: char) -> bool {
    is_grouped(text, mark) && text.matches(mark).count() == 1
}

fn is_plain_fraction(word: &str, mark: char) -> bool {
    word.split_once(mark).is_some_and(|(whole, fraction)| {
        (are_digits(whole) || is_grouped(whole, '.')) && are_digits(fraction)
    }) && !is_grouped(word, mark)
}

fn ambiguous(text: &str, mark: char) -> Fault {
    let cause = format!(
        "{} could be thousands or a fraction, and the file's other numbers do not settle which",
        Shown(text)
    );
    let (thousands, fraction) = (text.replace(mark, ""), text.replace(mark, ","));
    // Three decimals would be as doubtful again.
    let fraction = match fraction.ends_with('0') {
        true => fraction.trim_end_matches('0').trim_end_matches(',').to_owned(),
        false => fraction + "0",
    };
    Fault::new(Code::AmbiguousNumber, cause)
        .help(format!("write `{thousands}` for thousands, or `{fraction}` for the fraction"))
}

fn misplaced_comma(text: &str) -> Fault {
    let cause = format!(
        "{} has a comma between digits, which could mean a fraction, thousands or two tests",
        Shown(text)
    );
    let help = "write `4.5` or `1000`, and give a second test its sign, as in `>4,<5`";
    Fault::new(Code::DecimalComma, cause).help(help)
}
