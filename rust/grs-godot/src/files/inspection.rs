//! Finds out whether loading a path could run code, without loading it.
//!
//! Every file that Godot might open on the way is read: the path's own, its `.import` and `.remap`,
//! the files that those lead to, and every resource that any of them refers to. Where there is doubt,
//! the answer is no.

use godot::classes::{ClassDb, FileAccess, ProjectSettings, ResourceLoader, ResourceUid};
use godot::prelude::*;
use memchr::memmem;
use rustc_hash::FxHashSet;

use super::binary;

/// These formats have no way to hold a script or to name another resource.
const MEDIA: &[&str] = &[
    "ogg", "oga", "wav", "mp3", "png", "jpg", "jpeg", "webp", "svg", "bmp", "tga", "exr", "hdr",
    "dds", "ktx", "ctex", "ttf", "otf", "ttc", "otc", "woff", "woff2", "pfb", "pfm", "fnt", "font",
];
const BINARY_RESOURCES: &[&str] = &["res", "sample", "oggvorbisstr", "mp3str", "fontdata", "image"];
const SIDECARS: [&str; 2] = [".import", ".remap"];
const MOST_FILES: usize = 1024;

pub fn holds_only_data(path: &str) -> bool {
    let scripts = ClassDb::singleton().get_inheriters_from_class("Script");
    let code_classes =
        scripts.as_slice().iter().map(GString::to_string).chain(["GDExtension".into()]);
    let mut inspection =
        Inspection { code_classes: code_classes.collect(), seen: FxHashSet::default() };
    local_path(path).is_some_and(|path| inspection.passes(&path))
}

/// Returns the path as Godot's loader would read it, or `None` unless it could be an ordinary local
/// file.
pub fn local_path(path: &str) -> Option<GString> {
    let is_on_network = path.replace('\\', "/").starts_with("//");
    (!path.is_empty() && !is_on_network && !path.contains(char::is_control)).then_some(())?;
    let (uids, text) = (ResourceUid::singleton(), GString::from(path));
    match path.split_once("://") {
        Some(("uid", _)) => {
            Some(uids.text_to_id(path)).filter(|&id| uids.has_id(id)).map(|id| uids.get_id_path(id))
        }
        None if text.is_relative_path() => {
            Some(GString::from(&format!("res://{path}")).simplify_path())
        }
        None | Some(("res" | "user", _)) => Some(ProjectSettings::singleton().localize_path(path)),
        Some(_) => None,
    }
}

fn sidecars(path: &GString) -> impl Iterator<Item = GString> {
    let all = SIDECARS.into_iter().map(move |suffix| GString::from(&format!("{path}{suffix}")));
    all.filter(|sidecar| FileAccess::file_exists(sidecar))
}

fn exists(path: &GString) -> bool {
    FileAccess::file_exists(path) || sidecars(path).next().is_some()
}

/// Returns whether the text calls `Object(...)` or `Resource(...)`, which act as soon as Godot
/// parses them.
fn constructs_objects(text: &[u8]) -> bool {
    ["Object", "Resource"].into_iter().any(|word| {
        memmem::find_iter(text, word).any(|at| {
            let is_reference = text[..at].ends_with(b"Ext") || text[..at].ends_with(b"Sub");
            let next = text[at + word.len()..].iter().find(|&&byte| byte > b' ');
            // A comment may stand before the bracket.
            !is_reference && matches!(next, Some(b'(' | b';'))
        })
    })
}

struct Inspection {
    code_classes: Vec<String>,
    seen: FxHashSet<String>,
}

impl Inspection {
    fn passes(&mut self, path: &GString) -> bool {
        if !self.seen.insert(path.to_string()) {
            return true;
        }
        self.seen.len() <= MOST_FILES
            && exists(path)
            && sidecars(path).all(|sidecar| self.sidecar_passes(&sidecar))
            && self.file_passes(path)
    }

    fn names_code(&self, bytes: &[u8]) -> bool {
        self.code_classes.iter().any(|class| memmem::find(bytes, class.as_bytes()).is_some())
    }

    /// An escape could spell any word, so text that has one does not pass.
    fn text_passes(&self, text: &[u8]) -> bool {
        !text.contains(&b'\\')
            && !text.contains(&0)
            && !self.names_code(text)
            && !constructs_objects(text)
    }

    /// Only the editor writes `.import` and `.remap` files, so one outside the project is there to
    /// lead somewhere else.
    fn sidecar_passes(&mut self, sidecar: &GString) -> bool {
        let text =
            String::from_utf8_lossy(FileAccess::get_file_as_bytes(sidecar).as_slice()).into_owned();
        // An export ends the file with a zero byte.
        let text = text.trim_end_matches('\0');
        let mut named = text.split('"').filter_map(local_path).filter(exists);
        sidecar.begins_with("res://")
            && self.text_passes(text.as_bytes())
            && named.all(|it| self.passes(&it))
    }

    fn file_passes(&mut self, path: &GString) -> bool {
        let extension = path.get_extension().to_lower().to_string();
        if MEDIA.contains(&extension.as_str()) {
            return true;
        }
        let is_text = extension == "tres";
        if !is_text && !BINARY_RESOURCES.contains(&extension.as_str()) {
            return false;
        }
        // An export leaves this file out, and has only the one that its sidecar leads to.
        if !FileAccess::file_exists(path) {
            return true;
        }
        let bytes = FileAccess::get_file_as_bytes(path);
        let is_data = match is_text {
            true => self.text_passes(bytes.as_slice()),
            false => binary::body(bytes.as_slice())
                .is_some_and(|it| !self.names_code(&it) && !binary::has_unlisted_reference(&it)),
        };
        is_data && {
            let listed = ResourceLoader::singleton().get_dependencies(path);
            listed
                .as_slice()
                .iter()
                .all(|it| dependency(&it.to_string()).is_some_and(|it| self.passes(&it)))
        }
    }
}

/// Godot lists a dependency as `PATH`, or as `UID::::PATH` with the path to use if the id is unknown.
fn dependency(listed: &str) -> Option<GString> {
    let absolute = |path: &str| local_path(path).filter(|_| path.contains("://"));
    match listed.split_once("::::").filter(|_| listed.starts_with("uid://")) {
        Some((uid, path)) => local_path(uid).or_else(|| absolute(path)),
        None => absolute(listed),
    }
}
