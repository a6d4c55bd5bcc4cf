//! The player's characters, and what they share.

use std::cmp::Ordering;

use grs_core::layer::Who;
use grs_core::{ActorId, Engine, Name, Span, Value};

use crate::Story;
use crate::characters::Character;
use crate::definitions::StoryLayer;
use crate::session::Session;

/// Returns the party's living members, each once, in party order.
pub(crate) fn living(layer: &StoryLayer, engine: &Engine) -> Vec<ActorId> {
    living_among(layer, engine, Session::of(engine).map_or(&[], |session| &session.settings.party))
}

fn living_among(layer: &StoryLayer, engine: &Engine, listed: &[ActorId]) -> Vec<ActorId> {
    let is_alive = |&(place, &actor): &(usize, &ActorId)| {
        !listed[..place].contains(&actor)
            && engine.actor_store(actor).is_some()
            && Character::of(engine, actor).is_none_or(|it| layer.fate_of(engine, &it).is_none())
    };
    listed.iter().enumerate().filter(is_alive).map(|(_, &actor)| actor).collect()
}

/// Returns the highest number that any living member has stored under `fact`.
pub(crate) fn best(layer: &StoryLayer, engine: &Engine, fact: &Name) -> Option<Value> {
    let stores = living(layer, engine).into_iter().filter_map(|it| engine.actor_store(it));
    let values = stores.filter_map(|store| engine.stored_or_default(store, fact));
    let numbers = values.filter(|value| value.number().is_some());
    numbers.max_by(|a, b| a.compare(b).unwrap_or(Ordering::Equal))
}

fn add(engine: &mut Engine, rule: &Name, actor: ActorId, fact: &Name, step: &Value) {
    if let Some(store) = engine.actor_store(actor) {
        engine.add_to_fact(rule, store, fact, step, Span::ZERO);
    }
}

/// Returns the living members for `share`. Between two scenes, they are the last scene's party.
fn sharers(layer: &StoryLayer, engine: &mut Engine) -> Vec<ActorId> {
    let members = living(layer, engine);
    let departed = Session::of(engine).filter(|it| !it.has_listener).map(|it| it.departed.clone());
    let Some(departed) = departed.filter(|it| !it.is_empty()) else { return members };
    let mut everyone = Session::of(engine).map(|it| it.settings.party.clone()).unwrap_or_default();
    for actor in &mut everyone {
        *actor = departed
            .iter()
            .find(|who| who.is_of(*actor))
            .map_or(*actor, |who| engine.stand_in(who));
    }
    living_among(layer, engine, &everyone)
}

/// Returns one member's part of an amount. A whole amount stays whole, and the first members get
/// the remainder.
fn portion(amount: &Value, place: usize, among: usize) -> Value {
    let (place, among) = (place as i64, among as i64);
    match amount.whole() {
        Some(whole) => {
            let extra = whole.signum() * i64::from(place < (whole % among).abs());
            Value::Int(whole / among + extra)
        }
        None => Value::Float(amount.number().unwrap_or_default() / among as f64),
    }
}

impl Story<'_> {
    pub(crate) fn members_in_play(&self) -> Vec<ActorId> {
        self.with(|engine| {
            living(&self.layer, engine).into_iter().filter(|&it| engine.is_present(it)).collect()
        })
    }

    /// Returns the first member in play, who is the speaker wherever no other is given.
    pub(crate) fn leader(&self) -> ActorId {
        self.members_in_play().first().copied().unwrap_or(ActorId::NOBODY)
    }

    /// Returns the speaker of a quest's effects. Between two scenes, that is the last scene's
    /// leader.
    pub(crate) fn quest_leader(&self) -> ActorId {
        let absent = || self.with(|engine| sharers(&self.layer, engine).first().copied());
        self.members_in_play().first().copied().or_else(absent).unwrap_or(ActorId::NOBODY)
    }

    /// Returns the living actor for `who`, or the leader if `who` is `None`.
    pub(crate) fn member(&self, who: Option<&Who>) -> Result<ActorId, String> {
        who.map_or(Ok(self.leader()), |who| self.living_actor(&self.character(who)?))
    }

    /// Divides an amount among the living members' facts. `rule` is only for messages.
    pub(crate) fn share(&self, rule: &Name, fact: &Name, amount: &Value) -> Result<(), String> {
        self.with(|engine| {
            let members = sharers(&self.layer, engine);
            for (place, &member) in members.iter().enumerate() {
                add(engine, rule, member, fact, &portion(amount, place, members.len()));
            }
            let nobody = || format!("nobody shares `{fact}`, since the GrsStory's party is empty.");
            members.first().map(drop).ok_or_else(nobody)
        })
    }

    pub(crate) fn gain(
        &self,
        rule: &Name,
        who: &Who,
        fact: &Name,
        step: &Value,
    ) -> Result<(), String> {
        let Character { name, actor, .. } = self.character(who)?;
        let actor = actor.ok_or_else(|| format!("{name} is not in the scene."))?;
        self.with(|engine| add(engine, rule, actor, fact, step));
        Ok(())
    }
}
