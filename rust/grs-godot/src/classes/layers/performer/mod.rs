mod lifecycle;
mod object;
mod step;
mod targets;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::layer::LayerContext;
use grs_core::{ActorId, Time};
use grs_performer::{Report, Settings};

use self::step::GrsStep;
use self::targets::mark;
use super::actor_child;
use crate::arguments::AnyValue;
use crate::classes::GrsActor;
use crate::hooks::LayerNode;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{convert, names, process};

pub const NODE: LayerNode = LayerNode::new(GrsPerformer::emit_signals);

const MOST_OFFERS: usize = 256;

/// Makes a character choose among the behaviours that nearby objects offer, and act one out step by
/// step.
///
/// Add a `GrsPerformer` as a child of a `GrsActor`. The behaviour that it is acting out is called
/// its goal. The performer only decides, and its signals say what the body should do. Add a
/// `GrsDriver` to have those steps carried out with no script.
///
/// Wherever a method takes an object or a target, pass a `GrsObject`, a `GrsActor`, the parent of
/// either, any other node, a `Vector2` or a `Vector3`.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsPerformer {
    /// If true, the performer chooses among nearby offers by itself. `shock()` and `set_goal()`
    /// work either way.
    #[export]
    #[var(set)]
    autonomous: bool,

    /// How far the performer looks for offers, in pixels or metres. With 0, the actor's
    /// `nearby_radius` is used.
    #[export(range = (0.0, 1000.0, or_greater))]
    #[var(set)]
    radius: f64,

    /// The seconds between the performer's searches for an offer, while it has no goal.
    #[export(range = (0.05, 10.0, or_greater, suffix = "s"))]
    #[var(set)]
    think_interval: f64,

    /// The average seconds between the performer's dispatches of the concept `idle_pose`. 0
    /// switches them off.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_pose_interval: f64,

    /// The average seconds between the performer's dispatches of the concept `idle_body`. 0
    /// switches them off.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_body_interval: f64,

    /// The average seconds between the performer's dispatches of the concept `idle_face`. 0
    /// switches them off.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    idle_face_interval: f64,

    /// The average seconds between the performer's glances at its surroundings. 0 switches them
    /// off.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    glance_interval: f64,

    /// The seconds after which an unfinished step fails. A `move` fails only if the actor has not moved in
    /// that time, and `hold`, `wait` and `invite` steps never time out. 0 means no limit.
    #[export(range = (0.0, 60.0, or_greater, suffix = "s"))]
    #[var(set)]
    step_timeout: f64,

    /// The `GrsActor` that is this performer's parent, or null if the parent is not an actor.
    #[var(get, no_set)]
    actor: PhantomVar<Option<Gd<GrsActor>>>,

    /// The name of the behaviour that the performer is acting out, or empty if there is none.
    #[var(get, no_set)]
    goal: PhantomVar<GString>,

    /// The step that the performer is carrying out, or null if there is none.
    #[var(get, no_set)]
    step: PhantomVar<Option<Gd<GrsStep>>>,

    /// What the performer is looking at: a node, a point, or null for straight ahead.
    #[var(get, no_set)]
    gaze: PhantomVar<Variant>,

    /// Why the performer looks at its `gaze`, as the signal `gaze_changed` gives it.
    #[var(get, no_set)]
    gaze_reason: PhantomVar<GString>,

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
            gaze_reason: PhantomVar::default(),
            actor_id: None,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PARENTED => self.attach(),
            NodeNotification::UNPARENTED | NodeNotification::PREDELETE => self.detach(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        actor_child::warnings(
            &self.base(),
            "This actor has a GrsPerformer already. Only the last one added counts.",
        )
    }
}

#[godot_api]
impl GrsPerformer {
    /// Emitted when the performer starts a behaviour. `object` is the node or point that the
    /// behaviour is done with, or null. When a behaviour ends and no other follows, this is emitted
    /// with an empty `goal`.
    #[signal]
    fn goal_changed(goal: GString, object: Variant);

    /// Emitted when a step starts. Carry the step out, and then call `finish(step.token)`. A
    /// `GrsDriver` does this for you.
    #[signal]
    fn step_started(step: Gd<GrsStep>);

    /// Emitted when a step is stopped or times out, and when a talk halts a `move`. Stop carrying the
    /// step out.
    #[signal]
    fn step_cancelled(step: Gd<GrsStep>);

    /// Emitted when a behaviour is over, after any behaviours that its `exit` cells led to.
    /// `outcome` is `done`, `stopped` or `failed`.
    #[signal]
    fn behaviour_ended(behaviour: GString, outcome: GString);

