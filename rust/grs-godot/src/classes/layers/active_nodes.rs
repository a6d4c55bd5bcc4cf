//! Tracks the nodes of a layer that has one node for the whole world. As scenes change, there may
//! be two.

use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

use crate::ids::object;

/// The ids of a layer's nodes that are in the tree, in the order they entered it.
pub struct ActiveNodes(Mutex<Vec<u64>>);

impl ActiveNodes {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn ids(&self) -> MutexGuard<'_, Vec<u64>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn enter(&self, id: u64) {
        self.ids().push(id);
    }

    pub fn exit(&self, id: u64) {
        self.ids().retain(|&it| it != id);
    }

    pub fn all(&self) -> Vec<u64> {
        self.ids().clone()
    }

    pub fn is_latest(&self, id: u64) -> bool {
        self.ids().last() == Some(&id)
    }

    pub fn latest<T: GodotClass>(&self) -> Option<Gd<T>> {
        let id = self.ids().last().copied();
        object(id?)
    }
}
