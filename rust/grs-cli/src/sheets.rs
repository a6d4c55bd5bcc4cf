//! The sheets that a command is pointed at.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use grs_core::database::Database;
use grs_import::{DEFAULT_LANGUAGE, DiskFolder, Folder, Format, Imported, stored};

use crate::failure::Failure;
use grs_import::path_text;

pub const PATH_HELP: &str =
    "The folder of sheets. A CSV file stands for its folder, and a workbook for itself alone";

pub struct SheetFolder {
    pub folder: PathBuf,
    files: Imported<DiskFolder>,
    only: Option<String>,
}

impl SheetFolder {
    pub fn at(path: &Path) -> Result<Self, Failure> {
        if path.is_dir() {
            return Ok(Self::in_folder(path));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let sheets = Self::in_folder(path.parent().unwrap_or(path));
        let refuse = |cause: &str| Err(Failure::Usage(format!("{} {cause}", path_text(path))));
        match Format::of(&name) {
            _ if !path.exists() => refuse("does not exist; give the folder that holds the sheets"),
            Some(Format::Csv) => Ok(sheets),
            Some(Format::Workbook) => Ok(Self { only: Some(name.into_owned()), ..sheets }),
            None => refuse("is no folder, and no .csv, .tsv, .xlsx or .ods file"),
        }
    }

    fn in_folder(folder: &Path) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self {
            folder: folder.to_owned(),
            files: Imported(DiskFolder(folder.to_owned())),
            only: None,
        }
    }

    pub fn whole_folder(self) -> Self {
        Self { only: None, ..self }
    }

    pub fn database(&self) -> Result<Database, Failure> {
        Ok(grs_import::compile_without_lints(self).into_result()?)
    }

    /// Returns the folder's absolute path with no `..` or links, so that it has a name and parents.
    pub fn full_path(&self) -> PathBuf {
        dunce::canonicalize(&self.folder).unwrap_or_else(|_| self.folder.clone())
    }

    /// Returns the root of the Godot project that the folder is in, if there is one.
    pub fn project(&self) -> Option<PathBuf> {
        self.full_path()
            .ancestors()
            .find(|it| it.join("project.godot").is_file())
            .map(Path::to_owned)
    }
}

impl Folder for SheetFolder {
    fn path(&self) -> String {
        self.files.path()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        self.only.clone().map_or_else(|| self.files.file_names(), |name| Ok(vec![name]))
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        self.files.open(file_name)
    }

    fn was_sheet(&self, file_name: &str) -> bool {
        self.files.was_sheet(file_name)
    }

    fn source_language(&self) -> String {
        let read = |top: PathBuf| std::fs::read_to_string(top.join("project.godot")).ok();
        let settings = self.project().and_then(read).unwrap_or_default();
        let section = settings.lines().map(str::trim).skip_while(|line| *line != "[grs]").skip(1);
        let mut section = section.take_while(|line| !line.starts_with('['));
        let language = section.find_map(|line| line.strip_prefix("source_language="));
        language.map_or(DEFAULT_LANGUAGE, |it| it.trim_matches('"')).to_owned()
    }

    fn database_name(&self) -> String {
        let full_path = self.full_path();
        let name = full_path.file_name().filter(|_| self.project().as_ref() != Some(&full_path));
        stored::database_file_name(&name.unwrap_or_default().to_string_lossy())
    }
}
