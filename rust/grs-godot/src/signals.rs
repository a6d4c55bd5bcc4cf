//! The names of the signals, made once.

use std::cell::RefCell;

use godot::prelude::*;

#[derive(Clone, Copy)]
pub enum Signal {
    Responded,
    Said,
    Logged,
    Finished,
    FactChanged,
}

const NAMES: [&str; 5] = ["responded", "said", "logged", "finished", "fact_changed"];

thread_local! {
    static MADE: RefCell<Option<[StringName; 5]>> = const { RefCell::new(None) };
}

/// All of these are for the main thread only.
impl Signal {
    fn with_name<T>(self, work: impl FnOnce(&StringName) -> T) -> T {
        MADE.with_borrow_mut(|made| {
            work(&made.get_or_insert_with(|| NAMES.map(StringName::from))[self as usize])
        })
    }

    /// Asking is far cheaper than preparing arguments for nobody.
    pub fn is_heard(self, source: &Object) -> bool {
        self.with_name(|name| source.has_connections(name))
    }

    pub fn emit(self, source: &mut Gd<Object>, arguments: &[Variant]) {
        source.emit_signal(&self.with_name(StringName::clone), arguments);
    }
}

/// Releases Godot's strings while Godot is still there.
pub fn clear() {
    drop(MADE.take());
}
