//! A folder of sheets on the disk.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use grs_core::database::Database;
use grs_import::{DEFAULT_LANGUAGE, DiskFolder, Folder, Format, Imported, stored};

use crate::Error;
use crate::godot_files::{self, PROJECT_FILE, Settings};
use grs_import::path_text;

pub struct SheetFolder {
    pub folder: PathBuf,
    files: Imported<DiskFolder>,
    only: Option<String>,
    /// The sheets' language, if it is not to be taken from the project.
    pub language: Option<String>,
}

impl SheetFolder {
    pub fn at(path: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            return Ok(Self::in_folder(path));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let sheets = Self::in_folder(path.parent().unwrap_or(path));
        let refuse = |cause: &str| Err(Error::Usage(format!("{} {cause}", path_text(path))));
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
            language: None,
        }
    }

    pub fn whole_folder(self) -> Self {
        Self { only: None, ..self }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.only.is_none()
    }

    pub fn database(&self) -> Result<Database, Error> {
        Ok(grs_import::compile_without_lints(self).into_result()?)
    }

    pub fn full_path(&self) -> PathBuf {
        godot_files::full_path(&self.folder)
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
        let settings = self.project_root().map(|top| Settings::read(&top.join(PROJECT_FILE)));
        let language = settings.as_ref().and_then(|it| it.value("grs", "source_language"));
        let language = self.language.as_deref().or(language).filter(|it| !it.is_empty());
        language.unwrap_or(DEFAULT_LANGUAGE).replace('-', "_")
    }

    fn project_root(&self) -> Option<PathBuf> {
        godot_files::project_around(&self.full_path()).map(Path::to_owned)
    }

    fn database_name(&self) -> String {
        let full_path = self.full_path();
        let name =
            full_path.file_name().filter(|_| self.project_root().as_ref() != Some(&full_path));
        stored::database_file_name(&name.unwrap_or_default().to_string_lossy())
    }
}
