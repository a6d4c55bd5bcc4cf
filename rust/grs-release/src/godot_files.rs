//! Reads a Godot project's folders and settings files as the editor does.

use std::path::{Component, Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

pub const PROJECT_FILE: &str = "project.godot";

/// A file such as `project.godot` or an `.import`. A missing file has no values.
pub struct Settings(String);

impl Settings {
    pub fn read(path: &Path) -> Self {
        Self(String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned())
    }

    /// Returns a value that stands on one line, without its quotes.
    pub fn value(&self, section: &str, key: &str) -> Option<&str> {
        Some(self.lines_from(section, key)?.next()?.trim_matches('"'))
    }

    /// Returns the quoted texts in a value, which may be a text, an array or a dictionary.
    pub fn texts(&self, section: &str, key: &str) -> Vec<String> {
        let Some(mut lines) = self.lines_from(section, key) else { return Vec::new() };
        let first = lines.next().unwrap_or_default();
        let rest = lines.take_while(|it| first == "{" && *it != "}");
        [first].into_iter().chain(rest).flat_map(quoted_texts).collect()
    }

    /// Returns one entry of a value that is a dictionary.
    pub fn entry(&self, section: &str, key: &str, name: &str) -> Option<String> {
        let text = Vec::from_iter(self.lines_from(section, key)?).join(" ");
        let (_, rest) = text.split('}').next()?.split_once(&format!("\"{name}\""))?;
        Some(rest.split(',').next()?.trim_matches([':', ' ']).to_owned())
    }

    /// Returns the lines from a key's value to the end of its section.
    fn lines_from(&self, section: &str, key: &str) -> Option<impl Iterator<Item = &str> + use<'_>> {
        let mut lines = self.0.lines().map(str::trim);
        let mut current = "";
        let first = lines.find_map(|line| {
            current = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(current);
            line.strip_prefix(key)?.trim_start().strip_prefix('=').filter(|_| current == section)
        })?;
        Some([first.trim_start()].into_iter().chain(lines.take_while(|it| !it.starts_with('['))))
    }
}

/// Returns the texts that stand between quotes, as Godot writes them.
pub(crate) fn quoted_texts(text: &str) -> Vec<String> {
    let (mut texts, mut open, mut letters) = (Vec::new(), None::<String>, text.chars());
    while let Some(letter) = letters.next() {
        match (letter, &mut open) {
            ('"', None) => open = Some(String::new()),
            ('"', Some(_)) => texts.extend(open.take()),
            ('\\', Some(text)) => text.extend(letters.next()),
            (letter, Some(text)) => text.push(letter),
            (_, None) => {}
        }
    }
    texts
}

pub fn project_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(PROJECT_FILE).is_file())
}

/// Returns a folder's absolute path, with no `..`. A link inside a project stays, since Godot knows
/// the folder by the link's name. Any other link is followed.
pub fn full_path(folder: &Path) -> PathBuf {
    let real = dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    let is_the_folder = |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|it| it == real);
    let has_link = |path: &PathBuf| {
        let top = project_around(path).unwrap_or(path);
        path.ancestors().take_while(|&it| it != top).any(Path::is_symlink)
    };
    // Only the shell knows by which links it came to the working directory.
    let starts = [std::env::var_os("PWD").map(PathBuf::from), std::env::current_dir().ok()];
    let mut typed = starts.into_iter().flatten().map(|start| without_parents(&start.join(folder)));
    typed.find(is_the_folder).filter(has_link).unwrap_or(real)
}

fn without_parents(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Lists the files below a folder, through links too. Like Godot, it leaves out hidden folders,
/// those with a `.gdignore`, and other projects.
pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_left_out = |entry: &DirEntry| {
        let has = |file| entry.file_type().is_dir() && entry.path().join(file).exists();
        entry.file_name().to_string_lossy().starts_with('.')
            || has(".gdignore")
            || has(PROJECT_FILE)
    };
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(move |it| it.depth() == 0 || !is_left_out(it)).flatten();
    entries.map(DirEntry::into_path).filter(|path| path.is_file())
}
