//! The methods of `GrsStory` for quests.

use godot::prelude::*;

use super::{GrsStory, values};
use crate::classes::explanation::GrsExplanation;
use crate::names::{of_string as name, optional};

#[godot_api(secondary)]
impl GrsStory {
    /// Returns every quest that has started, oldest first. Each dictionary has `quest` (its id),
    /// `title`, `status`, `stage`, `text` and `bbcode` (the stage's journal entry), `earlier` (a
    /// `GrsResponse` for each earlier entry) and `extra` (the cells of your own `x_` columns).
    #[func(gd_self)]
    fn journal(this: Gd<Self>) -> Array<VarDictionary> {
        Self::query(&this, "journal", |story| Ok(story.journal()))
            .iter()
            .flatten()
            .map(values::entry)
            .collect()
    }

    /// Starts a quest, or moves it to `stage`, as the effect `quest` does in a sheet. `stage` may
    /// also be `done` or `failed`. Returns true if the quest started or moved.
    #[func(gd_self)]
    fn move_quest(this: Gd<Self>, quest: GString, #[opt(default = "")] stage: GString) -> bool {
        Self::attempt(&this, "move_quest", |story| {
            story.move_quest(&name(&quest), optional(&stage).as_ref())
        })
        .unwrap_or_default()
    }

    /// Tests the criteria of every open quest again. GRS notices most changes by itself. Call this
    /// only after a change to a bound fact, or to your own `inventory` if it has no `changed`
    /// signal.
    #[func(gd_self)]
    fn recheck_quests(this: Gd<Self>) {
        Self::run(&this, "recheck_quests", |story| story.recheck_quests());
    }

    /// Returns which of the `done` and `fail` criteria of an open quest's current stage hold, and
    /// which do not.
    #[func(gd_self)]
    fn explain_quest(this: Gd<Self>, quest: GString) -> Option<Gd<GrsExplanation>> {
        Self::query(&this, "explain_quest", |story| story.explain_quest(&name(&quest)))
            .map(GrsExplanation::create)
    }
}
