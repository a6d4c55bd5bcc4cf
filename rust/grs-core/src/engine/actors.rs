//! Who is in play, and their idle timers.

use std::collections::{BTreeMap, BTreeSet};

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::conversations::Floor;
use super::history::History;
use super::layers::Membership;
use super::memory::Claim;
use super::plans::Plans;
use super::shared::Shared;
use super::speech::{Playing, Utterance};
use super::timeline::{Timer, TimerKey};
use super::{Due, Engine, PerResponse};
use crate::database::{NameKind, Priority};
use crate::{ActorId, Ending, Name, Obstacle, Pointee, Position, Query, StoreId, Time};

/// The shortest wait between idle queries. Idling more often would only stall the clock.
const SHORTEST_IDLE_SECONDS: f64 = 0.01;

/// What the game has set up about an actor.
#[derive(Clone, Debug)]
pub struct ActorProfile {
    pub name: Name,
    /// The id that the actor's memory is kept under, or `None` if the memory ends with the actor.
    pub memory_id: Option<Name>,
    /// The actor's talk group. An empty name means none.
    pub talk_group: Name,
    /// The talk group holds the actor up only from within this distance. 0 means from anywhere.
    pub talk_radius: f64,
    /// The channels that the actor has, besides those that an actors sheet gives it.
    pub channels: Vec<Name>,
    /// How far "nearby" reaches for this actor. 0 means the host's default.
    pub nearby_radius: f64,
    pub idle: Option<Idle>,
    /// Whether the actor takes part in nothing. A disabled actor keeps its memory and its id.
    pub is_disabled: bool,
    /// Whether the actor is an object, which has only a name, a position and facts. An object is
    /// disabled too, and layers are not told when it enters.
    pub is_object: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Idle {
    pub concept: Name,
    pub interval: Time,
    /// Each wait is up to this much longer or shorter.
    pub jitter: Time,
}

impl ActorProfile {
    pub fn named(name: impl Into<Name>) -> Self {
        let name = name.into();
        Self {
            memory_id: Some(name.clone()),
            name,
            talk_group: Name::new(""),
            talk_radius: 0.0,
            channels: Vec::new(),
            nearby_radius: 0.0,
            idle: None,
            is_disabled: false,
            is_object: false,
        }
    }

    pub fn object(name: impl Into<Name>) -> Self {
        Self { is_disabled: true, is_object: true, ..Self::named(name) }
    }
}

#[derive(Clone)]
pub(super) struct Actor {
    pub profile: ActorProfile,
    /// The actor's name, pointing to this one actor.
    pub pointer: Name,
    /// Where the actor was when a `talk_radius` last made that matter.
    pub position: Option<Position>,
    pub floor: Option<Floor>,
    pub store: StoreId,
    pub history: Shared<History>,
    pub claim: Claim,
    /// The actor's key in `Engine::present`, which orders actors by arrival. It is `None` outside
    /// the scene.
    pub arrival: Option<u64>,
    pub arrival_frame: u64,
    /// Whether the actor has left its parent node, and may yet be given another.
    pub is_in_transit: bool,
    /// The serial number at which the game called `forget` for this actor, if it has held its id
    /// since.
    pub forgotten_at: Option<u64>,
    /// Whether the actor has a copy of the holder's memory while it waits for the id.
    pub has_copied_memory: bool,
    /// Whether the profile's talk group came from the game, and not from an actors sheet.
    has_own_talk_group: bool,
    pub layers: Membership,
    /// The layers to mark dirty when the actor ends a response or leaves play.
    pub watchers: Membership,
    /// Whether a layer has disabled the actor.
    is_disabled_by_layer: bool,
    pub playing: Vec<Playing>,
    /// The responses that play alongside `playing`, each with its concept.
    pub asides: Vec<(Name, Playing)>,
    /// The batches of responses that start in turn once `playing` has ended. An interruption drops
    /// them.
    pub next: Vec<PerResponse<Utterance>>,
    /// The priority of what the actor is playing.
    pub priority: Priority,
    pub follow_ups: BTreeSet<TimerKey>,
    pub idle_timer: Option<TimerKey>,
    /// The actor's alarm for each layer, by the layer's index.
    pub alarms: BTreeMap<usize, TimerKey>,
    /// When the actor next idles, according to a loaded save.
    pub idles_at: Option<Time>,
    /// The plans that must wait until the actor is in play, or until their sheets or their listener
    /// are there.
    pub suspended: Plans,
}

impl Actor {
    pub fn set_profile(&mut self, id: ActorId, profile: ActorProfile) -> ActorProfile {
        self.pointer =
            profile.name.pointing_to(&Pointee { actor: id, memory_id: profile.memory_id.clone() });
        std::mem::replace(&mut self.profile, profile)
    }

