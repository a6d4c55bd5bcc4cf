//! Reads and sets a fact by the name that a row of dialog would test it under.

use grs_core::database::conversation::owners_and_fields;
use grs_core::layer::after;
use grs_core::{ActorId, Name, Time, Value, supplied};
use grs_story::STORY;
use grs_story::names::{ALIVE, FATE, HAS, PARTY, QUEST, READ, STAGE, UNSTARTED, are_alike};

use super::{Action, Playthrough};
use crate::headless_host::Observer;
use crate::vocabulary::{Vocabulary, unknown};

impl<A: Observer> Playthrough<A> {
    fn leader(&self) -> ActorId {
        self.party().first().copied().unwrap_or(ActorId::NOBODY)
    }

    /// Returns the name of the actor that `Old_Tom` stands for.
    fn actor_alike(&self, name: &Name) -> Option<(ActorId, Name)> {
        self.with(|engine| {
            let named = |id| Some((id, engine.actor_name(id)?.clone()));
            engine.actors_in_scene().into_iter().filter_map(named).find(|it| are_alike(&it.1, name))
        })
    }

    /// Splits `from.gold` or `Lise.debt` into the actor and its fact.
    fn owner_and_field(&self, fact: &Name) -> Option<(ActorId, Name)> {
        let actor = |owner: &Name| match *owner == *supplied::FROM {
            true => Some(self.leader()),
            false => self.actor_alike(owner).map(|it| it.0),
        };
        let mut splits = owners_and_fields(fact).filter(|_| !self.host.supplies(fact));
        splits.find_map(|(owner, field)| Some((actor(&owner)?, field)))
    }

    /// Returns a fact as `who` sees it, or with no name as the party's leader does.
    pub fn fact(&self, who: Option<&Name>, fact: &Name) -> Option<Value> {
        let actor = who.map_or_else(|| self.leader(), |name| self.host.actor(name));
        let (actor, fact) = self.owner_and_field(fact).unwrap_or((actor, fact.clone()));
        let pinned = self.host.story_settings().facts.into_iter().find(|it| it.0 == fact);
        let of_world = self.with(|engine| {
            let is_own =
                engine.actor_store(actor).is_some_and(|it| engine.stored_fact(it, &fact).is_some());
            engine.stored_fact(engine.world_store(), &fact).filter(|_| !is_own).cloned()
        });
        let of_actor = || self.host.runtime.with_context(&self.host, |it| it.fact_of(actor, &fact));
        pinned.map(|it| it.1).or(of_world).or_else(of_actor)
    }

    /// Says what is wrong with a fact's name, if no sheet has it.
    pub fn unknown_fact(&self, fact: &Name, known: &Vocabulary) -> Option<String> {
        let stories = || self.host.databases().map(|it| &it.story);
        if let Some(item) = after(HAS, fact).or_else(|| after(READ, fact)) {
            return unknown("item", &item, stories().flat_map(|it| &it.items).map(|it| &it.id));
        }
        if let Some(quest) = after(QUEST, fact).or_else(|| after(STAGE, fact)) {
            return unknown(
                "quest",
                &quest,
                stories().flat_map(|it| &it.quests).map(|it| &it.name),
            );
        }
        let mut facts = known.all_facts();
        facts.extend(Vec::from_iter(facts.iter().flat_map(owners_and_fields).map(|it| it.1)));
        let is_known = self.host.supplies(fact)
            || supplied::includes(fact)
            || owners_and_fields(fact).any(|it| facts.contains(&it.1));
        unknown("fact", fact, &facts).filter(|_| !is_known)
    }

    /// Returns the step that gives one of the story's own facts this value.
    pub fn story_step(&self, fact: &Name, value: Option<&Value>) -> Result<Action, String> {
        let name = value.map(Value::to_name);
        if let Some(item) = after(HAS, fact) {
            let count = value.map_or(Some(0), Value::whole).and_then(|it| it.try_into().ok());
            let count = count.ok_or_else(|| format!("`{fact}` is a whole number from 0."))?;
            return Ok(Action::Hold { item, count });
        }
        if let Some(quest) = after(QUEST, fact).or_else(|| after(STAGE, fact)) {
            let first = || {
                let mut quests = self.host.databases().rev().flat_map(|it| &it.story.quests);
                Some(quests.find(|it| it.name == quest)?.stages.first()?.name.clone())
            };
            let at = match name.filter(|it| it.folded() != UNSTARTED) {
                Some(open) if open.folded() == "open" && after(QUEST, fact).is_some() => first(),
                at => at,
            };
            return Ok(Action::Put { quest, at });
        }
        match after(FATE, fact).zip(name.filter(|it| *it != *ALIVE)) {
            Some((npc, how)) => {
                Ok(Action::Kill { npc: self.actor_alike(&npc).map_or(npc, |it| it.1), how })
            }
            None => Err(format!("only play can give `{fact}` that value.")),
        }
    }

    pub(super) fn set(
        &self,
        fact: &Name,
        owner: Option<&Name>,
        value: Option<&Value>,
    ) -> Result<(), String> {
        let of_party = || Some((self.leader(), after(PARTY, fact)?));
        let owned = owner.map(|name| (self.host.actor(name), fact.clone()));
        let owned = owned.or_else(of_party).or_else(|| self.owner_and_field(fact));
        if owned.is_none() && STORY.family(fact).is_some_and(|it| it.name.ends_with('.')) {
            return self.begin(&self.story_step(fact, value)?);
        }
        // A stored value cannot hide what GRS supplies, and only a query's own facts can.
        if owned.is_none() && (self.host.supplies(fact) || supplied::includes(fact)) {
            self.host.change_story(|settings| {
                settings.facts.retain(|it| it.0 != *fact);
                settings.facts.extend(value.map(|value| (fact.clone(), value.clone())));
            });
        }
        self.host.runtime.update(&self.host, |engine| {
            let store = owned.as_ref().and_then(|it| engine.actor_store(it.0));
            let fact = owned.map_or(fact.clone(), |it| it.1);
            engine.write_fact(
                store.unwrap_or(engine.world_store()),
                fact,
                value.cloned(),
                Time::ZERO,
            );
        });
        Ok(())
    }
}
