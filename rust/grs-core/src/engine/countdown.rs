//! Lifetimes and cooldowns in turns. They count down as a turn ends, so that between two turns all
//! is as the next will find it.

use super::Engine;
use crate::{ActorId, Name, Span, StoreId, Time, Value};

/// The moment at which a turn began.
#[derive(Clone, Copy)]
pub struct Turn(u64);

/// What is left of a rule's cooldown in turns.
#[derive(Clone, Copy)]
pub(super) struct Countdown {
    pub turns: u32,
    pub started_at: u64,
}

impl Engine {
    pub fn begin_turn(&mut self) -> Turn {
        Turn(self.timeline.next_serial())
    }

    /// Ages the actor's facts and cooldowns, and the world's facts, unless they date from this
    /// turn.
    pub fn end_turn(&mut self, id: ActorId, Turn(began): Turn) {
        let Some(actor) = self.actors.get_mut(&id) else { return };
        actor.history.countdowns.retain(|_, countdown| {
            let passed = u32::from(countdown.started_at < began);
            countdown.turns = countdown.turns.saturating_sub(passed);
            countdown.turns > 0
        });
        let own = actor.store;
        self.age_facts(own, began);
        if self.world != own {
            self.age_facts(self.world, began);
        }
    }

    fn age_facts(&mut self, id: StoreId, began: u64) {
        let Some(store) = self.stores.get_mut(&id).filter(|it| it.counts_turns) else { return };
        let mut expired = Vec::new();
        store.counts_turns = false;
        for (name, entry) in store.entries.iter_mut() {
            let Some(turns) = &mut entry.turns else { continue };
            *turns = turns.saturating_sub(u32::from(entry.written_at < began));
            expired.extend((*turns == 0).then(|| name.clone()));
            store.counts_turns = true;
        }
        expired.sort();
        expired.into_iter().for_each(|name| self.write_fact(id, name, None, Time::ZERO));
    }

    /// Works like [`Self::write_fact`], for a lifetime in seconds or in turns.
    pub fn write_fact_for(&mut self, id: StoreId, name: &Name, value: Option<Value>, span: Span) {
        self.write_fact(id, name.clone(), value, span.time());
        if let Span::Turns(turns) = span
            && let Some(store) = self.stores.get_mut(&id)
            && let Some(entry) = store.entries.get_mut(name).filter(|it| it.value.is_some())
        {
            (entry.turns, store.counts_turns) = (Some(turns), true);
        }
    }
}
