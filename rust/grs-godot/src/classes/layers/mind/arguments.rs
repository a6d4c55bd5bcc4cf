//! Converts a script's arguments to a stimulus.

use godot::prelude::*;
use grs_core::layer::Who;
use grs_core::{Name, Value};
use grs_mind::names::{MEMORY, after, under};
use grs_mind::{Limits, Stimulus};

use crate::arguments::FactTable;
use crate::classes::layers::characters;
use crate::runtime::RUNTIME;
use crate::{convert, names};

/// Owns the texts that a stimulus borrows.
pub(super) struct TypedText {
    from: String,
    text: String,
    limits: Limits,
}

impl TypedText {
    pub fn new(from: &GString, text: &GString, limits: Limits) -> Self {
        // One character more than the limit is kept, which tells whether the last word is whole.
        let start = |text: &GString| text.left(limits.characters as i64 + 1).to_string();
        Self { from: start(from), text: start(text), limits }
    }

    pub fn stimulus(
        &self,
        kind: &StringName,
        values: &FactTable,
        tags: &PackedStringArray,
    ) -> Stimulus<'_> {
        let mut values = convert::facts(&values.0);
        for (name, _) in values.extract_if(.., |(_, value)| matches!(value, Value::Text(_))) {
            godot_error!(
                "GRS: the value `{name}` is text, and a mind's values are numbers. Pass it as a tag."
            );
        }
        Stimulus {
            kind: names::of_string_name(kind),
            values,
            tags: tags.as_slice().iter().map(names::of_string).collect(),
            limits: self.limits,
            ..Stimulus::say(&self.from, &self.text)
        }
    }
}

/// Returns the sender's name. Any text will do, since a sender needs no actor.
pub(super) fn sender(from: &Variant) -> Result<GString, String> {
    if convert::is_text(from) {
        return Ok(from.stringify());
    }
    let name = match characters::who(from)? {
        Who::Actor(actor) => RUNTIME.with(|engine| engine.actor_name(actor).cloned()),
        Who::Named(name) => Some(name),
    };
    Ok(convert::or_empty(name.as_ref()))
}

/// Returns the fact `mem.NAME` for a name that is given with or without `mem.`.
pub(super) fn memory_fact(name: &StringName) -> Name {
    let name = names::of_string_name(name);
    under(MEMORY, &after(MEMORY, &name).unwrap_or(name))
}
