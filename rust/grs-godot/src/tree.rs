//! Answers questions about the scene tree.

use std::cell::Cell;

use godot::prelude::*;

/// Iterates over a node, then its parent, and so on up.
pub fn self_and_ancestors(node: Option<Gd<Node>>) -> impl Iterator<Item = Gd<Node>> {
    std::iter::successors(node, |node| node.get_parent())
}

/// Returns whether the node is queued to be freed, by itself or with an ancestor.
pub fn will_be_freed(node: Option<Gd<Node>>) -> bool {
    self_and_ancestors(node).any(|node| node.is_queued_for_deletion())
}

/// Returns whether the node is in the tree, and cannot process there.
pub fn is_paused(node: &Node) -> bool {
    node.is_inside_tree() && !node.can_process()
}

/// Returns whether Godot generated a name. It names a node `@Node@2` when the node has no name, or
/// a sibling has the same one.
pub fn is_generated_name(name: &GString) -> bool {
    name.begins_with("@")
}

thread_local! {
    static IS_ENDING_SCENE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with [`is_ending_scene`] true.
pub fn while_ending_scene(work: impl FnOnce()) {
    let outer = IS_ENDING_SCENE.replace(true);
    scopeguard::defer!(IS_ENDING_SCENE.set(outer));
    work();
}

/// Returns whether Godot is taking the current scene out of the tree.
pub fn is_ending_scene() -> bool {
    IS_ENDING_SCENE.get()
}
