//! Emits signals by their object's id, on the main thread. Each call on an object costs a check and
//! a global lock in gdext, so this caches Godot's `Signal` values, whose calls do not.

use std::cell::RefCell;
use std::ptr;

use godot::builtin::Signal as Handle;
use godot::builtin::inner::InnerSignal;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::ids::{self, object};
use crate::process;

/// The cache is emptied at this size, since the entries of objects that were freed on other threads
/// stay in it.
const MOST_REMEMBERED: usize = 1 << 16;

/// A signal's name. Declare each one as a `static`, since its address is its key in the cache.
pub struct Signal(&'static str);

// These are the core's signals. Each layer's node declares its own.
pub static RESPONDED: Signal = Signal::new("responded");
pub static SAID: Signal = Signal::new("said");
pub static LOGGED: Signal = Signal::new("logged");
pub static FINISHED: Signal = Signal::new("finished");
pub static CONVERSATION_STARTED: Signal = Signal::new("conversation_started");
pub static CONVERSATION_PAUSED: Signal = Signal::new("conversation_paused");
pub static CONVERSATION_RESUMED: Signal = Signal::new("conversation_resumed");
pub static CONVERSATION_ENDED: Signal = Signal::new("conversation_ended");
pub static FACT_CHANGED: Signal = Signal::new("fact_changed");

thread_local! {
    static HANDLES: RefCell<FxHashMap<(u64, *const Signal), Handle>> = RefCell::default();
}

/// A signal that has listeners.
pub struct ConnectedSignal(Handle);

impl PartialEq for Signal {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Signal {
    pub const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// Returns `None` if the object is gone or the signal has no listener, which spares preparing
    /// the arguments.
    pub fn if_connected(&'static self, id: u64) -> Option<ConnectedSignal> {
        ids::exists(id).then(|| self.if_connected_on_living(id))?
    }

    /// Works like [`Self::if_connected`], for an object that is known to exist.
    pub fn if_connected_on_living(&'static self, id: u64) -> Option<ConnectedSignal> {
        let if_connected = |it: &Handle| {
            InnerSignal::from_outer(it).has_connections().then(|| ConnectedSignal(it.clone()))
        };
        let key = (id, ptr::from_ref(self));
        HANDLES.with_borrow_mut(|handles| {
            if let Some(handle) = handles.get(&key) {
                return if_connected(handle);
            }
            if handles.len() >= MOST_REMEMBERED {
                handles.clear();
            }
            let handle = Handle::from_object_signal(&object::<Object>(id)?, self.0);
            if_connected(handles.entry(key).or_insert(handle))
        })
    }
}

impl ConnectedSignal {
    pub fn emit(self, arguments: &[Variant]) {
        InnerSignal::from_outer(&self.0).emit(arguments);
    }
}

/// Removes an object's signals from the cache. Call this as the object is freed.
pub fn forget(id: u64, signals: &[&'static Signal]) {
    if process::on_main_thread() {
        // At the very end, objects may outlive the thread's storage.
        _ = HANDLES.try_with(|handles| {
            signals.iter().for_each(|&it| _ = handles.borrow_mut().remove(&(id, ptr::from_ref(it))))
        });
    }
}

/// Releases Godot's strings while Godot is still there.
pub fn clear() {
    drop(HANDLES.take());
}
