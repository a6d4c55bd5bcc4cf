//! A talk that was saved goes on where it was, once its npc is in the scene.

use grs_core::{ActorId, Engine, Name};

use super::state::Talk;
use super::{LiveTalk, cast};
use crate::Story;
use crate::session;
use crate::state::State;

pub(crate) fn is_awaited(engine: &Engine, actor: ActorId) -> bool {
    State::of(engine).talks().filter(|talk| talk.live.is_none()).any(|talk| {
        engine.identity(actor).is_some_and(|id| [&talk.npc.0, &talk.listener.0].contains(&id))
            || engine.actor_name(actor) == Some(&talk.present_npc())
    })
}

/// Tidies the talks after a load, a reset or a change of sheets. A loaded talk that was in its last
/// line is over.
pub(crate) fn after_load(engine: &mut Engine) {
    let is_over = |it: &Talk| {
        it.live.is_none() && it.is_at_end() && it.turns.is_empty() && it.afterwards.is_empty()
    };
    if State::of(engine).talks().any(is_over) {
        State::change(engine, |state| state.take_talks(is_over));
    }
    cast::sync(engine);
}

impl Story<'_> {
    /// Returns the opening npc, the present one and the listener of a loaded talk, if it can go on.
    fn actors_for(&self, talk: &Talk) -> Option<[ActorId; 3]> {
        let in_play =
            |id: &Name| self.with(|it| it.resolve(id).filter(|&actor| it.is_present(actor)));
        // The talk keeps waiting if it has no dialog, whose database may be loaded later.
        self.layer.dialogs.get(talk.npc_name())?;
        let (opener, npc) = (in_play(&talk.npc.0), talk.present_npc());
        let actor = opener.or_else(|| in_play(&npc).filter(|_| npc != *talk.npc_name()))?;
        // With several players, nobody else takes a talk up.
        let leader = || {
            (!self.session(|it| it.settings.is_coop) && !self.is_talking()).then(|| self.leader())
        };
        let listener = in_play(&talk.listener.0).or_else(leader)?;
        let is_free = self.find_live(|live| live.listener == listener).is_none();
        is_free.then_some([opener.unwrap_or(ActorId::NOBODY), actor, listener])
    }

    pub(crate) fn resume_talks(&self) {
        let awaited =
            self.state(|it| Vec::from_iter(it.talks().filter(|it| it.live.is_none()).cloned()));
        for talk in awaited {
            let Some(actors) = self.actors_for(&talk) else { continue };
            self.change(|state| {
                state.take_talks(|it| it.live.is_none() && it.listener == talk.listener)
            });
            self.go_live(talk, actors, true);
        }
    }

    /// Ends the talks whose npc has left play, and among several players those whose listener has. A
    /// talk that has only just been loaded waits again instead, since a game may change scene as it
    /// loads.
    pub(crate) fn end_talks_of_the_absent(&self) {
        let serials = self.serials();
        let has_players = serials.len() > 1 || self.session(|it| it.settings.is_coop);
        let is_deserted = |engine: &Engine, talk: &Talk, live: &LiveTalk| {
            let has_left = |actor| !engine.is_present(actor) && !engine.is_in_transit(actor);
            (has_left(live.actor) && (talk.present_npc() == live.npc || has_left(live.listener)))
                || (has_players && live.listener != ActorId::NOBODY && has_left(live.listener))
        };
        let deserted = self.with(|engine| {
            let lives = State::of(engine).talks().filter_map(|it| Some((it, it.live.as_ref()?)));
            let deserted = lives.filter(|(talk, live)| is_deserted(engine, talk, live));
            Vec::from_iter(deserted.map(|it| it.1.serial))
        });
        for serial in deserted {
            let Some((_, live)) = self.find_live(|it| it.serial == serial) else { continue };
            if !live.is_resumed || !self.with(|engine| engine.has_just_loaded()) {
                self.end(&live);
                continue;
            }
            self.change(|state| {
                state.talks_mut().for_each(|it| _ = it.live.take_if(|it| it.serial == serial))
            });
            self.with(cast::sync);
            self.with(session::ask_to_present);
        }
    }
}
