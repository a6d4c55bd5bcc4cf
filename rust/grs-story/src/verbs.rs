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
    let who = |place| story.with(|engine| call.who(engine, cause, place));
    let or_speaker = |place| who(place).unwrap_or(Who::Actor(call.actor));
    let amount = || {
        let amount = call.arguments.get(1).ok_or_else(misused)?;
        call.number(amount).map(|_| amount)
    };
    let count = || match call.arguments.get(1) {
        None => Ok(1),
        Some(_) => amount()?.whole().ok_or(format!("`{}` needs a whole number.", call.verb)),
    };
    match call.verb.folded() {
        FATE_VERB => {
            // A fact's value is never a keyword: a character may be called Nobody.
            let is_written = call.origins.get(1).is_some_and(Option::is_none);
            let has_body = !is_written || call.name(1).is_none_or(|it| it != *names::NOBODY);
            let npc = if has_body { 1 } else { 2 };
            (call.arguments.len() <= npc + 1).then_some(()).ok_or_else(misused)?;
            story.record_fate(&or_speaker(npc), &first, has_body)
        }
        GIVE_VERB => story.give(&first, count()?),
        TAKE_VERB => story.remove(&first, count()?),
        STOCK_VERB => story.stock(who(2).as_ref(), &first, count()?),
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

fn flag(story: &Story, fact: Name, value: Value) {
    story.with(|engine| engine.write_fact(engine.world_store(), fact, Some(value), Time::ZERO));
}
