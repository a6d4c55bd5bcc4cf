//! A folder of sheets at a Godot path, which in a game may lie inside a pack.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::io::{self, Read};
use std::path::PathBuf;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, Engine, ProjectSettings};
use godot::prelude::*;
use godot::tools::GFile;
use grs_import::{Folder, Format, Imported, stored};

use crate::disk::on_disk;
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
        let entries = std::fs::read_dir(on_disk(&self.path)).into_iter().flatten().flatten();
        let language = self.source_language();
        let stamp = |entry: DirEntry| {
            let name =
                entry.file_name().into_string().ok().filter(|it| Format::of(it).is_some())?;
            let about = entry.path().metadata().ok().filter(|it| it.is_file())?;
            Some((name, format!("{:?} {} {language}", about.modified().ok(), about.len())))
        };
        entries.filter_map(stamp).collect()
    }

    /// Whether the database and every file that could hold sheets can be opened. A file may become
    /// readable again with no change to its stamp.
    pub fn is_readable(&self) -> bool {
        let is_read = |name: &&String| Format::of(name).is_some() || **name == self.database_name();
        let names = self.imported().file_names().unwrap_or_default();
        names.iter().filter(is_read).all(|name| self.open(name).is_ok())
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
        let path = self.file(file_name);
        // On Windows, the editor's `FileAccess` refuses a file that Excel has open. Rust shares it.
        if Engine::singleton().is_editor_hint() {
            let file = std::fs::File::open(on_disk(&path))?;
            let length = file.metadata()?.len();
            return Ok((Box::new(file) as Box<dyn Read>, length));
        }
        let file = GFile::open(&path, ModeFlags::READ)?;
        let length = file.length();
        Ok((Box::new(file), length))
    }

    fn project_root(&self) -> Option<PathBuf> {
        godot::sys::is_editor_binary().then(|| on_disk(&"res://".into()))
    }

    fn source_language(&self) -> String {
        settings::source_language()
    }
}
