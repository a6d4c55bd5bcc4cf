//! Between a script's values and the layer's.

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{Name, Time};
use grs_social::{Cause, Who, Why};

use crate::classes::GrsActor;
use crate::runtime::actor_id;
use crate::{convert, names};

/// A name, an actor, or a node with an actor among its children, such as the body that an area reports.
pub(super) fn who(variant: &Variant) -> Result<Who, String> {
    if convert::is_text(variant) {
        return Ok(Who::Named(names::exactly(&variant.stringify())));
    }
    let Ok(node) = variant.try_to::<Gd<Node>>() else {
        let given = match variant.get_type() {
            VariantType::NIL => "null".to_owned(),
            VariantType::OBJECT => "an object that is freed, or is no node".to_owned(),
            _ => format!("a value of the type {}", convert::type_name(variant)),
        };
        return Err(format!("a character is a name or a GrsActor, not {given}."));
    };
    let as_actor = |node: Gd<Node>| node.try_cast::<GrsActor>().ok();
    let actor =
        as_actor(node.clone()).or_else(|| node.get_children().iter_shared().find_map(as_actor));
    let lacking =
        || format!("the node `{}` is no GrsActor, and has none as a child.", node.get_name());
    Ok(Who::Actor(actor_id(actor.ok_or_else(lacking)?.instance_id())))
}

/// Null and an empty text are nobody.
pub(super) fn anyone(variant: &Variant) -> Result<Option<Who>, String> {
    let is_blank = convert::is_text(variant) && variant.stringify().is_empty();
    (variant.get_type() != VariantType::NIL && !is_blank).then(|| who(variant)).transpose()
}

pub(super) fn witnesses(variant: &Variant) -> Result<Option<Vec<Who>>, String> {
    let items: Vec<Variant> = match variant.get_type() {
        VariantType::NIL => return Ok(None),
        VariantType::ARRAY => variant.to::<AnyArray>().iter_shared().collect(),
        VariantType::PACKED_STRING_ARRAY => {
            variant.to::<PackedStringArray>().as_slice().iter().map(ToGodot::to_variant).collect()
        }
        _ => vec![variant.clone()],
    };
    items.iter().map(who).collect::<Result<_, _>>().map(Some)
}

pub(super) fn or_empty(name: Option<&Name>) -> GString {
    name.map(convert::string).unwrap_or_default()
}

pub(super) fn strings(names: &[Name]) -> PackedStringArray {
    names.iter().map(convert::string).collect()
}

pub(super) fn deeds(causes: &[Cause]) -> Array<VarDictionary> {
    let entry = |cause: &Cause| -> VarDictionary {
        vdict! {
            "deed" => cause.deed.kind.as_str(),
            "doer" => cause.deed.doer.as_str(),
            "target" => &or_empty(cause.deed.target.as_ref()),
            "time" => cause.at.map_or(f64::NEG_INFINITY, Time::seconds),
            "judgement" => cause.judgement,
            "belief" => cause.belief,
            "moved" => cause.moved,
            "tellers" => &strings(&cause.tellers),
        }
    };
    causes.iter().map(entry).collect()
}

pub(super) fn reasons(why: &Why) -> VarDictionary {
    vdict! {
        "text" => why.to_string().as_str(),
        "affinity" => why.affinity,
        "holder" => why.holder.as_str(),
        "about" => why.about.as_str(),
        "start" => why.start,
        "deeds" => &deeds(&why.causes),
        "rest" => why.rest,
    }
}
