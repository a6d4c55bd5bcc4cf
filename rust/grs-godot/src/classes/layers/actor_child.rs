//! Helps a layer whose node is a child of each actor.

use godot::prelude::*;
use grs_core::ActorId;

use crate::classes::GrsActor;
use crate::ids::actor_id;

pub fn parent_actor(node: &Gd<Node>) -> Option<ActorId> {
    Some(actor_id(node.get_parent()?.try_cast::<GrsActor>().ok()?.instance_id()))
}

pub fn no_actor(class: &str) -> String {
    format!("a {class} must be a child of a GrsActor.")
}

/// Returns the Scene dock's warning for a node that has no actor as its parent, or is the second of
/// its class there.
pub fn warnings(node: &Gd<Node>, if_second: &str) -> PackedStringArray {
    let siblings = node.get_parent().map(|it| it.get_children()).unwrap_or_default();
    let first = siblings.iter_shared().find(|it| it.get_class() == node.get_class());
    let warning = match parent_actor(node) {
        None => Some("Make this a child of a GrsActor."),
        Some(_) => (first.as_ref() != Some(node)).then_some(if_second),
    };
    warning.into_iter().map(GString::from).collect()
}
