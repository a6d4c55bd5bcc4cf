//! What `GrsCoop` needs to carry a talk to another peer. Like `play_remote`, it sends names and facts,
//! and the peer takes all else from its own databases.

use std::sync::Arc;

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use grs_core::database::ResponseKind;
use grs_core::layer::LayerContext;
use grs_core::{ActorId, Ending, Time};
use grs_story::{Offered, Text};

use super::values;
use crate::classes::GrsResponse;
use crate::remote;

const LOCKED: &str = "locked";
const TIMEOUT: &str = "timeout";

pub(super) fn pack(response: &Gd<GrsResponse>) -> VarDictionary {
    let response = response.bind();
    let mut data = response.to_dictionary();
    if let Some(Offered { locked, timeout, .. }) = response.option() {
        data.set(TIMEOUT, timeout.unwrap_or_default().seconds());
        locked
            .iter()
            .for_each(|why| data.set(LOCKED, &values::response(why).bind().to_dictionary()));
    }
    data
}

/// Returns a text without playing it. A speaker who is not on this peer is left out of it.
fn render(
    context: &LayerContext,
    data: &AnyDictionary,
    [actor, listener]: [ActorId; 2],
) -> Option<Text> {
    let line = remote::parse(data).ok()?;
    let mut text = [actor, listener]
        .into_iter()
        .find_map(|it| context.render_remote(it, &line, Some(listener)))?;
    let own = Arc::make_mut(&mut text);
    (own.actor, own.listener) = (actor, Some(listener));
    Some(text)
}

pub(super) fn option(
    context: &LayerContext,
    data: &AnyDictionary,
    actors: [ActorId; 2],
) -> Option<Gd<GrsResponse>> {
    let mut label = render(context, data, actors)?;
    Arc::make_mut(&mut label).kind = ResponseKind::Label;
    let locked = match data.get(LOCKED) {
        Some(why) => Some(render(context, &why.try_to().ok()?, actors)?),
        None => None,
    };
    let timeout = data.get(TIMEOUT).and_then(|it| Time::from_seconds(it.try_to().ok()?));
    Some(GrsResponse::of_option(Offered {
        price: Vec::new(),
        label,
        locked,
        timeout: timeout.filter(|it| !it.is_zero()),
    }))
}

/// Plays a line until [`end`] is called.
pub(super) fn play(
    context: &LayerContext,
    data: &AnyDictionary,
    [actor, listener]: [ActorId; 2],
) -> Option<Gd<GrsResponse>> {
    let played = context.replay(actor, &remote::parse(data).ok()?, listener);
    played.iter().for_each(|it| context.with(|engine| engine.make_duration_manual(actor, it.play)));
    played.or_else(|| render(context, data, [actor, listener])).as_ref().map(values::response)
}

pub(super) fn end(context: &LayerContext, line: &Gd<GrsResponse>) {
    let line = line.bind().source();
    if let Some(listener) = line.listener {
        context.with(|engine| engine.end_talk_lines(line.actor, listener, Ending::Skipped));
    }
}
