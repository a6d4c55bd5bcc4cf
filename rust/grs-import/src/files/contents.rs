//! Reads every sheet of a folder, and reports the files that look like sheets and are none.

use grs_core::Name;
use rustc_hash::FxHashSet;

use super::folder::{Folder, path_in};
use super::format::{extension, stem};
use super::tables::{File, has_rules, headless_kind, read_files};
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::schema::{Schema, SheetKind};
use crate::syntax::Decimals;
use crate::table::raw::{Depth, Table};
use crate::table::{Row, Sheet, cut_lines, header, merged, sheet_title, totals};

/// The extensions of spreadsheets that a writer may well save, and that GRS does not read.
const OTHER_SPREADSHEETS: [&str; 7] =
    ["xls", "xlsb", "numbers", "fods", "gsheet", "gnumeric", "txt"];

pub(crate) struct Contents {
    pub schema: &'static Schema,
    pub sheets: Vec<Sheet>,
    /// The kinds of the sheets that could not be read, whose names are therefore unknown.
    pub lost_kinds: Vec<&'static SheetKind>,
    /// The files and tabs that could have held a sheet, and were not read as one.
    pub passed_over: Vec<String>,
    pub doubtful: Vec<Doubtful>,
    /// The locale that the sheets are written in.
    pub language: String,
}

/// A table that only everyday words in its header speak for. It is among the sheets, or else its
/// kind is among the lost ones.
pub(crate) struct Doubtful {
    pub path: String,
    pub file_name: String,
    pub tab: String,
    pub kind: &'static SheetKind,
    /// The texts below the header.
    pub cells: FxHashSet<Name>,
}

pub(crate) fn read_sheets(
    schema: &'static Schema,
    folder: &impl Folder,
    report: &mut Report,
) -> Contents {
    let mut contents = Contents {
        schema,
        sheets: Vec::new(),
        lost_kinds: Vec::new(),
        passed_over: Vec::new(),
        doubtful: Vec::new(),
        language: folder.source_language(),
    };
    let folder_path = folder.path();
    let path_of = |name: &str| path_in(folder, name);
    let names = folder.file_names().unwrap_or_else(|error| {
        let fault = Fault::new(Code::Unreadable, format!("this folder cannot be read: {error}"));
        report.add(Place::file(&folder_path), fault);
        contents.lost_kinds.extend(&schema.kinds);
        Vec::new()
    });
    let files = read_files(schema, folder, names.clone(), Depth::Whole);
    let has_rules = has_rules(&files);
    for (name, extension) in
        names.iter().filter_map(|name| Some((name, other_spreadsheet(schema, name)?)))
    {
        contents.passed_over.push(name.clone());
        // Beside a rules sheet, such a file is most likely what the sheets were exported from.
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
                contents.lost_kinds.extend(&schema.kinds);
            }
        }
    }
    totals::remove(&mut contents.sheets, report);
    contents
}

impl Contents {
    /// Whether the file, or one of its tabs, was not read as a sheet.
    pub fn has_passed_over(&self, file_name: &str) -> bool {
        let mut rests = self.passed_over.iter().filter_map(|title| title.strip_prefix(file_name));
        rests.any(|tab| tab.is_empty() || tab.starts_with('['))
    }

    fn add(&mut self, table: Table, name: &str, path: &str, has_rules: bool, report: &mut Report) {
        let (schema, place) = (self.schema, Place::file(path).in_tab(&table.tab));
        let Some(layout) = table.sheet(has_rules) else {
            if let Some(kind) = headless_kind(schema, &table, name) {
                let cause = format!(
                    "there is no header of {} sheet, so this is ignored",
                    kind.with_article()
                );
                let help = header::headless_help(schema, kind, &table.rows);
                report.add(place, Fault::new(Code::NotASheet, cause).help(help));
            } else if table.layout.is_none()
                && let Some(fault) = header::near_miss(schema, &table.rows)
            {
                report.add(place, fault);
            }
            self.passed_over.push(sheet_title(name, &table.tab));
            return;
        };
        let is_lost = table.is_lost();
        // A table that cannot be read has no cells to be judged by.
        if layout.fit.is_doubtful && !is_lost {
            let below = table.rows.iter().filter(|row| row.number > layout.header_row);
            self.doubtful.push(Doubtful {
                path: path.to_owned(),
                file_name: name.to_owned(),
                tab: table.tab.clone(),
                kind: layout.kind,
                cells: below.flat_map(Row::texts).map(Name::new).collect(),
            });
        }
        for (row, column, fault) in table.faults {
            report.add(place.at(row, column), fault);
        }
        let mut rows = table.rows.into_iter().skip_while(|row| row.number < layout.header_row);
        let header = rows.next().filter(|_| !is_lost);
        let Some((headings, header)) = header
            .and_then(|row| Some((header::read(schema, place, layout.kind, &row, report)?, row)))
        else {
            return self.lost_kinds.push(layout.kind);
        };
        let rows: Vec<Row> = rows.filter(|row| !row.is_framing(&header)).collect();
        if let Some(second) = rows.iter().find(|row| header::is_header(schema, row)) {
            let cause = "this row is a second header, with other columns than the first";
            let fault = Fault::new(Code::MisplacedValue, cause)
                .help("move its table to a sheet of its own");
            report.add(place.at(second.number, 0), fault);
            return self.lost_kinds.push(layout.kind);
        }
        let mut sheet = Sheet {
            path: path.to_owned(),
            file_name: name.to_owned(),
            tab: table.tab.clone(),
            title: sheet_title(name, &table.tab).into(),
            kind: layout.kind,
            header_row: header.number,
            headings,
            rows,
            marks: table.marks,
            decimals: Decimals::OnlyPoints,
        };
        if table.decimal_comma {
            sheet.decimals = Decimals::shown_by(sheet.formal_cells());
        }
        if sheet.kind.spec.is_compiled {
            cut_lines::mend(&mut sheet, report);
        }
        if let Err(fault) = merged::fill(&mut sheet) {
            report.add(place, fault);
            return self.lost_kinds.push(layout.kind);
        }
        self.sheets.push(sheet);
    }
}

/// Returns the file's extension if it is likely to be a spreadsheet that GRS does not read.
fn other_spreadsheet(schema: &Schema, name: &str) -> Option<String> {
    let is_likely = |it: &String| it != "txt" || schema.named_by(stem(name)).is_some();
    extension(name).filter(|it| OTHER_SPREADSHEETS.contains(&it.as_str())).filter(is_likely)
}
