//! The methods of `GrsStory` for deaths.

use godot::prelude::*;

use super::{GrsStory, values};
use crate::classes::GrsActor;
use crate::classes::layers::characters::who;
use crate::ids::object;
use crate::names::of_string as name;

#[godot_api(secondary)]
impl GrsStory {
    /// Records that your game has killed a character, as the effect `fate` does in a sheet. Rules
    /// see `how` as the fact `fate.NPC`. Outside a talk, the signals about the death are emitted at
    /// once.
    #[func(gd_self)]
    fn kill(
        this: Gd<Self>,
        npc: Variant,
        #[opt(default = "dead")] how: GString,
        #[opt(default = true)] leaves_body: bool,
    ) -> bool {
        Self::attempt(&this, "kill", |story| story.kill(&who(&npc)?, &name(&how), leaves_body))
            .is_some()
    }

    /// Returns how a character died, or an empty dictionary if it is alive. The keys are `npc`,
    /// `name`, `how`, `place`, `position`, `facing`, `has_body` and `is_standing`, which is true
    /// until the death has been shown in the scene.
    #[func(gd_self)]
    fn fate(this: Gd<Self>, npc: Variant) -> VarDictionary {
        Self::query(&this, "fate", |story| story.fate(&who(&npc)?))
            .flatten()
            .as_ref()
            .map(values::fate)
            .unwrap_or_default()
    }

    /// Returns a character's `GrsActor`, whether the character is alive or dead, or null if it has
    /// none.
    #[func(gd_self)]
    fn actor_of(this: Gd<Self>, npc: Variant) -> Option<Gd<GrsActor>> {
        object(Self::query(&this, "actor_of", |story| story.actor(&who(&npc)?))??.0)
    }
}
