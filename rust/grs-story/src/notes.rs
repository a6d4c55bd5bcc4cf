//! Items that can be read.

use grs_core::layer::Who;
use grs_core::{ActorId, Engine, Name};

use crate::inventory::held;
use crate::names::READ;
use crate::state::{State, key};
use crate::story::item_query;
use crate::{STORY, Story, StoryEvent};

impl Story<'_> {
    /// Records whether the game has a screen open. While it has, no note opens by itself.
    pub fn set_screen_open(&self, is_open: bool) {
        self.session(|session| session.is_screen_open = is_open);
    }

    pub fn is_screen_open(&self) -> bool {
        self.session(|session| session.is_screen_open)
    }

    pub fn read(&self, item: &Name, reader: Option<&Who>) -> Result<(), String> {
        let (item, reader) = (self.layer.item(item)?, self.member(reader)?);
        item.read.as_ref().ok_or_else(|| format!("`{}` has nothing to read.", item.id))?;
        self.expect_held(&item.id, 1)?;
        self.open_note(&item.id, reader);
        Ok(())
    }

    fn open_note(&self, id: &Name, reader: ActorId) -> Option<()> {
        let item = self.layer.items.get(id)?;
        let text = self.item_text(id, item.read.as_ref())?;
        let is_first = self.change(|state| state.read.insert(key(&item.id)));
        self.set_screen_open(true);
        self.tell(StoryEvent::NoteOpened(item.id.clone(), text));
        if is_first {
            self.touch(READ, id);
            let query = item_query(&item.id);
            if let Some(rule) = item.on_read.as_ref().filter(|it| self.can_pay(reader, &query, it))
            {
                self.context.run_effects(reader, &query, rule);
            }
        }
        Some(())
    }

    pub(crate) fn is_unread_note(&self, engine: &Engine, id: &Name) -> bool {
        self.layer.items.get(id).is_some_and(|item| item.read.is_some())
            && !State::of(engine).read.contains(&key(id))
    }

    pub(crate) fn open_unread_note(&self) {
        if !self.session(|it| it.may_have_unread_note && !it.is_screen_open) || self.is_talking() {
            return;
        }
        let unread = self.with(|engine| {
            let mut items = held(engine).goods().into_iter().map(|(id, _)| id);
            items.find(|id| self.is_unread_note(engine, id))
        });
        match unread {
            None => self.session(|session| session.may_have_unread_note = false),
            // Pending events are delivered first, since a handler may open a screen of its own.
            Some(_) if self.with(|engine| engine.has_events()) => {
                self.with(|it| it.mark_dirty(&STORY))
            }
            Some(id) => _ = self.open_note(&id, self.leader()),
        }
    }
}
