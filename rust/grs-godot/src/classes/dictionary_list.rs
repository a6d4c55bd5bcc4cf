//! The type of the `extra_facts` properties.

use godot::builtin::AnyArray;
use godot::prelude::*;
use godot::register::property::SimpleVar;
use grs_core::StoreId;

use super::GrsFactDictionary;
use crate::arguments::pass_as;
use crate::ids;

/// An `Array[GrsFactDictionary]` that also accepts an untyped array, and tolerates freed elements.
#[derive(Clone, Debug)]
pub struct DictionaryList(pub AnyArray);

type TypedList = Array<Option<Gd<GrsFactDictionary>>>;

pass_as!(DictionaryList(AnyArray), TypedList);

impl Default for DictionaryList {
    fn default() -> Self {
        Self(TypedList::new().upcast_any_array())
    }
}

impl SimpleVar for DictionaryList {}
impl Export for DictionaryList {}

impl DictionaryList {
    /// Call this for each query, since a script may change the array in place.
    pub fn stores(&self) -> Vec<StoreId> {
        ids::store_ids(&self.0)
    }
}
