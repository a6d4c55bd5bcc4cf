//! Has characters who come near each other meet by themselves.
//!
//! Each round sorts everyone into a grid, and each character looks only at a few others in the cells
//! around it. So even a crowd that stands on one spot costs no more than its meetings.

use grs_core::layer::{LayerContext, Work};
use grs_core::{ActorId, Engine, Position, Space, Time, distance, stable_hash};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::society::{Id, Society, Update};
use crate::{SOCIAL, Settings, Who};

const ROUND_MILLIS: i64 = 250;
/// The time between one character's meetings, in which it can say what it has to say.
const REST: Time = Time::from_millis(4000);
/// How many others a character looks at in a round. The next round starts at another place.
const MOST_TRIED: usize = 48;
/// A round holds at most this many meetings, and one more for each `SHARE` characters. That spreads
/// the first meetings of a crowd over several frames.
const MEETINGS_PER_ROUND: usize = 8;
const SHARE: usize = 16;

struct Walker {
    actor: ActorId,
    id: Id,
    position: Position,
}

impl Society {
    /// Starts the cooldown of two who have met, and forgets the meetings whose cooldowns are over.
    pub(crate) fn note_meeting(&mut self, [one, other]: [Id; 2], update: &Update) {
        let Settings { meet_radius, meet_cooldown, .. } = update.settings;
        for (own, met) in [(one, other), (other, one)].into_iter().filter(|_| meet_radius > 0.0) {
            let meetings = &mut self[own].meetings;
            meetings.retain(|&it, &mut at| it != met && update.now - at < meet_cooldown);
            meetings.insert(met, update.now);
        }
    }
}

/// Sets the alarm for the next round. Rounds keep to the game clock, so that a load does not shift them.
pub(crate) fn schedule(engine: &mut Engine) {
    let is_on = Settings::of(engine).meet_radius > 0.0 && Society::of(engine).is_some();
    let next = Time::from_millis((round(engine) + 1) * ROUND_MILLIS);
    engine.set_world_alarm(&SOCIAL, is_on.then(|| next - engine.clock()));
}

fn round(engine: &Engine) -> i64 {
    (engine.clock().seconds() * 1000.0 / ROUND_MILLIS as f64).floor() as i64
}

pub(crate) fn hold(context: &LayerContext) {
    let free = context.with(|engine| {
        schedule(engine);
        let actors = engine.present_actors().into_iter();
        Vec::from_iter(actors.filter_map(|actor| Some((actor, free_character(engine, actor)?))))
    });
    context.spend(Work::Position, free.len());
    let place = |(actor, id)| Some(Walker { actor, id, position: context.host.position(actor)? });
    let walkers = Vec::from_iter(free.into_iter().filter_map(place));
    for [one, other] in context.with(|engine| pairs(engine, &walkers)).unwrap_or_default() {
        // The game's code has run since the pairs were made, and may have changed anything.
        let is_free = |actor| context.with(|engine| free_character(engine, actor).is_some());
        if is_free(one)
            && is_free(other)
            && !context.host.are_in_separate_levels(one, other)
            && context.host.can_see(one, other)
        {
            _ = crate::meet(context, &Who::Actor(one), &Who::Actor(other));
        }
    }
}

/// Returns the actor's character, if it is free to meet someone.
fn free_character(engine: &Engine, actor: ActorId) -> Option<Id> {
    let (society, settings) = (Society::of(engine)?, Settings::of(engine));
    let is_free = settings.meet_radius > 0.0
        && engine.is_present(actor)
        && engine.is_member(actor, &SOCIAL)
        && !(engine.is_paused(actor)
            || engine.is_in_talk(actor)
            || engine.is_in_conversation(actor));
    let id = is_free.then(|| society.find_actor(engine, actor))??;
    let rest = REST.min(settings.meet_cooldown);
    society[id].meetings.last().is_none_or(|(_, &at)| engine.clock() - at >= rest).then_some(id)
}

/// Returns the cell of the ground that a position is in. A cell is as wide as the radius.
fn cell_of(Position { space, point: [x, y, z] }: Position, radius: f64) -> (bool, i64, i64) {
    let depth = if space == Space::Flat { y } else { z };
    (space == Space::Flat, (x / radius).floor() as i64, (depth / radius).floor() as i64)
}

fn pairs(engine: &Engine, walkers: &[Walker]) -> Option<Vec<[ActorId; 2]>> {
    let (society, &Settings { meet_radius, meet_cooldown, .. }) =
        (Society::of(engine)?, Settings::of(engine));
    let mut grid = FxHashMap::<_, SmallVec<[usize; 4]>>::default();
    for (index, walker) in walkers.iter().enumerate() {
        grid.entry(cell_of(walker.position, meet_radius)).or_default().push(index);
    }
    // A hash varies who goes first without drawing on the generator, which picks the lines.
    let shift = stable_hash(&round(engine).to_string()) as u32 as usize >> 8;
    let (mut pairs, mut is_paired) = (Vec::new(), vec![false; walkers.len()]);
    for own in (0..walkers.len()).map(|it| (it + shift) % walkers.len()) {
        if pairs.len() >= MEETINGS_PER_ROUND + walkers.len() / SHARE {
            break;
        } else if is_paired[own] {
            continue;
        }
        let (walker, (space, x, y)) = (&walkers[own], cell_of(walkers[own].position, meet_radius));
        let around = (0..9).map(|it| (it + shift) as i64 % 9);
        let cells = around.filter_map(|it| {
            grid.get(&(space, x.wrapping_add(it % 3 - 1), y.wrapping_add(it / 3 - 1)))
        });
        let others = cells
            .flat_map(|cell| (0..cell.len()).map(move |it| cell[(it + shift + own) % cell.len()]));
        let may_meet = |&index: &usize| {
            let other = &walkers[index];
            let met = || society[walker.id].meetings.get(&other.id);
            !is_paired[index]
                && other.id != walker.id
                && distance(Some(walker.position), Some(other.position)) <= meet_radius
                && met().is_none_or(|&at| engine.clock() - at >= meet_cooldown)
        };
        if let Some(other) = others.take(MOST_TRIED).find(may_meet) {
            (is_paired[own], is_paired[other]) = (true, true);
            pairs.push([walker.actor, walkers[other].actor]);
        }
    }
    Some(pairs)
}
