//! The editor plugin's ways into Rust. GDScript cannot name an internal class, so these are methods
//! of `GrsDatabase`, with leading underscores.

use std::collections::BTreeSet;

use godot::prelude::*;
use grs_core::database::Listed;
use grs_import::{ProjectFiles, stored};
use grs_release::templates::{self, Entry};
use grs_release::{Project, SheetFolder, voice};

use super::debug_log::GrsDebugLog;
use super::studio::GrsStudio;
use super::text_of;
use crate::classes::database::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::{disk, files, settings};

/// Returns a row of a translation template as Godot wants it: the message, its context, its plural,
/// a comment and a line number.
fn translation_entry(entry: &Entry, row: u32) -> PackedStringArray {
    let plural = if entry.is_plural { &entry.key } else { "" };
    let cells = [&entry.key, "", plural, &entry.comments().join("\n"), &row.to_string()];
    cells.into_iter().map(GString::from).collect()
}

#[godot_api(secondary)]
impl GrsDatabase {
    #[func]
    fn _declare_settings() {
        super::project_settings::declare();
    }

    // Returns each class's help page as XML, for the C# wrappers' comments.
    #[func]
    fn _help() -> PackedStringArray {
        godot::docs::__gather_xml_docs().map(|page| GString::from(&page)).collect()
    }

    #[func]
    fn _is_sheet(path: GString) -> bool {
        let folder = ProjectFolder::holding(&path).imported();
        grs_import::sheet_kind(&folder, &path.get_file().to_string()).is_some()
    }

    // Returns a text that changes whenever a file that could hold sheets does. It is empty if the
    // folder has no such file.
    #[func]
    fn _stamp(folder: GString) -> GString {
        let stamps = ProjectFolder::new(&folder).stamps();
        let lines: String =
            stamps.iter().map(|(name, stamp)| format!("{name} {stamp}\n")).collect();
        lines.as_str().into()
    }

    // Returns a dictionary with the paths of the folder's `sheets`, and the flags `has_rules`,
    // `has_trouble` and `has_unreadable`.
    #[func]
    fn _survey(folder: GString) -> VarDictionary {
        let folder = ProjectFolder::new(&folder);
        let survey = grs_import::survey(&folder.imported());
        let sheets: PackedStringArray =
            survey.sheet_files.iter().map(|it| folder.file(it)).collect();
        vdict! {
            "sheets" => &sheets,
            "has_rules" => survey.has_rules,
            "has_trouble" => survey.has_trouble,
            "has_unreadable" => survey.has_unreadable,
        }
    }

    #[func]
    fn _is_readable(folder: GString) -> bool {
        ProjectFolder::new(&folder).is_readable()
    }

    #[func]
    fn _database_path(folder: GString) -> GString {
        ProjectFolder::new(&folder).database_path()
    }

    #[func]
    fn _is_generated(path: GString) -> bool {
        text_of(&path).is_some_and(|text| stored::is_generated(&text))
    }

    // Whether a file that GRS must not replace is at the path. One that cannot be read is reported
    // as such by the build.
    #[func]
    fn _is_in_the_way(path: GString) -> bool {
        text_of(&path).is_some_and(|text| !stored::is_replaceable(&text))
    }

    // Returns the rows of a translation template, for one sheet or for a folder's database.
    #[func]
    fn _translation_entries(path: GString) -> Array<PackedStringArray> {
        let folder = ProjectFolder::holding(&path);
        let is_database = path == folder.database_path() && Self::_is_generated(path.clone());
        if !is_database && !Self::_is_sheet(path.clone()) {
            return Array::new();
        }
        let script = grs_import::script(&folder.imported()).inspect_err(|errors| {
            godot_error!(
                "GRS: the lines of {path} are missing from the template.\n{}",
                Listed(errors, "\n")
            );
        });
        let file_name = path.get_file().to_string();
        let row = |entry: &Entry| match is_database {
            true => Some(0),
            false => entry.locations.iter().find(|it| it.file == file_name).map(|it| it.row),
        };
        let entries = script.as_ref().map(templates::entries).unwrap_or_default();
        entries.iter().filter_map(|entry| Some(translation_entry(entry, row(entry)?))).collect()
    }

    // Returns the clips, images and fonts that the database names in full, and the clips that its
    // patterns and the setting `grs/voice_path` lead to.
    #[func]
    fn _named_paths(&mut self, voice_path: String) -> PackedStringArray {
        let database = self.contents().unwrap_or_default();
        let project =
            SheetFolder::at(&disk::on_disk(&"res://".into())).map(|it| Project::around(&it));
        let voice_path = Some(voice_path.trim()).filter(|it| !it.is_empty());
        let clips =
            project.map(|it| voice::existing_clips(&it, &database, voice_path)).unwrap_or_default();
        let named = files::paths_in(&database).filter(|it| !it.contains('{'));
        let paths = BTreeSet::from_iter(named.chain(clips.iter().map(String::as_str)));
        // No character need have a picture for every face.
        let faces = crate::portraits::possible_paths(&database);
        let faces = faces
            .iter()
            .map(String::as_str)
            .filter(|&it| godot::classes::FileAccess::file_exists(it));
        paths.into_iter().chain(faces).map(GString::from).collect()
    }

    // Returns each path in the case that its file has, or an empty text if there is no such file.
    #[func]
    fn _spellings(paths: PackedStringArray) -> PackedStringArray {
        let mut files = ProjectFiles::below(disk::on_disk(&"res://".into()));
        let spelling = |path: &GString| files.spelling(&path.to_string()).unwrap_or_default();
        paths.as_slice().iter().map(spelling).map(|it| GString::from(&it)).collect()
    }

    #[func]
    fn _take_contents(&mut self, mut other: Gd<Self>) {
        if let Ok(database) = other.bind_mut().contents() {
            self.replace_contents(database);
        }
    }

    // Returns the paths in a value of the setting `grs/databases`.
    #[func]
    fn _listed_paths(setting: Variant) -> PackedStringArray {
        settings::paths_in(&setting).into_iter().collect()
    }

    #[func]
    fn _new_studio() -> Gd<RefCounted> {
        GrsStudio::new_gd().upcast()
    }

    #[func]
    fn _new_debug_log() -> Gd<RefCounted> {
        GrsDebugLog::new_gd().upcast()
    }
}
