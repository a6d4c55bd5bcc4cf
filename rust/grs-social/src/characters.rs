//! Maps actors to the society's characters, and back.

use grs_core::layer::{FactRequest, LayerContext, Who, with_nearest};
use grs_core::{ActorId, Engine, Name};
use smallvec::SmallVec;

use crate::SOCIAL;
use crate::queries::Parties;
use crate::society::{Id, Society};

/// Resolves a fact's value as [`Who::meant`] does, and also to the parties of the query's deed.
pub(crate) fn meant(request: FactRequest, fact: &Name, value: Name) -> Who {
    let party = |name: &Name| Parties::of(request.query?)?.character(fact, name);
    match Who::meant(request, fact, value) {
        Who::Named(name) => Who::Named(party(&name).unwrap_or(name)),
        actor => actor,
    }
}

/// Resolves a name in an effect. One that several actors share means the actor nearest to the
/// speaker, but the name of a faction or a crowd still means the whole group.
pub(crate) fn nearest(context: &LayerContext, who: Who, speaker: ActorId) -> Who {
    let Who::Named(name) = &who else { return who };
    let is_that_character = |&actor: &ActorId| {
        context.with(|engine| {
            let named = Society::of(engine).and_then(|it| Some((it, it.find(name)?)));
            engine.is_present(actor)
                && named.is_none_or(|(it, id)| it.find_actor(engine, actor) == Some(id))
        })
    };
    context.resolve(name, speaker).filter(is_that_character).map_or(who, Who::Actor)
}

impl Society {
    /// Returns the name of the actor's character. That is the actor's name, unless its id has a row
    /// or it is one of a crowd.
    fn name_of<'a>(&'a self, engine: &'a Engine, actor: ActorId) -> Option<&'a Name> {
        self.anonymous
            .get(&actor)
            .map(|&id| self.name(id))
            .or_else(|| self.persistent_name(engine, actor))
    }

