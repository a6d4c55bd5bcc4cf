//! Lets work that is owed go on after its actor has left the scene.
//!
//! A stand-in is an actor that is in no scene and has the absent one's name and memory. It lasts
//! until the game's call returns, and what is written to it is remembered.

use serde::{Deserialize, Serialize};

use super::layers::Membership;
use super::memory::Claim;
use super::{ActorProfile, Engine, Exact};
use crate::database::{NameKind, Renames};
use crate::{ActorId, Name, StoreId};

/// Stand-ins are numbered from here, in steps that keep the low bits 0. A host may take an actor's
/// number for an object id, and Godot complains about any other.
const FIRST_STAND_IN: u64 = 1 << 62;
const STAND_IN_STEP: u64 = 1 << 24;

/// Points to a character or an object in a way that outlasts its actor, and that a save can hold.
#[derive(Clone, Serialize, Deserialize)]
pub struct ActorRef {
    #[serde(skip)]
    actor: Option<ActorId>,
    /// The id that the actor's memory is kept under, if it has one.
    #[serde(deserialize_with = "Option::deserialize")]
    pub id: Option<Exact<Name>>,
    pub name: Exact<Name>,
}

impl ActorRef {
    pub fn new(id: Option<Name>, name: Name) -> Self {
        Self { actor: None, id: id.map(Exact), name: Exact(name) }
    }

    pub fn is_of(&self, actor: ActorId) -> bool {
        self.actor == Some(actor)
    }

    pub fn has_id(&self, id: &Name) -> bool {
        self.id.as_ref().is_some_and(|own| own.0 == *id)
    }

    pub fn rename(&mut self, renames: &Renames) {
        let names = self.id.iter_mut().chain([&mut self.name]);
        names.for_each(|name| renames.update(NameKind::Character, name));
    }
}

impl Engine {
    pub fn refer_to(&self, id: ActorId) -> Option<ActorRef> {
        let actor = self.actors.get(&id)?;
        let has_held = matches!(actor.claim, Claim::Holds(..) | Claim::Released);
        let memory = actor.profile.memory_id.clone().filter(|_| has_held);
        Some(ActorRef { actor: Some(id), ..ActorRef::new(memory, actor.profile.name.clone()) })
    }

    /// Returns the actor in the scene that `who` refers to. After a load, a reference with no id
    /// takes any namesake.
    pub fn find(&self, who: &ActorRef) -> Option<ActorId> {
        let found = match (&who.id, who.actor) {
            (Some(id), _) => self.holder_of(&id.0),
            (None, Some(actor)) => Some(actor),
            (None, None) => self.actors_named(&who.name.0).last().copied(),
        };
        found.filter(|&actor| self.is_in_scene(actor))
    }

    /// Returns the actor that now has the memory of `who`. If there is none, it makes a stand-in.
    pub fn stand_in(&mut self, who: &ActorRef) -> ActorId {
        let holder = who.id.as_ref().and_then(|id| self.holder_of(&id.0));
        if let Some(actor) = holder.or(who.actor.filter(|it| self.actors.contains_key(it))) {
            return actor;
        }
        let id = ActorId(FIRST_STAND_IN + STAND_IN_STEP * self.timeline.next_serial());
        self.add_store(StoreId(id.0));
        self.set_quiet(StoreId(id.0), true);
        self.add_actor(id, StoreId(id.0));
        if let Some(actor) = self.actors.get_mut(&id) {
            let memory_id = who.id.as_ref().map(|id| id.0.clone());
            actor.set_profile(
                id,
                ActorProfile { memory_id, ..ActorProfile::named(who.name.0.clone()) },
            );
            actor.layers = Membership::ALL;
        }
        who.id.iter().for_each(|memory| self.take_memory(id, memory.0.clone()));
        self.stand_ins.push(id);
        id
    }

    pub(crate) fn remove_stand_ins(&mut self) {
        for id in std::mem::take(&mut self.stand_ins) {
            self.park_memory(id);
            self.actors.remove(&id);
            self.remove_store(StoreId(id.0));
        }
    }
}
