//! What the editor plugin needs of Rust. GDScript cannot name a hidden class, so these hang on
//! `GrsDatabase`, behind underscores.

use godot::classes::FileAccess;
use godot::prelude::*;
use grs_core::database::Listed;
use grs_import::{SheetKind, SpokenLine, stored};

use super::database::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::settings;

fn kind_of(path: &GString) -> Option<SheetKind> {
    ProjectFolder::holding(path).into_imported().kind_of(&path.get_file().to_string())
}

fn text_of(path: &GString) -> Option<String> {
    let bytes = FileAccess::file_exists(path).then(|| FileAccess::get_file_as_bytes(path))?;
    Some(String::from_utf8_lossy(bytes.as_slice()).into_owned())
}

/// The message, its context, its plural, a comment and a line number, as Godot wants them.
fn translation_entry(line: &SpokenLine, is_database: bool) -> PackedStringArray {
    let speakers = Some(&line.speakers).filter(|it| !it.is_empty()).map(|it| it.join(", "));
    let mut comment = Vec::from_iter(speakers.map(|speakers| format!("Speaker: {speakers}")));
    comment.extend(line.id.iter().map(|_| format!("Text: {}", line.text)));
    comment.extend(line.notes.iter().map(|note| format!("Note: {note}")));
    let row = if is_database { 0 } else { line.row };
    let message = line.id.as_ref().unwrap_or(&line.text);
    [message, "", "", &comment.join("\n"), &row.to_string()]
        .into_iter()
        .map(GString::from)
        .collect()
}

#[godot_api(secondary)]
impl GrsDatabase {
    #[func]
    fn _declare_settings() {
        settings::declare();
    }

    #[func]
    fn _is_sheet(path: GString) -> bool {
        kind_of(&path).is_some()
    }

    #[func]
    fn _is_rules_sheet(path: GString) -> bool {
        kind_of(&path) == Some(SheetKind::Rules)
    }

    #[func]
    fn _database_path(folder: GString) -> GString {
        ProjectFolder::new(&folder).database_path()
    }

    #[func]
    fn _is_generated(path: GString) -> bool {
        text_of(&path).is_some_and(|text| stored::is_generated(&text))
    }

    // The rows of a translation template, for one sheet or for a folder's database.
    #[func]
    fn _translation_entries(path: GString) -> Array<PackedStringArray> {
        let folder = ProjectFolder::holding(&path).into_imported();
        let is_database = path == folder.database_path() && Self::_is_generated(path.clone());
        if !is_database && kind_of(&path).is_none() {
            return Array::new();
        }
        let lines = grs_import::spoken_lines(&folder).unwrap_or_else(|errors| {
            godot_error!(
                "GRS: the lines of {path} are missing from the template.\n{}",
                Listed(&errors, "\n")
            );
            Vec::new()
        });
        let file_name = path.get_file().to_string();
        let wanted = lines.iter().filter(|line| is_database || line.sheet == file_name);
        wanted.map(|line| translation_entry(line, is_database)).collect()
    }

    #[func]
    fn _audio_paths(&mut self) -> PackedStringArray {
        let database = self.contents().unwrap_or_default();
        let paths = database.groups.iter().flat_map(|group| &group.lines).map(|line| &line.audio);
        paths.filter(|path| !path.is_empty()).map(GString::from).collect()
    }

    #[func]
    fn _listed_paths() -> PackedStringArray {
        settings::databases().into_iter().collect()
    }

    // Returns `errors` and `warnings` as text, and `tres` if the file on disk should change to it.
    #[func]
    fn _compile(folder: GString) -> VarDictionary {
        let folder = ProjectFolder::new(&folder).into_imported();
        let compiled = grs_import::compile(&folder);
        let texts = |errors: bool| -> PackedStringArray {
            let chosen = compiled.diagnostics.iter().filter(|it| it.is_error() == errors);
            chosen.map(|diagnostic| GString::from(&diagnostic.to_string())).collect()
        };
        let mut result = vdict! { "errors" => &texts(true), "warnings" => &texts(false) };
        if let Some(database) = &compiled.database {
            // A checkout with Windows line ends is no reason to write.
            let previous = text_of(&folder.database_path()).map(|text| text.replace("\r\n", "\n"));
            let text = stored::tres_text(database, previous.as_deref());
            if previous.as_ref() != Some(&text) {
                result.set("tres", text.as_str());
            }
        }
        result
    }
}
