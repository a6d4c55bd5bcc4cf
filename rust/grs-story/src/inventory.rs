//! What the party carries, here or in the game's own inventory.

use std::sync::Arc;

use grs_core::database::story::Goods;
use grs_core::layer::Who;
use grs_core::{Engine, Name, Value};

use crate::item_counts::ItemCounts;
use crate::names::{self, HAS};
use crate::session::{Readiness, Session};
use crate::state::{State, key};
use crate::story::item_query;
use crate::{MOST_OF_AN_ITEM, STORY, Story, StoryEvent, Text};

/// A game's own inventory. The engine is never locked during these calls.
pub trait Bag: Send + Sync {
    fn count(&self, item: &Name) -> u32;

    fn add(&self, item: &Name, count: u32);

    fn remove(&self, item: &Name, count: u32);

    /// Whether the items fit. This is asked before taking from a container; a gift is added
    /// regardless.
    fn has_room(&self, item: &Name, count: u32) -> bool;
}

/// A quantity of one item, with its texts.
#[derive(Clone, Debug)]
pub struct Stack {
    pub id: Name,
    pub count: u32,
    /// The item's name, with its row's `x_` cells, or `None` if the sheets no longer have the item.
    pub name: Option<Text>,
    pub description: Option<Text>,
    pub is_note: bool,
    pub is_read: bool,
    pub is_usable: bool,
}

pub(crate) fn held(engine: &Engine) -> &ItemCounts {
    match Session::of(engine) {
        Some(session) if session.settings.bag.is_some() => &session.bag_counts,
        _ => &State::of(engine).items,
    }
}

pub(crate) fn too_many(item: &Name) -> String {
    format!("the party or a container can hold at most {MOST_OF_AN_ITEM} of `{item}`.")
}

/// Checks that a count from an effect or from the game is from 1 to [`MOST_OF_AN_ITEM`].
pub(crate) fn checked_count(count: i64) -> Result<u32, String> {
    let checked = u32::try_from(count).ok().filter(|it| (1..=MOST_OF_AN_ITEM).contains(it));
    checked.ok_or_else(|| format!("a count is from 1 to {MOST_OF_AN_ITEM}, and {count} is not."))
}

