//! Lists what the player can do outside a talk.

use grs_core::database::Database;
use grs_core::layer::Who;
use grs_story::Overview;

use super::{Action, Playthrough};
use crate::headless_host::Observer;

impl<A: Observer> Playthrough<A> {
    /// Returns the talks that would start, what can be opened or taken, and what can be used or read.
    pub fn players_steps<'a>(
        &self,
        databases: impl IntoIterator<Item = &'a Database>,
    ) -> Vec<Action> {
        let (mut talks, mut finds) = (Vec::new(), Vec::new());
        // Asking whether a talk can start may draw a number, which must not change the game.
        let trial = self.duplicate(());
        trial.look(|story| {
            for Database { story: sheets, actors, .. } in databases {
                let npcs = sheets.dialogs.iter().map(|it| &it.npc);
                let ready = npcs
                    .filter(|npc| story.can_talk(&Who::Named((*npc).clone()), None, None).is_ok());
                talks.extend(ready.map(|npc| Action::Talk {
                    npc: npc.clone(),
                    node: None,
                    listener: None,
                }));
                let is_opened =
                    |id| self.with(|it| Overview(it).containers().any(|it| it.0 == id && it.2));
                let is_body = |name: &&grs_core::Name| {
                    story
                        .fate(&Who::Named((*name).clone()))
                        .is_ok_and(|fate| fate.is_some_and(|it| it.has_body))
                };
                let stocks = sheets.stocks.iter().map(|it| (&it.id, !it.per_member.is_empty()));
                let bodies = actors
                    .iter()
                    .filter(|it| is_body(&&it.name))
                    .map(|it| (&it.name, it.story.body_line.is_some()));
                for (id, has_surprise) in stocks.chain(bodies) {
                    finds
                        .extend((has_surprise && !is_opened(id)).then(|| Action::Open(id.clone())));
                    let contents = story.contents(&Who::Named(id.clone())).unwrap_or_default();
                    finds.extend(
                        contents
                            .into_iter()
                            .map(|it| Action::Take { item: it.id, container: id.clone() }),
                    );
                }
            }
            for stack in story.items() {
                finds.extend(stack.is_usable.then(|| Action::Use(stack.id.clone())));
                finds.extend(stack.is_note.then_some(Action::Read(stack.id)));
            }
        });
        let mut steps = Vec::new();
        talks
            .into_iter()
            .chain(finds)
            .for_each(|step| steps.extend((!steps.contains(&step)).then_some(step)));
        steps
    }
}
