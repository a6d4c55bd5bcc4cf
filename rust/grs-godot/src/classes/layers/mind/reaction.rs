use std::sync::Arc;

use godot::prelude::*;
use grs_core::Name;
use grs_mind::{Reaction, Tags};

use crate::convert::{self, or_empty};

/// The result of one call of `GrsMind.react()`.
///
/// Print a reaction to see its rule, its tags and the new mood.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsReaction {
    /// The name of the rule that fired, or empty if none did.
    #[var(no_set)]
    rule: GString,
    /// The lines that the actor says, as plain text, with any question last. The actor also emits
    /// its own signals as each line starts.
    #[var(no_set)]
    lines: PackedStringArray,
    /// The name of the face that the actors sheet gives for the new mood.
    #[var(no_set)]
    face: GString,
    /// How much this reaction changed the mood. It is negative if the mood fell.
    #[var(no_set)]
    delta: f64,
    /// The mood after this reaction, from 0 to 100.
    #[var(no_set)]
    mood: f64,
    /// How sure the mind is of the first of `tags`, from 0 to 1. It is 0 if no tag was found.
    #[var(no_set)]
    confidence: f64,
    /// The tags that the mind found, with the one that it is surest of first.
    #[var(no_set)]
    tags: PackedStringArray,
    /// The name of the question that the character asks in this reaction, or empty if it asks none.
    #[var(no_set)]
    ask: GString,
    /// Why the mind could not react, or empty if it could. For example, the actor is busy with
    /// something more important, is disabled, or has a rule that compares text with a number.
    #[var(no_set)]
    error: GString,

    source: Arc<Reaction>,
}

#[godot_api]
impl IRefCounted for GrsReaction {
    fn to_string(&self) -> GString {
        let Reaction { rule, error, tags, mood, delta, .. } = &*self.source;
        let outcome = error.as_deref().or(rule.as_ref().map(Name::as_str)).unwrap_or("no rule");
        (&format!("{outcome}; tags: {}; mood {mood} ({delta:+})", Tags(tags))).into()
    }
}

#[godot_api]
impl GrsReaction {
    /// Returns how sure the mind is of a tag, from 0 to 1. Returns 0 if the tag was not found.
    #[func]
    fn confidence_of(&self, tag: String) -> f64 {
        self.found(&tag).map_or(0.0, |found| found.confidence)
    }

    /// Returns the word of the lexicon that a tag was found by, or an empty text if there is none.
    #[func]
    fn slot_of(&self, tag: String) -> GString {
        or_empty(self.found(&tag).and_then(grs_mind::Found::slot))
    }
}

impl GrsReaction {
    pub fn create(source: Arc<Reaction>) -> Gd<Self> {
        Gd::from_object(Self {
            rule: or_empty(source.rule.as_ref()),
            lines: source.lines.iter().map(GString::from).collect(),
            face: convert::string(&source.face),
            delta: source.delta,
            mood: source.mood,
            confidence: source.confidence(),
            tags: source.tags.iter().map(|found| convert::string(found.tag())).collect(),
            ask: or_empty(source.ask.as_ref()),
            error: source.error.as_deref().unwrap_or_default().into(),
            source,
        })
    }

    fn found(&self, tag: &str) -> Option<&grs_mind::Found> {
        let tag = Name::new(tag);
        self.source.tags.iter().find(|found| *found.tag() == tag)
    }
}
