use std::sync::Arc;

use godot::prelude::*;
use grs_performer::{Mark, StepRequest};

use super::object::GrsObject;
use super::targets;
use crate::convert;

/// One step of a behaviour, for your script or a `GrsDriver` to carry out.
///
/// The step's `type` is `move`, `anim`, `sound`, `wait`, `hold`, `invite` or `do`. When the step is done,
/// pass its `token` to `GrsPerformer.finish()`. A `wait` or an `invite` ends by itself, and a `hold`
/// lasts until it is stopped.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsStep {
    /// A number that identifies this step. Compare steps by their tokens, since each signal passes
    /// a new `GrsStep` object.
    #[var(no_set)]
    token: i64,
    // gdext files help under the Rust name, so the class's own help describes this one.
    #[var(rename = type, no_set)]
    kind: GString,
    /// The step's `response` cell with its facts filled in, such as the name of an animation.
    #[var(no_set)]
    text: GString,
    /// The name of the behaviour that this step belongs to.
    #[var(no_set)]
    behaviour: GString,
    /// The node or point that the behaviour is done with, or null if there is none.
    #[var(get, no_set)]
    object: PhantomVar<Variant>,
    /// The marker from `GrsObject.spots` where this performer should stand, or null if there is
    /// none.
    #[var(get, no_set)]
    spot: PhantomVar<Option<Gd<Node>>>,
    /// How many seconds a `wait` step lasts. It is -1 for other steps.
    #[var(no_set)]
    duration: f64,
    /// If true, the performer waits for this step to end. It is false for a step with the flag
    /// `nowait`, which needs no `finish()`.
    #[var(no_set)]
    is_awaited: bool,
    /// If true, the step has begun before, and starts again after a load or a talk.
    #[var(no_set)]
    resumed: bool,
    /// If true, an exit runs if the behaviour is stopped at this step, as when a character must first
    /// stand up.
    #[var(no_set)]
    has_exit: bool,
    /// The animations that the behaviour has played since it last moved or held an animation,
    /// oldest first. After loading a save, jump to the end of each one to restore the body's pose.
    #[var(no_set)]
    poses: PackedStringArray,
    /// The step's cells in your own `x_` columns, by header, such as `x_speed`. Blank cells are
    /// left out.
    #[var(no_set)]
    extra: VarDictionary,

    cue: Arc<StepRequest>,
}

#[godot_api]
impl IRefCounted for GrsStep {
    fn to_string(&self) -> GString {
        format!("{}: {} {}", self.behaviour, self.kind, self.text).trim_end().into()
    }
}

#[godot_api]
impl GrsStep {
    #[func]
    fn get_object(&self) -> Variant {
        targets::variant(self.cue.object)
    }

    #[func]
    fn get_spot(&self) -> Option<Gd<Node>> {
        GrsObject::of(self.cue.object.and_then(Mark::thing)?)?.bind().spot(self.cue.slot?)
    }
}

impl GrsStep {
    pub fn create(cue: &Arc<StepRequest>) -> Gd<Self> {
        Gd::from_object(Self {
            token: cue.token.cast_signed(),
            kind: cue.kind.as_str().into(),
            text: cue.text.as_str().into(),
            behaviour: convert::string(&cue.behaviour),
            object: PhantomVar::default(),
            spot: PhantomVar::default(),
            duration: cue.duration.map_or(-1.0, |it| it.seconds()),
            is_awaited: cue.is_awaited,
            resumed: cue.is_resumed,
            has_exit: cue.has_exit,
            poses: cue.poses.iter().map(convert::string).collect(),
            extra: convert::extra(&cue.extra),
            cue: cue.clone(),
        })
    }
}
