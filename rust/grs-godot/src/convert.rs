//! Converts between Godot's values and the engine's.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::global::Error;
use godot::prelude::*;
use godot::sys::GodotFfi;
use grs_core::{Name, Pointee, Value};

use crate::ids::actor_id;
use crate::names;
use crate::runtime::RUNTIME;

pub fn string(name: &Name) -> GString {
    name.as_str().into()
}

pub fn type_name(variant: &Variant) -> GString {
    godot::global::type_string(variant.get_type().ord().into())
}

pub fn is_text(variant: &Variant) -> bool {
    matches!(variant.get_type(), VariantType::STRING | VariantType::STRING_NAME)
}

/// Converts a fact's value. Null gives `Ok(None)`, which means that the fact is missing.
pub fn value(fact: &Name, variant: &Variant) -> Result<Option<Value>, String> {
    Ok(Some(match variant.get_type() {
        _ if fact.is_empty() => return Err("a fact's name cannot be empty.".into()),
        VariantType::STRING => Value::Text(names::exactly(&variant.to())),
        VariantType::STRING_NAME => Value::Text(names::exactly(&variant.stringify())),
        VariantType::NIL => return Ok(None),
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT if variant.to::<f64>().is_nan() => {
            return Err(format!("the fact `{fact}` cannot be NaN."));
        }
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::OBJECT if let Some(name) = actor_name(variant) => Value::Text(name),
        _ => {
            let kind = type_name(variant);
            return Err(format!(
                "the fact `{fact}` cannot be of the type {kind}. A fact is a number, a bool, a text, or a GrsActor or its parent."
            ));
        }
    }))
}

/// Returns the name of a `GrsActor` or of a node's actor child, pointing to that one actor.
fn actor_name(variant: &Variant) -> Option<Name> {
    let node = variant.try_to::<Gd<Node>>().ok()?;
    let is_actor = |node: &Gd<Node>| node.is_class("GrsActor");
    let actor = Some(node.clone())
        .filter(is_actor)
        .or_else(|| node.get_children().iter_shared().find(is_actor))?;
    let id = actor_id(actor.instance_id());
    // The engine learns an actor's name only as it enters the tree.
    let early = || {
        names::of_string(&actor.get("actor_name").stringify())
            .pointing_to(&Pointee { actor: id, memory_id: None })
    };
    Some(
        Some(RUNTIME.with(|engine| engine.pointer_to(id)))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(early),
    )
}

pub fn variant(value: Option<&Value>) -> Variant {
    match value {
        None => Variant::nil(),
        Some(Value::Bool(flag)) => flag.to_variant(),
        Some(Value::Int(whole)) => whole.to_variant(),
        Some(Value::Float(number)) => number.to_variant(),
        Some(Value::Text(text)) => text.as_str().to_variant(),
    }
}

type Entry = Result<(Name, Option<Value>), String>;

fn entry(key: &Variant, variant: &Variant) -> Entry {
    let fact = match key.get_type() {
        VariantType::STRING => names::of_string(&key.to()),
        VariantType::STRING_NAME => names::of_string_name(&key.to()),
        _ => return Err(format!("a fact's name must be a text, and `{key}` is not.")),
    };
    value(&fact, variant).map(|value| (fact, value))
}

/// Visits a dictionary through copies of its keys and values, which is several times as fast as its
/// own iterator.
fn for_each_entry(facts: &AnyDictionary, mut visit: impl FnMut(Entry)) {
    if !facts.is_empty() {
        let (keys, values) = (facts.keys_array(), facts.values_array());
        items(&keys).iter().zip(items(&values)).for_each(|(key, value)| visit(entry(key, value)));
    }
}

/// Borrows an array's items, which gdext's own iterator would copy. Nothing else may refer to the
/// array.
#[expect(unsafe_code, reason = "gdext has no safe way to borrow an array's items")]
fn items(array: &AnyArray) -> &[Variant] {
    let length @ 1.. = array.len() else { return &[] };
    // SAFETY: Godot keeps an array's variants side by side, and `Variant` has their layout. They stay
    // there while the array is borrowed, since nothing else can change it.
    unsafe {
        let first = godot::sys::interface_fn!(array_operator_index_const)(array.sys(), 0);
        std::slice::from_raw_parts(first.cast::<Variant>(), length)
    }
}

pub fn entries(facts: &AnyDictionary) -> Vec<Entry> {
    let mut entries = Vec::new();
    for_each_entry(facts, |entry| entries.push(entry));
    entries
}

/// Converts a dictionary to facts. Entries that are not valid facts are reported and left out.
pub fn facts(facts: &AnyDictionary) -> Vec<(Name, Value)> {
    let length @ 1.. = facts.len() else { return Vec::new() };
    let mut found = Vec::with_capacity(length);
    for_each_entry(facts, |entry| {
        if let Some((name, Some(value))) = or_report(entry) {
            found.push((name, value));
        }
    });
    found
}

pub fn or_report<T>(result: Result<T, String>) -> Option<T> {
    result.map_err(|problem| godot_error!("GRS: {problem}")).ok()
}

/// Reports what was wrong with a script's call.
pub fn checked<T>(method: &str, result: Result<T, String>) -> Option<T> {
    or_report(result.map_err(|why| format!("in {method}(), {why}")))
}

pub fn or_empty(name: Option<&Name>) -> GString {
    name.map(string).unwrap_or_default()
}

/// Reports why data was refused, and gives a script the code for it.
pub fn error_code(result: Result<(), String>) -> Error {
    or_report(result).map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
}

/// Returns a row's `x_` cells as a dictionary. A script finds each under its header as the writer
/// typed it, and under the header's plain spelling.
pub fn extra<'a>(cells: impl IntoIterator<Item = (&'a String, &'a String)>) -> VarDictionary {
    let mut extra = VarDictionary::new();
    for (header, cell) in cells {
        let key = grs_core::database::Extra::key(header);
        extra.set(&*key, cell.as_str());
        if key != *header {
            extra.set(header.as_str(), cell.as_str());
        }
    }
    extra
}

/// Converts a setting in seconds to a time. Any value is clamped between 0 and the engine's limit.
pub fn setting_in_seconds(seconds: f64) -> grs_core::Time {
    grs_core::Time::from_seconds(seconds.clamp(0.0, grs_core::limits::SECONDS)).unwrap_or_default()
}
