//! The only way in which the modules before `classes` call into a class.
//!
//! `classes/mod.rs` fills the table, and the entry point installs it before Godot can make any object.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use godot::builtin::AnyArray;
use godot::prelude::*;
use grs_core::layer::{Call, LayerEvent};
use grs_core::{ActorId, Name, Performed, Response, StoreId, Value};

pub struct Hooks {
    /// Returns whether a node is a `GrsActor`.
    pub is_actor: fn(&Gd<Node>) -> bool,
    /// Returns an actor's `voice_player`.
    pub voice_player: fn(ActorId) -> Option<Gd<Node>>,
    /// Returns an actor's `extra_facts` array.
    pub extra_facts: fn(ActorId) -> Option<AnyArray>,
    /// Calls the callable that a fact is bound to.
    pub compute_fact: fn(StoreId, &Name) -> Option<Value>,
    /// Calls the callable that the game registered for a verb. Returns whether there is one.
    pub perform_verb: fn(&Call) -> bool,
    /// Works like `perform_verb`, for a verb that may go on after its callable has returned.
    pub start_verb: fn(&Call) -> Performed,
    /// Makes a `GrsResponse`, whose `interrupted` reads the given flag.
    pub create_response: fn(Arc<Response>, Arc<AtomicBool>) -> Variant,
    pub layer_nodes: &'static [LayerNode],
}

/// A layer's entry in the registry, `classes/layers/mod.rs`.
pub struct LayerNode {
    pub emit_signals: EmitSignals,
    /// Returns whether the first actor can see the second. Every layer must agree that it can.
    pub can_see: fn(ActorId, ActorId) -> bool,
    /// Returns the node that `levels` identifies levels from. The first layer to give one decides.
    pub level_reference: fn() -> Option<Gd<Node>>,
}

/// Emits the signals for an event. Returns `None` if the event is another layer's.
type EmitSignals = fn(ActorId, &Arc<dyn LayerEvent>) -> Option<()>;

impl LayerNode {
    /// Makes the entry of a node that only emits signals.
    pub const fn new(emit_signals: EmitSignals) -> Self {
        Self { emit_signals, can_see: |_, _| true, level_reference: || None }
    }
}

static HOOKS: OnceLock<Hooks> = OnceLock::new();

pub fn install(hooks: Hooks) {
    HOOKS.get_or_init(|| hooks);
}

pub fn get() -> &'static Hooks {
    HOOKS.get().expect("the entry point installs the hooks first")
}
