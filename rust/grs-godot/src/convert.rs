//! Between Godot's values and the engine's.

use godot::builtin::AnyDictionary;
use godot::global::Error;
use godot::prelude::*;
use grs_core::{Name, Value};

pub fn name(text: &impl ToString) -> Name {
    Name::new(text.to_string().trim())
}

pub fn string(name: &Name) -> GString {
    name.as_str().into()
}

pub fn type_name(variant: &Variant) -> GString {
    godot::global::type_string(variant.get_type().ord().into())
}

pub fn is_text(variant: &Variant) -> bool {
    matches!(variant.get_type(), VariantType::STRING | VariantType::STRING_NAME)
}

/// `Ok(None)` for null, which means that the fact is missing.
pub fn value(fact: &Name, variant: &Variant) -> Result<Option<Value>, String> {
    Ok(Some(match variant.get_type() {
        _ if fact.is_empty() => return Err("a fact's name cannot be empty.".into()),
        _ if is_text(variant) => Value::text(&variant.stringify().to_string()),
        VariantType::NIL => return Ok(None),
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT if variant.to::<f64>().is_nan() => {
            return Err(format!("the fact `{fact}` cannot be NaN."));
        }
        VariantType::FLOAT => Value::Float(variant.to()),
        _ => {
            let kind = type_name(variant);
            return Err(format!(
                "the fact `{fact}` cannot be of the type {kind}. A fact is a number, a bool or a text."
            ));
        }
    }))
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

pub fn entries(facts: &AnyDictionary) -> Vec<Result<(Name, Option<Value>), String>> {
    // Twice as fast as the dictionary's own iterator.
    let (keys, values) = (facts.keys_array(), facts.values_array());
    let entry = |(key, variant): (Variant, Variant)| {
        if !is_text(&key) {
            return Err(format!("a fact's name must be a text, and `{key}` is not."));
        }
        let fact = name(&key.stringify());
        value(&fact, &variant).map(|value| (fact, value))
    };
    keys.iter_shared().zip(values.iter_shared()).map(entry).collect()
}

/// Reports the entries that are no facts, and leaves them out.
pub fn facts(facts: &AnyDictionary) -> Vec<(Name, Value)> {
    let entries = entries(facts).into_iter().filter_map(or_report);
    entries.filter_map(|(name, value)| Some((name, value?))).collect()
}

pub fn or_report<T>(result: Result<T, String>) -> Option<T> {
    result.map_err(|problem| godot_error!("GRS: {problem}")).ok()
}

/// Reports why data was refused, and gives a script the code for it.
pub fn error_code(result: Result<(), String>) -> Error {
    or_report(result).map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
}
