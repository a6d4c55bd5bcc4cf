//! The more aroused a character is, the more often it is asked what to do.

use grs_core::{ActorId, Engine, Query, Time, stable_hash};

use crate::society::Society;
use crate::{SCALE, SOCIAL, Settings};

/// Thinking more often than this would only stall the clock.
const SHORTEST_SECONDS: f64 = 0.01;
const PHASES: u64 = 64;

pub(crate) fn interval(settings: &Settings, arousal: f64) -> f64 {
    let (slowest, fastest) =
        (settings.slowest_thought.seconds(), settings.fastest_thought.seconds());
    let alertness = (arousal - SCALE.start()) / (SCALE.end() - SCALE.start());
    grs_core::layer::round_to_millionths(slowest + (fastest - slowest) * alertness)
        .max(SHORTEST_SECONDS)
}

/// Returns the seconds between an actor's thoughts, or `None` if it does not think.
fn interval_of(society: &Society, engine: &Engine, actor: ActorId) -> Option<f64> {
    let settings = Settings::of(engine);
    let thinks =
        engine.catalog().mentions(&settings.think_concept) && engine.is_member(actor, &SOCIAL);
    let id = thinks.then(|| society.find_actor(engine, actor))??;
    let [_, arousal, _] = society.emotion(id, engine.clock(), settings.half_life);
    Some(interval(settings, arousal))
}

/// Brings the actor's next thought forward to suit its arousal, or to now if `is_urgent`.
pub(crate) fn think_sooner(
    society: &Society,
    engine: &mut Engine,
    actor: ActorId,
    is_urgent: bool,
) {
    let Some(seconds) = interval_of(society, engine, actor) else { return };
    let wait = Time::from_seconds(if is_urgent { 0.0 } else { seconds });
    if engine.time_to_alarm(actor, &SOCIAL).is_none_or(|left| Some(left) > wait) {
        engine.set_alarm(actor, &SOCIAL, wait);
    }
}

/// Schedules an actor's first thought, staggered so that actors who arrive together think in
/// different frames.
pub(crate) fn start(society: &Society, engine: &mut Engine, actor: ActorId) {
    if engine.time_to_alarm(actor, &SOCIAL).is_none() {
        let hash = || engine.identity(actor).map_or(0, |name| stable_hash(name.folded()));
        let phased = |seconds: f64| seconds * (1 + hash() % PHASES) as f64 / PHASES as f64;
        let wait = interval_of(society, engine, actor).map(phased).and_then(Time::from_seconds);
        engine.set_alarm(actor, &SOCIAL, wait);
    }
}

pub(crate) fn restart_all(engine: &mut Engine) {
    if Society::of(engine).is_some() {
        Society::change(engine, |society, engine| {
            for actor in engine.present_actors() {
                engine.set_alarm(actor, &SOCIAL, None);
                start(society, engine, actor);
            }
        });
    }
}

pub(crate) fn think(engine: &mut Engine, actor: ActorId) -> Option<Query> {
    let seconds = interval_of(Society::of(engine)?, engine, actor)?;
    engine.set_alarm(actor, &SOCIAL, Time::from_seconds(seconds));
    Some(Query::new(Settings::of(engine).think_concept.clone(), Vec::new()))
}
