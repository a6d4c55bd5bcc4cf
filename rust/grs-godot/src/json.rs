//! Converts between Godot's dictionaries and arrays and JSON values, for saves and the editor's
//! views.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use serde_json::Value as Json;

use crate::convert;

/// This limit is deeper than any save, and stops the conversion of a dictionary that holds itself.
const MAX_DEPTH: usize = 32;

pub fn to_variant(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(flag) => flag.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => text.to_variant(),
        Json::Array(items) => items.iter().map(to_variant).collect::<VarArray>().to_variant(),
        Json::Object(entries) => {
            let mut dictionary = VarDictionary::new();
            entries
                .iter()
                .for_each(|(key, value)| dictionary.set(key.as_str(), &to_variant(value)));
            dictionary.to_variant()
        }
    }
}

pub fn from_variant(variant: &Variant) -> Result<Json, String> {
    nested(variant, 0)
}

fn nested(variant: &Variant, depth: usize) -> Result<Json, String> {
    let inner = |item: Variant| nested(&item, depth + 1);
    Ok(match variant.get_type() {
        _ if depth > MAX_DEPTH => {
            return Err("it is damaged: it is nested too deeply, or contains itself".into());
        }
        _ if convert::is_text(variant) => variant.stringify().to_string().into(),
        VariantType::NIL => Json::Null,
        VariantType::BOOL => variant.to::<bool>().into(),
        VariantType::INT => variant.to::<i64>().into(),
        VariantType::FLOAT => variant.to::<f64>().into(),
        VariantType::ARRAY => {
            variant.to::<AnyArray>().iter_shared().map(inner).collect::<Result<_, _>>()?
        }
        VariantType::DICTIONARY => {
            let dictionary: AnyDictionary = variant.to();
            let entry =
                |(key, value): (Variant, _)| Ok((key.stringify().to_string(), inner(value)?));
            Json::Object(dictionary.iter_shared().map(entry).collect::<Result<_, String>>()?)
        }
        _ => return Err(format!("it is damaged: it holds a {}", convert::type_name(variant))),
    })
}
