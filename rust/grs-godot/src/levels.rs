//! Which level a character is in, for a game that has not set `GrsStory.place`.
//!
//! A level is known by up to two nodes. One is the nearest that has both the character and the story below
//! it. If the story outlasts the levels, that is only their parent, and the other is the outermost scene
//! or spawned node between it and the character.

use godot::classes::ResourceLoader;
use godot::prelude::*;
use grs_core::Name;

use crate::tree::{is_made_up, lineage};

const SEPARATOR: char = '|';
/// Before the instance id of a node that has neither a file nor a name, which holds for one sitting only.
const NAMELESS: char = '@';

/// The file of its scene, or else its name.
fn label(node: &Gd<Node>) -> String {
    let (file, name) = (node.get_scene_file_path(), GString::from(&node.get_name()));
    match (file.is_empty(), is_made_up(&name)) {
        (false, _) => file.to_string(),
        (true, false) => name.to_string(),
        (true, true) => format!("{NAMELESS}{}", node.instance_id()),
    }
}

fn stands_alone(node: &Gd<Node>) -> bool {
    node.get_owner().is_none() || !node.get_scene_file_path().is_empty()
}

/// A plain node of a saved scene may be renamed in a patch, so that scene stands for it.
fn whole_of(node: Gd<Node>) -> Gd<Node> {
    node.get_owner().filter(|_| !stands_alone(&node)).unwrap_or(node)
}

pub fn of(actor: Gd<Node>, story: &Gd<Node>) -> Option<Name> {
    let around = Vec::from_iter(lineage(actor.get_parent()));
    let shared = around.iter().position(|node| node.is_ancestor_of(story))?;
    // The actor's parent is the character itself.
    let inner = around[..shared].iter().skip(1).rfind(|node| stands_alone(node));
    let labels = [Some(whole_of(around[shared].clone())), inner.cloned()].into_iter().flatten();
    Some(Name::new(&Vec::from_iter(labels.map(|node| label(&node))).join(&SEPARATOR.to_string())))
}

fn has_below(node: &Gd<Node>, wanted: &str) -> bool {
    let children = node.get_children();
    children.iter_shared().any(|child| match stands_alone(&child) {
        true => label(&child) == wanted && !child.is_queued_for_deletion(),
        false => has_below(&child, wanted),
    })
}

/// Whether the level could be here under another label, since it has no name or a patch has moved its file.
fn is_lost(label: &str) -> bool {
    label.starts_with(NAMELESS)
        || (label.contains("://") && !ResourceLoader::singleton().exists(label))
}

pub fn is_here(level: &Name, story: &Gd<Node>) -> Option<bool> {
    let labels = Vec::from_iter(level.as_str().split(SEPARATOR));
    let mut around = lineage(story.get_parent()).filter(|node| label(node) == labels[0]);
    let is_here = around.any(|outer| labels.get(1).is_none_or(|inner| has_below(&outer, inner)));
    (is_here || !labels.into_iter().any(is_lost)).then_some(is_here)
}
