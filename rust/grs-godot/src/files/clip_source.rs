//! The two ways in which a clip is loaded.

use godot::classes::{AudioStream, ClassDb, FileAccess, ResourceLoader};
use godot::prelude::*;

use super::{inspection, may_load};

pub enum ClipSource {
    Resource(GString),
    /// A recording that Godot has not imported, such as a mod's, with the class that reads it.
    Plain(GString, &'static str),
}

impl ClipSource {
    /// Returns `None` if there is no clip at the path that is safe to load.
    pub fn of(path: &str) -> Option<Self> {
        let is_resource =
            || ResourceLoader::singleton().exists_ex(path).type_hint("AudioStream").done();
        if may_load(path) && is_resource() {
            return Some(Self::Resource(path.into()));
        }
        let path = inspection::local_path(path).filter(|it| FileAccess::file_exists(it))?;
        let class = match path.get_extension().to_lower().to_string().as_str() {
            "ogg" | "oga" => "AudioStreamOggVorbis",
            "wav" => "AudioStreamWAV",
            "mp3" => "AudioStreamMP3",
            _ => return None,
        };
        // An engine may be built without any of the formats.
        ClassDb::singleton().class_exists(class).then_some(Self::Plain(path, class))
    }

    pub fn plain_path(&self) -> Option<&GString> {
        if let Self::Plain(path, _) = self { Some(path) } else { None }
    }

    /// Returns a call that loads the clip. It is all Godot's own code, so any thread may make it.
    pub fn loader(&self) -> Callable {
        match self {
            Self::Resource(path) => ResourceLoader::singleton()
                .callable("load")
                .bind(vslice![path.clone(), "AudioStream"]),
            Self::Plain(path, class) => {
                let call = ClassDb::singleton().callable("class_call_static");
                call.bind(vslice![*class, "load_from_file", path.clone()])
            }
        }
    }

    pub fn load(&self) -> Option<Gd<AudioStream>> {
        self.loader().call(&[]).try_to().ok()
    }
}
