//! Argument and property types that gdext's own do not cover.

use std::cell::RefCell;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::meta::GodotImmutable;
use godot::prelude::*;
use godot::register::property::SimpleVar;

use crate::process;

/// Passes a newtype as its content, while Godot sees the type `$shape`.
macro_rules! pass_as {
    ($newtype:ident($via:ty), $shape:ty) => {
        impl GodotConvert for $newtype {
            type Via = $via;

            fn godot_shape() -> godot::meta::shape::GodotShape {
                <$shape>::godot_shape()
            }
        }

        impl ToGodot for $newtype {
            type Pass = godot::meta::conv::ByRef;

            fn to_godot(&self) -> godot::meta::ToArg<'_, Self::Via, Self::Pass> {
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
pub(crate) use pass_as;

/// A dictionary of facts, typed or not. Unlike gdext's dictionary, it can be an optional argument.
#[derive(Clone, Debug)]
pub struct FactTable(pub AnyDictionary);

pass_as!(FactTable(AnyDictionary), VarDictionary);

thread_local! {
    static NO_FACTS: RefCell<Option<FactTable>> = const { RefCell::new(None) };
}

impl FactTable {
    /// Returns the default of an optional argument. gdext asks for it at every call, so the main
    /// thread keeps one.
    pub fn none() -> Self {
        match process::on_main_thread() {
            true => NO_FACTS.with_borrow_mut(|kept| kept.get_or_insert_default().clone()),
            false => Self::default(),
        }
    }
}

/// Releases Godot's dictionary while Godot is still there.
pub fn clear() {
    drop(NO_FACTS.take());
}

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

/// An `Array[Node]` that also accepts an untyped array, and tolerates freed elements.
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
