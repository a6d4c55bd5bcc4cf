//! The callables that a game has registered for its verbs.

use godot::prelude::*;
use grs_core::Name;
use grs_core::layer::Call;
use rustc_hash::FxHashMap;

use crate::classes::GrsActor;
use crate::convert;
use crate::ids::object;

#[derive(Default)]
pub struct Verbs(FxHashMap<Name, VerbHandler>);

/// Calls a verb's callable through a signal, because Godot then reports a callable that takes other
/// arguments. A direct call fails in silence.
#[derive(Clone)]
pub struct VerbHandler {
    source: Gd<RefCounted>,
    signal: StringName,
}

impl Verbs {
    /// Sets a verb's callable. An invalid callable removes the verb.
    pub fn register(&mut self, verb: Name, callable: &Callable) {
        self.0.remove(&verb);
        if callable.is_valid() {
            let (mut source, signal) = (RefCounted::new_gd(), format!("GRS verb {verb}"));
            source.add_user_signal(&signal);
            source.connect(&signal, callable);
            self.0.insert(verb, VerbHandler { source, signal: (&signal).into() });
        }
    }

    /// Returns `None` if the verb has no callable, or the callable's object is gone.
    pub fn handler(&self, verb: &Name) -> Option<VerbHandler> {
        self.0.get(verb).filter(|it| it.source.has_connections(&it.signal)).cloned()
    }
}

impl VerbHandler {
    pub fn perform(mut self, call: &Call) {
        let speaker = object::<GrsActor>(call.actor.0).to_variant();
        let values = call.arguments.iter().map(|value| convert::variant(Some(value)));
        self.source.emit_signal(&self.signal, &Vec::from_iter([speaker].into_iter().chain(values)));
    }
}
