//! Handles the playground's typed text, for a concept that goes to a mind.

use grs_core::database::mind::{Negation, Word};
use grs_core::logic::ValueSet;
use grs_core::{Name, Snapshot, Value};
use grs_mind::MIND;
use grs_mind::names::{self, TAG, VALUE, after};

use super::Playground;
use crate::library::Entry;

/// The text for a rule that needs something typed, but no word in particular.
const ANY_TEXT: &str = "something";

/// Whether a fact exists only in the query of a stimulus.
fn is_of_stimulus(fact: &Name) -> bool {
    let lasting = [&names::MOOD, &names::TURN, &names::ASKED, &names::QUESTION];
    MIND.family(fact).is_some() && !lasting.iter().any(|it| *fact == ***it)
}

pub(super) fn needs_stimulus(entry: &Entry) -> bool {
    entry.conditions.iter().flat_map(|condition| condition.facts()).any(is_of_stimulus)
}

impl Playground {
    pub fn type_text(&mut self, text: &str) {
        text.clone_into(&mut self.text);
    }

    /// Returns the typed text if the concept is `say`, or if its rules test the facts of a
    /// stimulus.
    pub(super) fn text(&self) -> Option<&str> {
        let tests_stimulus = |it: &Entry| it.concepts.contains(&self.concept) && needs_stimulus(it);
        let is_stimulus = self.host.uses(&MIND)
            && (self.concept == *names::SAY || self.library.entries.iter().any(tests_stimulus));
        is_stimulus.then_some(&self.text)
    }

    /// Whether the fact follows from the text, and so needs no field of its own.
    pub(super) fn is_read_from_text(&self, fact: &Name) -> bool {
        let is_the_games = |tag: Name| {
            !names::BUILT_IN_TAGS.contains(&tag.folded())
                && after(names::ACROSTIC, &tag).is_none()
                && self.phrases_of(&tag).is_empty()
        };
        is_of_stimulus(fact)
            && after(VALUE, fact).is_none()
            && !after(TAG, fact).is_some_and(is_the_games)
    }

    /// Returns texts that have the tag, each with its confidence.
    fn phrases_of(&self, tag: &Name) -> Vec<(String, f64)> {
        let tags = || self.library.databases.iter().flat_map(|db| &db.database.mind.tags);
        let words = |tag: Name| {
            let words = tags().filter(move |it| it.name == tag).flat_map(|it| &it.words);
            words.filter(|word| word.matching.negation.is_none())
        };
        let negated = |word: &Word| {
            tags().flat_map(|it| &it.words).find_map(|negator| match negator.matching.negation? {
                Negation::Forwards | Negation::BothWays => {
                    Some((format!("{} {},", negator.text, word.text), word.weight))
                }
                Negation::Backwards => {
                    Some((format!("{} {},", word.text, negator.text), word.weight))
                }
                Negation::Boundary => None,
            })
        };
        let opposites = after(names::NEGATED, tag).into_iter().flat_map(words).filter_map(negated);
        words(tag.clone()).map(|it| (it.text.to_string(), it.weight)).chain(opposites).collect()
    }

    /// Returns a text with a word for each tag that the entry needs.
    pub(super) fn text_for(&self, entry: &Entry) -> String {
        let demands = entry.demands.iter().flat_map(|demands| demands.iter());
        let needs = |values: &ValueSet| !values.contains(Some(&Value::Int(0)));
        let tags: Vec<_> = demands
            .filter(|it| needs(it.1))
            .filter_map(|(fact, it)| Some((after(TAG, fact)?, it)))
            .collect();
        let words = tags.iter().filter_map(|(tag, values)| {
            self.phrases_of(tag).into_iter().find(|it| values.contains(Some(&Value::Float(it.1))))
        });
        match words.map(|(text, _)| text).collect::<Vec<_>>().join(" ") {
            _ if tags.iter().any(|(tag, _)| tag.folded() == names::EMPTY) => String::new(),
            none if none.is_empty() && self.concept == *names::SAY => ANY_TEXT.to_owned(),
            text => text.trim_end_matches(',').to_owned(),
        }
    }
}

pub(super) fn text_of(snapshot: &Snapshot) -> String {
    let text = snapshot.options.iter().find(|(fact, _)| *fact == *names::TEXT);
    text.map(|(_, text)| text.to_string()).unwrap_or_default()
}
