//! The classes and methods that the editor plugin's scripts call. They are not for games, and may
//! change at any time.

mod coverage;
mod debug_log;
mod explore;
mod playground;
mod project_settings;
mod story;
mod studio;
mod tools;

use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{disk, json};

/// Converts a view to dictionaries and arrays, with null for `None`.
fn to_variant(view: impl Serialize) -> Variant {
    json::to_variant(&serde_json::to_value(view).unwrap_or_default())
}

fn parsed<T: DeserializeOwned>(variant: &Variant) -> Option<T> {
    let parsed = json::from_variant(variant)
        .and_then(|json| serde_json::from_value(json).map_err(|error| error.to_string()));
    crate::convert::or_report(parsed)
}

fn size(number: i64) -> usize {
    number.try_into().unwrap_or_default()
}

fn text_of(path: &GString) -> Option<String> {
    let bytes = std::fs::read(disk::on_disk(path)).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
