//! Ties a performer to its parent, and turns the layer's news into signals.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
use grs_core::ActorId;
use grs_core::layer::LayerEvent;
use grs_performer::{PerformerEvent, Settings};
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::GrsPerformer;
use crate::classes::member;
use crate::classes::step::GrsStep;
use crate::convert::setting_in_seconds;
use crate::marks;
use crate::runtime::{self, RUNTIME, object};
use crate::signals::{self, Signal};

const SIGNALS: [Signal; 5] = [
    Signal::GoalChanged,
    Signal::StepStarted,
    Signal::StepCancelled,
    Signal::BehaviourEnded,
    Signal::GazeChanged,
];

/// Each actor's performers. Only the last counts.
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

    pub(super) fn join(&mut self) {
        self.actor_id = member::parent_actor(&self.base());
        self.actor_id.into_iter().for_each(|it| nodes().entry(it).or_default().push(self.id()));
        self.apply();
        self.base_mut().update_configuration_warnings();
    }

    pub(super) fn quit(&mut self) {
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
            self.actor_id.filter(|&it| !runtime::is_editor() && latest(it) == Some(self.id()))
        {
            RUNTIME.with(|engine| grs_performer::join(engine, actor, settings));
        }
    }

    /// `None` if the news is another layer's.
    pub fn announce(actor: ActorId, news: &dyn LayerEvent) -> Option<()> {
        let news: &PerformerEvent = (news as &dyn Any).downcast_ref()?;
        let signal = match news {
            PerformerEvent::Goal(_) => Signal::GoalChanged,
            PerformerEvent::Started(_) => Signal::StepStarted,
            PerformerEvent::Cancelled(_) => Signal::StepCancelled,
            PerformerEvent::Ended(..) => Signal::BehaviourEnded,
            PerformerEvent::Gaze(_) => Signal::GazeChanged,
        };
        latest(actor)
            .and_then(|node| signal.heard_on(node))
            .into_iter()
            .for_each(|it| it.emit(&arguments(news)));
        Some(())
    }
}

fn arguments(news: &PerformerEvent) -> Vec<Variant> {
    match news {
        PerformerEvent::Goal(Some((goal, object))) => {
            vec![goal.as_str().to_variant(), marks::variant(*object)]
        }
        PerformerEvent::Goal(None) => vec!["".to_variant(), Variant::nil()],
        PerformerEvent::Started(cue) | PerformerEvent::Cancelled(cue) => {
            vec![GrsStep::create(cue).to_variant()]
        }
        PerformerEvent::Ended(behaviour, outcome) => {
            vec![behaviour.as_str().to_variant(), outcome.as_str().to_variant()]
        }
        PerformerEvent::Gaze(gaze) => vec![
            marks::variant(gaze.map(|it| it.0)),
            gaze.map_or("", |it| it.1.as_str()).to_variant(),
        ],
    }
}
