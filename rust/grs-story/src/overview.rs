//! Shows a tool all that has happened, with none of the texts that a game's screens need.

use grs_core::database::story::Goods;
use grs_core::layer::Exact;
use grs_core::{Engine, Name};

use crate::state::State;
use crate::{Status, inventory};

#[derive(Clone, Copy)]
pub struct Overview<'a>(pub &'a Engine);

pub struct QuestProgress<'a> {
    pub quest: &'a Name,
    pub status: Status,
    pub stage: &'a Name,
    /// The stages that the quest has left.
    pub earlier: &'a [Exact<Name>],
}

impl<'a> Overview<'a> {
    pub fn items(self) -> Goods {
        inventory::held(self.0).goods()
    }

    pub fn notes_read(self) -> impl Iterator<Item = &'a Name> {
        State::of(self.0).read.iter().map(|note| &note.0)
    }

    /// Returns each container that has been opened or changed, with its contents and whether it has
    /// been opened.
    pub fn containers(self) -> impl Iterator<Item = (&'a Name, Goods, bool)> {
        let containers = State::of(self.0).containers.iter();
        containers.map(|(id, it)| (&id.0, it.items.goods(), it.is_opened))
    }

    /// Returns the quests that have started.
    pub fn quests(self) -> impl Iterator<Item = QuestProgress<'a>> {
        State::of(self.0).quests.iter().map(|(quest, it)| QuestProgress {
            quest: &quest.0,
            status: it.status,
            stage: &it.stage.0,
            earlier: &it.earlier,
        })
    }

    /// Returns the npc and the node of each talk that was cut short, and will open there again.
    pub fn bookmarks(self) -> impl Iterator<Item = (&'a Name, &'a Name)> {
        State::of(self.0).bookmarks.iter().map(|talk| (talk.npc_name(), &talk.node.0))
    }

    /// Returns each character who has died in play, with how, and whether it has left a body.
    pub fn deaths(self) -> impl Iterator<Item = (&'a Name, &'a Name, bool)> {
        State::of(self.0).deaths.iter().map(|(id, it)| (&id.0, &it.how.0, it.has_body))
    }
}