    pub fn is_in_play(&self) -> bool {
        self.arrival.is_some() && !self.is_disabled() && !self.is_in_transit
    }

    pub fn is_disabled(&self) -> bool {
        self.profile.is_disabled || self.is_disabled_by_layer
    }

    pub fn is_busy(&self) -> bool {
        !self.playing.is_empty() && self.priority != Priority::Background
    }
}

/// Actors filed under names, in the order they were filed. Nothing is filed under an empty name.
#[derive(Clone, Default)]
pub(super) struct Directory(FxHashMap<Name, Vec<ActorId>>);

impl Directory {
    pub fn get(&self, name: &Name) -> &[ActorId] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, name: &Name, actor: ActorId) {
        if !name.is_empty() {
            self.0.entry(name.clone()).or_default().push(actor);
        }
    }

    /// Moves the actor that was filed last to its sorted position. The others must already be
    /// sorted by `key`.
    pub fn sort_last_in<K: Ord>(&mut self, name: &Name, key: impl Fn(&ActorId) -> K) {
        if let Some(actors) = self.0.get_mut(name)
            && let Some(last) = actors.pop()
        {
            actors.insert(actors.partition_point(|other| key(other) < key(&last)), last);
        }
    }

    pub fn remove(&mut self, name: &Name, actor: ActorId) {
        let Some(actors) = self.0.get_mut(name) else { return };
        actors.retain(|&other| other != actor);
        if actors.is_empty() {
            self.0.remove(name);
        }
    }
}

impl Engine {
    /// Registers an actor. It can hold facts from now on, but speaks only once it has entered.
    pub fn add_actor(&mut self, id: ActorId, store: StoreId) {
        self.actors.entry(id).or_insert(Actor {
            profile: ActorProfile { memory_id: None, ..ActorProfile::named("") },
            pointer: "".into(),
            position: None,
            floor: None,
            store,
            history: Shared::default(),
            claim: Claim::default(),
            arrival: None,
            arrival_frame: 0,
            is_in_transit: false,
            forgotten_at: None,
            has_copied_memory: false,
            has_own_talk_group: false,
            layers: Membership::default(),
            watchers: Membership::default(),
            is_disabled_by_layer: false,
            playing: Vec::new(),
            asides: Vec::new(),
            next: Vec::new(),
            priority: Priority::default(),
            follow_ups: BTreeSet::new(),
            idle_timer: None,
            alarms: BTreeMap::new(),
            idles_at: None,
            suspended: Plans::default(),
        });
    }

    /// Removes the actor for good. Its memory stays under its id.
    pub fn remove_actor(&mut self, id: ActorId) {
        self.leave(id);
        let forgotten = self.id_to_stay_forgotten(id);
        self.each_layer(|layer, engine| layer.on_actor_freed(engine, id));
        self.park_memory(id);
        self.actors.remove(&id);
        self.timeline.forget(id);
        forgotten.iter().for_each(|name| self.forget(name));
    }

    /// Moves the actor's facts to another store.
    pub fn set_actor_store(&mut self, id: ActorId, store: StoreId) {
        let Some(actor) = self.actors.get_mut(&id).filter(|actor| actor.store != store) else {
            return;
        };
        let previous = std::mem::replace(&mut actor.store, store);
        self.carry_facts(previous, store);
    }

    /// Replaces the actor's profile. If the memory id is a character's former name, the present
    /// name is used.
    pub(crate) fn set_profile(&mut self, id: ActorId, mut profile: ActorProfile) {
        profile.memory_id = profile.memory_id.map(|it| self.renames.of(NameKind::Character, &it));
        if profile.is_disabled {
            self.take_out_of_play(id);
        }
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.has_own_talk_group = !profile.talk_group.is_empty();
        if let Some(group) = self.catalog.talk_group_of(&profile.name)
            && !actor.has_own_talk_group
            && !profile.is_object
        {
            profile.talk_group = group.clone();
        }
        self.has_talk_radius |= profile.talk_radius > 0.0;
        let old = actor.set_profile(id, profile);
        let new = &actor.profile;
        if old.is_disabled {
            self.bring_into_play(id);
            return self.start_timers(id);
        }
        if actor.is_in_play() && old.name != new.name {
            self.by_name.remove(&old.name, id);
            self.by_name.add(&new.name, id);
        }
        let changed_group = old.talk_group != new.talk_group;
        if changed_group && !actor.playing.is_empty() {
            self.speakers.remove(&old.talk_group, id);
            self.speakers.add(&new.talk_group, id);
        }
        if changed_group && actor.floor.is_some() {
            self.cast_by_group.remove(&old.talk_group, id);
            self.cast_by_group.add(&new.talk_group, id);
        }
        if old.idle != new.idle {
            self.restart_idle(id);
        }
        if changed_group {
            self.resolve_floor_conflict(id);
            self.wake_waiting();
        }
    }

