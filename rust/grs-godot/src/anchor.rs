//! The ancestor that gives an actor its position.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use grs_core::{Position, Space};

use crate::tree::lineage;

pub struct Anchor {
    node: Gd<Node>,
    space: Space,
    /// `get_global_position` of the node's class.
    getter: sys::GDExtensionMethodBindPtr,
}

// A follow-up may need thousands of positions, and gdext takes a global lock for each call that it
// makes, which costs more than the call. So these go to Godot directly.
#[expect(unsafe_code, reason = "gdext has no safe call without that lock")]
impl Anchor {
    /// The nearest `Node2D` or `Node3D`.
    pub fn of(actor: Gd<Node>) -> Option<Self> {
        // The hashes name each method's signature, and Godot keeps them working in later versions.
        let (node, space, class, hash) =
            lineage(Some(actor)).find_map(|node| match node.try_cast::<Node2D>() {
                Ok(flat) => Some((flat.upcast(), Space::Flat, "Node2D", 3_341_600_327)),
                Err(node) => Some((
                    node.try_cast::<Node3D>().ok()?.upcast(),
                    Space::Solid,
                    "Node3D",
                    3_360_562_783,
                )),
            })?;
        let (class, method) = (StringName::from(class), StringName::from("get_global_position"));
        // SAFETY: both names are alive during the call, which gives null for an unknown method.
        let getter = unsafe {
            sys::interface_fn!(classdb_get_method_bind)(
                class.string_sys(),
                method.string_sys(),
                hash,
            )
        };
        (!getter.is_null()).then_some(Self { node, space, getter })
    }

    pub fn position(&self) -> Option<Position> {
        let mut point = Vector3::ZERO;
        self.node.is_instance_valid().then(|| {
            // SAFETY: the node is alive and of the getter's class. The getter takes no arguments, and
            // writes a `Vector3`, or a `Vector2`, which is the first two numbers of one.
            unsafe {
                let call = sys::interface_fn!(object_method_bind_ptrcall);
                call(self.getter, self.node.obj_sys(), std::ptr::null(), point.sys_mut());
            }
            Position { space: self.space, point: point.to_array().map(f64::from) }
        })
    }
}

/// Along the nearest `Node2D`'s x axis, or a `Node3D`'s -z.
pub fn facing(actor: Gd<Node>) -> Option<[f64; 3]> {
    let inside = lineage(Some(actor)).filter(|node| node.is_inside_tree());
    let mut axes = inside.filter_map(|node| match node.try_cast::<Node2D>() {
        Ok(flat) => {
            let along = flat.get_global_transform().a;
            Some(Vector3::new(along.x, along.y, 0.0))
        }
        Err(node) => Some(-node.try_cast::<Node3D>().ok()?.get_global_basis().col_c()),
    });
    Some(axes.next()?.normalized_or_zero().to_array().map(f64::from))
}
