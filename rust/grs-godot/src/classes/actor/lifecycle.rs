//! Keeps the engine in step with an actor's name and settings, and its entering and leaving the
//! tree.

use godot::prelude::*;
use grs_core::{ActorProfile, Idle};

use super::GrsActor;
use crate::classes::own_facts::OwnFacts;
use crate::host::GodotHost;
use crate::process::current_frame;
use crate::runtime::RUNTIME;
use crate::tree::{self, is_generated_name};
use crate::{
    actor_cache, autoload, clips, convert, engine, names, outbox, settings, signals, tree_exit,
    voice,
};

impl GrsActor {
    pub(super) fn follow_own_facts(&mut self) {
        if let Some((_, store)) = OwnFacts::follow(self, |this| &mut this.own_facts) {
            RUNTIME.with(|engine| engine.set_actor_store(self.id(), store));
        }
        self.refresh_warnings();
    }

    pub(super) fn effective_name(&self) -> GString {
        if !self.actor_name.is_empty() {
            return self.actor_name.clone();
        }
        let parent = self.base().get_parent().map(|parent| GString::from(&parent.get_name()));
        let parent = parent.filter(|name| !is_generated_name(name) || self.default_name.is_empty());
        parent.unwrap_or_else(|| self.default_name.clone())
    }

    fn profile(&mut self) -> ActorProfile {
        let name = self.effective_name();
        if self.actor_name.is_empty() {
            self.default_name = name.clone();
        }
        // A name that Godot generated gets no memory, since nothing could ask for that name again.
        let default_id = Some(&name).filter(|name| !is_generated_name(name));
        let id = Some(&self.save_id).filter(|id| !id.is_empty()).or(default_id);
        let idle = Idle {
            concept: names::of_string(&self.idle_concept),
            interval: convert::setting_in_seconds(self.idle_interval),
            jitter: convert::setting_in_seconds(self.idle_jitter),
        };
        ActorProfile {
            name: names::of_string(&name),
            memory_id: id.filter(|_| self.remember).map(names::of_string),
            talk_group: names::of_string(&self.talk_group),
            talk_radius: self.talk_radius,
            channels: self.channels.as_slice().iter().filter_map(names::optional).collect(),
            nearby_radius: self.nearby_radius,
            idle: Some(idle).filter(|idle| !idle.concept.is_empty()),
            is_disabled: self.disabled,
            is_object: false,
        }
    }

    pub(super) fn refresh(&mut self) {
        let is_new = self.first_frame == Some(current_frame()) && self.base().is_inside_tree();
        RUNTIME.set_profile(&GodotHost, self.id(), self.profile(), is_new);
        clips::note_cast();
        self.refresh_warnings();
    }

    pub(super) fn enter(&mut self) {
        let profile = self.profile();
        if self.first_frame.is_none()
            && self.actor_name.is_empty()
            && is_generated_name(&self.default_name)
        {
            godot_warn!(
                "GRS: the actor at {} takes the name `{}`, which Godot made up, so no rule can name \
                 it. Set its actor_name.",
                self.base().get_path(),
                profile.name
            );
        }
        self.first_frame.get_or_insert_with(current_frame);
        autoload::warn_if_missing();
        settings::forget();
        actor_cache::enter(self.id(), self.to_gd().upcast(), self.extra_list());
        RUNTIME.with(|engine| engine.end_transit(self.id()));
        clips::note_cast();
        self.follow_pause();
        RUNTIME.enter(&GodotHost, self.id(), profile);
        self.flush_signals();
    }

    /// Tells the engine whether the actor is paused. Godot is in the middle of a walk over the
    /// tree, so any signals wait for the end of the frame.
    pub(super) fn follow_pause(&self) {
        let is_paused = tree::is_paused(&self.base());
        RUNTIME.with(|engine| engine.set_paused(self.id(), is_paused));
    }

    pub(super) fn leave(&mut self) {
        actor_cache::leave(self.id());
        clips::note_cast();
        tree_exit::exit_tree(self.id(), self.to_gd().upcast());
    }

    pub(super) fn end(&mut self) {
        actor_cache::leave(self.id());
        RUNTIME.with(|engine| engine.leave(self.id()));
        self.flush_signals();
        outbox::keep_listeners(self.id(), &self.base());
        RUNTIME.with(|engine| engine.remove_actor(self.id()));
        voice::forget(self.id());
        signals::forget(
            self.id().0,
            &[&signals::RESPONDED, &signals::SAID, &signals::LOGGED, &signals::FINISHED],
        );
        self.own_facts.close();
    }

    pub(super) fn flush_signals(&mut self) {
        // Releasing the bind lets signal handlers use this actor.
        let _unbound = self.base_mut();
        engine::flush_signals();
    }
}
