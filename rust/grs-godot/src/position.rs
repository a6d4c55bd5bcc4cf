//! Reads an actor's position and facing from its nearest `Node2D` or `Node3D` ancestor.

use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use grs_core::{Position, Space};

use crate::method_binds::Method;
use crate::tree::self_and_ancestors;

static POSITION_2D: Method = Method::new("Node2D.get_global_position", 3_341_600_327);
static POSITION_3D: Method = Method::new("Node3D.get_global_position", 3_360_562_783);

pub struct PositionSource {
    node: Gd<Node>,
    space: Space,
    /// The method bind of `get_global_position` for the node's class.
    getter: sys::GDExtensionMethodBindPtr,
}

// A follow-up may need thousands of positions, and gdext takes a global lock for each call that it
// makes, which costs more than the call. So these go to Godot directly.
#[expect(unsafe_code, reason = "gdext has no safe call without that lock")]
impl PositionSource {
    /// Finds the actor's nearest `Node2D` or `Node3D`.
    pub fn of(actor: Gd<Node>) -> Option<Self> {
        let (node, space, getter) =
            self_and_ancestors(Some(actor)).find_map(|node| match node.try_cast::<Node2D>() {
                Ok(flat) => Some((flat.upcast(), Space::Flat, &POSITION_2D)),
                Err(node) => {
                    Some((node.try_cast::<Node3D>().ok()?.upcast(), Space::Solid, &POSITION_3D))
                }
            })?;
        Some(Self { node, space, getter: getter.as_bind() })
    }

    // Returning a position through memory takes longer than Godot does to supply it.
    #[inline(always)]
    pub fn position(&self) -> Option<Position> {
        let mut point = Vector3::ZERO;
        if !self.node.is_instance_valid() {
            return None;
        }
        // SAFETY: the node is alive and of the getter's class. The getter takes no arguments, and
        // writes a `Vector3`, or a `Vector2`, which is the first two numbers of one.
        unsafe {
            let call = sys::interface_fn!(object_method_bind_ptrcall);
            call(self.getter, self.node.obj_sys(), std::ptr::null(), point.sys_mut());
        }
        Some(Position {
            space: self.space,
            point: [point.x.into(), point.y.into(), point.z.into()],
        })
    }
}

/// Returns the direction that an actor faces: its nearest `Node2D`'s x axis, or `Node3D`'s -z.
pub fn facing(actor: Gd<Node>) -> Option<[f64; 3]> {
    let inside = self_and_ancestors(Some(actor)).filter(|node| node.is_inside_tree());
    let mut axes = inside.filter_map(|node| match node.try_cast::<Node2D>() {
        Ok(flat) => {
            let along = flat.get_global_transform().a;
            Some(Vector3::new(along.x, along.y, 0.0))
        }
        Err(node) => Some(-node.try_cast::<Node3D>().ok()?.get_global_basis().col_c()),
    });
    Some(axes.next()?.normalized_or_zero().to_array().map(f64::from))
}
