//! The files and the settings of the Godot project that the sheets are in.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;

use grs_import::{Folder, ProjectFiles, path_text};
use rustc_hash::FxHashMap;

use crate::SheetFolder;
use crate::godot_files::{PROJECT_FILE, Settings, files_below, has_extension};

const RES: &str = "res://";
const LOCALES: &str = "internationalization";

pub struct Project {
    /// The project's root folder, or the folder of sheets if that is in no project.
    pub top: PathBuf,
    pub settings: Settings,
    /// The folders that `res://` may stand for.
    roots: Vec<PathBuf>,
    files: RefCell<Vec<ProjectFiles>>,
    uids: OnceCell<FxHashMap<String, String>>,
}

impl Project {
    pub fn around(sheets: &SheetFolder) -> Self {
        let project = sheets.project_root();
        // A writer may have a copy of part of the project, without its `project.godot`.
        let guesses = if project.is_some() { 1 } else { 3 };
        let top = project.unwrap_or_else(|| sheets.full_path());
        let roots = Vec::from_iter(top.ancestors().take(guesses).map(PathBuf::from));
        let files = RefCell::new(roots.iter().cloned().map(ProjectFiles::below).collect());
        let settings = Settings::read(&top.join(PROJECT_FILE));
        Self { top, settings, roots, files, uids: OnceCell::new() }
    }

    /// A file whose name is in another case is missing, as it is in an exported game.
    pub fn has_file(&self, path: &str) -> bool {
        match path.starts_with("uid://") {
            true => self.uids().contains_key(path),
            false => self.spelling(path).is_some_and(|it| it == path),
        }
    }

    /// Returns a path in the case that its file has.
    pub fn spelling(&self, path: &str) -> Option<String> {
        self.files.borrow_mut().iter_mut().find_map(|files| files.spelling(path))
    }

    /// Returns a path as `res://…`, if it is a relative one or a known `uid://`.
    pub fn resolved(&self, path: &str) -> String {
        match path.split_once("://") {
            Some(("uid", _)) => self.uids().get(path).map_or(path, String::as_str).to_owned(),
            None if !path.starts_with(['/', '\\']) => format!("{RES}{path}"),
            _ => path.to_owned(),
        }
    }

    /// Returns where a path is on the disk, unless it leads out of the project.
    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        let path = self.resolved(path);
        let parts =
            Vec::from_iter(path.strip_prefix(RES)?.split(['/', '\\']).filter(|it| !it.is_empty()));
        parts.iter().all(|it| *it != ".." && !it.contains(':')).then_some(())?;
        let has_start = |root: &&PathBuf| parts.first().is_none_or(|it| root.join(it).exists());
        let root = self.roots.iter().find(has_start).unwrap_or(&self.top);
        Some(parts.iter().fold(root.clone(), |path, part| path.join(part)))
    }

    /// Returns the files below a `res://` folder, whose path must end in `/`.
    pub fn files_in(&self, folder: &str) -> Vec<String> {
        let Some(place) = self.on_disk(folder) else { return Vec::new() };
        let named =
            |path: PathBuf| Some(format!("{folder}{}", path_text(path.strip_prefix(&place).ok()?)));
        files_below(&place).filter_map(named).collect()
    }

    fn uids(&self) -> &FxHashMap<String, String> {
        self.uids.get_or_init(|| {
            let imports =
                files_below(&self.top).filter(|it| has_extension(it, &["import", "tres"]));
            let uid = |path: PathBuf| {
                let text = std::fs::read_to_string(&path).ok()?;
                let file = path_text(path.strip_prefix(&self.top).ok()?);
                let file = format!("{RES}{}", file.strip_suffix(".import").unwrap_or(&file));
                Some((text.split_once("uid=\"")?.1.split_once('"')?.0.to_owned(), file))
            };
            imports.filter_map(uid).collect()
        })
    }

    /// Returns the pattern for the clips of lines with a blank `audio`.
    pub fn voice_path(&self) -> Option<String> {
        self.settings
            .texts("grs", "voice_path")
            .pop()
            .map(|it| it.trim().to_owned())
            .filter(|it| !it.is_empty())
    }

    /// Returns the files that the game loads its translations from as it starts.
    pub fn listed_translations(&self) -> Vec<String> {
        let listed = self.settings.texts(LOCALES, "locale/translations");
        listed.iter().map(|path| self.resolved(path)).collect()
    }

    /// Returns the file that replaces another in a locale, by that other file and the locale.
    pub fn remaps(&self) -> FxHashMap<(String, String), String> {
        let (mut remaps, mut original) = (FxHashMap::default(), String::new());
        for text in self.settings.texts(LOCALES, "locale/translation_remaps") {
            // Each file is followed by its remaps, as "PATH:LOCALE".
            match text.rsplit_once(':').filter(|it| !it.1.starts_with('/')) {
                Some((path, locale)) => {
                    _ = remaps.insert((original.clone(), locale.into()), self.resolved(path))
                }
                None => original = self.resolved(&text),
            }
        }
        remaps
    }
}
