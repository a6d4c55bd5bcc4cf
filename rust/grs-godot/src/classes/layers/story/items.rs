//! The methods of `GrsStory` for items, containers and notes.

use godot::prelude::*;

use super::{GrsStory, values};
use crate::arguments::AnyValue;
use crate::classes::layers::characters::{anyone, who};
use crate::names::of_string as name;

#[godot_api(secondary)]
impl GrsStory {
    /// Opens a container, and emits `container_opened`. `container` is the id of a row of the
    /// stocks sheet, or a dead character. Afterwards `is_screen_open()` is true.
    #[func(gd_self)]
    fn open(this: Gd<Self>, container: Variant) -> bool {
        Self::attempt(&this, "open", |story| story.open(&who(&container)?)).is_some()
    }

    /// Returns the items that a stock or a character holds, each in the form that `item()` returns.
    #[func(gd_self)]
    fn contents(this: Gd<Self>, container: Variant) -> Array<VarDictionary> {
        values::stacks(
            Self::query(&this, "contents", |story| story.contents(&who(&container)?))
                .unwrap_or_default(),
        )
    }

    /// Moves `count` of an item from a stock or a body to the party. With a `count` of -1, all of
    /// that item is moved.
    #[func(gd_self)]
    fn take(
        this: Gd<Self>,
        container: Variant,
        item: GString,
        #[opt(default = -1)] count: i64,
    ) -> bool {
        Self::attempt(&this, "take", |story| {
            story.take(&who(&container)?, &name(&item), (count != -1).then_some(count))
        })
        .is_some()
    }

    /// Adds `count` of an item to a stock, or to what a character carries.
    #[func(gd_self)]
    fn stock(
        this: Gd<Self>,
        container: Variant,
        item: GString,
        #[opt(default = 1)] count: i64,
    ) -> bool {
        Self::attempt(&this, "stock", |story| {
            story.stock(Some(&who(&container)?), &name(&item), count)
        })
        .is_some()
    }

    /// Adds `count` of an item to the party's inventory.
    #[func(gd_self)]
    fn give(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "give", |story| story.give(&name(&item), count)).is_some()
    }

    /// Removes `count` of an item from the party's inventory, as the effect `take` does in a sheet.
    #[func(gd_self)]
    fn remove(this: Gd<Self>, item: GString, #[opt(default = 1)] count: i64) -> bool {
        Self::attempt(&this, "remove", |story| story.remove(&name(&item), count)).is_some()
    }

    /// Uses an item that the party has, by running the effects in its `on_use` cell. `user` is the
    /// speaker of those effects, and defaults to the party's leader.
    #[func(gd_self, rename = use)]
    fn use_item(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] user: AnyValue,
    ) -> bool {
        Self::attempt(&this, "use", |story| story.use_item(&name(&item), anyone(&user.0)?.as_ref()))
            .is_some()
    }

    /// Opens a note that the party has, and emits `note_opened`. `reader` defaults to the party's
    /// leader. Afterwards `is_screen_open()` is true.
    #[func(gd_self)]
    fn read(
        this: Gd<Self>,
        item: GString,
        #[opt(default = &AnyValue::default())] reader: AnyValue,
    ) -> bool {
        Self::attempt(&this, "read", |story| story.read(&name(&item), anyone(&reader.0)?.as_ref()))
            .is_some()
    }

    /// Returns a dictionary that describes an item: `id`, `count` (how many the party has), `name`,
    /// `description`, `bbcode` (the description for a `RichTextLabel`), `is_note`, `is_read`,
    /// `is_usable` and `extra` (the cells of your own `x_` columns).
    #[func(gd_self)]
    fn item(this: Gd<Self>, id: GString) -> VarDictionary {
        Self::query(&this, "item", |story| story.item(&name(&id)))
            .as_ref()
            .map(values::stack)
            .unwrap_or_default()
    }

    /// Returns the party's items in the order they were gained, each in the form that `item()`
    /// returns.
    #[func(gd_self)]
    fn items(this: Gd<Self>) -> Array<VarDictionary> {
        values::stacks(Self::query(&this, "items", |story| Ok(story.items())).unwrap_or_default())
    }

    /// Tells GRS whether one of your screens is open. While one is, no note opens by itself.
    /// Opening a container or a note sets this to true, so set it to false when that screen closes.
    #[func(gd_self)]
    fn set_screen_open(this: Gd<Self>, is_open: bool) {
        Self::run(&this, "set_screen_open", |story| story.set_screen_open(is_open));
    }

    /// Returns true if a container or a note was opened, or `set_screen_open(true)` was called, and
    /// the screen has not been closed since.
    #[func(gd_self)]
    fn is_screen_open(this: Gd<Self>) -> bool {
        Self::query(&this, "is_screen_open", |story| Ok(story.is_screen_open())).unwrap_or_default()
    }
}
