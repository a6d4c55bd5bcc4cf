//! The classes that scripts see. Their `///` comments are the editor's help.

mod actor;
pub mod database;
mod dictionary_list;
mod explanation;
mod fact_dictionary;
mod layers;
mod own_facts;
mod query;
mod response;
mod system;
mod verbs;

use godot::prelude::*;

pub use self::actor::GrsActor;
pub use self::fact_dictionary::GrsFactDictionary;
pub use self::response::GrsResponse;
pub use self::system::GrsSystem;
use crate::hooks::Hooks;
use crate::ids::object;

pub const HOOKS: Hooks = Hooks {
    is_actor: |node| node.clone().try_cast::<GrsActor>().is_ok(),
    voice_player: |actor| object::<GrsActor>(actor.0)?.bind().get_voice_player(),
    extra_facts: |actor| Some(object::<GrsActor>(actor.0)?.bind().extra_list()),
    compute_fact: |store, fact| GrsFactDictionary::compute(&object(store.0)?, fact),
    perform_verb: GrsSystem::perform,
    start_verb: GrsSystem::start,
    create_response: |source, interrupted| GrsResponse::create(source, interrupted).to_variant(),
    layer_nodes: layers::LAYER_NODES,
};
