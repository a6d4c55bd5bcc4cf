//! Sheets read through Godot's own file system, which also reaches into `res://` and packs.

use std::io::{self, Read};

use godot::classes::file_access::ModeFlags;
use godot::classes::{ConfigFile, DirAccess, FileAccess, ProjectSettings};
use godot::prelude::*;
use godot::tools::GFile;
use grs_import::{Folder, SheetKind, is_csv_name, stored};

pub struct ProjectFolder {
    path: GString,
    /// Leaves out the files that the Import dock says to keep or skip.
    obeys_import_dock: bool,
}

impl ProjectFolder {
    /// Every spelling of a folder gives the same path.
    pub fn new(path: &GString) -> Self {
        let path = ProjectSettings::singleton().localize_path(path).simplify_path();
        Self { path, obeys_import_dock: false }
    }

    /// The folder as its `.tres` is built from it.
    pub fn into_imported(self) -> Self {
        Self { obeys_import_dock: true, ..self }
    }

    pub fn kind_of(&self, file_name: &str) -> Option<SheetKind> {
        let may_be_sheet = is_csv_name(file_name) && !self.is_left_out(file_name);
        may_be_sheet.then(|| grs_import::sheet_kind(self, file_name).ok()?).flatten()
    }

    pub fn holds_sheet(&self, file_name: &str) -> bool {
        self.kind_of(file_name).is_some()
    }

    fn is_left_out(&self, file_name: &str) -> bool {
        let import_file = self.file(&format!("{file_name}.import"));
        if !self.obeys_import_dock
            || !is_csv_name(file_name)
            || !FileAccess::file_exists(&import_file)
        {
            return false;
        }
        let mut config = ConfigFile::new_gd();
        config.load(&import_file);
        let importer = config.get_value_ex("remap", "importer").default(&"".to_variant()).done();
        matches!(importer.to_string().as_str(), "keep" | "skip")
    }

    pub fn holding(file: &GString) -> Self {
        Self::new(&file.get_base_dir())
    }

    pub fn file(&self, file_name: &str) -> GString {
        self.path.path_join(file_name)
    }

    pub fn database_path(&self) -> GString {
        self.file(&stored::database_file_name(&self.path()))
    }
}

impl Folder for ProjectFolder {
    fn path(&self) -> String {
        self.path.to_string()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        let folder = DirAccess::open(&self.path).ok_or(io::ErrorKind::NotFound)?;
        let names = folder.get_files();
        Ok(names
            .as_slice()
            .iter()
            .map(GString::to_string)
            .filter(|it| !self.is_left_out(it))
            .collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = GFile::open(&self.file(file_name), ModeFlags::READ)?;
        let length = file.length();
        Ok((file, length))
    }
}
