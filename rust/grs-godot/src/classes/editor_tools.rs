//! What the editor plugin needs of Rust. GDScript cannot name a hidden class, so these hang on
//! `GrsDatabase`, behind underscores.

use godot::classes::FileAccess;
use godot::prelude::*;
use grs_import::{SheetKind, stored};

use super::database::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::settings;

fn kind_of(path: &GString) -> Option<SheetKind> {
    let file_name = path.get_file().to_string();
    let folder = ProjectFolder::holding(path).into_imported();
    let may_be_sheet = grs_import::is_csv_name(&file_name) && !folder.is_left_out(&file_name);
    may_be_sheet.then(|| grs_import::sheet_kind(&folder, &file_name).ok()?).flatten()
}

fn text_of(path: &GString) -> Option<String> {
    let bytes = FileAccess::file_exists(path).then(|| FileAccess::get_file_as_bytes(path))?;
    Some(String::from_utf8_lossy(bytes.as_slice()).into_owned())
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
