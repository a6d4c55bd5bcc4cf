//! The effects that rules and steps can have. Each means the speaker unless it names another, and
//! does nothing to one who is no performer.

use grs_core::layer::Parameter::{Count, Named, Optional};
use grs_core::layer::{Call, LayerContext, VerbKind, Who, excerpt};
use grs_core::{ActorId, Engine, Query, Time};

use crate::facts::Subject;
use crate::names::{LOOK_VERB, OBJECT, SHOCK_VERB, STOP_VERB};
use crate::performers::Performers;
use crate::{Mark, commands, objects};

const SECONDS: f64 = 2.0;
const URGENCY: f64 = 100.0;

pub(crate) const VERBS: &[VerbKind] = &[
    VerbKind { name: LOOK_VERB, parameters: &[Named("target"), Count("seconds"), Optional("who")] },
    VerbKind {
        name: SHOCK_VERB,
        parameters: &[Named("behaviour"), Count("seconds"), Optional("source"), Optional("who")],
    },
    VerbKind { name: STOP_VERB, parameters: &[Optional("who")] },
];

pub(crate) fn run(context: &LayerContext, call: &Call, cause: &Query) -> Result<(), String> {
    // The verbs do nothing where there are no performers, as in the tools.
    if context.with(|engine| Performers::of(engine).is_none()) {
        return Ok(());
    }
    let mark = |place| resolve_argument(context, call, cause, place).transpose();
    let last = match call.verb.folded() {
        LOOK_VERB => 2,
        SHOCK_VERB => 3,
        _ => 0,
    };
    let who = mark(last)?.map_or(Some(call.actor), Mark::thing);
    let performs = |engine: &Engine, id| {
        engine.is_present(id)
            && Performers::of(engine).is_some_and(|it| it.performers.contains_key(&id))
    };
    let Some(who) = who.filter(|&id| context.with(|engine| performs(engine, id))) else {
        return Ok(());
    };
    let seconds = call.arguments.get(1).map_or(Ok(SECONDS), |it| call.number(it))?;
    let lasts = Time::from_seconds(seconds)
        .ok_or(format!("`{}` cannot last {seconds} seconds.", call.verb))?;
    match call.verb.folded() {
        LOOK_VERB => {
            mark(0).and_then(|target| context.with(|it| commands::gaze_at(it, who, target, lasts)))
        }
        SHOCK_VERB => mark(2).and_then(|source| {
            context.with(|it| commands::shock(it, who, source, lasts, call.name(0), URGENCY))
        }),
        _ => {
            context.with(|engine| commands::stop(engine, who));
            Ok(())
        }
    }
}

fn is_there(engine: &Engine, id: ActorId) -> bool {
    Performers::of(engine).is_some_and(|performers| performers.objects.is_there(engine, id))
}

/// Resolves an argument to a thing, or returns `None` if it is left out. A name that several share
/// means the speaker, or else the nearest.
fn resolve_argument(
    context: &LayerContext,
    call: &Call,
    cause: &Query,
    place: usize,
) -> Option<Result<Mark, String>> {
    let (name, origin) = (call.name(place)?, call.origins[place].as_ref());
    let of_subject = || Subject::of(cause).filter(|_| origin == Some(&OBJECT))?.object;
    let of_query = || match context.with(|engine| call.who(engine, cause, place))? {
        Who::Actor(actor) => Some(actor),
        Who::Named(_) => None,
    };
    // An object's id is seldom its name, so it is looked for among those nearby.
    let nearby = || {
        let near = objects::around(context, call.actor).into_iter().map(|it| it.0);
        context.with(|engine| near.into_iter().find(|&it| engine.actor_name(it) == Some(&name)))
    };
    let resolved = || {
        let found = context.resolve(&name, call.actor);
        found.filter(|&it| context.with(|engine| is_there(engine, it))).or_else(nearby).or(found)
    };
    let mark = of_subject().or_else(|| of_query().or_else(resolved).map(Mark::Thing));
    Some(
        mark.ok_or_else(|| format!("no actor and no nearby object is named `{}`.", excerpt(&name))),
    )
}
