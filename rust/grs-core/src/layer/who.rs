//! A character, as a game or an effect points to it.

use super::Asker;
use crate::{ActorId, Name, supplied};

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
    /// Whom a fact of a query means by its value. Namesakes share a name, so that is the last resort.
    pub fn meant(asker: Asker, fact: &Name, value: Name) -> Self {
        let is_called_so = |&actor: &ActorId| asker.engine.actor_name(actor) == Some(&value);
        let sender = asker.query.and_then(|query| query.sender_id());
        let speaker = (*fact == *supplied::WHO).then_some(asker.actor);
        let actor = speaker.or(sender.filter(|_| *fact == *supplied::FROM)).filter(is_called_so);
        actor.map_or(Self::Named(value), Self::Actor)
    }
}
