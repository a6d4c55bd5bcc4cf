//! Converts a script's argument to the character that it means.

use godot::prelude::*;
use grs_core::layer::Who;

use crate::classes::GrsActor;
use crate::ids::actor_id;
use crate::{convert, names};

/// Accepts a name, an actor, or a node with an actor among its children, such as the body that an
/// area reports.
pub fn who(variant: &Variant) -> Result<Who, String> {
    if convert::is_text(variant) {
        return Ok(Who::Named(names::exactly(&variant.stringify())));
    }
    let Ok(node) = variant.try_to::<Gd<Node>>() else {
        let given = match variant.get_type() {
            VariantType::NIL => "null".to_owned(),
            VariantType::OBJECT => "an object that has been freed, or is not a node".to_owned(),
            _ => format!("a value of the type {}", convert::type_name(variant)),
        };
        return Err(format!("a character is a name or a GrsActor, not {given}."));
    };
    let as_actor = |node: Gd<Node>| node.try_cast::<GrsActor>().ok();
    let actor =
        as_actor(node.clone()).or_else(|| node.get_children().iter_shared().find_map(as_actor));
    let lacking =
        || format!("the node `{}` is not a GrsActor, and has none as a child.", node.get_name());
    Ok(Who::Actor(actor_id(actor.ok_or_else(lacking)?.instance_id())))
}

/// Converts like [`who`], but returns `None` for null or an empty text.
pub fn anyone(variant: &Variant) -> Result<Option<Who>, String> {
    let is_blank = convert::is_text(variant) && variant.stringify().is_empty();
    (variant.get_type() != VariantType::NIL && !is_blank).then(|| who(variant)).transpose()
}
