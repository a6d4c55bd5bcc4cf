//! Lets the story layer use a game's own inventory object.

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{Name, Problem};
use grs_story::{Bag, MOST_OF_AN_ITEM};

use crate::convert;
use crate::runtime::RUNTIME;

const COUNT: &str = "count_item";
const ADD: &str = "add_item";
const REMOVE: &str = "remove_item";
const HAS_ROOM: &str = "has_room";
pub(super) const CHANGED: &str = "changed";
/// This signal names the one item that has changed, which spares counting all the others.
pub(super) const ITEM_CHANGED: &str = "item_changed";

pub(super) struct GameInventory(pub InstanceId);

/// Checks that a value has an inventory's methods. Null gives `None`.
pub(super) fn checked(inventory: &Variant) -> Result<Option<Gd<Object>>, String> {
    let needs = || {
        format!(
            "an inventory is an object with the methods {COUNT}(id), {ADD}(id, count) and {REMOVE}(id, count)"
        )
    };
    if inventory.get_type() == VariantType::NIL {
        return Ok(None);
    }
    let object: Gd<Object> = inventory.try_to().map_err(|_| format!("{}.", needs()))?;
    let methods = object.get_method_list();
    let takes = |name: &str, count: usize| {
        let method = methods
            .iter_shared()
            .find(|it| it.get("name").is_some_and(|it| it.stringify() == name))?;
        let length = |key: &str| {
            method.get(key).and_then(|it| it.try_to::<AnyArray>().ok()).map_or(0, |it| it.len())
        };
        Some(
            (length("args").saturating_sub(length("default_args"))..=length("args"))
                .contains(&count),
        )
    };
    for (method, count) in [(COUNT, 1), (ADD, 2), (REMOVE, 2), (HAS_ROOM, 2)] {
        match takes(method, count) {
            None if method != HAS_ROOM => {
                return Err(format!("{}, and this one lacks {method}().", needs()));
            }
            Some(false) => {
                return Err(format!(
                    "{}, and this one's {method}() takes other arguments.",
                    needs()
                ));
            }
            _ => {}
        }
    }
    Ok(Some(object))
}

fn report(problem: String) {
    RUNTIME.with(|engine| engine.report(Problem::OfLayer(problem)));
}

impl GameInventory {
    fn object(&self) -> Option<Gd<Object>> {
        let freed =
            "the GrsStory's inventory has been freed. Set `inventory` to another, or to null.";
        Gd::try_from_instance_id(self.0).map_err(|_| report(freed.into())).ok()
    }

    /// Calls a method through `callv`, because Godot then reports a method that takes other
    /// arguments.
    fn call(&self, method: &str, item: &Name, count: Option<u32>) -> Option<Variant> {
        let arguments =
            [convert::string(item).to_variant()].into_iter().chain(count.map(|it| it.to_variant()));
        Some(self.object()?.callv(method, &arguments.collect::<VarArray>()))
    }
}

impl Bag for GameInventory {
    fn count(&self, item: &Name) -> u32 {
        let count = self.call(COUNT, item, None).map(|it| it.try_to_relaxed::<i64>());
        let count = count.and_then(|it| {
            it.map_err(|_| report(format!("the inventory's {COUNT}() must return an int."))).ok()
        });
        count.unwrap_or_default().clamp(0, MOST_OF_AN_ITEM.into()) as u32
    }

    fn add(&self, item: &Name, count: u32) {
        RUNTIME.at_save_point(|| self.call(ADD, item, Some(count)));
    }

    fn remove(&self, item: &Name, count: u32) {
        RUNTIME.at_save_point(|| self.call(REMOVE, item, Some(count)));
    }

    fn has_room(&self, item: &Name, count: u32) -> bool {
        let asked = || self.call(HAS_ROOM, item, Some(count)).is_some_and(|it| it.booleanize());
        self.object().is_some_and(|it| !it.has_method(HAS_ROOM) || asked())
    }
}
