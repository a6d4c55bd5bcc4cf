//! Finds the picture that goes with a line.

use godot::classes::Texture2D;
use godot::prelude::*;
use grs_core::database::Extra;
use grs_core::{Name, Response};

use crate::files;
use crate::runtime::RUNTIME;

const FACE: &str = "{face}";
const FACE_COLUMN: &str = "x_face";
/// The face that is shown if neither the line nor a mind gives one that has a picture.
const PLAIN_FACE: &str = "neutral";

fn face_in(extra: &Extra) -> Option<&str> {
    extra.iter().find(|(header, _)| Extra::key(header) == FACE_COLUMN).map(|it| it.1.as_str())
}

pub fn of(line: &Response) -> Option<Gd<Texture2D>> {
    let (pattern, of_mind): (String, Name) = RUNTIME.with(|engine| {
        let name = engine.actor_name(line.actor)?;
        let rows = engine.databases().flat_map(|(_, database)| &database.actors);
        let row = rows.filter(|it| it.name == *name && !it.portrait.is_empty()).last()?;
        Some((row.portrait.clone(), grs_mind::face(engine, line.actor)))
    })?;
    let faces = face_in(&line.extra).into_iter().chain([of_mind.as_str(), PLAIN_FACE]);
    let mut paths = faces.filter(|it| !it.is_empty()).map(|face| pattern.replace(FACE, face));
    paths.find_map(|path| {
        let picture = files::load_picture(&path);
        if picture.is_none() && files::is_first_report(&path) {
            godot_warn!("GRS: there is no portrait at {path}. {}", files::NO_SCRIPTS_HINT);
        }
        picture
    })
}

/// Returns the paths that a database's portraits may come to, with each face that its sheets name.
#[cfg(feature = "editor")]
pub fn possible_paths(
    database: &grs_core::database::Database,
) -> std::collections::BTreeSet<String> {
    let groups = database.groups.iter();
    let extras =
        groups.flat_map(|group| group.lines.iter().map(|it| &it.extra).chain([&group.extra]));
    let of_lines = extras.chain(database.rules.iter().map(|it| &it.extra)).filter_map(face_in);
    let of_minds = database.actors.iter().flat_map(|it| &it.mind.faces).map(|it| it.0.as_str());
    let faces = std::collections::BTreeSet::from_iter(of_lines.chain(of_minds).chain([PLAIN_FACE]));
    let patterns = database.actors.iter().map(|it| &it.portrait).filter(|it| it.contains(FACE));
    patterns.flat_map(|it| faces.iter().map(|face| it.replace(FACE, face))).collect()
}
