//! Holds a project's databases and their problems, as the editor last saw them.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use grs_core::database::Database;
use grs_import::{Diagnostic, Sources};
use serde::Serialize;

use crate::library::{FolderDatabase, Library};
use crate::problems::Problem;
use crate::vocabulary::Vocabulary;

#[derive(Default)]
pub struct Project {
    /// Each database by its folder, or by its own path if it is not named after its folder.
    folders: BTreeMap<String, Folder>,
    /// The folders that the views show, in load order. An empty list means all folders.
    chosen: Vec<String>,
    /// The folders that the game loads as it starts, which give the default order.
    listed: Vec<String>,
    library: OnceCell<Rc<Library>>,
    vocabulary: OnceCell<Vocabulary>,
    revision: u32,
}

#[derive(Default)]
struct Folder {
    /// The folder's last database that had no errors.
    db: Option<FolderDatabase>,
    problems: Vec<Problem>,
    has_sheets: bool,
    /// A value that changes with the `.tres`, if the database came from that file.
    stamp: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Overview {
    pub folders: Vec<FolderEntry>,
    pub errors: usize,
    pub warnings: usize,
}

#[derive(Debug, Serialize)]
pub struct FolderEntry {
    pub path: String,
    pub is_chosen: bool,
    /// Whether the folder's sheets have errors, so that an older database is shown, or none.
    pub is_behind: bool,
}

impl Project {
    /// Returns a number that goes up whenever a view would show something else.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    fn touch(&mut self) {
        self.revision += 1;
        (self.library, self.vocabulary) = Default::default();
    }

    /// Stores the result of compiling a folder.
    pub fn update(
        &mut self,
        path: &str,
        compiled: Option<(Arc<Database>, Sources)>,
        diagnostics: &[Diagnostic],
    ) {
        let folder = self.folders.entry(path.to_owned()).or_default();
        folder.has_sheets = true;
        folder.problems = diagnostics.iter().map(|it| Problem::of(path, it)).collect();
        match (compiled, &mut folder.db) {
            (Some((database, sources)), db) => {
                *db = Some(FolderDatabase {
                    folder: path.to_owned(),
                    database,
                    sources: sources.into(),
                });
                folder.stamp = None;
            }
            // The old database stays, but loses its row numbers, since the rows may have moved.
            (None, Some(db)) => db.sources = Arc::default(),
            (None, None) => {}
        }
        self.touch();
    }

    /// Adds a problem that is not in any sheet.
    pub fn note(&mut self, problem: Problem) {
        let folder = self.folders.entry(problem.folder.clone()).or_default();
        folder.has_sheets = true;
        folder.problems.push(problem);
        self.touch();
    }

    pub fn forget(&mut self, path: &str) {
        if self.folders.get(path).is_some_and(|folder| folder.has_sheets) {
            self.folders.remove(path);
            self.touch();
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.folders.contains_key(path)
    }

    pub fn has_sheets(&self, path: &str) -> bool {
        self.folders.get(path).is_some_and(|folder| folder.has_sheets)
    }

    /// Sets the project's `.tres` files, each by its folder or path, with a stamp that changes with
    /// it. They are used for folders whose sheets are absent or have errors.
    pub fn set_stored(
        &mut self,
        stored: &BTreeMap<String, String>,
        load: impl Fn(&str) -> Option<Arc<Database>>,
    ) {
        let count = self.folders.len();
        self.folders.retain(|path, folder| folder.has_sheets || stored.contains_key(path));
        let mut has_changed = self.folders.len() != count;
        for (path, stamp) in stored {
            let folder = self.folders.entry(path.clone()).or_default();
            let is_from_sheets = folder.db.is_some() && folder.stamp.is_none();
            if !is_from_sheets && folder.stamp.as_ref() != Some(stamp) {
                folder.db = load(path).map(|database| FolderDatabase::stored(path, database));
                folder.stamp = Some(stamp.clone());
                has_changed = true;
            }
        }
        if has_changed {
            self.touch();
        }
    }

    pub fn set_listed(&mut self, listed: Vec<String>) {
        if self.listed != listed {
            self.listed = listed;
            self.touch();
        }
    }

    /// Narrows the views to these folders, which load in this order.
    pub fn choose(&mut self, folders: Vec<String>) {
        let before: Vec<String> = self.in_use().map(|(path, _)| path.clone()).collect();
        self.chosen = folders;
        if !self.in_use().map(|(path, _)| path).eq(&before) {
            self.touch();
        }
    }

    fn in_use(&self) -> impl Iterator<Item = (&String, &Folder)> {
        let find = |path| self.folders.get_key_value(path);
        let mut used: Vec<_> = self.chosen.iter().filter_map(find).collect();
        if used.is_empty() {
            used.extend(&self.folders);
            let place = |path| self.listed.iter().position(|listed| listed == path);
            used.sort_by_key(|&(path, _)| place(path).unwrap_or(usize::MAX));
        }
        used.into_iter()
    }

    pub fn library(&self) -> &Rc<Library> {
        let databases = || self.in_use().filter_map(|(_, folder)| folder.db.clone()).collect();
        self.library.get_or_init(|| Rc::new(Library::new(databases())))
    }

    /// Returns the names in all the project's databases, whether they are chosen or not.
    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| {
            let databases = self.folders.values().filter_map(|folder| folder.db.as_ref());
            Vocabulary::of_all(databases.map(|db| &*db.database)).without_story_names()
        })
    }

    /// Returns the problems of all folders, since a choice made for another view must not hide an
    /// error.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> + Clone {
        self.folders.values().flat_map(|folder| &folder.problems)
    }

    /// Returns the folders of sheets whose lines may have clips.
    pub fn voiced_folders(&self, has_voice_path: bool) -> impl Iterator<Item = &str> {
        let names_clips = |it: &FolderDatabase| {
            it.database
                .groups
                .iter()
                .flat_map(|group| &group.lines)
                .any(|line| !line.audio.is_empty())
        };
        let is_voiced = move |it: &Folder| {
            it.has_sheets && (has_voice_path || it.db.as_ref().is_some_and(names_clips))
        };
        self.folders.iter().filter(move |it| is_voiced(it.1)).map(|it| it.0.as_str())
    }

    pub fn overview(&self) -> Overview {
        let entry = |(path, folder): (&String, &Folder)| FolderEntry {
            path: path.clone(),
            is_chosen: self.in_use().any(|(used, _)| used == path),
            is_behind: folder.problems.iter().any(|problem| problem.is_error),
        };
        let errors = self.problems().filter(|problem| problem.is_error).count();
        Overview {
            folders: self.folders.iter().map(entry).collect(),
            errors,
            warnings: self.problems().count() - errors,
        }
    }
}