    fn persistent_name<'a>(&self, engine: &'a Engine, actor: ActorId) -> Option<&'a Name> {
        let (id, name) = (engine.identity(actor)?, engine.actor_name(actor)?);
        let row = |name| self.find(name).map(|it| &self[it].row);
        let is_individual = id != name
            && (row(id).is_some_and(|it| it.exists) || row(name).is_some_and(|it| it.is_crowd));
        Some(if is_individual { id } else { name })
    }

    pub(crate) fn find_actor(&self, engine: &Engine, actor: ActorId) -> Option<Id> {
        self.bound_character(engine, actor).or_else(|| self.find(self.name_of(engine, actor)?))
    }

    fn bound_character(&self, engine: &Engine, actor: ActorId) -> Option<Id> {
        let id = self.bound.get(&actor).copied()?;
        debug_assert_eq!(Some(self.name(id)), self.name_of(engine, actor));
        Some(id)
    }

    /// Whether the actor has joined the layer.
    pub(crate) fn is_member(&self, engine: &Engine, actor: ActorId) -> bool {
        self.bound.contains_key(&actor) || engine.is_member(actor, &SOCIAL)
    }

    pub(crate) fn find_who(&self, engine: &Engine, who: &Who) -> Option<Id> {
        match who {
            Who::Actor(actor) => self.find_actor(engine, *actor),
            Who::Named(name) => {
                self.find(name).or_else(|| self.find_actor(engine, engine.resolve(name)?))
            }
        }
    }

    /// Returns the character for `who`, and adds one for an actor that has none, with or without a
    /// row. Fails for an unknown name, or an actor that is not yet in the scene.
    pub(crate) fn resolve_or_add(&mut self, engine: &Engine, who: &Who) -> Result<Id, String> {
        let actor = match who {
            Who::Actor(actor) => *actor,
            Who::Named(name) => match self.find(name).ok_or_else(|| engine.resolve(name)) {
                Ok(id) => return Ok(id),
                Err(Some(actor)) => actor,
                Err(None) => {
                    let known = self.ids().map(|id| self.name(id));
                    return Err(with_nearest(
                        "no factions sheet and no actor has the name",
                        name,
                        known,
                    ));
                }
            },
        };
        if let Some(id) = self.bound_character(engine, actor) {
            return Ok(id);
        }
        let name = self.name_of(engine, actor).filter(|name| !name.is_empty()).cloned();
        Ok(self.find_or_add(&name.ok_or("an actor was given that has yet to enter the scene.")?))
    }

    /// Returns the character's actors that are in play.
    pub(crate) fn actors_of(&self, engine: &Engine, id: Id) -> SmallVec<[ActorId; 1]> {
        let (name, namesakes) = (self.name(id), engine.actors_named(self.name(id)));
        let holder = engine.holder_of(name).filter(|it| !namesakes.contains(it));
        let actors = namesakes.iter().copied().chain(holder).chain(self[id].anonymous_actor);
        actors
            .filter(|&it| engine.is_present(it) && self.find_actor(engine, it) == Some(id))
            .collect()
    }

    /// Returns the actor that `who` gives or names, or else the character's first actor.
    pub(crate) fn actor_for(&self, engine: &Engine, who: &Who, id: Id) -> Option<ActorId> {
        match who {
            Who::Actor(actor) => Some(*actor),
            Who::Named(name) => {
                let is_its_own = |&actor: &ActorId| {
                    engine.is_present(actor) && self.find_actor(engine, actor) == Some(id)
                };
                let first = || self.actors_of(engine, id).first().copied();
                engine.resolve(name).filter(is_its_own).or_else(first)
            }
        }
    }

    /// Returns the character's actor even if it is dead, as long as it is still in the scene.
    pub(crate) fn body_of(&self, engine: &Engine, id: Id) -> Option<ActorId> {
        let name = self.name(id);
        let actors = [engine.resolve(name), engine.holder_of(name), self[id].anonymous_actor];
        let is_its_own =
            |&it: &ActorId| engine.is_in_scene(it) && self.find_actor(engine, it) == Some(id);
        actors.into_iter().flatten().find(is_its_own)
    }

    /// Whether the character is disabled. One that merely has no actor is only away, and still
    /// hears and tells.
    pub(crate) fn is_disabled(&self, engine: &Engine, id: Id) -> bool {
        self[id].is_disabled && self.actors_of(engine, id).is_empty()
    }

    /// Whether `id` is a single character, and not only a name for a group's members.
    pub(crate) fn is_individual(&self, engine: &Engine, id: Id) -> bool {
        (self[id].children.is_empty() && !self[id].row.is_crowd)
            || !self.actors_of(engine, id).is_empty()
    }

    /// Ties an actor to its character. The actor joins the layer only if that character takes part.
    pub(crate) fn bind_actor(&mut self, engine: &mut Engine, actor: ActorId) {
        self.bound.remove(&actor);
        let (Some(own), Some(name)) =
            (self.persistent_name(engine, actor), engine.actor_name(actor))
        else {
            return;
        };
        let crowd = self.find(name).filter(|&it| self[it].row.is_crowd);
        let id = if crowd.is_some() && own == name {
            Some(self.anonymous_for(actor, name))
        } else {
            self.remove_anonymous(actor);
            crowd.map(|_| self.find_or_add(own)).or_else(|| self.find(own))
        };
        if let Some(id) = id {
            self[id].is_disabled = engine.is_disabled(actor);
            self.set_crowd(id, crowd);
        }
        let member = id.filter(|&id| self[id].takes_part());
        engine.set_member(actor, &SOCIAL, member.is_some());
        if let Some(id) = member.filter(|_| engine.is_present(actor)) {
            self.bound.insert(actor, id);
        }
    }

    fn anonymous_for(&mut self, actor: ActorId, crowd: &Name) -> Id {
        self.anonymous.get(&actor).copied().unwrap_or_else(|| {
            let mut number = self.ids().len().max(self.departed.next_number);
            let name = |number: usize| Name::new(&format!("{crowd}#{number}"));
            while self.find(&name(number)).is_some() {
                number += 1;
            }
            self.departed.next_number = number + 1;
            let id = self.find_or_add(&name(number));
            self[id].anonymous_actor = Some(actor);
            self.anonymous.insert(actor, id);
            id
        })
    }

    pub(crate) fn remove_anonymous(&mut self, actor: ActorId) {
        if let Some(id) = self.anonymous.remove(&actor) {
            self.forget(id, false);
            (self[id].anonymous_actor, self[id].judged) = Default::default();
            self.note_departure(id);
        }
    }
}
