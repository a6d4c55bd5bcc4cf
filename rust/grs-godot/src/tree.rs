//! Walks of the scene tree.

use std::collections::VecDeque;

use godot::prelude::*;

use crate::classes::GrsActor;

/// A node, then its parent, and so on up.
pub fn lineage(node: Option<Gd<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(node, |node| node.get_parent())
}

/// Whether the node is queued to be freed, by itself or with an ancestor.
pub fn is_doomed(node: Option<Gd<Node>>) -> bool {
    lineage(node).any(|node| node.is_queued_for_deletion())
}

/// Whether the node is in the tree, and cannot process there.
pub fn is_paused(node: &Node) -> bool {
    node.is_inside_tree() && !node.can_process()
}

/// Searches below each ancestor in turn, shallow nodes first.
pub fn nearest_actor(start: Gd<Node>) -> Option<Gd<GrsActor>> {
    let mut searched = None;
    for ancestor in lineage(Some(start)) {
        let mut open = VecDeque::from([ancestor.clone()]);
        while let Some(node) = open.pop_front() {
            let children = node.get_children();
            if let Ok(actor) = node.try_cast() {
                return Some(actor);
            }
            open.extend(children.iter_shared().filter(|it| Some(it) != searched.as_ref()));
        }
        searched = Some(ancestor);
    }
    None
}

/// Godot names a node `@Node@2` when it has no name, or a sibling has the same.
pub fn is_made_up(name: &GString) -> bool {
    name.begins_with("@")
}
