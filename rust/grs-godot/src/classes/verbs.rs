//! The callables that a game has registered for its verbs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use grs_core::layer::Call;
use grs_core::{Name, Performed, RunningVerb};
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
    callable: Callable,
}

/// A signal that a verb is over with.
struct Awaited {
    source: InstanceId,
    has_come: AtomicBool,
}

impl RunningVerb for Awaited {
    /// Godot frees a function's state along with its node, or with whatever it was awaiting.
    fn is_over(&self) -> bool {
        self.has_come.load(Ordering::Relaxed) || !self.source.lookup_validity()
    }
}

impl Verbs {
    /// Sets a verb's callable. An invalid callable removes the verb.
    pub fn register(&mut self, verb: Name, callable: &Callable) {
        self.0.remove(&verb);
        if callable.is_valid() {
            let (mut source, signal) = (RefCounted::new_gd(), format!("GRS verb {verb}"));
            source.add_user_signal(&signal);
            source.connect(&signal, callable);
            self.0.insert(
                verb,
                VerbHandler { source, signal: (&signal).into(), callable: callable.clone() },
            );
        }
    }

    /// Returns `None` if the verb has no callable, or the callable's object is gone.
    pub fn handler(&self, verb: &Name) -> Option<VerbHandler> {
        self.0.get(verb).filter(|it| it.source.has_connections(&it.signal)).cloned()
    }
}

impl VerbHandler {
    pub fn perform(mut self, call: &Call) {
        let arguments = [speaker_of(call)].into_iter().chain(values_of(call));
        self.source.emit_signal(&self.signal, &Vec::from_iter(arguments));
    }

    /// Calls the verb, which goes on for as long as it awaits, or until a signal that it returns.
    pub fn start(self, call: &Call) -> Performed {
        // `map` hands the result back, and reports a callable that takes other arguments.
        let bound = self.callable.bind(&Vec::from_iter(values_of(call)));
        let results = varray![&speaker_of(call)].to_variant().call("map", &[bound.to_variant()]);
        let result = results.try_to::<VarArray>().ok().and_then(|it| it.get(0)).unwrap_or_default();
        let state =
            result.try_to::<Gd<Object>>().ok().filter(|it| it.is_class("GDScriptFunctionState"));
        let signal = state
            .map(|it| Signal::from_object_signal(&it, "completed"))
            .or_else(|| result.try_to().ok());
        let Some((mut source, signal)) = signal.and_then(|it| Some((it.object()?, it.name())))
        else {
            return Performed::Done;
        };
        let awaited = Arc::new(Awaited { source: source.instance_id(), has_come: false.into() });
        let noted = Arc::clone(&awaited);
        let note =
            Callable::from_fn("GRS.wait", move |_| noted.has_come.store(true, Ordering::Relaxed));
        source.connect_flags(&signal, &note, ConnectFlags::ONE_SHOT);
        Performed::Running(awaited)
    }
}

fn speaker_of(call: &Call) -> Variant {
    object::<GrsActor>(call.actor.0).to_variant()
}

fn values_of(call: &Call) -> impl Iterator<Item = Variant> {
    call.arguments.iter().map(|value| convert::variant(Some(value)))
}
