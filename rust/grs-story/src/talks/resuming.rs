//! A talk that was saved goes on where it was, once its npc is in the scene.

use grs_core::{ActorId, Engine, Name, RemoteLine};

use super::steps::start_line;
use crate::session::{self, Session};
use crate::state::{Line, Next, State, Talk};
use crate::{STORY, Story, StoryEvent};

fn awaited(engine: &Engine) -> Option<&Talk> {
    State::of(engine).talk.as_ref().filter(|talk| talk.live.is_none())
}

pub(crate) fn is_awaited(engine: &Engine, actor: ActorId) -> bool {
    awaited(engine).is_some_and(|talk| Some(&talk.npc.0) == engine.identity(actor))
}

pub(super) fn close_shown_talk(engine: &mut Engine) {
    if let Some((name, actor)) = Session::change(engine, |session| session.talk_shown.take()) {
        engine.watch_actor(actor, &STORY, false);
        engine.set_actors_in_talk(Vec::new());
        session::tell(engine, StoryEvent::TalkEnded(name));
    }
}

/// Tidies the talk after a load, a reset or a change of sheets. A loaded talk that was in its last
/// line is over.
pub(crate) fn after_load(engine: &mut Engine) {
    if awaited(engine).is_some_and(|talk| talk.next == Next::End) {
        State::change(engine, |state| state.talk = None);
    }
    if State::of(engine).talk.as_ref().is_none_or(|talk| talk.live.is_none()) {
        close_shown_talk(engine);
    }
}

fn actor_in_play(engine: &Engine, id: &Name) -> Option<ActorId> {
    engine.resolve(id).filter(|&actor| engine.is_present(actor))
}

impl Story<'_> {
    pub(crate) fn resume_talk(&self) -> Option<()> {
        let talk = self.with(|engine| awaited(engine).cloned())?;
        let actor = self.with(|engine| actor_in_play(engine, &talk.npc.0))?;
        // The talk keeps waiting if it has no dialog, whose database may be loaded later.
        self.dialog_of(actor)?;
        let listener = self.with(|engine| actor_in_play(engine, &talk.listener.0));
        let serial = self.go_live(actor, listener.unwrap_or_else(|| self.leader()), true);
        self.say_again(serial, actor, talk.line?)
    }

    /// Says a saved line again, without its effects.
    pub(super) fn say_again(&self, serial: u64, actor: ActorId, line: Line) -> Option<()> {
        let line = RemoteLine {
            concept: line.concept.0,
            rule: line.rule.0,
            via: Vec::new(),
            id: line.id.0,
            part: 0,
            facts: line.facts.into_iter().map(|(fact, value)| (fact.0, value.0)).collect(),
        };
        let again = self.context.replay(actor, &line)?;
        self.with(|engine| start_line(engine, serial, actor, &again));
        Some(())
    }

    /// Ends the talk if its npc has left play. A talk that has only just been loaded waits again
    /// instead, since a game may change scene as it loads.
    pub(crate) fn end_talk_if_npc_left(&self) {
        let Some((_, live)) = self.live() else { return };
        if self.with(|engine| engine.is_present(live.actor) || engine.is_in_transit(live.actor)) {
            return;
        }
        if live.is_resumed && self.with(|engine| engine.has_just_loaded()) {
            self.change(|state| state.talk.iter_mut().for_each(|talk| talk.live = None));
            self.close_shown_talk();
            self.with(session::ask_to_present);
        } else {
            self.end_talk();
        }
    }
}
