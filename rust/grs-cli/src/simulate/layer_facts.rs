//! Adds the facts that Mind or Social would send with an event, whether or not a rule tests them.

use grs_core::database::Database;
use grs_core::layer::{after, under};
use grs_core::logic::RuleLogic;
use grs_core::supplied::FROM;
use grs_core::{Name, Value};
use grs_mind::names::{ANSWER, NEGATED, SAY, SLOT, TAG, TEXT};
use grs_social::names::{DEED, DOER, HEARD, IS_TARGET, MEET, TARGET, TOLD, WITNESSED};
use grs_studio::prompt::TYPIST;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg32;

use super::events::GameEvent;

pub struct LayerFacts<'a> {
    database: &'a Database,
    has_mind: bool,
    has_society: bool,
}

impl<'a> LayerFacts<'a> {
    pub fn new(database: &'a Database) -> Self {
        Self {
            database,
            has_mind: grs_mind::MIND.is_used_by(database),
            has_society: grs_social::SOCIAL.is_used_by(database),
        }
    }

    /// Adds the layers' facts to an event. `target_rule` is the rule that it should match, if any.
    pub fn complete(
        &self,
        event: &mut GameEvent,
        target_rule: Option<&RuleLogic>,
        cast: &[Name],
        random: &mut Pcg32,
    ) {
        let tests_tags = event.facts.iter().any(|(fact, _)| after(TAG, fact).is_some());
        let is_typed = self.has_mind && (tests_tags || event.concept == *SAY);
        let is_social =
            self.has_society && [&*WITNESSED, &*TOLD, &*HEARD, &*MEET].contains(&&event.concept);
        if !is_typed && !is_social {
            return;
        }
        let senders = target_rule.and_then(|rule| rule.demands.as_ref().ok()?.texts(&FROM));
        if let Some(sender) = senders.unwrap_or_default().choose(random) {
            event.supply(&FROM, sender);
        }
        match is_social {
            true => self.add_deed(event, cast, random),
            false => self.add_words(event, cast, random),
        }
    }

    fn add_words(&self, event: &mut GameEvent, cast: &[Name], random: &mut Pcg32) {
        // Typed text may count as a deed, and only an actor in the cast can do a deed.
        let typists = if self.has_society { cast } else { &[] };
        event.supply(&FROM, &someone_else(&event.who, typists, random));
        let tags = self.database.mind.tags.iter();
        for (name, tag) in
            tags.flat_map(|it| [(it.name.clone(), it), (under(NEGATED, &it.name), it)])
        {
            let confidence = event.fact(&under(TAG, &name)).and_then(Value::number);
            let is_found = confidence.is_some_and(|it| it > 0.0)
                || event.text(&ANSWER).as_ref() == Some(&name);
            if is_found && let Some(word) = tag.words.choose(random) {
                event.supply(&under(SLOT, &name), &word.text);
                event.supply(&TEXT, &word.text);
            }
        }
    }

    fn add_deed(&self, event: &mut GameEvent, cast: &[Name], random: &mut Pcg32) {
        let who = event.who.clone();
        let other = |random: &mut Pcg32| someone_else(&who, cast, random);
        // In a `witnessed` query, the sender is the doer.
        let is_witness = event.concept == *WITNESSED;
        let doer = event.text(&DOER).filter(|_| is_witness);
        event.supply(&FROM, &doer.unwrap_or_else(|| other(random)));
        if event.concept == *MEET {
            return;
        }
        let sender = event.text(&FROM).filter(|_| is_witness);
        event.supply(&DOER, &sender.unwrap_or_else(|| other(random)));
        let is_target = event.fact(&IS_TARGET).and_then(Value::number) == Some(1.0);
        event.supply(&TARGET, &if is_target { who.clone() } else { other(random) });
        if let Some(deed) = self.database.social.deeds.choose(random) {
            event.supply(&DEED, &deed.name);
        }
    }
}

fn someone_else(who: &Name, cast: &[Name], random: &mut Pcg32) -> Name {
    let others = Vec::from_iter(cast.iter().filter(|&it| it != who));
    others.choose(random).map_or(TYPIST.into(), |&it| it.clone())
}
