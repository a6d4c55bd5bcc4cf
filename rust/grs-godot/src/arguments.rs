//! Argument and property types that gdext's own do not cover.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::meta::conv::ByRef;
use godot::meta::shape::GodotShape;
use godot::meta::{GodotImmutable, ToArg};
use godot::prelude::*;
use godot::register::property::SimpleVar;
use grs_core::StoreId;

use crate::classes::GrsFactDictionary;
use crate::runtime::store_id;

/// Passes a newtype as its content, while Godot sees the type `$shape`.
macro_rules! pass_as {
    ($newtype:ident($via:ty), $shape:ty) => {
        impl GodotConvert for $newtype {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                <$shape>::godot_shape()
            }
        }

        impl ToGodot for $newtype {
            type Pass = ByRef;

            fn to_godot(&self) -> ToArg<'_, Self::Via, Self::Pass> {
                &self.0
            }
        }

        impl FromGodot for $newtype {
            fn try_from_godot(via: Self::Via) -> Result<Self, ConvertError> {
                Ok(Self(via))
            }
        }
    };
}

/// Any dictionary, typed or not. Unlike gdext's, it can be an optional argument.
#[derive(Clone, Debug)]
pub struct FactTable(pub AnyDictionary);

pass_as!(FactTable(AnyDictionary), VarDictionary);

impl Default for FactTable {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

#[expect(unsafe_code, reason = "the only default is empty and made read-only here")]
unsafe impl GodotImmutable for FactTable {
    fn into_runtime_immutable(self) -> Self {
        Self(self.0.into_read_only())
    }
}

impl SimpleVar for FactTable {}
impl Export for FactTable {}

/// A Variant that can be an optional argument.
#[derive(Clone, Debug, Default)]
pub struct AnyValue(pub Variant);

pass_as!(AnyValue(Variant), Variant);

#[expect(unsafe_code, reason = "the only default is null")]
unsafe impl GodotImmutable for AnyValue {}

/// An `Array[GrsFactDictionary]` that also takes an untyped array, and bears freed elements.
#[derive(Clone, Debug)]
pub struct DictionaryList(AnyArray);

type TypedList = Array<Option<Gd<GrsFactDictionary>>>;

pass_as!(DictionaryList(AnyArray), TypedList);

impl Default for DictionaryList {
    fn default() -> Self {
        Self(TypedList::new().upcast_any_array())
    }
}

impl SimpleVar for DictionaryList {}
impl Export for DictionaryList {}

/// The same for an `Array[Node]`.
#[derive(Clone, Debug)]
pub struct NodeList(pub AnyArray);

pass_as!(NodeList(AnyArray), Array<Option<Gd<Node>>>);

impl Default for NodeList {
    fn default() -> Self {
        Self(Array::<Option<Gd<Node>>>::new().upcast_any_array())
    }
}

impl SimpleVar for NodeList {}
impl Export for NodeList {}

impl DictionaryList {
    /// Read for each query, since a script may change the array in place.
    pub fn stores(&self) -> Vec<StoreId> {
        if self.0.is_empty() {
            return Vec::new();
        }
        self.0.iter_shared().filter_map(|item| item.object_id_unchecked()).map(store_id).collect()
    }
}
