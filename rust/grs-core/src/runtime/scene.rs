//! What a layer may do while the engine is not locked.

use super::{Host, Runtime};
use crate::layer::Answer;
use crate::{ActorId, Engine, Query};

pub struct Scene<'a> {
    runtime: &'a Runtime,
    pub host: &'a dyn Host,
    put: &'a dyn Fn(ActorId, &Query) -> Answer,
    deliver: &'a dyn Fn(),
}

impl Scene<'_> {
    /// `work` must not call the host.
    pub fn with<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.runtime.with(work)
    }

    /// With the effects of the rule that fires.
    pub fn ask(&self, actor: ActorId, query: &Query) -> Answer {
        (self.put)(actor, query)
    }

    /// The game's handlers run, and may change anything.
    pub fn deliver(&self) {
        (self.deliver)();
    }
}

impl Runtime {
    /// For a layer's own methods. `None` if calls nest too deep.
    pub fn direct<T>(&self, host: &impl Host, work: impl FnOnce(&Scene) -> T) -> Option<T> {
        self.guarded(host, || Some(self.open_scene(host, work)))
    }

    pub(super) fn open_scene<T>(&self, host: &impl Host, work: impl FnOnce(&Scene) -> T) -> T {
        let put = |actor, query: &Query| self.put(host, actor, query, nothing_to_settle);
        work(&Scene { runtime: self, host, put: &put, deliver: &|| self.deliver(host) })
    }
}

fn nothing_to_settle(_: &mut Engine, _: &Answer) {}
