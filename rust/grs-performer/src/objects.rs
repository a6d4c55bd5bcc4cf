//! What offers behaviours, and who holds its slots.
//!
//! An object that is no character is a disabled actor to the engine, which gives it a name, a place
//! and facts that are saved, and keeps it out of every conversation.

use std::cmp::Ordering;

use grs_core::layer::{LayerContext, PositionCache};
use grs_core::{ActorId, Engine, Name, Position};
use rustc_hash::FxHashMap;

use crate::performers::Performers;
use crate::{Mark, PERFORMER};

/// How many radii are searched, since a thing may have come nearer after its position was cached.
const MARGIN: f64 = 1.25;
/// The share of the radius in which a search for the nearest things looks first.
const CLOSE: f64 = 0.4;

#[derive(Clone, Debug, Default)]
pub struct Offering {
    pub offers: Vec<Name>,
    /// How many performers may use the object at once. 0 means any number.
    pub slots: usize,
    /// Whether the object is a character, which offers only while it is in play.
    pub is_character: bool,
}

#[derive(Clone)]
pub(crate) struct Object {
    pub offering: Offering,
    order: u64,
    /// The user of each slot.
    users: Vec<Option<ActorId>>,
    /// The users whose acts came from a save.
    loaded_users: Vec<ActorId>,
}

#[derive(Clone, Default)]
pub(crate) struct Objects {
    all: FxHashMap<ActorId, Object>,
    arrivals: u64,
    /// Each user that has just lost an object to a performer from a save, with that object.
    pub evicted: Vec<(ActorId, ActorId)>,
}

impl Object {
    pub fn slot_of(&self, user: ActorId) -> Option<usize> {
        self.users.iter().position(|it| *it == Some(user))
    }

    pub fn has_room_for(&self, user: ActorId) -> bool {
        let slots = self.offering.slots;
        slots == 0 || self.users.iter().flatten().count() < slots || self.slot_of(user).is_some()
    }
}

impl Objects {
    /// Returns the object, or `None` unless it is offering now.
    pub fn get(&self, engine: &Engine, id: ActorId) -> Option<&Object> {
        let is_there = |it: &&Object| !it.offering.is_character || engine.is_present(id);
        self.all.get(&id).filter(is_there).filter(|_| !engine.is_in_transit(id))
    }

    /// Whether `id` is an object that is offering, or an actor in play.
    pub fn is_there(&self, engine: &Engine, id: ActorId) -> bool {
        engine.is_present(id) || self.get(engine, id).is_some()
    }

    /// Removes an object that has left. A character is kept, to offer again once it is back in
    /// play.
    pub fn remove_unless_character(&mut self, id: ActorId) {
        if self.all.get(&id).is_some_and(|object| !object.offering.is_character) {
            self.all.remove(&id);
        }
    }

    /// Frees a slot for a performer from a save, by evicting one who has taken the object since.
    pub fn make_room(&mut self, id: ActorId, user: ActorId) {
        let Some(object) = self.all.get(&id).filter(|it| !it.has_room_for(user)) else { return };
        if let Some(&other) =
            object.users.iter().flatten().rfind(|it| !object.loaded_users.contains(it))
        {
            self.release(id, other);
            self.evicted.push((other, id));
        }
    }

    pub fn claim(&mut self, id: ActorId, user: ActorId, is_loaded: bool) {
        let Some(object) = self.all.get_mut(&id).filter(|it| it.slot_of(user).is_none()) else {
            return;
        };
        object.loaded_users.extend(is_loaded.then_some(user));
        match object.users.iter_mut().find(|it| it.is_none()) {
            Some(free) => *free = Some(user),
            None => object.users.push(Some(user)),
        }
    }

    pub fn release(&mut self, id: ActorId, user: ActorId) {
        if let Some(object) = self.all.get_mut(&id) {
            object.users.iter_mut().for_each(|it| _ = it.take_if(|it| *it == user));
            object.loaded_users.retain(|&it| it != user);
        }
    }
}

/// Makes `id`, which must be in the scene, an object, or changes its offers. Its users carry on.
pub fn offer(engine: &mut Engine, id: ActorId, offering: Offering) {
    Performers::change(engine, |Performers { objects, position_cache, .. }, _| {
        match objects.all.get_mut(&id) {
            Some(object) => object.offering = offering,
            None => {
                objects.arrivals += 1;
                let (order, (users, loaded_users)) = (objects.arrivals, Default::default());
                objects.all.insert(id, Object { offering, order, users, loaded_users });
                PositionCache::welcome(position_cache, id);
            }
        }
    });
}