    /// Gives each actor that has no talk group of its own the one that the sheets now have for it.
    pub(super) fn refresh_talk_groups(&mut self) {
        let is_outdated = |actor: &Actor| {
            let ActorProfile { name, talk_group, .. } = &actor.profile;
            let present = Some(talk_group).filter(|it| !it.is_empty());
            !actor.has_own_talk_group && present != self.catalog.talk_group_of(name)
        };
        let outdated = self.actors.iter().filter(|it| is_outdated(it.1));
        let outdated = BTreeMap::from_iter(outdated.map(|(id, it)| (id.0, it.profile.clone())));
        for (id, profile) in outdated {
            self.set_profile(ActorId(id), ActorProfile { talk_group: "".into(), ..profile });
        }
    }

    /// Disables the actor, whatever its profile says, or stops doing so.
    pub fn set_disabled_by_layer(&mut self, id: ActorId, is_disabled_by_layer: bool) {
        if self
            .actors
            .get(&id)
            .is_none_or(|actor| actor.is_disabled_by_layer == is_disabled_by_layer)
        {
            return;
        }
        if is_disabled_by_layer {
            self.end_conversations_needing(id);
        }
        self.take_out_of_play(id);
        self.actors
            .get_mut(&id)
            .into_iter()
            .for_each(|actor| actor.is_disabled_by_layer = is_disabled_by_layer);
        self.bring_into_play(id);
        self.start_timers(id);
        self.notify_actor_entered(id);
    }

    pub(crate) fn enter(&mut self, id: ActorId) {
        self.end_transit(id);
        let Some(actor) = self.actors.get_mut(&id).filter(|actor| actor.arrival.is_none()) else {
            return;
        };
        (actor.arrival, actor.arrival_frame) = (Some(self.timeline.next_serial()), self.frame);
        self.bring_into_play(id);
    }

    pub(super) fn bring_into_play(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get(&id).filter(|it| !it.profile.is_object) else { return };
        let Some(arrival) = actor.arrival else { return };
        if actor.is_in_play() {
            self.disabled.remove(&arrival);
            self.present.insert(arrival, id);
            self.by_name.add(&actor.profile.name, id);
            self.resume_soon();
            self.review_soon();
        } else if actor.is_disabled() {
            self.disabled.insert(arrival, id);
        }
    }

    /// Takes the actor out of the scene. Returns whether it was playing anything.
    pub fn leave(&mut self, id: ActorId) -> bool {
        self.end_transit(id);
        self.suspend_plans(id);
        let was_playing =
            self.actors.get(&id).is_some_and(|it| !it.playing.is_empty() || !it.asides.is_empty());
        self.take_out_of_play(id);
        if let Some(arrival) = self.actors.get_mut(&id).and_then(|actor| actor.arrival.take()) {
            self.disabled.remove(&arrival);
            if self.actors.get(&id).is_some_and(|actor| actor.profile.is_object) {
                self.each_layer(|layer, engine| layer.on_actor_left(engine, id));
            }
            self.hand_memory_on(id);
        }
        was_playing
    }

    /// Takes the actor out of play, and drops its responses, its timers and its waiting query.
    fn take_out_of_play(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get_mut(&id).filter(|it| !it.is_disabled()) else { return };
        let Some(arrival) = actor.arrival else { return };
        self.present.remove(&arrival);
        self.disabled.insert(arrival, id);
        self.by_name.remove(&actor.profile.name, id);
        self.dirty_layers.include(actor.watchers);
        self.timeline.cancel(actor.idle_timer.take());
        std::mem::take(&mut actor.alarms)
            .into_values()
            .for_each(|it| self.timeline.cancel(Some(it)));
        self.waiting.shift_remove(&id);
        self.waiting
            .retain(|_, kept| kept.query.sender_id() != Some(id) || kept.query.debt.is_late);
        self.cancel_follow_ups(id);
        self.leave_conversation(id, Obstacle::Absent);
        self.stop(id);
        self.review_soon();
        self.end_asides(id, Ending::Interrupted, |_, _| true);
        self.each_layer(|layer, engine| layer.on_actor_left(engine, id));
    }

