//! Keeps the layer's settings in step with the nodes, and turns its events into signals.

use std::any::Any;
use std::sync::Arc;

use godot::prelude::*;
use grs_core::layer::LayerEvent;
use grs_core::{ActorId, Name};
use grs_social::{Change, Changes, Settings, View, Who};

use super::GrsSocial;
use crate::classes::GrsActor;
use crate::classes::layers::active_nodes::ActiveNodes;
use crate::convert::{self, or_empty};
use crate::ids::object;
use crate::names;
use crate::runtime::RUNTIME;
use crate::signals::{self, Signal};

static DEED_JUDGED: Signal = Signal::new("deed_judged");
static AFFINITY_CHANGED: Signal = Signal::new("affinity_changed");
static GOSSIP_SHARED: Signal = Signal::new("gossip_shared");
static SIGNALS: [&Signal; 3] = [&DEED_JUDGED, &AFFINITY_CHANGED, &GOSSIP_SHARED];

static NODES: ActiveNodes = ActiveNodes::new();

impl GrsSocial {
    fn id(&self) -> u64 {
        self.base().instance_id().to_i64().cast_unsigned()
    }

    pub(super) fn enter(&self) {
        NODES.enter(self.id());
        self.apply();
    }

    /// Hands over to any other node. The last node's settings stay, so that a change of scene
    /// changes no feeling, but characters stop thinking and meeting by themselves.
    pub(super) fn exit(&self) {
        NODES.exit(self.id());
        signals::forget(self.id(), &SIGNALS);
        if let Some(other) = NODES.latest::<Self>() {
            return other.bind().apply();
        }
        let settings = Settings { meet_radius: 0.0, think_concept: "".into(), ..self.settings() };
        RUNTIME.with(|engine| grs_social::configure(engine, settings));
    }

    pub(super) fn apply(&self) {
        if NODES.is_latest(self.id()) {
            RUNTIME.with(|engine| grs_social::configure(engine, self.settings()));
        }
    }

    fn settings(&self) -> Settings {
        let within =
            |setting: f64, most| if setting.is_nan() { 0.0 } else { setting.clamp(0.0, most) };
        let time = convert::setting_in_seconds;
        Settings {
            least_remembered: within(self.least_remembered, f64::MAX),
            repeat_factor: within(self.repeat_factor, 1.0),
            grudge: within(self.grudge, f64::MAX),
            deed_lifetime: time(self.deed_lifetime),
            half_life: time(self.emotion_half_life),
            most_deeds: self.deeds_remembered.clamp(1, 4096) as usize,
            most_feelings: self.feelings_remembered.clamp(8, 1 << 20) as usize,
            think_concept: names::of_string(&self.think_concept),
            slowest_thought: time(self.slowest_thought),
            fastest_thought: time(self.fastest_thought),
            meet_radius: within(self.meet_radius, f64::MAX),
            meet_cooldown: time(self.meet_cooldown),
        }
    }

    pub fn can_see(watcher: ActorId, seen: ActorId) -> bool {
        let hook = NODES.latest::<Self>().map(|node| node.bind().line_of_sight.clone());
        let Some(hook) = hook.filter(Callable::is_valid) else { return true };
        let (Some(watcher), Some(seen)) =
            (object::<GrsActor>(watcher.0), object::<GrsActor>(seen.0))
        else {
            return false;
        };
        let answer = hook.call(&[watcher.to_variant(), seen.to_variant()]);
        answer.try_to().unwrap_or_else(|_| {
            let problem = "line_of_sight must take two GrsActors, the watcher and the one seen, and \
                           return a bool. Until it does, everyone in range sees each deed.";
            RUNTIME.with(|engine| engine.report(grs_core::Problem::OfLayer(problem.into())));
            true
        })
    }

    /// Emits on every node. Each is looked up afresh, since the last handler may have freed it.
    pub fn emit_signals(_: ActorId, event: &Arc<dyn LayerEvent>) -> Option<()> {
        let Changes(changes) = (&**event as &dyn Any).downcast_ref()?;
        for node in NODES.all() {
            let is_connected = |signal: &'static Signal| signal.if_connected(node).is_some();
            let connected =
                Vec::from_iter(SIGNALS.into_iter().filter(|&signal| is_connected(signal)));
            for change in changes.iter().filter(|&change| connected.contains(&signal_of(change))) {
                signal_of(change)
                    .if_connected(node)
                    .into_iter()
                    .for_each(|it| it.emit(&arguments(change)));
            }
        }
        Some(())
    }
}

fn signal_of(change: &Change) -> &'static Signal {
    match change {
        Change::Judged { .. } => &DEED_JUDGED,
        Change::Affinity { .. } => &AFFINITY_CHANGED,
        Change::Gossip { .. } => &GOSSIP_SHARED,
    }
}

fn arguments(change: &Change) -> Vec<Variant> {
    let text = |name: &Name| name.as_str().to_variant();
    let optional = |name: &Option<Name>| or_empty(name.as_ref()).to_variant();
    match change {
        Change::Judged { judge, deed, judgement, teller } => vec![
            text(judge),
            text(&deed.kind),
            text(&deed.doer),
            optional(&deed.target),
            judgement.to_variant(),
            optional(teller),
        ],
        Change::Affinity { judge, subject, value } => {
            // An earlier handler may have changed the affinity again, and that change was signalled
            // first.
            let pair = [judge, subject].map(|name| Who::Named(name.clone()));
            let now = RUNTIME.with(|it| View::with(it, |view| view.affinity(&pair[0], &pair[1])));
            vec![text(judge), text(subject), now.unwrap_or(*value).to_variant()]
        }
        Change::Gossip { teller, listener, count } => {
            vec![text(teller), text(listener), (*count as i64).to_variant()]
        }
    }
}
