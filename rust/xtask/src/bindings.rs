//! Has gdext bind only the engine's classes that GRS uses. Its tables for the other thousand would
//! add nearly 2 MB to every library, and minutes to its build.

use std::collections::HashSet;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value as Json;

use crate::paths;
use crate::setup::official::checksum;

/// The engine classes that GRS uses, by Godot's names. Their ancestors are bound too.
const USED_BY_GRS: &str = "
    AudioStreamInteractive AudioStreamMP3 AudioStreamOggVorbis AudioStreamPlayback
    AudioStreamPlaylist AudioStreamRandomizer AudioStreamSynchronized AudioStreamWAV DirAccess
    EngineDebugger ProjectSettings ResourceFormatLoader ResourceUID Texture2D Time
    Translation TranslationDomain TranslationServer Window";
const USED_BY_GDEXT: &str = "
    ClassDB EditorPlugin Engine FileAccess MultiplayerAPI MultiplayerPeer Node2D Node3D OS
    PackedScene ResourceLoader ResourceSaver SceneTree ScriptExtension ScriptLanguageExtension";

/// Whether the entry, or anything inside it, has one of the classes in a type.
fn refers_to(entry: &Json, classes: &HashSet<String>) -> bool {
    match entry {
        Json::Array(items) => items.iter().any(|it| refers_to(it, classes)),
        Json::Object(fields) => fields.iter().any(|(key, value)| match value.as_str() {
            Some(text) if key == "type" || key == "format" => {
                text.split(|it: char| !it.is_alphanumeric()).any(|word| classes.contains(word))
            }
            _ => refers_to(value, classes),
        }),
        _ => false,
    }
}

/// Godot 4.6's `extension_api.json`, without the other classes and the members that need them.
fn api() -> Result<String> {
    let mut api: Json =
        serde_json::from_str(&gdextension_api::version_4_6::load_extension_api_json())?;
    let name = |class: &Json| class["name"].as_str().unwrap_or_default().to_owned();
    let classes = api["classes"].as_array_mut().context("the API has no classes")?;
    let mut unused = HashSet::from_iter(classes.iter().map(name));
    for used in [USED_BY_GRS, USED_BY_GDEXT].into_iter().flat_map(str::split_whitespace) {
        let find = |wanted: &str| classes.iter().find(|it| it["name"] == wanted);
        let class = find(used).context(format!("Godot has no class {used}"))?;
        for class in std::iter::successors(Some(class), |it| find(it["inherits"].as_str()?)) {
            unused.remove(&name(class));
        }
    }
    classes.retain(|class| !unused.contains(&name(class)));
    let members = classes.iter_mut().filter_map(Json::as_object_mut).flat_map(|it| it.values_mut());
    members
        .filter_map(Json::as_array_mut)
        .for_each(|list| list.retain(|it| !refers_to(it, &unused)));
    for section in ["singletons", "native_structures"] {
        let entries = api[section].as_array_mut().context(format!("the API has no {section}"))?;
        entries.retain(|it| !refers_to(it, &unused));
    }
    Ok(api.to_string())
}

/// Sets up a cargo command to build a library with only the classes that GRS uses.
pub fn restrict(cargo: &mut Command) -> Result<&mut Command> {
    // The file's name holds its checksum, since gdext notices a new path but not new contents.
    let api = api()?;
    let path = paths::target().join(format!("api-{}.json", &checksum(api.as_bytes())[..16]));
    if !path.exists() {
        // The file must appear whole, since another build may be about to read it.
        let draft = tempfile::NamedTempFile::new_in(paths::target())?;
        paths::write(draft.path(), api)?;
        draft.persist(&path)?;
    }
    Ok(cargo.arg("--features=listed-classes").env("GDRUST_GODOT_API_JSON", path))
}
