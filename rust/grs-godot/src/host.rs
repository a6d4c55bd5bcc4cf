//! Answers the runtime's questions from the scene tree.

use godot::prelude::{Gd, Node};
use grs_core::layer::Call;
use grs_core::{
    ActorId, Clip, Cue, Event, Host, LocalisedLine, Message, Name, Performed, Position, Query,
    Space, StoreId, Trace, Value, Verdict,
};

use crate::ids::object;
use crate::{
    actor_cache, clips, debug_link, hooks, levels, outbox, position, settings, translation, tree,
    voice,
};

pub struct GodotHost;

fn level_reference() -> Option<Gd<Node>> {
    hooks::get().layer_nodes.iter().find_map(|node| (node.level_reference)())
}

impl Host for GodotHost {
    fn deliver(&self, events: Vec<Event>) {
        debug_link::record_events(&events);
        outbox::deliver(events);
    }

    fn observe(&self, _: &Query, _: &[ActorId], _: Verdict) {
        debug_link::count_query();
    }

    fn is_tracing(&self) -> bool {
        debug_link::is_tracing()
    }

    fn trace(&self, trace: Trace) {
        debug_link::record(trace);
    }

    fn handler_depth(&self) -> u32 {
        outbox::handler_depth()
    }

    fn compute(&self, store: StoreId, fact: &Name) -> Option<Value> {
        (hooks::get().compute_fact)(store, fact)
    }

    fn perform(&self, call: &Call) -> bool {
        (hooks::get().perform_verb)(call)
    }

    fn start(&self, call: &Call) -> Performed {
        (hooks::get().start_verb)(call)
    }

    fn translate(&self, actor: ActorId, message: &Message) -> LocalisedLine {
        translation::translate(actor, message)
    }

    fn source_language(&self) -> String {
        settings::of_lines().source_language.to_string()
    }

    fn find_clip(&self, actor: ActorId, cue: &Cue, language: Option<&str>) -> Clip {
        voice::prepare(actor, clips::path_of(actor, cue, language))
    }

    fn extra_stores(&self, actor: ActorId) -> Vec<StoreId> {
        actor_cache::extra_stores(actor)
    }

    fn position(&self, actor: ActorId) -> Option<Position> {
        actor_cache::position(actor)
    }

    fn distances(&self, from: Option<Position>, actors: &[ActorId]) -> Vec<f64> {
        actor_cache::distances(from, actors)
    }

    fn place_of(&self, thing: u64) -> Option<Position> {
        let node = object::<Node>(thing).filter(|node| node.is_inside_tree())?;
        position::PositionSource::of(node)?.position()
    }

    fn facing(&self, actor: ActorId) -> Option<[f64; 3]> {
        position::facing(object(actor.0)?)
    }

    fn level_of(&self, actor: ActorId) -> Option<Name> {
        levels::of(object(actor.0)?, &level_reference()?)
    }

    fn is_level_here(&self, level: &Name) -> Option<bool> {
        levels::is_here(level, &level_reference()?)
    }

    fn are_in_separate_levels(&self, one: ActorId, other: ActorId) -> bool {
        object(one.0).zip(object(other.0)).is_some_and(|(one, other)| levels::differ(one, other))
    }

    fn is_removing_scene(&self) -> bool {
        tree::is_ending_scene()
    }

    fn default_radius(&self, space: Space) -> f64 {
        settings::nearby_radius(space)
    }

    fn can_see(&self, watcher: ActorId, seen: ActorId) -> bool {
        hooks::get().layer_nodes.iter().all(|node| (node.can_see)(watcher, seen))
    }

    fn is_leaving(&self, actor: ActorId) -> bool {
        tree::will_be_freed(object(actor.0))
    }
}
