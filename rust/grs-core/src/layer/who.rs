//! A character, as a game or an effect points to it.

use super::{Asker, Call};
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
    /// Whom a fact of a query means by its value. Namesakes share a name, so that is the last resort.
    pub fn meant(asker: Asker, fact: &Name, value: Name) -> Self {
        let is_called_so = |&actor: &ActorId| asker.engine.actor_name(actor) == Some(&value);
        let sender = asker.query.and_then(|query| query.sender_id());
        let speaker = (*fact == *supplied::WHO).then_some(asker.actor);
        let actor = speaker.or(sender.filter(|_| *fact == *supplied::FROM)).filter(is_called_so);
        actor.map_or(Self::Named(value), Self::Actor)
    }
}

impl Call {
    /// Whom an argument means. A name as it is written is the speaker's, if the speaker has it.
    pub fn who(&self, engine: &Engine, cause: &Query, place: usize) -> Option<Who> {
        let (name, asker) =
            (self.name(place)?, Asker { engine, actor: self.actor, query: Some(cause) });
        Some(Who::meant(asker, self.origins[place].as_ref().unwrap_or(&supplied::WHO), name))
    }
}
