//! Keeps the `facts` dictionary of an actor, an object, a query or the autoload.

use godot::classes::node::InternalMode;
use godot::obj::WithBaseField;
use godot::prelude::*;
use grs_core::StoreId;

use super::GrsFactDictionary;
use crate::ids::{object, store_id};

/// Follows which dictionary an owner has: its first `GrsFactDictionary` child, or else a built-in
/// one. That is an internal child, and so stays out of saved scenes, copies and `get_children()`.
pub struct OwnFacts {
    pub store: StoreId,
    built_in: StoreId,
    /// Whether the owner is being freed, and so must not get a new child.
    is_closed: bool,
}

impl OwnFacts {
    pub fn new(base: &Base<Node>) -> Self {
        let built_in = add_built_in(&mut base.to_init_gd());
        Self { store: built_in, built_in, is_closed: false }
    }

    pub fn get(&self) -> Option<Gd<GrsFactDictionary>> {
        object(self.store.0)
    }

    /// Call this when the owner's children have changed. If the owner now has another dictionary,
    /// the bindings move to it, and this returns the old store and the new for the caller to move
    /// the facts.
    pub fn follow<T>(owner: &mut T, field: fn(&mut T) -> &mut Self) -> Option<(StoreId, StoreId)>
    where
        T: WithBaseField<Base = Node>,
    {
        if field(owner).is_closed {
            return None;
        }
        let built_in = object::<GrsFactDictionary>(field(owner).built_in.0);
        // A built-in dictionary that was only taken off its owner is still used. `replace_by`
        // removes children until there are none, and would never end if they grew back.
        if built_in.is_none_or(|it| it.bind().is_being_freed) {
            // This flag stops the notification that adding a child causes from adding another.
            field(owner).is_closed = true;
            let built_in = add_built_in(&mut owner.base_mut());
            (field(owner).built_in, field(owner).is_closed) = (built_in, false);
        }
        let child = owner.base().get_children().iter_shared().find_map(|it| it.try_cast().ok());
        let this = field(owner);
        let mut dictionary: Gd<GrsFactDictionary> = child.or_else(|| object(this.built_in.0))?;
        let new = store_id(dictionary.instance_id());
        if this.store == new {
            return None;
        }
        if let Some(mut previous) = this.get() {
            dictionary.bind_mut().take_bindings_from(&mut previous.bind_mut());
        }
        Some((std::mem::replace(&mut this.store, new), new))
    }

    /// Frees the built-in dictionary if it is detached. Call this last as the owner is freed.
    pub fn close(&mut self) {
        self.is_closed = true;
        if let Some(detached) =
            object::<Node>(self.built_in.0).filter(|it| it.get_parent().is_none())
        {
            detached.free();
        }
    }
}

fn add_built_in(owner: &mut Gd<Node>) -> StoreId {
    let mut built_in = GrsFactDictionary::new_alloc();
    built_in.set_name("_BuiltInFacts");
    owner.add_child_ex(&built_in).internal(InternalMode::BACK).done();
    store_id(built_in.instance_id())
}
