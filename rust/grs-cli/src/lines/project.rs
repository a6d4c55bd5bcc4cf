//! The files of the Godot project that the sheets are in.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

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
    is_found: bool,
    uids: OnceCell<FxHashSet<String>>,
}

impl Project {
    pub fn around(sheets: &SheetFolder) -> Self {
        let project = sheets.project();
        let is_found = project.is_some();
        Self { top: project.unwrap_or_else(|| sheets.full_path()), is_found, uids: OnceCell::new() }
    }

    pub fn audio(&self, path: &str) -> Audio {
        let is_there = match path {
            "" => return Audio::None,
            _ if path.starts_with("uid://") => self.uids().contains(path),
            _ => {
                // A writer may have a copy of part of the project, without its `project.godot`.
                let tops = self.top.ancestors().take(if self.is_found { 1 } else { 3 });
                tops.map(|top| top.join(path.trim_start_matches("res://"))).any(|it| it.is_file())
            }
        };
        if is_there { Audio::Found } else { Audio::Missing }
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
        let settings = std::fs::read_to_string(self.top.join("project.godot")).unwrap_or_default();
        let locale = settings.lines().find_map(|line| line.strip_prefix("locale/fallback="));
        locale.map_or("en", |it| it.trim().trim_matches('"')).to_owned()
    }
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Lists the files below a folder, except in hidden folders and in those with a `.gdignore`.
pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_hidden = |entry: &DirEntry| {
        entry.file_name().to_string_lossy().starts_with('.')
            || (entry.file_type().is_dir() && entry.path().join(".gdignore").exists())
    };
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(move |entry| entry.depth() == 0 || !is_hidden(entry)).flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file())
}
