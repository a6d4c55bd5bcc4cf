//! Who is in the talks: finding their actors, holding the floor for them, and telling the game.

use grs_core::database::story::{Speaker, Step};
use grs_core::layer::{ActorRef, Talker, Wait};
use grs_core::{ActorId, Engine, Name};

use super::state::Talk;
use super::{LiveTalk, Timer, Visit, now, update};
use crate::characters::Character;
use crate::session::{self, Session};
use crate::state::{State, key};
use crate::{STORY, Story, StoryEvent, names};

/// A talk that the game has been told of.
#[derive(Clone)]
pub(crate) struct Shown {
    pub serial: u64,
    pub npc: Name,
    pub listener: ActorId,
}

/// Brings the engine and the game into line with the talks that are going on.
pub(super) fn sync(engine: &mut Engine) {
    let lives = || State::of(engine).talks().filter_map(|talk| talk.live.as_ref());
    let talkers = Vec::from_iter(lives().flat_map(|live| {
        let speaker = |&actor| Talker { actor, is_speaker: true, partner: live.listener };
        let listener = Talker { actor: live.listener, is_speaker: false, partner: live.actor };
        live.speakers.iter().map(speaker).chain([listener])
    }));
    let ends = lives()
        .filter_map(|it| if let Some(Timer::Until(end)) = it.timer { Some(end) } else { None });
    let (alarm, serials) = (ends.min(), Vec::from_iter(lives().map(|it| it.serial)));
    let watched = Vec::from_iter(talkers.iter().map(|it| it.actor));
    let (unwatched, ended) = Session::change(engine, |session| {
        let ended = session.talks_shown.extract_if(.., |it| !serials.contains(&it.serial));
        let ended = Vec::from_iter(ended);
        (std::mem::replace(&mut session.talkers, watched.clone()), ended)
    });
    unwatched.into_iter().for_each(|actor| engine.watch_actor(actor, &STORY, false));
    watched.into_iter().for_each(|actor| engine.watch_actor(actor, &STORY, true));
    engine.set_talkers(talkers);
    engine.set_world_alarm(&STORY, alarm.map(|end| end.max(now(engine)) - now(engine)));
    for Shown { npc, listener, .. } in ended {
        session::tell(engine, StoryEvent::Left(listener));
        session::tell(engine, StoryEvent::TalkEnded(npc));
    }
}

pub(super) fn add_speakers(engine: &mut Engine, serial: u64, actors: &[ActorId]) {
    update(engine, serial, |_, live| {
        for actor in actors {
            live.speakers.extend((!live.speakers.contains(actor)).then_some(actor));
        }
    });
    sync(engine);
}

/// Returns a verb that the talk is waiting for: one of its own rows', or of a quest's.
pub(super) fn awaited_verb<'a>(engine: &'a Engine, talk: &Talk) -> Option<&'a Name> {
    let id = |it: &ActorRef| (it.id.clone(), it.name.clone());
    let is_its = |wait: &&Wait| {
        wait.serial > talk.path.began
            && names::is_its_own(&wait.concept)
            && wait.sender.iter().all(|it| Some(id(it)) == talk.path.listener.as_ref().map(id))
    };
    engine.waits().iter().find(is_its).map(|wait| &wait.verb)
}

impl Story<'_> {
    pub(super) fn is_alive(&self, actor: ActorId) -> bool {
        self.with(|engine| {
            Character::of(engine, actor).is_none_or(|it| self.layer.fate_of(engine, &it).is_none())
        })
    }

    /// Returns the actor in play with this name that is nearest to another.
    pub(super) fn actor_near(&self, name: &Name, near: ActorId) -> Option<ActorId> {
        self.context.resolve(name, near).filter(|&it| self.with(|engine| engine.is_present(it)))
    }

    /// Returns those who are there among all that a talk with this npc may come to.
    pub(super) fn cast_for(&self, npc: &Name, near: ActorId) -> Vec<ActorRef> {
        let actors = self
            .layer
            .others_in_talks_with(npc)
            .into_iter()
            .filter_map(|it| self.actor_near(it, near));
        actors.filter_map(|actor| self.with(|engine| engine.refer_to(actor))).collect()
    }

    /// Returns the actor of an npc that the talk comes to. One that the talk itself has killed
    /// speaks on.
    pub(super) fn npc_of(&self, (talk, live): (&Talk, &LiveTalk), npc: &Name) -> Option<ActorId> {
        let is_present = |&actor: &ActorId| self.with(|engine| engine.is_present(actor));
        if *npc == live.npc {
            return Some(live.actor).filter(is_present);
        }
        let opener = Some(live.opener).filter(|_| npc == talk.npc_name()).filter(is_present);
        let is_victim = |actor| {
            let id = self.with(|engine| Some(key(&Character::of(engine, actor)?.id)));
            id.is_some_and(|id| talk.path.victims.contains(&id))
        };
        opener
            .or_else(|| self.actor_near(npc, live.actor))
            .filter(|&it| self.is_alive(it) || is_victim(it))
    }

    /// Returns who says a row, or `None` if that character is away or dead.
    pub(super) fn speaker_of(&self, visit: &Visit, step: &Step) -> Option<ActorId> {
        let actor = match &step.speaker {
            Some(Speaker::Named(name)) if *name != visit.dialog.npc => {
                self.actor_near(name, visit.actor)?
            }
            Some(Speaker::Listener) => visit.listener,
            _ => return Some(visit.actor),
        };
        (self.with(|engine| engine.is_present(actor)) && self.is_alive(actor)).then_some(actor)
    }

    /// Has the node's npc and its speakers hold the floor, so that none starts to bark before its turn.
    pub(super) fn gather_speakers(&self, visit: &Visit, serial: u64) {
        let named = visit.node.steps().filter(|step| step.speaker.is_some());
        let speakers = named.filter_map(|step| self.speaker_of(visit, step)).chain([visit.actor]);
        let speakers = Vec::from_iter(speakers);
        self.with(|engine| add_speakers(engine, serial, &speakers));
    }
}