impl Story<'_> {
    fn bag(&self) -> Option<Arc<dyn Bag>> {
        self.session(|session| session.settings.bag.clone())
    }

    /// Reads every item's count again from the game's own inventory, if there is one.
    pub fn count_bag(&self) {
        if self.bag().is_some() {
            self.layer.items.keys().for_each(|item| _ = self.count(item));
        }
    }

    /// Reads one item's count again from the game's own inventory, if the sheets have the item.
    pub fn count_in_bag(&self, item: &Name) {
        self.layer.items.get(item).into_iter().for_each(|item| _ = self.count(&item.id));
    }

    pub(crate) fn count(&self, item: &Name) -> u32 {
        if let Some(bag) = self.bag() {
            self.record_count(item, bag.count(item));
        }
        self.with(|engine| held(engine).count(item))
    }

    fn record_count(&self, item: &Name, count: u32) {
        let change = i64::from(count) - i64::from(self.with(|engine| held(engine).count(item)));
        if change == 0 {
            return;
        }
        match self.bag() {
            Some(_) => self.session(|session| session.bag_counts.set(item, count)),
            None => self.change(|state| state.items.set(item, count)),
        }
        self.touch(HAS, item);
        // A game that is still restoring its own inventory has gained and lost nothing.
        if self.bag().is_none() || self.session(|it| it.readiness != Readiness::Waiting) {
            self.tell(StoryEvent::Inventory { item: item.clone(), count, change });
        }
        let is_unread_note = self.with(|engine| self.is_unread_note(engine, item));
        self.session(|session| {
            session.may_have_unread_note |= is_unread_note;
            session.quests_to_check.append(&mut session.unpaid_quests);
        });
        self.with(|engine| engine.mark_dirty(&STORY));
    }

    pub(crate) fn expect_room(&self, item: &Name, count: u32) -> Result<(), String> {
        match self.bag() {
            Some(bag) if !bag.has_room(item, count) => {
                Err(format!("the party has no room for {count} of `{item}`."))
            }
            None if !self.state(|state| state.items.has_room(item, count)) => Err(too_many(item)),
            _ => Ok(()),
        }
    }

    pub(crate) fn add(&self, item: &Name, count: u32) {
        match self.bag() {
            Some(bag) => {
                bag.add(item, count);
                self.count(item);
            }
            None => self.record_count(item, self.count(item).saturating_add(count)),
        }
    }

    pub(crate) fn expect_held(&self, item: &Name, count: u32) -> Result<u32, String> {
        match self.count(item) {
            0 => Err(format!("the party has no `{item}`.")),
            held if held < count => Err(format!("the party has {held} of `{item}`, not {count}.")),
            held => Ok(held),
        }
    }

    pub fn give(&self, item: &Name, count: i64) -> Result<(), String> {
        let (item, count) = (&self.layer.item(item)?.id, checked_count(count)?);
        if self.bag().is_none() {
            self.expect_room(item, count)?;
        }
        self.add(item, count);
        Ok(())
    }

    /// Takes items from the party and destroys them.
    pub fn remove(&self, item: &Name, count: i64) -> Result<(), String> {
        let (item, count) = (self.known_or_held(item)?, checked_count(count)?);
        let held = self.expect_held(&item, count)?;
        match self.bag() {
            Some(bag) => {
                bag.remove(&item, count);
                self.count(&item);
            }
            None => self.record_count(&item, held - count),
        }
        Ok(())
    }

    /// Checks that the sheets have the item or the party holds it. An old save may hold an item
    /// that the sheets no longer have.
    pub(crate) fn known_or_held(&self, item: &Name) -> Result<Name, String> {
        let is_held = self.with(|engine| held(engine).count(item) > 0);
        match self.layer.item(item) {
            Ok(known) => Ok(known.id.clone()),
            Err(why) => is_held.then(|| item.clone()).ok_or(why),
        }
    }

    /// Runs the item's `on_use` effects, with the user as the speaker.
    pub fn use_item(&self, item: &Name, user: Option<&Who>) -> Result<(), String> {
        let (item, user) = (self.layer.item(item)?, self.member(user)?);
        let rule = item
            .on_use
            .as_ref()
            .ok_or_else(|| format!("`{}` cannot be used: its `on_use` cell is blank.", item.id))?;
        self.expect_held(&item.id, 1)?;
        let query = item_query(&item.id);
        self.expect_payable(user, &query, rule)?;
        self.context.run_effects(user, &query, rule);
        Ok(())
    }

    /// Returns the party's items, in the order it got them.
    pub fn items(&self) -> Vec<Stack> {
        self.count_bag();
        self.stacks(self.with(|engine| held(engine).goods()))
    }

    /// Returns one item with the count that the party has, which may be 0.
    pub fn item(&self, item: &Name) -> Result<Stack, String> {
        let item = self.known_or_held(item)?;
        Ok(self.stack(&item, self.count(&item)))
    }

    pub(crate) fn stacks(&self, goods: Goods) -> Vec<Stack> {
        goods.iter().map(|(item, count)| self.stack(item, *count)).collect()
    }

    pub(crate) fn item_text(&self, item: &Name, rule: Option<&Name>) -> Option<Text> {
        self.text(rule, vec![(names::ITEM.clone(), Value::Text(item.clone()))])
    }

    pub(crate) fn stack(&self, id: &Name, count: u32) -> Stack {
        let item = self.layer.items.get(id);
        Stack {
            id: item.map_or(id, |it| &it.id).clone(),
            count,
            name: self.item_text(id, item.map(|it| &it.name)),
            description: self.item_text(id, item.and_then(|it| it.description.as_ref())),
            is_note: item.is_some_and(|it| it.read.is_some()),
            is_read: self.state(|state| state.read.contains(&key(id))),
            is_usable: item.is_some_and(|it| it.on_use.is_some()),
        }
    }
}
