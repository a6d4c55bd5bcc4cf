mod lifecycle;
mod marks;
mod object;
mod step;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::layer::LayerContext;
use grs_core::{ActorId, Time};
use grs_performer::{Report, Settings};

use self::marks::mark;
use self::step::GrsStep;
use super::member;
use crate::arguments::AnyValue;
use crate::classes::GrsActor;
use crate::hooks::LayerNode;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{convert, names, process};

pub const NODE: LayerNode = LayerNode::new(GrsPerformer::emit_signals);

const MOST_OFFERS: usize = 256;

/// Has a character take up what the objects around it offer, and act it out step by step.
///
/// Add one as a child of a `GrsActor`. It decides, and its signals say what to do; a `GrsDriver` does
/// that with no script. Wherever a method takes an object, give a `GrsObject`, a `GrsActor`, the parent
/// of either, any other node, or a point.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsPerformer {
    /// Whether it chooses among the offers around it by itself. Shocks and `set_goal()` work regardless.
    #[export]
    #[var(set)]
    autonomous: bool,

    /// How far it looks for offers. With 0 it is the actor's `nearby_radius`.
    #[export(range = (0.0, 1000.0, or_greater))]
    #[var(set)]
    radius: f64,

    /// The seconds between its looks at the offers, while it has no goal.
    #[export(range = (0.05, 10.0, or_greater, suffix = "s"))]
    #[var(set)]
    think_interval: f64,

    /// The average seconds between its `idle_pose` queries. 0 is never.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_pose_interval: f64,

    /// The average seconds between its `idle_body` queries. 0 is never.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_body_interval: f64,

    /// The average seconds between its `idle_face` queries. 0 is never.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_face_interval: f64,

    /// The average seconds between its glances around. 0 is never.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    glance_interval: f64,

    /// A step that takes longer than this fails, unless it is a `hold` or a `wait`. 0 is no limit.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    step_timeout: f64,

    /// Its parent, or null if that is no actor.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// The behaviour that it is acting out, or empty.
    #[var(get, no_set)]
    goal: PhantomVar<GString>,

    /// The step that it is at, or null.
    #[var(get, no_set)]
    step: PhantomVar<Option<Gd<GrsStep>>>,

    /// What it looks at: a node, a point, or null for straight ahead.
    #[var(get, no_set)]
    gaze: PhantomVar<Variant>,

    actor_id: Option<ActorId>,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsPerformer {
    fn init(base: Base<Node>) -> Self {
        let usual = Settings::default();
        Self {
            autonomous: usual.is_autonomous,
            radius: usual.radius,
            think_interval: usual.think_interval.seconds(),
            idle_pose_interval: usual.idle_intervals[0].seconds(),
            idle_body_interval: usual.idle_intervals[1].seconds(),
            idle_face_interval: usual.idle_intervals[2].seconds(),
            glance_interval: usual.glance_interval.seconds(),
            step_timeout: usual.step_timeout.seconds(),
            actor: PhantomVar::default(),
            goal: PhantomVar::default(),
            step: PhantomVar::default(),
            gaze: PhantomVar::default(),
            actor_id: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => self.join(),
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => self.quit(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        member::warnings(
            &self.base(),
            "This actor has a GrsPerformer already. Only the last one added counts.",
        )
    }
}

#[godot_api]
impl GrsPerformer {
    /// Emitted as a goal starts. When one ends and none follows, `goal` is empty.
    #[signal]
    fn goal_changed(goal: GString, object: Variant);

    /// Carry this step out, and call `finish()` with its token.
    #[signal]
    fn step_started(step: Gd<GrsStep>);

    /// Stop carrying this step out. It has been stopped, or has timed out.
    #[signal]
    fn step_cancelled(step: Gd<GrsStep>);

    /// Emitted once a goal and its exits are over. `outcome` is `done`, `stopped` or `failed`.
    #[signal]
    fn behaviour_ended(behaviour: GString, outcome: GString);

    /// `target` is a node or a point, and `reason` is `shock`, `look`, `behaviour` or `glance`. For straight
    /// ahead they are null and empty.
    #[signal]
    fn gaze_changed(target: Variant, reason: GString);

    /// Has it take up a behaviour once its present one has ended, whatever the criteria. With no object, it
    /// is the nearest that offers it, if any does. Returns false if that has no free slot.
    #[func(gd_self)]
    fn set_goal(
        this: Gd<Self>,
        behaviour: GString,
        #[opt(default = &AnyValue::default())] object: AnyValue,
    ) -> bool {
        direct(&this, "set_goal", |context, id| {
            grs_performer::set_goal(context, id, &names::of_string(&behaviour), mark(&object.0)?)
        })
        .unwrap_or_default()
    }

    /// Ends its goal by way of its exits. Returns false if it has none.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) -> bool {
        direct(&this, "stop", |context, id| {
            Ok(context.with(|engine| grs_performer::stop(engine, id)))
        })
        .unwrap_or_default()
    }

    /// Draws its gaze to `source` for a while. An `offer` is a behaviour that may replace its goal, with
    /// the source as its object, and an `urgency` that fades to 0.
    #[func(gd_self)]
    fn shock(
        this: Gd<Self>,
        source: Variant,
        #[opt(default = 2.0)] seconds: f64,
        #[opt(default = "")] offer: GString,
        #[opt(default = 100.0)] urgency: f64,
    ) {
        direct(&this, "shock", |context, id| {
            let (source, offer) =
                (mark(&source)?, Some(names::of_string(&offer)).filter(|it| !it.is_empty()));
            context.with(|engine| {
                grs_performer::shock(engine, id, source, lasting(seconds)?, offer, urgency)
            })
        });
    }

    /// Has it look at something, unless a shock draws its gaze. With 0 seconds that lasts until the next
    /// call, and null lets it go.
    #[func(gd_self)]
    fn gaze_at(this: Gd<Self>, target: Variant, #[opt(default = 0.0)] seconds: f64) {
        direct(&this, "gaze_at", |context, id| {
            let target = mark(&target)?;
            context.with(|engine| grs_performer::gaze_at(engine, id, target, lasting(seconds)?))
        });
    }

    /// Says that a step is done, or with `ok` false, that it has failed. Returns false if it was over
    /// already, which is no error.
    #[func(gd_self)]
    fn finish(this: Gd<Self>, token: i64, #[opt(default = true)] ok: bool) -> bool {
        direct(&this, "finish", |context, id| {
            Ok(context.with(|it| grs_performer::finish(it, id, token.cast_unsigned(), ok)))
        })
        .unwrap_or_default()
    }

    /// Its goal, why that offer won, and its steps, in words.
    #[func]
    fn describe(&self) -> GString {
        self.report().to_string().as_str().into()
    }

    /// What is on offer around it now, the best first. Each has its `offer`, `object` and `distance`,
    /// whether it `can_be_taken`, and `why`.
    #[func(gd_self)]
    fn offers_nearby(this: Gd<Self>) -> Array<VarDictionary> {
        let offers = direct(&this, "offers_nearby", |context, id| {
            Ok(grs_performer::offers(context, id, MOST_OFFERS))
        });
        let entry = |(bid, why): (grs_performer::Bid, String)| -> VarDictionary {
            vdict! {
                "offer" => bid.offer.as_str(),
                "object" => &marks::variant(bid.object),
                "distance" => bid.distance,
                "can_be_taken" => bid.can_be_taken(),
                "why" => why.as_str(),
            }
        };
        offers.into_iter().flatten().map(entry).collect()
    }

    #[func]
    fn get_actor(&self) -> Option<Gd<GrsActor>> {
        object(self.actor_id?.0)
    }

    #[func]
    fn get_goal(&self) -> GString {
        self.report().goal.map(|(goal, _)| convert::string(&goal)).unwrap_or_default()
    }

    #[func]
    fn get_step(&self) -> Option<Gd<GrsStep>> {
        self.report().cue.as_ref().map(GrsStep::create)
    }

    #[func]
    fn get_gaze(&self) -> Variant {
        marks::variant(self.report().gaze.map(|it| it.0))
    }

    #[func]
    fn set_autonomous(&mut self, value: bool) {
        self.autonomous = value;
        self.apply();
    }

    #[func]
    fn set_radius(&mut self, value: f64) {
        self.radius = value;
        self.apply();
    }

    #[func]
    fn set_think_interval(&mut self, value: f64) {
        self.think_interval = value;
        self.apply();
    }

    #[func]
    fn set_idle_pose_interval(&mut self, value: f64) {
        self.idle_pose_interval = value;
        self.apply();
    }

    #[func]
    fn set_idle_body_interval(&mut self, value: f64) {
        self.idle_body_interval = value;
        self.apply();
    }

    #[func]
    fn set_idle_face_interval(&mut self, value: f64) {
        self.idle_face_interval = value;
        self.apply();
    }

    #[func]
    fn set_glance_interval(&mut self, value: f64) {
        self.glance_interval = value;
        self.apply();
    }

    #[func]
    fn set_step_timeout(&mut self, value: f64) {
        self.step_timeout = value;
        self.apply();
    }
}

impl GrsPerformer {
    fn report(&self) -> Report {
        self.actor_id
            .and_then(|id| RUNTIME.with(|engine| grs_performer::report(engine, id)))
            .unwrap_or_default()
    }
}

fn lasting(seconds: f64) -> Result<Time, String> {
    Time::from_seconds(seconds).ok_or_else(|| format!("nothing can last {seconds} seconds."))
}

/// An error is reported, and gives `None`.
fn direct<T>(
    this: &Gd<GrsPerformer>,
    method: &str,
    work: impl FnOnce(&LayerContext, ActorId) -> Result<T, String>,
) -> Option<T> {
    let id = process::require_main_thread(method).then(|| this.bind().actor_id)?;
    let orphan = || member::no_actor("GrsPerformer");
    let result = RUNTIME.direct(&GodotHost, |context| work(context, id.ok_or_else(orphan)?))?;
    convert::checked(method, result)
}
