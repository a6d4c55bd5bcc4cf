//! The `facts` of an actor, a query or the autoload.

use godot::classes::node::InternalMode;
use godot::obj::WithBaseField;
use godot::prelude::*;
use grs_core::StoreId;

use super::GrsFactDictionary;
use crate::runtime::{object, store_id};

/// Follows which dictionary an owner has, as its children come and go.
pub struct OwnFacts {
    pub store: StoreId,
    /// The owner is being freed, and must not get a new child.
    pub is_closed: bool,
}

impl OwnFacts {
    pub fn new(base: &Base<Node>) -> Self {
        Self {
            store: store_id(find_or_add(&mut base.to_init_gd()).instance_id()),
            is_closed: false,
        }
    }

    pub fn get(&self) -> Option<Gd<GrsFactDictionary>> {
        object(self.store.0)
    }

    /// Call when the owner's children have changed. If its dictionary is now another, the bindings
    /// go along, and this returns the old store and the new for the caller to move the facts.
    pub fn follow<T>(owner: &mut T, field: fn(&mut T) -> &mut Self) -> Option<(StoreId, StoreId)>
    where
        T: WithBaseField<Base = Node>,
    {
        if field(owner).is_closed {
            return None;
        }
        let mut dictionary = find_or_add(&mut owner.base_mut());
        let (this, new) = (field(owner), store_id(dictionary.instance_id()));
        if this.store == new {
            return None;
        }
        if let Some(mut previous) = this.get() {
            dictionary.bind_mut().take_bindings_from(&mut previous.bind_mut());
        }
        Some((std::mem::replace(&mut this.store, new), new))
    }
}

/// The owner's first `GrsFactDictionary` child, or else a built-in one. That is an internal child,
/// so it goes with its owner and stays out of saved scenes, copies and `get_children()`.
fn find_or_add(owner: &mut Gd<Node>) -> Gd<GrsFactDictionary> {
    let children = owner.get_children_ex().include_internal(true).done();
    // Internal children at the back come after all others.
    children.iter_shared().find_map(|child| child.try_cast().ok()).unwrap_or_else(|| {
        let mut built_in = GrsFactDictionary::new_alloc();
        built_in.set_name("_BuiltInFacts");
        owner.add_child_ex(&built_in).internal(InternalMode::BACK).done();
        built_in
    })
}
