//! Goes from a fact to the actor that it names, and reads that actor's facts.

use super::Engine;
use super::layers::LayerFactSource;
use crate::database::NameKind;
use crate::name::supplied::{SECONDS_SILENT, WHO};
use crate::{ActorId, Name, Value};

impl Engine {
    /// Returns the actor's name, pointing to that one actor among its namesakes.
    pub fn pointer_to(&self, id: ActorId) -> Name {
        self.actors.get(&id).map_or_else(|| "".into(), |actor| actor.pointer.clone())
    }

    /// Returns the actor that a name points to, in play or not. Once that actor has left the scene,
    /// it is whoever has its memory id.
    pub(crate) fn pointee_of(&self, name: &Name) -> Option<ActorId> {
        let pointee = name.pointee()?;
        let heir =
            || self.holder_of(&self.renames.of(NameKind::Character, pointee.memory_id.as_ref()?));
        Some(pointee.actor)
            .filter(|&it| self.is_in_scene(it))
            .or_else(heir)
            .filter(|&it| self.is_in_scene(it))
    }

    /// Returns the actors in the scene that a name may mean: the one that it points to, or else
    /// those in play with that name, the one with that id, or the disabled ones with that name.
    pub(crate) fn actors_called_in_scene(&self, name: &Name) -> Vec<ActorId> {
        if name.pointee().is_some() {
            return Vec::from_iter(self.pointee_of(name));
        }
        match self.actors_named(name) {
            [] => match self.holder_of(name).filter(|&it| self.is_in_scene(it)) {
                Some(holder) => vec![holder],
                None => self.disabled_actors_named(name),
            },
            namesakes => namesakes.to_vec(),
        }
    }

    /// Works like [`Self::actors_called_in_scene`], for the actors in play alone.
    pub(crate) fn actors_meant(&self, name: &Name) -> Vec<ActorId> {
        let mut actors = self.actors_called_in_scene(name);
        actors.retain(|&it| self.is_present(it));
        actors
    }

    /// Returns a fact that GRS or a layer supplies of an actor, outside any query.
    pub(crate) fn supplied_fact_of(&self, id: ActorId, fact: &Name) -> Option<Value> {
        let actor = self.actors.get(&id)?;
        match fact {
            _ if *fact == *WHO => Some(Value::Text(actor.pointer.clone())),
            _ if *fact == *SECONDS_SILENT => Some(Value::Float(self.seconds_silent(actor))),
            _ if actor.layers.is_empty() => None,
            _ => LayerFactSource::new(self, id, None).get(fact).cloned(),
        }
    }
}
