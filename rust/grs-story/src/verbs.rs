//! The effects that rules, rows of dialog, items and quests can have.

use grs_core::layer::Parameter::{Count, Named, Number, Optional};
use grs_core::layer::{Call, VerbKind, Who};
use grs_core::{Name, Query, Time, Value};

use crate::Story;
use crate::names::{
    self, FATE_VERB, FLAG_VERB, GAIN_VERB, GIVE_VERB, QUEST_VERB, SHARE_VERB, STOCK_VERB, TAKE_VERB,
};

pub(crate) const VERBS: &[VerbKind] = &[
    VerbKind { name: FATE_VERB, parameters: &[Named("how"), Optional("nobody"), Optional("npc")] },
    VerbKind { name: GIVE_VERB, parameters: &[Named("item"), Count("count")] },
    VerbKind { name: TAKE_VERB, parameters: &[Named("item"), Count("count")] },
    VerbKind {
        name: STOCK_VERB,
        parameters: &[Named("item"), Count("count"), Optional("container")],
    },
    VerbKind { name: QUEST_VERB, parameters: &[Named("quest"), Optional("stage")] },
    VerbKind { name: SHARE_VERB, parameters: &[Named("fact"), Number] },
    VerbKind { name: GAIN_VERB, parameters: &[Named("fact"), Number, Optional("character")] },
    VerbKind { name: FLAG_VERB, parameters: &[Named("fact"), Optional("value")] },
];

pub(crate) fn run(story: &Story, call: &Call, cause: &Query) -> Result<(), String> {
    let misused = || format!("`{}` does not take these arguments.", call.verb);
    let first = call.name(0).ok_or_else(misused)?;
    let named = |place| story.with(|engine| call.who(engine, cause, place));
    let or_speaker =
        |place| named(place).map_or(Who::Actor(call.actor), |it| story.nearest(it, call.actor));
    let amount = || {
        let amount = call.arguments.get(1).ok_or_else(misused)?;
        call.number(amount).map(|_| amount)
    };
    match call.verb.folded() {
        FATE_VERB => {
            // A fact's value is never a keyword: a character may be called Nobody.
            let is_written = call.origins.get(1).is_some_and(Option::is_none);
            let has_body = !is_written || call.name(1).is_none_or(|it| it != *names::NOBODY);
            let npc = if has_body { 1 } else { 2 };
            (call.arguments.len() <= npc + 1).then_some(()).ok_or_else(misused)?;
            let character = story.record_fate(&or_speaker(npc), &first, has_body)?;
            if let Some(actor) = character.actor {
                story.with(|engine| engine.excuse_from_conversation(actor, &call.rule));
            }
            story.end_talks_of(&character, false);
            Ok(())
        }
        GIVE_VERB => goods(call)?.map_or(Ok(()), |(item, count)| story.give(&item, count)),
        TAKE_VERB => goods(call)?.map_or(Ok(()), |(item, count)| story.remove(&item, count)),
        STOCK_VERB => {
            let is_stock =
                |it: &Who| matches!(it, Who::Named(id) if story.layer.stocks.contains_key(id));
            let container = named(2).map(|it| if is_stock(&it) { it } else { or_speaker(2) });
            // The query names the stock too, in case a save has been loaded since the stocking
            // began.
            let stocked =
                || cause.brings(&names::CONTAINER).map(|it| Who::from(it.to_string().as_str()));
            let container = container.or_else(|| stocked().filter(is_stock));
            goods(call)?
                .map_or(Ok(()), |(item, count)| story.stock(container.as_ref(), &item, count))
        }
        QUEST_VERB => story.move_quest(&first, call.name(1).as_ref()).map(drop),
        SHARE_VERB => story.share(&call.rule, &first, amount()?),
        GAIN_VERB => story.gain(&call.rule, &or_speaker(2), &first, amount()?),
        FLAG_VERB => {
            flag(story, first, call.arguments.get(1).cloned().unwrap_or(Value::Bool(true)));
            Ok(())
        }
        _ => Err(misused()),
    }
}

/// Returns the item and the count that an effect moves, or `None` for a count of 0, as with a free
/// item.
pub(crate) fn goods(call: &Call) -> Result<Option<(Name, i64)>, String> {
    let item = call.name(0).ok_or_else(|| format!("`{}` needs an item.", call.verb))?;
    let Some(count) = call.arguments.get(1) else { return Ok(Some((item, 1))) };
    call.number(count)?;
    let count = count.whole().ok_or_else(|| format!("`{}` needs a whole number.", call.verb))?;
    Ok((count != 0).then_some((item, count)))
}

fn flag(story: &Story, fact: Name, value: Value) {
    story.with(|engine| engine.write_fact(engine.world_store(), fact, Some(value), Time::ZERO));
}
