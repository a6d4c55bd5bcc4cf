//! Reads sheets through Godot's own file system, which also reaches into `res://` and packs.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::io::{self, Read};

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, ProjectSettings};
use godot::prelude::*;
use godot::tools::GFile;
use grs_import::{Folder, Format, Imported, stored};

use crate::settings;

#[derive(Clone)]
pub struct ProjectFolder {
    path: GString,
}

impl ProjectFolder {
    /// Normalises the path, so that every spelling of a folder gives the same one.
    pub fn new(path: &GString) -> Self {
        Self { path: ProjectSettings::singleton().localize_path(path).simplify_path() }
    }

    /// Returns the view of the folder that its `.tres` is built from.
    pub fn imported(&self) -> Imported<Self> {
        Imported(self.clone())
    }

    /// Returns the files that could hold sheets, each with a text that changes whenever it is
    /// saved or may read differently. This asks the system, since Godot's file times count whole
    /// seconds.
    pub fn stamps(&self) -> BTreeMap<String, String> {
        let path = ProjectSettings::singleton().globalize_path(&self.path).to_string();
        let entries = std::fs::read_dir(path).into_iter().flatten().flatten();
        let language = self.source_language();
        let stamp = |entry: DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|it| Format::of(it).is_some())?;
            let about = entry.path().metadata().ok().filter(|it| it.is_file())?;
            Some((name, format!("{:?} {} {language}", about.modified().ok(), about.len())))
        };
        entries.filter_map(stamp).collect()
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
        Ok(folder.get_files().as_slice().iter().map(GString::to_string).collect())
    }

    fn open(&self, file_name: &str) -> io::Result<(impl Read, u64)> {
        let file = GFile::open(&self.file(file_name), ModeFlags::READ)?;
        let length = file.length();
        Ok((file, length))
    }

    fn source_language(&self) -> String {
        settings::source_language()
    }
}