    /// Whether the actor is in the scene, and is neither disabled nor in transit.
    pub fn is_present(&self, id: ActorId) -> bool {
        self.actors.get(&id).is_some_and(Actor::is_in_play)
    }

    /// Whether the actor is in the scene, even if it is disabled.
    pub fn is_in_scene(&self, id: ActorId) -> bool {
        self.actors.get(&id).is_some_and(|actor| actor.arrival.is_some())
    }

    /// Returns the actors in play, in order of arrival.
    pub fn present_actors(&self) -> Vec<ActorId> {
        self.present.values().copied().collect()
    }

    /// Returns the characters in the scene, disabled ones included, in order of arrival. Objects
    /// are left out.
    pub fn actors_in_scene(&self) -> Vec<ActorId> {
        let characters = self.actors.iter().filter(|(_, it)| !it.profile.is_object);
        let arrivals = characters.filter_map(|(&id, it)| Some((it.arrival?, id)));
        arrivals.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    pub fn actor_name(&self, id: ActorId) -> Option<&Name> {
        Some(&self.actors.get(&id)?.profile.name)
    }

    pub(super) fn name_in_messages(&self, id: ActorId) -> Name {
        self.actor_name(id).cloned().unwrap_or_else(|| "Nobody".into())
    }

    /// Returns the actor's memory id, or its name if it has no id.
    pub fn identity(&self, id: ActorId) -> Option<&Name> {
        let profile = &self.actors.get(&id)?.profile;
        Some(profile.memory_id.as_ref().unwrap_or(&profile.name))
    }

    pub fn is_disabled(&self, id: ActorId) -> bool {
        self.actors.get(&id).is_some_and(Actor::is_disabled)
    }

    pub fn actor_store(&self, id: ActorId) -> Option<StoreId> {
        Some(self.actors.get(&id)?.store)
    }

    pub fn actors_named(&self, name: &Name) -> &[ActorId] {
        self.by_name.get(name)
    }

    /// Returns the characters of that name that are in the scene but not in play, in order of
    /// arrival.
    pub(crate) fn disabled_actors_named(&self, name: &Name) -> Vec<ActorId> {
        self.disabled.values().copied().filter(|&id| self.actor_name(id) == Some(name)).collect()
    }

    /// Returns the actor's own radius. 0 means the host's default.
    pub fn nearby_radius(&self, id: ActorId) -> f64 {
        self.actors.get(&id).map_or(0.0, |actor| actor.profile.nearby_radius)
    }

    /// Starts the actor's idle timer and resumes its plans. Call it after an entering actor has
    /// claimed its memory, which may hold plans from a save.
    pub(crate) fn start_timers(&mut self, id: ActorId) {
        if self.actors.get(&id).is_some_and(|actor| actor.idle_timer.is_none()) {
            self.restart_idle(id);
        }
        self.resume_plans(id);
    }

    pub(super) fn restart_idle(&mut self, id: ActorId) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        self.timeline.cancel(actor.idle_timer.take());
        let arrival = actor.arrival.filter(|_| actor.is_in_play());
        let (Some(idle), Some(arrival)) = (&actor.profile.idle, arrival) else { return };
        let now = self.timeline.now();
        let due = actor.idles_at.take().filter(|&due| due >= now).unwrap_or_else(|| {
            let mut seconds = idle.interval.seconds();
            if !idle.jitter.is_zero() {
                seconds +=
                    idle.jitter.seconds() * (2.0 * self.chance.generator.random::<f64>() - 1.0);
            }
            now + Time::with_remainder(seconds.max(SHORTEST_IDLE_SECONDS)).0
        });
        // The arrival number breaks ties, so that actors due together keep their order across a
        // save.
        actor.idle_timer = Some(self.timeline.schedule_as(arrival, id, due - now, Timer::Idle(id)));
    }

    pub(super) fn idle_now(&mut self, id: ActorId) -> Due {
        self.restart_idle(id);
        match self.actors.get(&id).and_then(|actor| actor.profile.idle.as_ref()) {
            Some(idle) => Due::Ask(id, Query::new(idle.concept.clone(), Vec::new())),
            None => Due::Nothing,
        }
    }
}
