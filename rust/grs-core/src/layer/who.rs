//! A character, as a game or an effect points to it.

use super::{Call, FactRequest, LayerContext, Work};
use crate::runtime::nearest;
use crate::{ActorId, Engine, Name, Query, supplied};

#[derive(Clone, Debug)]
pub enum Who {
    Actor(ActorId),
    Named(Name),
}

impl From<&str> for Who {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

impl From<ActorId> for Who {
    fn from(actor: ActorId) -> Self {
        Self::Actor(actor)
    }
}

impl Who {
    /// Works out whom a fact's value refers to. `who` means the speaker and `from` the sender.
    /// Anything else stays a name, which namesakes may share.
    pub fn meant(request: FactRequest, fact: &Name, value: Name) -> Self {
        let is_called_so = |&actor: &ActorId| request.engine.actor_name(actor) == Some(&value);
        let sender = request.query.and_then(|query| query.sender_id());
        let speaker = (*fact == *supplied::WHO).then_some(request.actor);
        let actor = speaker.or(sender.filter(|_| *fact == *supplied::FROM)).filter(is_called_so);
        actor.map_or(Self::Named(value), Self::Actor)
    }
}

impl Call {
    /// Works out whom an argument refers to. A literal name means the speaker, if the speaker has
    /// that name.
    pub fn who(&self, engine: &Engine, cause: &Query, place: usize) -> Option<Who> {
        let (name, request) =
            (self.name(place)?, FactRequest { engine, actor: self.actor, query: Some(cause) });
        Some(Who::meant(request, self.origins[place].as_ref().unwrap_or(&supplied::WHO), name))
    }
}

impl Engine {
    /// Returns the actors that a name or an id may stand for. Every layer goes by this order, and
    /// gets the first group that is not empty: the one in the scene that it points to or that has that id; those in play
    /// with that name; paused ones; disabled ones; and one with that id that has left the scene.
    fn actors_called(&self, name: &Name) -> Vec<ActorId> {
        let holder = self.pointee_of(name).or_else(|| self.holder_of(name));
        if let Some(holder) = holder.filter(|&it| self.is_in_scene(it)) {
            return vec![holder];
        }
        let mut namesakes = self.actors_named(name).to_vec();
        if namesakes.iter().any(|&it| !self.is_paused(it)) {
            namesakes.retain(|&it| !self.is_paused(it));
        }
        if namesakes.is_empty() {
            namesakes = self.disabled_actors_named(name);
        }
        if namesakes.is_empty() { Vec::from_iter(holder) } else { namesakes }
    }

    /// Returns the actor that a name or an id stands for. Among namesakes, it picks the first to
    /// have arrived.
    pub fn resolve(&self, name: &Name) -> Option<ActorId> {
        self.actors_called(name).first().copied()
    }
}

impl LayerContext<'_> {
    /// Works like [`Engine::resolve`], but among namesakes it picks the nearest to `near` that is
    /// not about to be removed.
    pub fn resolve(&self, name: &Name, near: ActorId) -> Option<ActorId> {
        let namesakes = self.with(|engine| engine.actors_called(name));
        if let [only] = namesakes[..] {
            return Some(only);
        }
        self.spend(Work::Query, namesakes.len());
        nearest(self.host, near, namesakes, |actor| self.host.is_leaving(actor))
    }
}
