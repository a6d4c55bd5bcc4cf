//! Ties a performer to its parent, and turns the layer's events into signals.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use grs_core::ActorId;
use grs_core::layer::LayerEvent;
use grs_performer::{PerformerEvent, Settings};
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::step::GrsStep;
use super::{GrsPerformer, targets};
use crate::classes::layers::actor_child;
use crate::convert::setting_in_seconds;
use crate::ids::object;
use crate::process;
use crate::runtime::RUNTIME;
use crate::signals::{self, Signal};

static GOAL_CHANGED: Signal = Signal::new("goal_changed");
static STEP_STARTED: Signal = Signal::new("step_started");
static STEP_CANCELLED: Signal = Signal::new("step_cancelled");
static BEHAVIOUR_ENDED: Signal = Signal::new("behaviour_ended");
static GAZE_CHANGED: Signal = Signal::new("gaze_changed");
static SIGNALS: [&Signal; 5] =
    [&GOAL_CHANGED, &STEP_STARTED, &STEP_CANCELLED, &BEHAVIOUR_ENDED, &GAZE_CHANGED];

/// Locks the table of each actor's performer nodes. Only an actor's last one counts.
fn nodes() -> MutexGuard<'static, FxHashMap<ActorId, Vec<u64>>> {
    static NODES: Lazy<Mutex<FxHashMap<ActorId, Vec<u64>>>> = Lazy::new(Mutex::default);
    NODES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn latest(actor: ActorId) -> Option<u64> {
    nodes().get(&actor)?.last().copied()
}

impl GrsPerformer {
    fn id(&self) -> u64 {
        self.base().instance_id().to_i64().cast_unsigned()
    }

    pub(super) fn attach(&mut self) {
        self.actor_id = actor_child::parent_actor(&self.base());
        self.actor_id.into_iter().for_each(|it| nodes().entry(it).or_default().push(self.id()));
        self.apply();
        self.base_mut().update_configuration_warnings();
    }

    pub(super) fn detach(&mut self) {
        signals::forget(self.id(), &SIGNALS);
        let Some(actor) = self.actor_id.take() else { return };
        nodes().entry(actor).or_default().retain(|&it| it != self.id());
        match latest(actor) {
            Some(other) => object::<Self>(other).into_iter().for_each(|it| it.bind().apply()),
            None => {
                nodes().remove(&actor);
                RUNTIME.with(|engine| grs_performer::quit(engine, actor));
            }
        }
    }

    pub(super) fn apply(&self) {
        let settings = Settings {
            is_autonomous: self.autonomous,
            radius: if self.radius > 0.0 { self.radius } else { 0.0 },
            think_interval: setting_in_seconds(self.think_interval),
            idle_intervals: [
                self.idle_pose_interval,
                self.idle_body_interval,
                self.idle_face_interval,
            ]
            .map(setting_in_seconds),
            glance_interval: setting_in_seconds(self.glance_interval),
            step_timeout: setting_in_seconds(self.step_timeout),
        };
        if let Some(actor) =
            self.actor_id.filter(|&it| !process::is_editor() && latest(it) == Some(self.id()))
        {
            RUNTIME.with(|engine| grs_performer::join(engine, actor, settings));
        }
    }

    pub fn emit_signals(actor: ActorId, event: &Arc<dyn LayerEvent>) -> Option<()> {
        let event: &PerformerEvent = (&**event as &dyn Any).downcast_ref()?;
        let signal = match event {
            PerformerEvent::Goal(_) => &GOAL_CHANGED,
            PerformerEvent::Started(_) => &STEP_STARTED,
            PerformerEvent::Cancelled(_) => &STEP_CANCELLED,
            PerformerEvent::Ended(..) => &BEHAVIOUR_ENDED,
            PerformerEvent::Gaze(_) => &GAZE_CHANGED,
        };
        latest(actor)
            .and_then(|node| signal.if_connected(node))
            .into_iter()
            .for_each(|it| it.emit(&arguments(event)));
        Some(())
    }
}

fn arguments(event: &PerformerEvent) -> Vec<Variant> {
    match event {
        PerformerEvent::Goal(Some((goal, object))) => {
            vec![goal.as_str().to_variant(), targets::variant(*object)]
        }
        PerformerEvent::Goal(None) => vec!["".to_variant(), Variant::nil()],
        PerformerEvent::Started(cue) | PerformerEvent::Cancelled(cue) => {
            vec![GrsStep::create(cue).to_variant()]
        }
        PerformerEvent::Ended(behaviour, outcome) => {
            vec![behaviour.as_str().to_variant(), outcome.as_str().to_variant()]
        }
        PerformerEvent::Gaze(gaze) => vec![
            targets::variant(gaze.map(|it| it.0)),
            gaze.map_or("", |it| it.1.as_str()).to_variant(),
        ],
    }
}
