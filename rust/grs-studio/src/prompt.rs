//! Sends a tool's input to an actor: as a query, or as a stimulus to its mind if it has a text.

use grs_core::{ActorId, Name, Query, Value, supplied};
use grs_mind::names::{TAG, after};
use grs_mind::{Found, MIND, Stimulus};

use crate::headless_host::{HeadlessHost, Observer};

/// The sender of typed text, unless the fact `from` names another.
pub const TYPIST: &str = "Player";

#[derive(Clone, Copy)]
pub struct Prompt<'a> {
    pub concept: &'a Name,
    pub facts: &'a [(Name, Value)],
    pub text: Option<&'a str>,
}

impl<'a> Prompt<'a> {
    fn sender(self) -> Option<&'a Name> {
        self.facts.iter().rev().find_map(|(fact, value)| match value {
            Value::Text(name) if *fact == *supplied::FROM => Some(name),
            _ => None,
        })
    }

    /// Returns the stimulus, if there is a text. A tag fact of 1 counts as a tag that the game
    /// gave.
    fn stimulus(self) -> Option<Stimulus<'a>> {
        let certain = self.facts.iter().filter(|(_, value)| value.number() == Some(1.0));
        Some(Stimulus {
            kind: self.concept.clone(),
            tags: certain.filter_map(|(fact, _)| after(TAG, fact)).collect(),
            facts: self.facts.to_vec(),
            ..Stimulus::say(self.sender().map_or(TYPIST, Name::as_str), self.text?)
        })
    }
}

impl<A: Observer> HeadlessHost<A> {
    /// Returns the query for a prompt, and the tags in its text if it has one. The only side effect
    /// is that a text gives the actor a mind.
    pub fn query(&self, actor: ActorId, prompt: Prompt) -> (Query, Option<Vec<Found>>) {
        self.add_actors_named_by(prompt.facts);
        let read = prompt.stimulus().and_then(|stimulus| {
            self.runtime.with(|engine| engine.set_member(actor, &MIND, true));
            grs_mind::query_for(&self.runtime, self, actor, &stimulus)
        });
        match read {
            Some((query, tags)) => (query, Some(tags)),
            None => (Query::new(prompt.concept.clone(), prompt.facts.to_vec()), None),
        }
    }

    pub fn send(&self, actor: ActorId, prompt: Prompt) {
        let (query, _) = self.query(actor, prompt);
        match (prompt.stimulus(), prompt.sender()) {
            (Some(stimulus), _) => _ = grs_mind::react(&self.runtime, self, actor, &stimulus),
            (None, Some(name)) => {
                self.runtime.dispatch(self, actor, &query.sent_by(self.actor(name), name.clone()));
            }
            (None, None) => _ = self.runtime.dispatch(self, actor, &query),
        }
    }
}
