//! Checks what a peer sent to `play_remote`.

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use grs_core::{Name, RemoteLine, limits};

use crate::convert;

const MOST_FACTS: usize = 256;
const LONGEST_TEXT: usize = 65_536;

/// Parses a peer's response. Error messages never quote the peer, whose text could be anything.
pub fn parse(data: &AnyDictionary) -> Result<RemoteLine, String> {
    // These fields are rebuilt from the local database, but a peer that garbles them is not to be
    // trusted.
    for key in ["type", "text", "audio"] {
        field(data, key, text)?;
    }
    field(data, "duration", |it| number(it).filter(|&seconds| seconds >= 0.0 || seconds == -1.0))?;
    Ok(RemoteLine {
        concept: field(data, "concept", text)?,
        rule: field(data, "rule", text)?,
        id: field(data, "id", text)?,
        via: field(data, "via", |it| {
            let keys =
                it.try_to::<AnyArray>().ok().filter(|keys| keys.len() < limits::GROUP_DEPTH)?;
            keys.iter_shared().map(|key| text(&key)).collect()
        })?,
        part: field(data, "part", |it| {
            number(it).filter(|&part| part >= 0.0 && part.fract() == 0.0).map(|part| part as usize)
        })?,
        facts: field(data, "facts", |it| {
            let facts =
                it.try_to::<AnyDictionary>().ok().filter(|facts| facts.len() <= MOST_FACTS)?;
            let is_short = |(name, value): (Variant, Variant)| {
                text(&name).is_some() && (!convert::is_text(&value) || text(&value).is_some())
            };
            let entries = facts.iter_shared().all(is_short).then(|| convert::entries(&facts))?;
            entries
                .into_iter()
                .map(|entry| entry.ok().and_then(|(name, it)| Some((name, it?))))
                .collect()
        })?,
    })
}

fn field<T>(
    data: &AnyDictionary,
    key: &str,
    read: impl FnOnce(&Variant) -> Option<T>,
) -> Result<T, String> {
    data.get(key)
        .as_ref()
        .and_then(read)
        .ok_or_else(|| format!("its `{key}` is missing or malformed"))
}

fn text(variant: &Variant) -> Option<Name> {
    let text = convert::is_text(variant).then(|| variant.stringify())?;
    (text.len() <= LONGEST_TEXT).then(|| Name::new(&text.to_string()))
}

/// Reads a finite int or float, since JSON turns every whole number into a float.
fn number(variant: &Variant) -> Option<f64> {
    let is_number = matches!(variant.get_type(), VariantType::INT | VariantType::FLOAT);
    is_number.then(|| variant.try_to_relaxed().ok()).flatten().filter(|it: &f64| it.is_finite())
}
