//! Reads the actors and the facts that the debugger tab is showing.

use godot::prelude::*;
use grs_core::{ActorId, Host, Name, StoreId};
use grs_studio::debugger::{FactOwner, LiveActor, LiveFact, LiveStore};

use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;

/// The list of actors is capped, since finding a node's path is slow and is done four times a
/// second.
const MOST_ACTORS: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Bindings {
    Compute,
    Skip,
}

fn path_of(id: u64) -> Option<String> {
    let node = object::<Node>(id).filter(|node| node.is_inside_tree())?;
    Some(node.get_path().to_string().trim_start_matches("/root/").to_owned())
}

/// Returns an actor's path without a final `GrsActor`. Most actors keep that name, which tells
/// nothing.
fn short_path(actor: u64) -> String {
    path_of(actor).unwrap_or_default().trim_end_matches("/GrsActor").to_owned()
}

pub fn actors() -> Vec<LiveActor> {
    let named: Vec<(ActorId, Name)> = RUNTIME.with(|engine| {
        let present = engine.present_actors().into_iter().take(MOST_ACTORS);
        present.filter_map(|id| Some((id, engine.actor_name(id)?.clone()))).collect()
    });
    let actor = |(ActorId(id), name)| LiveActor { id, name, path: short_path(id) };
    named.into_iter().map(actor).collect()
}

/// Returns the owner's stores, in the order that its queries look in them.
pub fn stores(owner: FactOwner, bindings: Bindings) -> Vec<LiveStore> {
    let mut stores = Vec::new();
    if let FactOwner::Actor(id) = owner {
        let own = |engine: &mut grs_core::Engine| {
            Some((engine.actor_store(ActorId(id))?, engine.actor_name(ActorId(id))?.to_string()))
        };
        let Some(own) = RUNTIME.with(own) else { return Vec::new() };
        stores.push(own);
        for extra in GodotHost.extra_stores(ActorId(id)) {
            let name = || Some(object::<Node>(extra.0)?.get_name().to_string());
            let title = path_of(extra.0).or_else(name).map(|it| format!("Extra facts {it}"));
            let is_new = stores.iter().all(|&(known, _)| known != extra);
            stores.extend(title.filter(|_| is_new).map(|title| (extra, title)));
        }
    }
    let world = RUNTIME.with(|engine| engine.world_store());
    stores.retain(|&(store, _)| store != world);
    stores.push((world, "The world".to_owned()));
    let read = |(id, title)| LiveStore { id, title, facts: facts(id, bindings) };
    let mut stores: Vec<LiveStore> = stores.into_iter().map(read).collect();
    if let FactOwner::Actor(id) = owner {
        stores.extend(of_layers(ActorId(id)));
    }
    stores
}

/// Returns the facts that the layers give an actor. They get an id that no store has, so that the
/// tab cannot write to them.
fn of_layers(actor: ActorId) -> Option<LiveStore> {
    let fact =
        |(name, value)| LiveFact { name, value: Some(value), is_bound: true, time_left: None };
    let facts: Vec<_> = RUNTIME.with(|it| it.layer_facts(actor)).into_iter().map(fact).collect();
    (!facts.is_empty()).then(|| LiveStore {
        id: StoreId(u64::MAX),
        title: "From GRS".into(),
        facts,
    })
}

fn facts(store: StoreId, bindings: Bindings) -> Vec<LiveFact> {
    let fact = |name: Name| {
        let (is_bound, time_left) =
            RUNTIME.with(|it| (it.is_bound(store, &name), it.lifetime_left(store, &name)));
        let is_readable = !is_bound || bindings == Bindings::Compute;
        let value = is_readable.then(|| RUNTIME.read_fact(&GodotHost, store, &name)).flatten();
        LiveFact { name, value, is_bound, time_left }
    };
    RUNTIME.with(|engine| engine.fact_names(store)).into_iter().map(fact).collect()
}
