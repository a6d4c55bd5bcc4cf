//! Where sheets come from: the disk, memory, or a Godot project's files.

use std::io::{self, Read};
use std::path::PathBuf;

use crate::column::SheetKind;
use crate::csv_file::{self, Layout};
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::limits;
use crate::sheet::Sheet;

/// Enough for a header, so that a game's large tables are never read whole.
const START_BYTES: u64 = 64 * 1024;

pub trait Folder {
    /// The folder as diagnostics name it.
    fn path(&self) -> String;

    fn file_names(&self) -> io::Result<Vec<String>>;

    /// A file, and its length in bytes.
    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)>;
}

pub struct DiskFolder(pub PathBuf);

impl Folder for DiskFolder {
    fn path(&self) -> String {
        self.0.display().to_string()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        let entries = std::fs::read_dir(&self.0)?.collect::<io::Result<Vec<_>>>()?;
        let files = entries.iter().filter(|entry| !entry.path().is_dir());
        Ok(files.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = std::fs::File::open(self.0.join(file_name))?;
        let length = file.metadata()?.len();
        Ok((file, length))
    }
}

/// Files by name. Diagnostics give the bare names.
pub struct MemoryFolder<'a, T>(pub &'a [(&'a str, T)]);

impl<T: AsRef<[u8]>> Folder for MemoryFolder<'_, T> {
    fn path(&self) -> String {
        String::new()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        Ok(self.0.iter().map(|(name, _)| (*name).to_owned()).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = self.0.iter().find(|(name, _)| *name == file_name);
        let bytes = file.ok_or(io::ErrorKind::NotFound)?.1.as_ref();
        Ok((bytes, bytes.len() as u64))
    }
}

/// Leaves out hidden files and office programs' lock files.
pub fn is_csv_name(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".csv")
        && !file_name.starts_with('.')
        && !file_name.starts_with("~$")
}

/// `None` for a file that is no sheet, such as a table of translations.
pub fn sheet_kind(folder: &impl Folder, file_name: &str) -> io::Result<Option<SheetKind>> {
    Ok(read_layout(folder, file_name)?.map(|layout| layout.kind))
}

fn read_layout(folder: &impl Folder, file_name: &str) -> io::Result<Option<Layout>> {
    let Some(layout) = layout_alone(folder, file_name)? else { return Ok(None) };
    let is_rules_sheet = |name: &String| {
        let layout = is_csv_name(name).then(|| layout_alone(folder, name).ok()?).flatten();
        layout.is_some_and(|it| it.kind == SheetKind::Rules && it.fit.is_certain)
    };
    let is_sheet = layout.fit.is_certain || folder.file_names()?.iter().any(is_rules_sheet);
    Ok(is_sheet.then_some(layout))
}

fn layout_alone(folder: &impl Folder, file_name: &str) -> io::Result<Option<Layout>> {
    let mut start = Vec::new();
    folder.open(file_name)?.0.take(START_BYTES).read_to_end(&mut start)?;
    Ok(csv_file::layout(file_name, &start))
}

pub(crate) struct Contents {
    pub sheets: Vec<Sheet>,
    /// Sheets that could not be read, whose names are therefore unknown.
    pub lost_kinds: Vec<SheetKind>,
}

pub(crate) fn read_sheets(folder: &impl Folder, report: &mut Report) -> Contents {
    let mut contents = Contents { sheets: Vec::new(), lost_kinds: Vec::new() };
    let folder_path = folder.path();
    let mut names = folder.file_names().unwrap_or_else(|error| {
        let fault = Fault::new(Code::Unreadable, format!("this folder cannot be read: {error}"));
        report.add(Place::file(&folder_path), fault);
        contents.lost_kinds.extend(SheetKind::ALL);
        Vec::new()
    });
    names.sort();
    let separator = if folder_path.is_empty() || folder_path.ends_with('/') { "" } else { "/" };
    for name in names.iter().filter(|name| is_csv_name(name)) {
        let path = format!("{folder_path}{separator}{name}");
        if let Err(error) = contents.add(folder, name, &path, report) {
            let fault = Fault::new(Code::Unreadable, format!("this file cannot be read: {error}"));
            report.add(Place::file(&path), fault.help("is it open in another program?"));
            contents.lost_kinds.extend(SheetKind::ALL);
        }
    }
    contents
}

impl Contents {
    fn add(
        &mut self,
        folder: &impl Folder,
        name: &str,
        path: &str,
        report: &mut Report,
    ) -> io::Result<()> {
        let Some(layout) = read_layout(folder, name)? else {
            warn_if_named_like_a_sheet(name, path, report);
            return Ok(());
        };
        let (file, length) = folder.open(name)?;
        let sheet = if length > limits::BYTES {
            let fault = Fault::new(Code::Limit, "a sheet may be at most 256 MB");
            report.add(Place::file(path), fault.help("split it into several sheets"));
            None
        } else {
            let mut bytes = Vec::new();
            file.take(length).read_to_end(&mut bytes)?;
            csv_file::read(path.to_owned(), name, &bytes, layout, report)
        };
        match sheet {
            Some(sheet) => self.sheets.push(sheet),
            None => self.lost_kinds.push(layout.kind),
        }
        Ok(())
    }
}

fn warn_if_named_like_a_sheet(name: &str, path: &str, report: &mut Report) {
    let ends_with_title =
        |kind: &SheetKind| name.to_lowercase().ends_with(&format!("{}.csv", kind.title()));
    if let Some(kind) = SheetKind::ALL.into_iter().find(ends_with_title) {
        let cause =
            format!("this file has no header of a {} sheet, so it is ignored", kind.title());
        let fault = Fault::new(Code::NotASheet, cause);
        report.add(Place::file(path), fault.help("its first row should name the columns"));
    }
}
