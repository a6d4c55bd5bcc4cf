//! Loads a folder's `.tres` in a running game. Godot's own parser reads a long string a letter at a
//! time, and takes half a second over a large database.

use std::sync::atomic::{AtomicI64, Ordering};

use godot::classes::{FileAccess, IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use grs_import::stored;

use super::GrsDatabase;
use crate::ids::object;

/// The instance id of the loader that was added to Godot, or 0.
static ADDED: AtomicI64 = AtomicI64::new(0);

#[derive(GodotClass)]
#[class(base = ResourceFormatLoader, init, tool, internal)]
struct GrsDatabaseLoader;

#[godot_api]
impl IResourceFormatLoader for GrsDatabaseLoader {
    // This looks only at the file's name, since Godot asks it of every resource that a game loads.
    fn recognize_path(&self, path: GString, _type_hint: StringName) -> bool {
        path.ends_with(".tres") && {
            let path = path.to_string();
            path.rsplit_once('/')
                .is_some_and(|(folder, name)| name == stored::database_file_name(folder))
        }
    }

    // If this returns an error, Godot goes on to its own loader.
    fn load(
        &self,
        path: GString,
        _original: GString,
        _use_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        let bytes = FileAccess::get_file_as_bytes(&path).to_vec();
        let database = stored::contents_of(bytes)
            .and_then(|(version, text)| stored::decode("", version, &text).ok());
        match database {
            Some(database) => GrsDatabase::holding(database).to_variant(),
            None => Error::ERR_FILE_UNRECOGNIZED.to_variant(),
        }
    }
}

/// Adds the loader to Godot. Do not call this in the editor, which would then keep a `.uid` file
/// beside each database.
pub fn add() {
    let loader = GrsDatabaseLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader_ex(&loader).at_front(true).done();
    ADDED.store(loader.instance_id().to_i64(), Ordering::Relaxed);
}

pub fn remove() {
    if let Some(loader) =
        object::<ResourceFormatLoader>(ADDED.swap(0, Ordering::Relaxed).cast_unsigned())
    {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}
