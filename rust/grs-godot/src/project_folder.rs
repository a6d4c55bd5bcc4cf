//! Sheets read through Godot's own file system, which also reaches into `res://` and packs.

use std::io::{self, Read};

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, ProjectSettings};
use godot::prelude::*;
use godot::tools::GFile;
use grs_import::{Folder, stored};

pub struct ProjectFolder(GString);

impl ProjectFolder {
    /// Every spelling of a folder gives the same path.
    pub fn new(path: &GString) -> Self {
        Self(ProjectSettings::singleton().localize_path(path).simplify_path())
    }

    pub fn holding(file: &GString) -> Self {
        Self::new(&file.get_base_dir())
    }

    pub fn file(&self, file_name: &str) -> GString {
        self.0.path_join(file_name)
    }

    pub fn database_path(&self) -> GString {
        self.file(&stored::database_file_name(&self.path()))
    }
}

impl Folder for ProjectFolder {
    fn path(&self) -> String {
        self.0.to_string()
    }

    fn file_names(&self) -> io::Result<Vec<String>> {
        let folder = DirAccess::open(&self.0).ok_or(io::ErrorKind::NotFound)?;
        Ok(folder.get_files().as_slice().iter().map(GString::to_string).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = GFile::open(&self.file(file_name), ModeFlags::READ)?;
        let length = file.length();
        Ok((file, length))
    }
}
