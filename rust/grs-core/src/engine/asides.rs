//! Asides: responses such as gestures, which play alongside speech and do not make the actor busy.

use super::speech::{Playing, Utterance};
use super::timeline::Timer;
use super::{Engine, PerResponse};
use crate::database::{Priority, ResponseKind};
use crate::{ActorId, Ending, Event, Name};

impl Engine {
    /// Starts the responses as asides, in place of the concept's earlier ones. Returns the speech
    /// among them for the caller to start, unless the actor or its talk group is speaking.
    pub(super) fn play_aside(
        &mut self,
        id: ActorId,
        (concept, priority): (&Name, Priority),
        utterances: PerResponse<Utterance>,
    ) -> PerResponse<Utterance> {
        self.end_asides(id, Ending::Interrupted, |own, _| own == concept);
        let is_quiet = self.priority_held(id).is_none()
            && self.holders_in_group_of(id).next().is_none()
            && self.talker_holding(id).is_none();
        let (speech, others): (PerResponse<_>, PerResponse<_>) =
            utterances.into_iter().partition(|it| it.response.kind == ResponseKind::Say);
        let Some(actor) = self.actors.get_mut(&id).filter(|it| it.is_in_play()) else {
            return PerResponse::new();
        };
        for utterance in others {
            let (response, mut playing) = utterance.start(priority, None);
            let end = |time| self.timeline.schedule(id, time, Timer::End(id, response.play));
            playing.end = response.duration.map(end);
            actor.asides.push((concept.clone(), playing));
            self.events.push(Event::Started(response));
        }
        if is_quiet { speech } else { PerResponse::new() }
    }

    pub(super) fn end_asides(
        &mut self,
        id: ActorId,
        ending: Ending,
        which: impl Fn(&Name, &Playing) -> bool,
    ) {
        let Some(actor) = self.actors.get_mut(&id).filter(|it| !it.asides.is_empty()) else {
            return;
        };
        let ended: Vec<_> =
            actor.asides.extract_if(.., |(concept, it)| which(concept, it)).collect();
        ended.into_iter().for_each(|(_, playing)| self.close(id, playing, ending));
    }
}
