//! From a folder's files to its sheets.

pub(crate) mod csv;
mod folder;
mod grid;
mod table;
mod workbook;
mod write;

use std::io::{self, Read};

pub use csv::decode_text;
pub use folder::{DiskFolder, Folder, Imported, MemoryFolder, path_text};
pub use grid::{Grid, grid};
use table::{Depth, Table};
pub(crate) use table::{Mark, Oddity};
pub use write::write_file;

use crate::column::SheetKind;
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::sheet::{Row, Sheet};
use crate::{header, limits};

/// Enough for a header, so that a game's large tables are never read whole.
const START_BYTES: u64 = 64 * 1024;
/// Spreadsheets that a writer may well save, and that GRS does not read.
const OTHER_SPREADSHEETS: [&str; 7] =
    ["xls", "xlsb", "numbers", "fods", "gsheet", "gnumeric", "txt"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Workbook,
}

impl Format {
    /// `None` for a file that cannot hold a sheet, and for office programs' lock files.
    pub fn of(file_name: &str) -> Option<Self> {
        match extension(file_name)?.as_str() {
            "csv" | "tsv" => Some(Self::Csv),
            "xlsx" | "xlsm" | "ods" => Some(Self::Workbook),
            _ => None,
        }
    }
}

fn extension(file_name: &str) -> Option<String> {
    let is_hidden = file_name.starts_with('.') || file_name.starts_with("~$");
    file_name.rsplit_once('.').filter(|_| !is_hidden).map(|(_, it)| it.to_ascii_lowercase())
}

struct File {
    name: String,
    tables: Result<Vec<Table>, Fault>,
}

impl File {
    fn tables(&self) -> &[Table] {
        self.tables.as_deref().unwrap_or_default()
    }

    fn has_headless_sheet(&self) -> bool {
        self.tables().iter().any(|table| headless_kind(table, &self.name).is_some())
    }
}

/// The kind of sheet that a table with no header is named after.
fn headless_kind(table: &Table, file_name: &str) -> Option<SheetKind> {
    let title = if table.tab.is_empty() { stem(file_name) } else { &table.tab };
    SheetKind::named_by(title).filter(|_| table.layout.is_none())
}

/// What the headers in a folder tell.
#[derive(Default)]
pub struct Survey {
    /// The files that hold a sheet.
    pub sheet_files: Vec<String>,
    pub has_rules: bool,
    /// Whether a file that may be a sheet is unreadable, or has lost its header.
    pub has_trouble: bool,
}

pub fn survey(folder: &impl Folder) -> Survey {
    let files = read_files(folder, folder.file_names().unwrap_or_default(), Depth::Header);
    let has_rules = has_rules(&files);
    let holds_sheet = |file: &&File| file.tables().iter().any(|it| it.sheet(has_rules).is_some());
    Survey {
        sheet_files: files.iter().filter(holds_sheet).map(|file| file.name.clone()).collect(),
        has_rules,
        has_trouble: files.iter().any(|file| file.tables.is_err() || file.has_headless_sheet()),
    }
}

/// The kind of a file's first sheet; `None` if it has none, like a table of translations.
pub fn sheet_kind(folder: &impl Folder, file_name: &str) -> Option<SheetKind> {
    let tables = read_tables(folder, file_name, Depth::Header).ok()?;
    let first = |has_rules| tables.iter().find_map(|table| table.sheet(has_rules));
    first(false).or_else(|| first(true).filter(|_| survey(folder).has_rules)).map(|it| it.kind)
}

fn has_rules(files: &[File]) -> bool {
    let mut certain = files.iter().flat_map(File::tables).filter_map(|table| table.sheet(false));
    certain.any(|layout| layout.kind.stands_alone())
}

fn read_files(folder: &impl Folder, mut names: Vec<String>, depth: Depth) -> Vec<File> {
    names.retain(|name| Format::of(name).is_some());
    names.sort();
    names.into_iter().map(|name| File { tables: read_tables(folder, &name, depth), name }).collect()
}

