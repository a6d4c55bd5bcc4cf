//! Reads a CSV table of translations as Godot's importer does, with the file's import settings.

use std::io::{self, Read};
use std::path::Path;

use grs_import::MemoryFolder;

use super::project::Project;
use super::translations::{Catalogue, Message};
use crate::godot_files::Settings;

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
    let Some(delimiter) = delimiter(path, set)? else { return Ok(Vec::new()) };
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
        for (key, text) in table.messages(column) {
            if let Some(cause) = cause {
                catalogue.unused.insert(key, cause.to_owned());
            } else {
                catalogue.messages.insert(key, Message { text, ..Message::default() });
            }
        }
        catalogue
    };
    Ok(locales.map(catalogue).collect())
}

/// Returns the delimiter that makes the header one of translations, and tries the `set` one first.
fn delimiter(path: &Path, set: Option<char>) -> io::Result<Option<char>> {
    let mut start = Vec::new();
    std::fs::File::open(path)?.take(HEADER_BYTES).read_to_end(&mut start)?;
    let header = String::from_utf8_lossy(&start);
    let header = header.lines().next().unwrap_or_default();
    let fits = |&delimiter: &char| {
        let cells = rows(header, delimiter).into_iter().flatten().skip(1);
        let cells =
            Vec::from_iter(cells.filter(|it| !it.is_empty() && !it.starts_with(['_', '?'])));
        let is_common =
            |it: &String| COMMON_LANGUAGES.split(' ').any(|common| common == language(it.trim()));
        cells.iter().any(is_common)
            || (!cells.is_empty() && cells.iter().all(|it| is_locale(it.trim())))
    };
    // A sheet headed `name,who` would pass for a table with the locale `who`.
    let is_sheet =
        || grs_import::sheet_kind(&MemoryFolder(&[("a.csv", header)]), "a.csv").is_some();
    Ok(set.into_iter().chain(DELIMITERS).find(fits).filter(|_| !is_sheet()))
}

fn language(header: &str) -> &str {
    header.split(['_', '-', '@']).next().unwrap_or_default()
}

fn is_locale(header: &str) -> bool {
    let language = language(header);
    (2..=3).contains(&language.len()) && language.bytes().all(|it| it.is_ascii_alphabetic())
}

/// Splits a text as Godot does. Unlike in standard CSV, a quote counts anywhere in a cell.
fn rows(text: &str, delimiter: char) -> Vec<Vec<String>> {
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
    unescapes_keys: bool,
    unescapes_texts: bool,
}

impl Table<'_> {
    /// Returns the keys and texts that a line can get. GRS asks with no context, and for the first
    /// plural form. The other forms are on rows with no key.
    fn messages(&self, column: usize) -> impl Iterator<Item = (String, String)> {
        self.rows.iter().filter_map(move |row| {
            let cell = |position: usize| row.get(position).filter(|it| !it.is_empty());
            let key = cell(0).filter(|it| !it.eq_ignore_ascii_case("?pluralrule"))?;
            let text = cell(column).filter(|_| self.context.and_then(cell).is_none())?;
            Some((unescaped(key, self.unescapes_keys), unescaped(text, self.unescapes_texts)))
        })
    }
}

/// Godot replaces one kind of escape after another, so `\\n` is a backslash and a line break.
fn unescaped(text: &str, is_wanted: bool) -> String {
    let escapes = "abfnrtv'\"\\".chars().zip("\x07\x08\x0c\n\r\t\x0b'\"\\".chars());
    escapes
        .filter(|_| is_wanted && text.contains('\\'))
        .fold(text.to_owned(), |text, (letter, meant)| {
            text.replace(&format!("\\{letter}"), &meant.to_string())
        })
}
