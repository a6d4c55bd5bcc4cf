//! The tags of a stimulus.

use std::fmt;
use std::sync::Arc;

use grs_core::database::Listed;
use grs_core::{Name, Value};

use crate::lexicon::{Hit, TagInfo};
use crate::names::{self, TAG};

/// A tag that a stimulus has.
#[derive(Clone, Debug)]
pub struct Found {
    pub(crate) info: Arc<TagInfo>,
    pub confidence: f64,
    slot: Slot,
}

#[derive(Clone, Debug)]
enum Slot {
    /// An index into [`TagInfo::words`]. Most slots are never read, so the word is not cloned.
    Word(u32),
    Other(Option<Name>),
}

impl Found {
    pub(crate) fn certain(info: &Arc<TagInfo>, slot: Option<Name>) -> Self {
        Self { info: info.clone(), confidence: 1.0, slot: Slot::Other(slot) }
    }

    pub(crate) fn by(hit: Hit) -> Self {
        Self { info: hit.info.clone(), confidence: hit.weight, slot: Slot::Word(hit.word) }
    }

    /// Returns the word that the tag was found by, as the lexicon spells it.
    pub fn slot(&self) -> Option<&Name> {
        match &self.slot {
            Slot::Word(place) => self.info.words.get(*place as usize),
            Slot::Other(text) => text.as_ref(),
        }
    }

    pub fn tag(&self) -> &Name {
        &self.info.tag
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tag(), Value::Float(self.confidence))?;
        self.slot().iter().try_for_each(|slot| write!(f, " (\"{slot}\")"))
    }
}

/// Prints tags as a list, or as `none`.
pub struct Tags<'a>(pub &'a [Found]);

impl fmt::Display for Tags<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("none") } else { Listed(self.0, ", ").fmt(f) }
    }
}

/// Returns the tags among the facts that came with a stimulus, most confident first.
pub fn tags_among(facts: &[(Name, Value)]) -> Vec<Found> {
    let found = facts.iter().filter_map(|(fact, value)| {
        let info = TagInfo::new(&names::after(TAG, fact)?);
        let slot = facts.iter().find(|it| it.0 == info.slot_fact);
        let slot = slot.map(|(_, word)| Name::new(&word.to_string()));
        Some(Found { info, confidence: value.number()?, slot: Slot::Other(slot) })
    });
    most_confident_first(found.collect())
}

pub(crate) fn most_confident_first(mut tags: Vec<Found>) -> Vec<Found> {
    tags.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    tags
}
