//! Signals by their object's id, for the main thread. Each call on an object costs a check and a
//! global lock in gdext, which a call on one of Godot's `Signal` values does not.

use std::cell::RefCell;

use godot::builtin::Signal as Handle;
use godot::builtin::inner::InnerSignal;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::runtime::object;

/// Those of objects that were freed on other threads stay until there are this many.
const MOST_REMEMBERED: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Signal {
    Responded,
    Said,
    Logged,
    Finished,
    FactChanged,
    DeedJudged,
    AffinityChanged,
    GossipShared,
    GoalChanged,
    StepStarted,
    StepCancelled,
    BehaviourEnded,
    GazeChanged,
}

thread_local! {
    static HANDLES: RefCell<FxHashMap<(u64, Signal), Handle>> = RefCell::default();
}

/// A signal that has listeners.
pub struct Heard(Handle);

pub fn exists(id: u64) -> bool {
    InstanceId::try_from_i64(id.cast_signed()).is_some_and(InstanceId::lookup_validity)
}

impl Signal {
    fn name(self) -> &'static str {
        match self {
            Self::Responded => "responded",
            Self::Said => "said",
            Self::Logged => "logged",
            Self::Finished => "finished",
            Self::FactChanged => "fact_changed",
            Self::DeedJudged => "deed_judged",
            Self::AffinityChanged => "affinity_changed",
            Self::GossipShared => "gossip_shared",
            Self::GoalChanged => "goal_changed",
            Self::StepStarted => "step_started",
            Self::StepCancelled => "step_cancelled",
            Self::BehaviourEnded => "behaviour_ended",
            Self::GazeChanged => "gaze_changed",
        }
    }

    /// `None` if the object is gone or nobody listens, which spares preparing the arguments.
    pub fn heard_on(self, id: u64) -> Option<Heard> {
        let if_heard =
            |it: &Handle| InnerSignal::from_outer(it).has_connections().then(|| Heard(it.clone()));
        exists(id).then_some(())?;
        HANDLES.with_borrow_mut(|handles| {
            if let Some(handle) = handles.get(&(id, self)) {
                return if_heard(handle);
            }
            if handles.len() >= MOST_REMEMBERED {
                handles.clear();
            }
            let handle = Handle::from_object_signal(&object::<Object>(id)?, self.name());
            if_heard(handles.entry((id, self)).or_insert(handle))
        })
    }
}

impl Heard {
    pub fn emit(self, arguments: &[Variant]) {
        InnerSignal::from_outer(&self.0).emit(arguments);
    }
}

/// Call as an object is freed.
pub fn forget(id: u64, signals: &[Signal]) {
    if crate::runtime::on_main_thread() {
        // At the very end, objects may outlive the thread's storage.
        _ = HANDLES.try_with(|handles| {
            signals.iter().for_each(|&it| _ = handles.borrow_mut().remove(&(id, it)))
        });
    }
}

/// Releases Godot's strings while Godot is still there.
pub fn clear() {
    drop(HANDLES.take());
}
