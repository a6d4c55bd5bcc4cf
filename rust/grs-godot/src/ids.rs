//! Converts between Godot's instance ids and the engine's ids, which are the same numbers.

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{ActorId, StoreId};

pub fn actor_id(id: InstanceId) -> ActorId {
    ActorId(id.to_i64().cast_unsigned())
}

pub fn store_id(id: InstanceId) -> StoreId {
    StoreId(id.to_i64().cast_unsigned())
}

/// Returns the object behind an [`ActorId`] or a [`StoreId`], if it still exists.
pub fn object<T: GodotClass>(id: u64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id.cast_signed())?).ok()
}

pub fn exists(id: u64) -> bool {
    InstanceId::try_from_i64(id.cast_signed()).is_some_and(InstanceId::lookup_validity)
}

/// Returns the store of each `GrsFactDictionary` in an array.
pub fn store_ids(dictionaries: &AnyArray) -> Vec<StoreId> {
    if dictionaries.is_empty() {
        return Vec::new();
    }
    dictionaries.iter_shared().filter_map(|item| item.object_id_unchecked()).map(store_id).collect()
}
