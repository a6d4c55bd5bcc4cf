//! Converts between a script's nodes and points, and the targets that a performer goes to or looks
//! at.

use godot::prelude::*;
use grs_core::{ActorId, Position, Space};
use grs_performer::Mark;

use super::object::GrsObject;
use crate::classes::GrsActor;
use crate::convert;
use crate::ids::{actor_id, object};
use crate::tree::self_and_ancestors;

/// Accepts an object or an actor, the parent of either, any other node, or a point. Null gives
/// `None`.
pub fn mark(variant: &Variant) -> Result<Option<Mark>, String> {
    let point = |space, point: Vector3| {
        let mark = Mark::Point(Position { space, point: point.to_array().map(f64::from) });
        point.is_finite().then_some(Some(mark)).ok_or_else(|| "a point must be finite.".to_owned())
    };
    match variant.get_type() {
        VariantType::NIL => Ok(None),
        VariantType::VECTOR2 => {
            let Vector2 { x, y } = variant.to();
            point(Space::Flat, Vector3::new(x, y, 0.0))
        }
        VariantType::VECTOR3 => point(Space::Solid, variant.to()),
        _ => variant.try_to::<Gd<Node>>().map(|node| Some(of_node(node))).map_err(|_| {
            format!("an object is a node that is not freed, a Vector2 or a Vector3, and this is of the type {}.", convert::type_name(variant))
        }),
    }
}

fn of_node(node: Gd<Node>) -> Mark {
    let thing = |node: Gd<Node>| match node.try_cast::<GrsObject>() {
        Ok(object) => Some(object.bind().engine_id()),
        Err(node) => Some(actor_id(node.try_cast::<GrsActor>().ok()?.instance_id())),
    };
    let of_child = || node.get_children().iter_shared().find_map(thing);
    thing(node.clone())
        .or_else(of_child)
        .map_or(Mark::Other(actor_id(node.instance_id()).0), Mark::Thing)
}

/// Returns the nearest `Node2D` or `Node3D` above an object or an actor, or else its parent.
pub fn body(thing: ActorId) -> Option<Gd<Node>> {
    let parent = object::<Node>(thing.0)?.get_parent();
    self_and_ancestors(parent.clone())
        .find(|it| it.is_class("Node2D") || it.is_class("Node3D"))
        .or(parent)
}

/// Returns a target as a script sees it: a node, a point, or null if the node is gone.
pub fn variant(mark: Option<Mark>) -> Variant {
    let node = match mark {
        Some(Mark::Point(Position { space, point })) => {
            let [x, y, z] = point.map(|it| it as real);
            return if space == Space::Flat {
                Vector2::new(x, y).to_variant()
            } else {
                Vector3::new(x, y, z).to_variant()
            };
        }
        Some(Mark::Thing(thing)) => body(thing),
        Some(Mark::Other(id)) => object(id),
        None => None,
    };
    node.map(|node| node.to_variant()).unwrap_or_default()
}
