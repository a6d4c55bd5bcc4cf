//! Has characters who come near each other meet by themselves.
//!
//! Each round sorts everyone into a grid, and each character looks only at a few others in the cells
//! around it. So even a crowd that stands on one spot costs no more than its meetings.

use grs_core::layer::{Cell, Grid, LayerContext, Work};
use grs_core::{ActorId, Engine, Position, Time, distance, stable_hash};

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
            meetings.retain(|&(it, at)| it != met && update.now - at < meet_cooldown);
            meetings.push((met, update.now));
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
        free_members(engine).unwrap_or_default()
    });
    context.spend(Work::Position, free.len());
    let mut walkers = Vec::with_capacity(free.len());
    for (actor, id) in free {
        walkers.extend(context.host.position(actor).map(|position| Walker { actor, id, position }));
    }
    for [one, other] in context.with(|engine| pairs(engine, &walkers)).unwrap_or_default() {
        // The game's code has run since the pairs were made, and may have changed anything.
        let is_free =
            |actor| context.with(|engine| is_still_free(engine, actor).unwrap_or_default());
        if is_free(one)
            && is_free(other)
            && !context.host.are_in_separate_levels(one, other)
            && context.host.can_see(one, other)
        {
            _ = crate::meet(context, &Who::Actor(one), &Who::Actor(other));
        }
    }
}

/// Returns the test of whether a member and its character are free to meet someone, or `None` if
/// there are no chance meetings.
fn test_of_freedom(engine: &Engine) -> Option<impl Fn(ActorId, Id) -> bool> {
    let (society, settings) = (Society::of(engine)?, Settings::of(engine));
    let (now, rest) = (engine.clock(), REST.min(settings.meet_cooldown));
    (settings.meet_radius > 0.0).then_some(move |actor, id: Id| {
        society[id].meetings.last().is_none_or(|&(_, at)| now - at >= rest)
            && !engine.is_paused(actor)
            && !engine.is_in_talk(actor)
            && !engine.is_in_conversation(actor)
    })
}

fn free_members(engine: &Engine) -> Option<Vec<(ActorId, Id)>> {
    let (society, is_free) = (Society::of(engine)?, test_of_freedom(engine)?);
    let actors = engine.present_actors();
    let mut members = Vec::with_capacity(actors.len());
    for actor in actors {
        let unbound =
            || engine.is_member(actor, &SOCIAL).then(|| society.find_actor(engine, actor));
        if let Some(id) = society.bound.get(&actor).copied().or_else(|| unbound()?) {
            members.push((actor, id));
        }
    }
    // In a loop of its own, the processor can fetch several characters from memory at once.
    members.retain(|&(actor, id)| is_free(actor, id));
    Some(members)
}

fn is_still_free(engine: &Engine, actor: ActorId) -> Option<bool> {
    let (id, is_free) = (Society::of(engine)?.find_actor(engine, actor)?, test_of_freedom(engine)?);
    Some(engine.is_present(actor) && engine.is_member(actor, &SOCIAL) && is_free(actor, id))
}

fn pairs(engine: &Engine, walkers: &[Walker]) -> Option<Vec<[ActorId; 2]>> {
    let (society, &Settings { meet_radius, meet_cooldown, .. }) =
        (Society::of(engine)?, Settings::of(engine));
    let cells = Vec::from_iter(walkers.iter().map(|it| Cell::of(it.position, meet_radius)));
    let (grid, now) = (Grid::new(&cells), engine.clock());
    // A hash varies who goes first without drawing on the generator, which picks the lines.
    let shift = stable_hash(&round(engine).to_string()) as u32 as usize >> 8;
    let steps: [_; 9] =
        std::array::from_fn(|it| (it + shift) as i64 % 9).map(|it| (it % 3 - 1, it / 3 - 1));
    let (mut pairs, mut is_paired) = (Vec::new(), vec![false; walkers.len()]);
    for own in (0..walkers.len()).map(|it| (it + shift) % walkers.len()) {
        if pairs.len() >= MEETINGS_PER_ROUND + walkers.len() / SHARE {
            break;
        } else if is_paired[own] {
            continue;
        }
        let (walker, cell) = (&walkers[own], cells[own]);
        let met = &society[walker.id].meetings[..];
        let may_meet = |index: usize| {
            let other = &walkers[index];
            !is_paired[index]
                && other.id != walker.id
                && distance(Some(walker.position), Some(other.position)) <= meet_radius
                && !met.iter().any(|&(id, at)| id == other.id && now - at < meet_cooldown)
        };
        if let Some(other) = first_around(&grid, cell, &steps, shift + own, may_meet) {
            (is_paired[own], is_paired[other]) = (true, true);
            pairs.push([walker.actor, walkers[other].actor]);
        }
    }
    Some(pairs)
}

/// Tries the walkers in the cells that are `steps` away, going round each cell from its walker
/// number `start`.
#[inline]
fn first_around(
    grid: &Grid,
    cell: Cell,
    steps: &[(i64, i64)],
    start: usize,
    suits: impl Fn(usize) -> bool,
) -> Option<usize> {
    let mut tries = MOST_TRIED;
    for &(x, y) in steps {
        let found = grid.get(Cell { x: cell.x.wrapping_add(x), y: cell.y.wrapping_add(y), ..cell });
        let mut place = if found.len() > 1 { start % found.len() } else { 0 };
        for _ in 0..found.len() {
            tries = tries.checked_sub(1)?;
            let index = found[place].1 as usize;
            if suits(index) {
                return Some(index);
            }
            place = if place + 1 < found.len() { place + 1 } else { 0 };
        }
    }
    None
}