    /// Emitted when the performer looks at something else. `target` is a node or a point, and
    /// `reason` is `shock`, `look`, `talk`, `conversation`, `behaviour` or `glance`. When the
    /// performer looks straight ahead again, `target` is null and `reason` is empty.
    #[signal]
    fn gaze_changed(target: Variant, reason: GString);

    /// Makes the performer start a behaviour once its current one has ended, even if the
    /// behaviour's criteria do not hold. Without an `object`, the nearest object that offers the
    /// behaviour is used, if there is one. Returns false if the object has no free slot. During a talk,
    /// the behaviour waits for the talk's end, unless one of the talk's own verbs has made the call.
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

    /// Ends the current behaviour. The behaviour in the step's `exit` cell still runs, so that a
    /// seated character can stand up. Returns false if the performer has no goal.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) -> bool {
        direct(&this, "stop", |context, id| {
            Ok(context.with(|engine| grs_performer::stop(engine, id)))
        })
        .unwrap_or_default()
    }

    /// Startles the performer, which looks at `source` for `seconds`.
    ///
    /// `offer` can name a behaviour that may replace the current goal, with `source` as its object:
    /// `shock(explosion, 2.0, "flee")`. The offer starts with the given `urgency`, which fades to
    /// 0.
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
                grs_performer::shock(engine, id, source, duration(seconds)?, offer, urgency)
            })
        });
    }

    /// Makes the performer look at `target` for `seconds`, or until the next call if `seconds` is
    /// 0. Pass null to release the gaze. A `shock()` overrides this while it lasts.
    #[func(gd_self)]
    fn gaze_at(this: Gd<Self>, target: Variant, #[opt(default = 0.0)] seconds: f64) {
        direct(&this, "gaze_at", |context, id| {
            let target = mark(&target)?;
            context.with(|engine| grs_performer::gaze_at(engine, id, target, duration(seconds)?))
        });
    }

    /// Reports that the step with this `token` is done, or that it has failed if `ok` is false.
    /// Returns false if the step was already over, which is not an error.
    #[func(gd_self)]
    fn finish(this: Gd<Self>, token: i64, #[opt(default = true)] ok: bool) -> bool {
        direct(&this, "finish", |context, id| {
            Ok(context.with(|it| grs_performer::finish(it, id, token.cast_unsigned(), ok)))
        })
        .unwrap_or_default()
    }

    /// Gives the step with this `token` that many more `seconds` before it times out, as for a long
    /// animation. Returns false if the step is already over.
    #[func(gd_self)]
    fn extend_step(this: Gd<Self>, token: i64, seconds: f64) -> bool {
        direct(&this, "extend_step", |context, id| {
            let time = duration(seconds)?;
            Ok(context.with(|it| grs_performer::extend(it, id, token.cast_unsigned(), time)))
        })
        .unwrap_or_default()
    }

    /// Returns a readable description of the current goal, why its offer won, and its steps.
    #[func]
    fn describe(&self) -> GString {
        self.report().to_string().as_str().into()
    }

    /// Returns the behaviours that are on offer near the performer now, the best first. Each
    /// dictionary has `offer` (the behaviour's name), `object`, `distance`, `can_be_taken`, and
    /// `why`, which explains the offer in words.
    #[func(gd_self)]
    fn offers_nearby(this: Gd<Self>) -> Array<VarDictionary> {
        let offers = direct(&this, "offers_nearby", |context, id| {
            Ok(grs_performer::offers(context, id, MOST_OFFERS))
        });
        let entry = |(bid, why): (grs_performer::Candidate, String)| -> VarDictionary {
            vdict! {
                "offer" => bid.offer.as_str(),
                "object" => &targets::variant(bid.object),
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
        targets::variant(self.report().gaze.map(|it| it.0))
    }

    #[func]
    fn get_gaze_reason(&self) -> GString {
        self.report().gaze.map_or("", |it| it.1.as_str()).into()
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

fn duration(seconds: f64) -> Result<Time, String> {
    Time::from_seconds(seconds).ok_or_else(|| {
        format!("`seconds` must be from 0 to {}, not {seconds}.", grs_core::limits::SECONDS)
    })
}

/// Runs one of the performer's methods in the layer. Reports any error, and then returns `None`.
fn direct<T>(
    this: &Gd<GrsPerformer>,
    method: &str,
    work: impl FnOnce(&LayerContext, ActorId) -> Result<T, String>,
) -> Option<T> {
    let id = process::require_main_thread(method).then(|| this.bind().actor_id)?;
    let no_actor = || actor_child::no_actor("GrsPerformer");
    let result = RUNTIME.direct(&GodotHost, |context| work(context, id.ok_or_else(no_actor)?))?;
    convert::checked(method, result)
}
