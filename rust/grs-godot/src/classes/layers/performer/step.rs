use std::sync::Arc;

use godot::prelude::*;
use grs_performer::{Mark, StepCue};

use super::marks;
use super::object::GrsObject;
use crate::convert;

/// One step of a behaviour, for the game or a `GrsDriver` to carry out.
///
/// Its `type` is `move`, `anim`, `sound`, `wait`, `hold` or `do`. Pass its `token` to
/// `GrsPerformer.finish()` when it is done. A `wait` ends by itself, and a `hold` when it is stopped.
#[derive(GodotClass)]
#[class(base = RefCounted, no_init)]
pub struct GrsStep {
    /// Tells it from every other step. Compare this, since each signal passes a new object.
    #[var(no_set)]
    token: i64,
    // gdext files help under the Rust name, so the class's own help describes this one.
    #[var(rename = type, no_set)]
    kind: GString,
    /// Its `response` cell with its facts filled in, such as an animation's name.
    #[var(no_set)]
    text: GString,
    /// The behaviour that it is a row of.
    #[var(no_set)]
    behaviour: GString,
    /// What it is done with: a node, a point, or null.
    #[var(get, no_set)]
    object: PhantomVar<Variant>,
    /// The one of the object's `spots` that this performer has, or null.
    #[var(get, no_set)]
    spot: PhantomVar<Option<Gd<Node>>>,
    /// The seconds of a `wait`, and otherwise -1.
    #[var(no_set)]
    duration: f64,
    /// False for a `nowait` step, which needs no `finish()`.
    #[var(no_set)]
    is_awaited: bool,
    /// The animations that this goal's steps have played since it last moved or held one, the
    /// latest last. After a load, jump to the end of each to give the body its pose back.
    #[var(no_set)]
    poses: PackedStringArray,
    /// The cells of the game's own columns that are not blank, by header.
    #[var(no_set)]
    extra: VarDictionary,

    cue: Arc<StepCue>,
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
        marks::variant(self.cue.object)
    }

    #[func]
    fn get_spot(&self) -> Option<Gd<Node>> {
        GrsObject::of(self.cue.object.and_then(Mark::thing)?)?.bind().spot(self.cue.slot?)
    }
}

impl GrsStep {
    pub fn create(cue: &Arc<StepCue>) -> Gd<Self> {
        Gd::from_object(Self {
            token: cue.token.cast_signed(),
            kind: cue.kind.as_str().into(),
            text: cue.text.as_str().into(),
            behaviour: convert::string(&cue.behaviour),
            object: PhantomVar::default(),
            spot: PhantomVar::default(),
            duration: cue.duration.map_or(-1.0, |it| it.seconds()),
            is_awaited: cue.is_awaited,
            poses: cue.poses.iter().map(convert::string).collect(),
            extra: convert::extra(&cue.extra),
            cue: cue.clone(),
        })
    }
}