/// Withdraws an object's offers, and stops its users.
pub fn withdraw(engine: &mut Engine, id: ActorId) {
    Performers::change(engine, |performers, engine| {
        if performers.objects.all.remove(&id).is_some() {
            performers.forget(engine, id);
        }
    });
}

/// Returns an object's users, in the order of their slots.
pub fn users(engine: &Engine, id: ActorId) -> Vec<ActorId> {
    let object = Performers::of(engine).and_then(|performers| performers.objects.all.get(&id));
    object.iter().flat_map(|it| it.users.iter().flatten().copied()).collect()
}

pub(crate) fn position(context: &LayerContext, mark: Mark) -> Option<Position> {
    match mark {
        Mark::Thing(thing) => context.host.position(thing),
        Mark::Point(point) => Some(point),
        Mark::Other(thing) => context.host.place_of(thing),
    }
}

fn objects_and_actors(engine: &Engine) -> Vec<ActorId> {
    let objects =
        Performers::of(engine).into_iter().flat_map(|performers| performers.objects.all.keys());
    objects.copied().filter(|&id| !engine.is_present(id)).chain(engine.present_actors()).collect()
}

fn position_cache(engine: &mut Engine) -> Option<&mut Option<PositionCache>> {
    Some(&mut engine.workspace_mut::<Performers>(&PERFORMER)?.position_cache)
}

/// Returns the objects around a performer with their distances, nearest first.
pub(crate) fn around(context: &LayerContext, id: ActorId) -> Vec<(ActorId, f64)> {
    let (here, radius) = reach(context, id);
    within(context, (id, here), (radius, radius * MARGIN), false)
}

/// Returns the nearest objects and actors in play around a performer, nearest first. There are at
/// least `wanted` of them, if that many are around.
pub(crate) fn nearest(context: &LayerContext, id: ActorId, wanted: usize) -> Vec<(ActorId, f64)> {
    let (here, radius) = reach(context, id);
    let search = |share: f64| {
        within(context, (id, here), (radius * share, radius * (share + MARGIN - 1.0)), true)
    };
    // In a crowd the nearest are close by, and the positions of the rest need not be read.
    let is_crowd =
        context.with(|it| Performers::of(it).is_some_and(|it| it.position_cache.is_some()));
    let close = is_crowd.then(|| search(CLOSE)).filter(|close| close.len() >= wanted);
    close.unwrap_or_else(|| search(1.0))
}

/// Returns where a performer is, and how far it looks.
fn reach(context: &LayerContext, id: ActorId) -> (Option<Position>, f64) {
    let here = context.host.position(id);
    let own = context.with(|engine| {
        let own =
            Performers::of(engine).and_then(|it| Some(it.performers.get(&id)?.settings.radius));
        own.into_iter().chain([engine.nearby_radius(id)]).find(|&radius| radius > 0.0)
    });
    let radius =
        own.or_else(|| Some(context.host.default_radius(here?.space))).unwrap_or(f64::INFINITY);
    (here, radius)
}

fn within(
    context: &LayerContext,
    (id, here): (ActorId, Option<Position>),
    (radius, searched): (f64, f64),
    with_characters: bool,
) -> Vec<(ActorId, f64)> {
    let mut things = PositionCache::candidates(
        context,
        position_cache,
        objects_and_actors,
        here.as_slice(),
        searched,
    );
    context.with(|engine| {
        let objects = Performers::of(engine).map(|performers| &performers.objects);
        let is_wanted = |it| {
            objects.is_some_and(|objects| objects.get(engine, it).is_some())
                || (with_characters && engine.is_present(it))
        };
        things.retain(|&it| it != id && is_wanted(it));
    });
    let distances = context.host.distances(here, &things);
    let measured = things.into_iter().zip(distances);
    let mut near = Vec::from_iter(measured.filter(|&(_, apart)| apart <= radius));
    context.with(|engine| {
        near.sort_by(|a, b| a.1.total_cmp(&b.1).then_with(|| stable_order(engine, a.0, b.0)))
    });
    near
}

/// Breaks a tie in distance, in a way that does not depend on the host's actor ids.
fn stable_order(engine: &Engine, one: ActorId, other: ActorId) -> Ordering {
    let order = |id| Performers::of(engine)?.objects.all.get(&id).map(|it| it.order);
    order(one).cmp(&order(other)).then_with(|| engine.identity(one).cmp(&engine.identity(other)))
}
