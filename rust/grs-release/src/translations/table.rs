//! Reads a CSV table of translations as Godot's importer does, with the file's import settings.

use std::io::{self, Read};
use std::path::Path;

use grs_core::locale::language_of as language;
use grs_import::MemoryFolder;

use super::{Catalogue, Message};
use crate::Project;
use crate::godot_files::Settings;

/// The header of the column in which GRS writes each line's own text.
pub(crate) const SOURCE: &str = "_source";
const IMPORTER: &str = "csv_translation";
/// The values of the import option `delimiter`, in order.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// Godot takes any header for a locale. One of these tells translations from a game's own table.
const COMMON_LANGUAGES: &str = "ar cs de en es fr it ja ko nl pl pt ru sv tr uk zh";
const HEADER_BYTES: u64 = 16 * 1024;

/// Returns nothing for a file that holds no translations.
pub fn read(project: &Project, path: &Path, file: &str) -> io::Result<Vec<Catalogue>> {
    let import = Settings::read(&path.with_added_extension("import"));
    if import.value("remap", "importer").is_some_and(|it| it != IMPORTER) {
        return Ok(Vec::new());
    }
    let option = |name: &str| {
        let default = || project.settings.entry("importer_defaults", IMPORTER, name);
        import.value("params", name).map(str::to_owned).or_else(default)
    };
    let set = option("delimiter").and_then(|it| DELIMITERS.get(it.parse::<usize>().ok()?).copied());
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(HEADER_BYTES).read_to_end(&mut start)?;
    let Some(delimiter) = delimiter(&grs_import::decode_text(start), set) else {
        return Ok(Vec::new());
    };
    let bytes = std::fs::read(path)?;
    let warning = str::from_utf8(&bytes).is_err().then(|| {
        "this file is not in UTF-8, so Godot garbles it; save it as \"CSV UTF-8\"".to_owned()
    });
    let rows = rows(&grs_import::decode_text(bytes), delimiter);
    let Some((header, rows)) = rows.split_first() else { return Ok(Vec::new()) };
    let table = Table {
        context: header
            .iter()
            .skip(1)
            .position(|it| it.eq_ignore_ascii_case("?context"))
            .map(|it| it + 1),
        source: header.iter().position(|it| it == SOURCE),
        unescapes_keys: option("unescape_keys").is_some_and(|it| it == "true"),
        unescapes_texts: option("unescape_translations").is_none_or(|it| it == "true"),
        rows,
    };
    let locales = header.iter().enumerate().skip(1).filter(|(_, it)| is_locale(it.trim()));
    let catalogue = |(column, locale): (usize, &String)| {
        let (file, warning) = (file.to_owned(), warning.clone());
        let mut catalogue = Catalogue {
            file,
            locale: locale.trim().replace('-', "_"),
            warning,
            ..Catalogue::default()
        };
        let cause = match set.is_some_and(|it| it != delimiter) {
            true => Some("the file has another delimiter than Godot's Import dock says"),
            false => (locale != locale.trim()).then_some("its column's header has a space"),
        };
        for (key, context, message) in table.messages(column) {
            catalogue.keys.insert(key.clone());
            match cause {
                _ if message.forms.iter().all(String::is_empty) => {}
                Some(cause) => _ = catalogue.unused.insert(key, cause.to_owned()),
                None => _ = catalogue.messages.entry(key).or_default().insert(context, message),
            }
        }
        catalogue
    };
    Ok(locales.map(catalogue).collect())
}

/// Returns the delimiter that makes the header one of translations, and tries the `set` one first.
pub(crate) fn delimiter(text: &str, set: Option<char>) -> Option<char> {
    let header = text.lines().next().unwrap_or_default();
    let fits = |&delimiter: &char| {
        let cells = rows(header, delimiter).into_iter().flatten().skip(1);
        let is_ours = cells.clone().any(|it| it == SOURCE);
        let cells =
            Vec::from_iter(cells.filter(|it| !it.is_empty() && !it.starts_with(['_', '?'])));
        is_ours
            || cells.iter().any(|it| is_common_language(it))
            || (!cells.is_empty() && cells.iter().all(|it| is_locale(it.trim())))
    };
    // A sheet headed `name,who` would pass for a table with the locale `who`.
    let is_sheet =
        || grs_import::sheet_kind(&MemoryFolder(&[("a.csv", header)]), "a.csv").is_some();
    set.into_iter().chain(DELIMITERS).find(fits).filter(|_| !is_sheet())
}

/// Returns the text of a cell under [`SOURCE`], without the `'` that keeps it from being a formula.
pub(crate) fn source_in(cell: &str) -> Option<&str> {
    Some(grs_import::text_of_cell(cell)).filter(|it| !it.is_empty())
}

pub(super) fn is_common_language(locale: &str) -> bool {
    COMMON_LANGUAGES.split(' ').any(|common| common == language(locale.trim()))
}

pub(crate) fn is_locale(header: &str) -> bool {
    let language = language(header);
    (2..=3).contains(&language.len()) && language.bytes().all(|it| it.is_ascii_alphabetic())
}

/// Splits a text as Godot does. Unlike in standard CSV, a quote counts anywhere in a cell.
pub(crate) fn rows(text: &str, delimiter: char) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let (mut characters, mut is_quoted) = (text.chars().peekable(), false);
    while let Some(character) = characters.next() {
        match character {
            '"' if is_quoted && characters.next_if_eq(&'"').is_some() => cell.push('"'),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted || ![delimiter, '\n'].contains(&character) => cell.push(character),
            _ => {
                row.push(std::mem::take(&mut cell));
                rows.extend((character == '\n').then(|| std::mem::take(&mut row)));
            }
        }
    }
    row.push(cell);
    rows.push(row);
    rows
}

struct Table<'a> {
    rows: &'a [Vec<String>],
    /// The position of the `?context` column.
    context: Option<usize>,
    source: Option<usize>,
    unescapes_keys: bool,
    unescapes_texts: bool,
}

impl Table<'_> {
    /// Returns each key with its context and its translation. The rows with no key under a row hold
    /// its other plural forms.
    fn messages(&self, column: usize) -> impl Iterator<Item = (String, String, Message)> {
        let cell = |row: &[String], at: usize| row.get(at).cloned().unwrap_or_default();
        self.rows.chunk_by(move |_, next| cell(next, 0).is_empty()).filter_map(move |block| {
            let key = block[0]
                .first()
                .filter(|it| !it.is_empty() && !it.eq_ignore_ascii_case("?pluralrule"))?;
            let mut forms = Vec::from_iter(
                block.iter().map(|row| unescaped(&cell(row, column), self.unescapes_texts)),
            );
            forms.truncate(forms.iter().rposition(|it| !it.is_empty()).map_or(1, |it| it + 1));
            let source = self.source.and_then(|it| source_in(block[0].get(it)?)).map(str::to_owned);
            let message =
                Message { is_plural: forms.len() > 1, forms, source, ..Message::default() };
            let context = self.context.map(|it| cell(&block[0], it)).unwrap_or_default();
            Some((unescaped(key, self.unescapes_keys), context, message))
        })
    }
}

/// Godot replaces one kind of escape after another, so `\\n` is a backslash and a line break.
pub(crate) fn unescaped(text: &str, is_wanted: bool) -> String {
    let escapes = "abfnrtv'\"\\".chars().zip("\x07\x08\x0c\n\r\t\x0b'\"\\".chars());
    escapes
        .filter(|_| is_wanted && text.contains('\\'))
        .fold(text.to_owned(), |text, (letter, meant)| {
            text.replace(&format!("\\{letter}"), &meant.to_string())
        })
}
