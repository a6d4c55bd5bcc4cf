//! The files of the Godot project that the sheets are in.

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;

use grs_import::{Folder, ProjectFiles};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::godot_files::{PROJECT_FILE, Settings, files_below, has_extension};
use crate::sheets::SheetFolder;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Audio {
    Found,
    Missing,
    /// The line names no audio file.
    None,
    /// The line is only shown as text, so it needs no audio.
    Unspoken,
}

pub struct Project {
    /// The project's root folder, or the folder of sheets if that is in no project.
    pub top: PathBuf,
    pub settings: Settings,
    files: RefCell<Vec<ProjectFiles>>,
    uids: OnceCell<FxHashSet<String>>,
}

impl Project {
    pub fn around(sheets: &SheetFolder) -> Self {
        let project = sheets.project_root();
        // A writer may have a copy of part of the project, without its `project.godot`.
        let guesses = if project.is_some() { 1 } else { 3 };
        let top = project.unwrap_or_else(|| sheets.full_path());
        let files = top.ancestors().take(guesses).map(|it| ProjectFiles::below(it.to_owned()));
        let (files, settings) =
            (RefCell::new(files.collect()), Settings::read(&top.join(PROJECT_FILE)));
        Self { top, settings, files, uids: OnceCell::new() }
    }

    /// A file whose name is in another case is missing, as it is in an exported game.
    pub fn audio(&self, path: &str) -> Audio {
        let is_there = match path {
            "" => return Audio::None,
            _ if path.starts_with("uid://") => self.uids().contains(path),
            _ => self.spelling(path).is_some_and(|it| it == path),
        };
        if is_there { Audio::Found } else { Audio::Missing }
    }

    /// Returns a path in the case that its file has.
    pub fn spelling(&self, path: &str) -> Option<String> {
        self.files.borrow_mut().iter_mut().find_map(|files| files.spelling(path))
    }

    fn uids(&self) -> &FxHashSet<String> {
        self.uids.get_or_init(|| {
            let imports =
                files_below(&self.top).filter(|it| has_extension(it, &["import", "tres"]));
            let uid = |path: PathBuf| {
                let text = std::fs::read_to_string(path).ok()?;
                Some(text.split_once("uid=\"")?.1.split_once('"')?.0.to_owned())
            };
            imports.filter_map(uid).collect()
        })
    }

    /// Returns the language that Godot falls back on, which is most likely the writers' own.
    pub fn fallback_locale(&self) -> String {
        self.settings.value("internationalization", "locale/fallback").unwrap_or("en").to_owned()
    }
}
