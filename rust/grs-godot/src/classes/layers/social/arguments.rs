//! Converts between a script's values and the social layer's.

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::{Name, Time};
use grs_social::{Cause, TraitPart, Who, Why};

use crate::classes::layers::characters::who;
use crate::convert::{self, or_empty};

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
    let part = |it: &TraitPart| -> VarDictionary {
        vdict! { "holder" => it.holder.as_str(), "about" => it.about.as_str(), "value" => it.value }
    };
    vdict! {
        "text" => why.to_string().as_str(),
        "affinity" => why.affinity,
        "holder" => why.holder.as_str(),
        "about" => why.about.as_str(),
        "start" => why.start,
        "deeds" => &deeds(&why.causes),
        "traits" => &why.traits.iter().map(part).collect::<Array<VarDictionary>>(),
        "rest" => why.rest + why.overflow,
    }
}
