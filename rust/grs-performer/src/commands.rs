//! The commands that the game or an effect can give a performer. One that returns an error has
//! changed nothing.

use grs_core::database::performer::StepKind;
use grs_core::layer::LayerContext;
use grs_core::{ActorId, Engine, Name, Time};

use crate::act::{Goal, Target};
use crate::deciding::{self, GoalSource};
use crate::layer::PerformerLayer;
use crate::performer::{Shock, Urge};
use crate::performers::{ActingPerformer, Performers};
use crate::{Mark, PERFORMER, Settings, Standing};

/// How many shocks a performer keeps. The oldest are dropped first.
const MOST_SHOCKS: usize = 8;
const NOT_THERE: &str = "the object is disabled, or is not in the scene.";

/// Makes the actor a performer, or changes its settings.
pub fn join(engine: &mut Engine, id: ActorId, settings: Settings) {
    engine.set_member(id, &PERFORMER, true);
    Performers::change(engine, |performers, engine| {
        let performer = performers.performers.entry(id).or_default();
        if performer.settings != settings {
            (performer.settings, performer.timers) = (settings, None);
        }
        performers.acting(engine, id).iter_mut().for_each(ActingPerformer::refresh);
    });
}

pub fn quit(engine: &mut Engine, id: ActorId) {
    Performers::change(engine, |performers, engine| {
        performers.acting(engine, id).iter_mut().for_each(ActingPerformer::leave);
        performers.performers.remove(&id);
    });
    engine.set_member(id, &PERFORMER, false);
    engine.set_alarm(id, &PERFORMER, None);
}

fn command<T>(
    engine: &mut Engine,
    id: ActorId,
    mark: Option<Mark>,
    work: impl FnOnce(&mut ActingPerformer) -> T,
) -> Result<T, String> {
    let absent = || "the performer's actor is disabled, or is not in the scene.".to_owned();
    let checked = |acting: &mut ActingPerformer| {
        acting.engine.is_present(id).then_some(()).ok_or_else(absent)?;
        if mark.and_then(Mark::thing).is_some_and(|it| !acting.engine.is_in_scene(it)) {
            return Err(NOT_THERE.into());
        }
        acting.resume();
        let result = work(acting);
        acting.sync_and_wake();
        Ok(result)
    };
    Performers::with(engine, id, checked).ok_or_else(absent)?
}

/// Sets a performer's goal. With no `object`, it takes the nearest free one that offers the
/// behaviour, if any does. Returns false if the object's slots are all taken, or those of all that
/// offer it.
pub fn set_goal(
    context: &LayerContext,
    id: ActorId,
    behaviour: &Name,
    object: Option<Mark>,
) -> Result<bool, String> {
    let behaviour =
        context.with(|engine| PerformerLayer::of(engine).behaviour(behaviour).cloned())?;
    let nearest = || {
        let offered = deciding::offers_around(context, id)
            .into_iter()
            .filter(|it| it.offer == behaviour.name);
        offered.min_by_key(|bid| bid.standing == Standing::Full)?.object
    };
    let mark = object.or_else(nearest);
    let start_goal = |acting: &mut ActingPerformer| {
        if mark.and_then(Mark::thing).is_some_and(|it| !acting.objects.is_there(acting.engine, it))
        {
            return Err(NOT_THERE.to_owned());
        }
        let object =
            mark.and_then(Mark::thing).and_then(|it| acting.objects.get(acting.engine, it));
        let (has_room, takes_slot) =
            (object.is_none_or(|it| it.has_room_for(id)), object.is_some());
        let goal = Goal::new(behaviour, Target::new(mark, takes_slot), GoalSource::Game);
        acting.performer.is_directed |= has_room && acting.is_directed_now();
        Ok(has_room.then(|| acting.start_goal(goal)).is_some())
    };
    context.with(|engine| command(engine, id, mark, start_goal))?
}

/// Ends the performer's goal by way of its exits, and drops any goal that was to follow. Returns
/// whether it had a goal.
pub fn stop(engine: &mut Engine, id: ActorId) -> bool {
    let stop = |acting: &mut ActingPerformer| {
        acting.performer.loaded = None;
        acting.performer.is_directed |= acting.performer.act.is_some() && acting.is_directed_now();
        acting.performer.act.as_mut().map(|act| (act.stop(), act.next.take())).is_some()
    };
    command(engine, id, None, stop).unwrap_or_default()
}

/// Reports that the game has finished the step with this token. Returns false if it was over
/// already.
pub fn finish(engine: &mut Engine, id: ActorId, token: u64, has_succeeded: bool) -> bool {
    let finish = |acting: &mut ActingPerformer| {
        let running = acting.performer.act.as_mut()?.running.as_mut();
        // Only the partner can complete an `invite`.
        let running = running.filter(|it| it.cue.kind != StepKind::Invite || !has_succeeded);
        running.filter(|it| it.cue.token == token && it.has_succeeded.is_none())?.has_succeeded =
            Some(has_succeeded);
        acting.wake();
        Some(())
    };
    Performers::with(engine, id, finish).flatten().is_some()
}

/// Puts off the timeout of the step with this token by `time`. Returns false if the step is over.
pub fn extend(engine: &mut Engine, id: ActorId, token: u64, time: Time) -> bool {
    let extend = |acting: &mut ActingPerformer| {
        let running = acting.performer.act.as_mut()?.running.as_mut();
        let running = running.filter(|it| it.cue.token == token && it.has_succeeded.is_none())?;
        if running.cue.duration.is_none() {
            running.deadline = running.deadline.map(|deadline| deadline + time);
        }
        Some(())
    };
    Performers::with(engine, id, extend).flatten().is_some()
}

/// Shocks a performer. That draws its gaze to `source`, and offers it a behaviour if one is named.
pub fn shock(
    engine: &mut Engine,
    id: ActorId,
    source: Option<Mark>,
    lasts: Time,
    offer: Option<Name>,
    urgency: f64,
) -> Result<(), String> {
    offer.iter().try_for_each(|offer| PerformerLayer::of(engine).behaviour(offer).map(drop))?;
    if lasts.is_zero() || !urgency.is_finite() || urgency <= 0.0 {
        return Err("a shock's seconds and its urgency must be above 0.".into());
    }
    let start = engine.time_of(id);
    let urge = Urge { urgency, start, end: start + lasts };
    let source = source.filter(|&it| it != Mark::Thing(id));
    command(engine, id, source, |acting| {
        let (is_directed, shocks) = (acting.is_directed_now(), &mut acting.performer.shocks);
        shocks.retain(|it| it.source != source || it.offer != offer);
        shocks.push(Shock { offer, source, urge, is_new: true, is_directed });
        shocks.drain(..shocks.len().saturating_sub(MOST_SHOCKS));
    })
}

/// Turns a performer's gaze to `target`, or releases it with `None`. If `lasts` is zero, the look
/// holds until the next one.
pub fn gaze_at(
    engine: &mut Engine,
    id: ActorId,
    target: Option<Mark>,
    lasts: Time,
) -> Result<(), String> {
    let end = (!lasts.is_zero()).then(|| engine.time_of(id) + lasts);
    let look = target.filter(|&it| it != Mark::Thing(id)).map(|target| (target, end));
    command(engine, id, target, |acting| acting.performer.look = look)
}
