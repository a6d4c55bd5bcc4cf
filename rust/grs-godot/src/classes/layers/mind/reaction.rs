use std::sync::Arc;

use godot::prelude::*;
use grs_core::Name;
use grs_mind::{Reaction, Tags};

use crate::convert::{self, or_empty};

/// What a `GrsMind` made of one stimulus.
///
/// `GrsMind.react()` returns one. Printing it gives its rule, its tags and the mood.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsReaction {
    /// The name of the rule that fired, or empty if none did.
    #[var(no_set)]
    rule: GString,
    /// What the actor says, as plain text, with any question last. The actor's signals tell of each
    /// line as it starts.
    #[var(no_set)]
    lines: PackedStringArray,
    /// The face for the new mood.
    #[var(no_set)]
    face: GString,
    /// How far the mood has moved.
    #[var(no_set)]
    delta: f64,
    /// The new mood, from 0 to 100.
    #[var(no_set)]
    mood: f64,
    /// That of the first tag, or 0 if there is none.
    #[var(no_set)]
    confidence: f64,
    /// The tags that were found, the most confident first.
    #[var(no_set)]
    tags: PackedStringArray,
    /// The name of the question that it asks, or empty.
    #[var(no_set)]
    ask: GString,
    /// Why no rule was tried, or empty: the actor is busy with something more important, is
    /// disabled, or has a rule that compares text with a number.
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
    /// How sure the mind is of one tag, from 0 to 1.
    #[func]
    fn confidence_of(&self, tag: String) -> f64 {
        self.found(&tag).map_or(0.0, |found| found.confidence)
    }

    /// The lexicon's word that a tag was found by, or empty.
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
