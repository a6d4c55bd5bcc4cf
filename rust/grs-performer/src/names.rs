//! The names that the layer gives a meaning to.

grs_core::names! {
    DECIDE "decide",
    /// The concept of the rules that hold steps' criteria and effects.
    STEP "performer.step",
    IDLE_POSE "idle_pose",
    IDLE_BODY "idle_body",
    IDLE_FACE "idle_face",
    OFFER "offer",
    OBJECT "object",
    GOAL "goal",
}

/// The prefix under which a rule reads the object's own facts.
pub const OF_OBJECT: &str = "object.";

pub const LOOK_VERB: &str = "look";
pub const SHOCK_VERB: &str = "shock";
pub const STOP_VERB: &str = "stop";

pub fn idles() -> [&'static grs_core::Name; 3] {
    [&IDLE_POSE, &IDLE_BODY, &IDLE_FACE]
}