fn read_tables(folder: &impl Folder, name: &str, depth: Depth) -> Result<Vec<Table>, Fault> {
    match Format::of(name) {
        None => Ok(Vec::new()),
        Some(Format::Workbook) => workbook::read(name, &read_whole(folder, name)?, depth),
        Some(Format::Csv) => {
            let mut start = Vec::new();
            let (file, _) = folder.open(name).map_err(unreadable)?;
            file.take(START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
            let mut table = Table::default();
            match csv::layout(name, &start) {
                Some((layout, delimiter)) => {
                    table.layout = Some(layout);
                    if depth == Depth::Whole {
                        let bytes = read_whole(folder, name)?;
                        csv::read(bytes, delimiter, layout.header_row, &mut table);
                    }
                }
                None if folder.was_sheet(name) => return Err(lost_header()),
                None => table.rows = csv::first_rows(&start),
            }
            Ok(vec![table])
        }
    }
}

pub(crate) fn read_whole(folder: &impl Folder, name: &str) -> Result<Vec<u8>, Fault> {
    let (file, length) = folder.open(name).map_err(unreadable)?;
    if length > limits::BYTES {
        return Err(table::too_many_bytes());
    }
    let mut bytes = Vec::with_capacity(usize::try_from(length).unwrap_or_default());
    file.take(length).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Fault {
    Fault::new(Code::Unreadable, format!("this file cannot be read: {error}"))
        .help("is it open in another program?")
}

fn lost_header() -> Fault {
    Fault::new(Code::LostHeader, "this sheet's header is not recognised any more").help(
        "restore it; or, if the file is no sheet now, choose another importer for it in Godot's \
         Import dock",
    )
}

#[derive(Default)]
pub(crate) struct Contents {
    pub sheets: Vec<Sheet>,
    /// Sheets that could not be read, whose names are therefore unknown.
    pub lost_kinds: Vec<SheetKind>,
    pub passed_over: Vec<String>,
    /// The database that was last built from the folder.
    pub last_build: Option<grs_core::database::Database>,
    pub folder: String,
}

pub(crate) fn read_sheets(folder: &impl Folder, report: &mut Report) -> Contents {
    let mut contents = Contents::default();
    let folder_path = folder.path();
    let separator = if folder_path.is_empty() || folder_path.ends_with('/') { "" } else { "/" };
    let path_of = |name: &str| format!("{folder_path}{separator}{name}");
    let names = folder.file_names().unwrap_or_else(|error| {
        let fault = Fault::new(Code::Unreadable, format!("this folder cannot be read: {error}"));
        report.add(Place::file(&folder_path), fault);
        contents.lost_kinds.extend(SheetKind::ALL);
        Vec::new()
    });
    let files = read_files(folder, names.clone(), Depth::Whole);
    let has_rules = has_rules(&files);
    for (name, extension) in names.iter().filter_map(|name| Some((name, other_spreadsheet(name)?)))
    {
        contents.passed_over.push(name.clone());
        // Beside a rules sheet, it is most likely what the sheets were exported from.
        if !has_rules {
            let fault =
                Fault::new(Code::NotASheet, format!("GRS does not read .{extension} files"));
            report.add(Place::file(&path_of(name)), fault.help("save it as .xlsx, .ods or .csv"));
        }
    }
    for File { name, tables } in files {
        let path = path_of(&name);
        match tables {
            Ok(tables) => {
                tables.into_iter().for_each(|it| contents.add(it, &name, &path, has_rules, report))
            }
            Err(fault) => {
                report.add(Place::file(&path), fault);
                contents.lost_kinds.extend(SheetKind::ALL);
            }
        }
    }
    contents
}

impl Contents {
    fn add(&mut self, table: Table, name: &str, path: &str, has_rules: bool, report: &mut Report) {
        let place = Place::file(path).in_tab(&table.tab);
        let Some(layout) = table.sheet(has_rules) else {
            if let Some(kind) = headless_kind(&table, name) {
                let cause = format!(
                    "there is no header of {} sheet, so this is ignored",
                    kind.with_article()
                );
                let help = "its first row should name the columns";
                report.add(place, Fault::new(Code::NotASheet, cause).help(help));
            } else if table.layout.is_none() && table.rows.iter().any(header::is_near_miss) {
                let cause =
                    "this looks like rules, but GRS does not know its header and ignores it";
                let help = "head its columns `name`, `who`, `concept`, `criteria` and `response`";
                report.add(place, Fault::new(Code::NotASheet, cause).help(help));
            }
            self.passed_over.push(crate::script::sheet_title(name, &table.tab));
            return;
        };
        let is_lost = table.is_lost();
        for (row, column, fault) in table.faults {
            report.add(place.at(row, column), fault);
        }
        let mut rows = table.rows.into_iter().skip_while(|row| row.number < layout.header_row);
        let header = rows.next().filter(|_| !is_lost);
        let Some((headings, header)) =
            header.and_then(|row| Some((header::read(place, layout.kind, &row, report)?, row)))
        else {
            return self.lost_kinds.push(layout.kind);
        };
        let rows: Vec<Row> = rows.filter(|row| !row.is_framing(&header)).collect();
        if let Some(second) = rows.iter().find(|row| header::is_header(row)) {
            let cause = "this row is a second header, with other columns than the first";
            let fault = Fault::new(Code::MisplacedValue, cause)
                .help("move its table to a sheet of its own");
            report.add(place.at(second.number, 0), fault);
            return self.lost_kinds.push(layout.kind);
        }
        self.sheets.push(Sheet {
            path: path.to_owned(),
            file_name: name.to_owned(),
            tab: table.tab,
            kind: layout.kind,
            headings,
            rows,
            marks: table.marks,
            decimal_comma: table.decimal_comma,
        });
    }
}

fn stem(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem)
}

/// Its extension, if it is likely to be a spreadsheet that GRS does not read.
fn other_spreadsheet(name: &str) -> Option<String> {
    let is_likely = |it: &String| it != "txt" || SheetKind::named_by(stem(name)).is_some();
    extension(name).filter(|it| OTHER_SPREADSHEETS.contains(&it.as_str())).filter(is_likely)
}
