//! Converts between the story layer's values and a script's.

use godot::prelude::*;
use grs_story::{Choice, Entry, Fate, Offered, Stack, Text};

use crate::classes::GrsResponse;
use crate::{convert, files};

pub(super) fn response(text: &Text) -> Gd<GrsResponse> {
    GrsResponse::create(text.clone(), Default::default())
}

fn responses(texts: &[Text]) -> Array<Gd<GrsResponse>> {
    texts.iter().map(response).collect()
}

pub(super) fn options(options: &[Offered]) -> Array<Gd<GrsResponse>> {
    options.iter().cloned().map(GrsResponse::of_option).collect()
}

pub(super) fn choice(option: &Variant) -> Result<Choice, String> {
    let labelled =
        || Some(Choice::Labelled(option.try_to::<Gd<GrsResponse>>().ok()?.bind().source()));
    let choice = option.try_to().ok().map(Choice::At).or_else(labelled);
    choice.ok_or_else(|| {
        format!(
            "an option is an index or a GrsResponse, not a value of the type {}.",
            convert::type_name(option)
        )
    })
}

fn plain(text: Option<&Text>) -> &str {
    text.map_or("", |it| &it.text)
}

fn bbcode(text: Option<&Text>) -> GString {
    files::safe_bbcode(text.map_or("", |it| &it.bbcode)).as_ref().into()
}

fn extra<'a>(texts: impl IntoIterator<Item = &'a Text>) -> VarDictionary {
    convert::extra(texts.into_iter().flat_map(|it| &it.extra))
}

pub(super) fn stack(stack: &Stack) -> VarDictionary {
    vdict! {
        "id" => stack.id.as_str(),
        "count" => stack.count,
        "name" => stack.name.as_ref().map_or(stack.id.as_str(), |it| &it.text),
        "description" => plain(stack.description.as_ref()),
        "bbcode" => &bbcode(stack.description.as_ref()),
        "is_note" => stack.is_note,
        "is_read" => stack.is_read,
        "is_usable" => stack.is_usable,
        "extra" => &extra(&stack.name),
    }
}

pub(super) fn stacks(stacks: Vec<Stack>) -> Array<VarDictionary> {
    stacks.iter().map(stack).collect()
}

pub(super) fn entry(entry: &Entry) -> VarDictionary {
    vdict! {
        "quest" => entry.quest.as_str(),
        "title" => entry.title.as_ref().map_or(entry.quest.as_str(), |it| &it.text),
        "status" => entry.status.as_str(),
        "stage" => entry.stage.as_str(),
        "text" => plain(entry.text.as_ref()),
        "bbcode" => &bbcode(entry.text.as_ref()),
        "earlier" => &responses(&entry.earlier),
        "extra" => &extra(entry.title.iter().chain(&entry.text)),
    }
}

/// Returns a `Vector2` or a `Vector3`, or null if there are no coordinates.
pub(super) fn vector(numbers: &[f64]) -> Variant {
    match *numbers {
        [x, y] => Vector2::new(x as real, y as real).to_variant(),
        [x, y, z] => Vector3::new(x as real, y as real, z as real).to_variant(),
        _ => Variant::nil(),
    }
}

pub(super) fn fate(fate: &Fate) -> VarDictionary {
    vdict! {
        "npc" => fate.npc.as_str(),
        "name" => fate.name.as_str(),
        "how" => fate.how.as_str(),
        "place" => fate.place.as_str(),
        "position" => &vector(&fate.position),
        "facing" => &vector(&fate.facing),
        "has_body" => fate.has_body,
        "is_standing" => fate.is_standing,
    }
}
