//! Ties a mind to its parent, and turns the layer's events into signals.

use std::any::Any;
use std::sync::Arc;

use godot::prelude::*;
use grs_core::ActorId;
use grs_core::layer::LayerEvent;
use grs_mind::{MIND, MoodEvent, Reaction};

use super::GrsMind;
use super::reaction::GrsReaction;
use crate::classes::layers::actor_child;
use crate::convert;
use crate::ids::{self, object};
use crate::runtime::RUNTIME;

fn minds_of(actor: ActorId) -> Vec<InstanceId> {
    let children = object::<Node>(actor.0).map(|actor| actor.get_children()).unwrap_or_default();
    children.iter_shared().filter(|it| it.is_class("GrsMind")).map(|it| it.instance_id()).collect()
}

impl GrsMind {
    pub(super) fn attach(&mut self) {
        self.actor_id = actor_child::parent_actor(&self.base());
        self.actor_id.into_iter().for_each(|id| RUNTIME.with(|it| it.set_member(id, &MIND, true)));
        self.base_mut().update_configuration_warnings();
    }

    pub(super) fn detach(&mut self) {
        let Some(actor) = self.actor_id.take() else { return };
        // A parent that is being freed has left the engine already, and must not be touched.
        if ids::exists(actor.0) && RUNTIME.with(|engine| engine.is_member(actor, &MIND)) {
            let has_another = minds_of(actor).iter().any(|&id| id != self.base().instance_id());
            RUNTIME.with(|engine| engine.set_member(actor, &MIND, has_another));
        }
    }

    /// Lets `mood_changed` be emitted from now on. Before the mind is ready, a handler's own nodes
    /// would not be ready either.
    pub(super) fn start_signalling(&mut self) {
        let now = |id| RUNTIME.with(|it| (grs_mind::mood(it, id), grs_mind::face(it, id)));
        self.last_signalled = Some(self.actor_id.map_or((grs_mind::FIRST_MOOD, "".into()), now));
    }

    /// Emits on each of the actor's minds. Each is looked up afresh, since the last handler may
    /// have freed it.
    pub fn emit_signals(actor: ActorId, event: &Arc<dyn LayerEvent>) -> Option<()> {
        let any: &dyn Any = &**event;
        (any.is::<MoodEvent>() || any.is::<Reaction>()).then_some(())?;
        for id in minds_of(actor) {
            let Ok(mut mind) = Gd::<Self>::try_from_instance_id(id) else { continue };
            if let Some(MoodEvent { mood, face }) = any.downcast_ref() {
                let now = (*mood, face.clone());
                let known = mind
                    .bind_mut()
                    .last_signalled
                    .as_mut()
                    .map(|it| std::mem::replace(it, now.clone()));
                if known.is_some_and(|known| known != now) {
                    mind.emit_signal(
                        "mood_changed",
                        &[mood.to_variant(), convert::string(face).to_variant()],
                    );
                }
            } else if mind.has_connections("reacted") {
                let shared: Arc<dyn Any + Send + Sync> = event.clone();
                let reaction = GrsReaction::create(shared.downcast::<Reaction>().ok()?);
                mind.emit_signal("reacted", &[reaction.to_variant()]);
            }
        }
        Some(())
    }
}
