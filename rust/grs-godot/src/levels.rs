//! Works out which level a character is in, for a game that has not set `GrsStory.place`.
//!
//! A level is identified by a list of nodes. The first is the nearest node that has both the
//! character and the story below it. If the story outlasts the levels, that node is only their
//! parent, and the scenes from there down to the character follow.

use godot::classes::{ProjectSettings, ResourceLoader};
use godot::prelude::*;
use grs_core::Name;

use crate::hooks;
use crate::tree::{is_generated_name, self_and_ancestors};

const SEPARATOR: char = '|';
/// This prefix marks the instance id of a node that has neither a file nor a name. Such a label
/// holds for one run of the game only.
const NAMELESS: char = '@';

/// Returns the file of a node's scene, or else the node's name.
fn label(node: &Gd<Node>) -> String {
    let (file, name) = (node.get_scene_file_path(), GString::from(&node.get_name()));
    match (file.is_empty(), is_generated_name(&name)) {
        (false, _) => file.to_string(),
        (true, false) => name.to_string(),
        (true, true) => format!("{NAMELESS}{}", node.instance_id()),
    }
}

fn is_scene_or_spawned(node: &Gd<Node>) -> bool {
    node.get_owner().is_none() || !node.get_scene_file_path().is_empty()
}

/// Returns the node, or the saved scene that it is a plain node of, since a patch may rename such a
/// node.
fn owning_scene(node: Gd<Node>) -> Gd<Node> {
    node.get_owner().filter(|_| !is_scene_or_spawned(&node)).unwrap_or(node)
}

fn is_saved_scene(node: &Gd<Node>) -> bool {
    !node.get_scene_file_path().is_empty()
}

fn is_under_root(node: &Gd<Node>) -> bool {
    node.get_parent().is_some_and(|parent| parent.get_parent().is_none())
}

fn is_autoload(node: &Gd<Node>) -> bool {
    let setting = format!("autoload/{}", node.get_name());
    is_under_root(node) && ProjectSettings::singleton().has_setting(&setting)
}

/// Returns the node that moves with the character: the physics body whose scene the actor is in, or
/// else the actor's parent.
fn character_of(actor: &Gd<Node>) -> Option<Gd<Node>> {
    let is_body = |it: &Gd<Node>| it.is_class("PhysicsBody2D") || it.is_class("PhysicsBody3D");
    actor.get_owner().filter(is_body).or_else(|| actor.get_parent())
}

/// Returns the scenes and spawned nodes around a character and below `outer`, the outermost first.
fn scenes_around(actor: &Gd<Node>, outer: &Gd<Node>) -> Vec<Gd<Node>> {
    let around = self_and_ancestors(character_of(actor)).take_while(|node| node != outer).skip(1);
    let mut scenes = Vec::from_iter(around.filter(is_scene_or_spawned));
    scenes.reverse();
    scenes
}

pub fn of(actor: Gd<Node>, story: &Gd<Node>) -> Option<Name> {
    let tree = actor.get_tree_or_null()?;
    let root = tree.get_root()?.upcast::<Node>();
    let shared =
        self_and_ancestors(character_of(&actor)).find(|node| node.is_ancestor_of(story))?;
    // A companion that stays from level to level has no level around it.
    let stays = self_and_ancestors(actor.get_parent()).any(|node| is_autoload(&node))
        || character_of(&actor).is_some_and(|it| is_under_root(&it) && count_actors(&it) == 1);
    let is_carried = stays
        && !scenes_around(&actor, &root).iter().any(|it| !is_autoload(it) && is_saved_scene(it));
    let nodes = match tree.get_current_scene().filter(|_| is_carried) {
        Some(scene) => vec![root, scene],
        None => {
            let inner = scenes_around(&actor, &shared).into_iter().enumerate();
            let inner = inner.take_while(|(depth, node)| *depth == 0 || is_saved_scene(node));
            [owning_scene(shared)].into_iter().chain(inner.map(|(_, node)| node)).collect()
        }
    };
    Some(Name::new(&Vec::from_iter(nodes.iter().map(label)).join(&SEPARATOR.to_string())))
}

/// Counts the actors in a branch, but no further than two, since a level may have thousands.
fn count_actors(node: &Gd<Node>) -> usize {
    let mut count = usize::from((hooks::get().is_actor)(node));
    for child in (0..node.get_child_count()).filter_map(|index| node.get_child(index)) {
        count += count_actors(&child);
        if count > 1 {
            return 2;
        }
    }
    count
}

/// Returns whether each of two actors has a level around it that the other is not in.
pub fn differ(one: Gd<Node>, other: Gd<Node>) -> bool {
    let Some(shared) = self_and_ancestors(one.get_parent()).find(|it| it.is_ancestor_of(&other))
    else {
        return false;
    };
    let [Some(one), Some(other)] =
        [one, other].map(|actor| scenes_around(&actor, &shared).into_iter().next())
    else {
        return false;
    };
    // Two instances of one scene, with a single actor in each, are more likely characters than
    // levels.
    is_under_root(&one)
        || one.get_scene_file_path() != other.get_scene_file_path()
        || count_actors(&one).max(count_actors(&other)) > 1
}

fn has_below(node: &Gd<Node>, labels: &[&str]) -> bool {
    let Some((wanted, inner)) = labels.split_first() else { return true };
    node.get_children().iter_shared().any(|child| match is_scene_or_spawned(&child) {
        true => {
            label(&child) == *wanted && !child.is_queued_for_deletion() && has_below(&child, inner)
        }
        false => has_below(&child, labels),
    })
}

/// Returns whether the level could be here under another label, since it has no name or a patch has
/// moved its file.
fn may_have_other_label(label: &str) -> bool {
    label.starts_with(NAMELESS)
        || (label.contains("://") && !ResourceLoader::singleton().exists(label))
}

pub fn is_here(level: &Name, story: &Gd<Node>) -> Option<bool> {
    let labels = Vec::from_iter(level.as_str().split(SEPARATOR));
    let mut around = self_and_ancestors(story.get_parent()).filter(|node| label(node) == labels[0]);
    let is_here = around.any(|outer| has_below(&outer, &labels[1..]));
    (is_here || !labels.into_iter().any(may_have_other_label)).then_some(is_here)
}
