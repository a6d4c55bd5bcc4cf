//! A game's own inventory, as the layer's.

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

pub(super) struct GamesBag(pub InstanceId);

/// `None` for null.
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
    match [COUNT, ADD, REMOVE].into_iter().find(|&method| !object.has_method(method)) {
        Some(method) => Err(format!("{}, and this one lacks {method}().", needs())),
        None => Ok(Some(object)),
    }
}

fn report(problem: String) {
    RUNTIME.with(|engine| engine.report(Problem::OfLayer(problem)));
}

impl GamesBag {
    fn object(&self) -> Option<Gd<Object>> {
        let freed =
            "the GrsStory's inventory has been freed. Set `inventory` to another, or to null.";
        Gd::try_from_instance_id(self.0).map_err(|_| report(freed.into())).ok()
    }

    /// Through `callv`, for Godot then reports a method that takes other arguments.
    fn call(&self, method: &str, item: &Name, count: Option<u32>) -> Option<Variant> {
        let arguments =
            [convert::string(item).to_variant()].into_iter().chain(count.map(|it| it.to_variant()));
        Some(self.object()?.callv(method, &arguments.collect::<VarArray>()))
    }
}

impl Bag for GamesBag {
    fn count(&self, item: &Name) -> u32 {
        let count = self.call(COUNT, item, None).map(|it| it.try_to_relaxed::<i64>());
        let count = count.and_then(|it| {
            it.map_err(|_| report(format!("the inventory's {COUNT}() must return an int."))).ok()
        });
        count.unwrap_or_default().clamp(0, MOST_OF_AN_ITEM.into()) as u32
    }

    fn add(&self, item: &Name, count: u32) {
        self.call(ADD, item, Some(count));
    }

    fn remove(&self, item: &Name, count: u32) {
        self.call(REMOVE, item, Some(count));
    }

    fn has_room(&self, item: &Name, count: u32) -> bool {
        let asked = || self.call(HAS_ROOM, item, Some(count)).is_some_and(|it| it.booleanize());
        self.object().is_some_and(|it| !it.has_method(HAS_ROOM) || asked())
    }
}
