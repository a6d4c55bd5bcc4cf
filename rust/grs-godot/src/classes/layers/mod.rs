//! The layers' nodes, and the one list of them.
//!
//! To add a layer's node, write a module that has the class and a `pub const NODE: LayerNode`, and
//! list it here. A node is either a child of each actor (see `actor_child`) or one for the whole world (see
//! `active_nodes`). No layer's module imports another's.

mod active_nodes;
mod actor_child;
mod characters;

mod mind;
mod performer;
mod social;
mod story;

use crate::hooks::LayerNode;

pub const LAYER_NODES: &[LayerNode] = &[performer::NODE, social::NODE, story::NODE, mind::NODE];
