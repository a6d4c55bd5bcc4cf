//! Who holds the floor: by speaking, or by being in a conversation, within a talk group or on a
//! channel.

use smallvec::SmallVec;

use super::conversations::{Cast, RunId};
use super::{Engine, TALK_PRIORITY};
use crate::database::Priority;
use crate::layer::InterruptPolicy;
use crate::{ActorId, Cutoff, Name, Position, Query, distance};

crate::names! {
    /// Explanations have this in place of a rule's name, between the lines of a talk.
    A_TALK "a talk",
}

impl Engine {
    /// Whether the game or an actors sheet has given the actor this channel.
    pub fn has_channel(&self, id: ActorId, channel: &Name) -> bool {
        self.actors.get(&id).is_some_and(|actor| {
            let of_sheets = self.catalog.channels_of(&actor.profile.name);
            actor.profile.channels.contains(channel)
                || of_sheets.is_some_and(|it| it.contains(channel))
        })
    }

    /// Returns the other actors in play who have the concept's channel, or `None` if it has none.
    pub(crate) fn audience_on_channel(
        &self,
        speaker: ActorId,
        concept: &Name,
    ) -> Option<Vec<ActorId>> {
        let channel = self.catalog.channel(concept)?;
        Some(
            self.present
                .values()
                .copied()
                .filter(|&it| it != speaker && self.has_channel(it, channel))
                .collect(),
        )
    }

    /// Returns the channel that the actor is speaking on, or that its conversation is held on.
    fn channel_held_by(&self, id: ActorId) -> Option<&Name> {
        match self.conversation_of(id) {
            Some((_, concept)) => self.catalog.channel(concept),
            None => self.actors.get(&id)?.playing.first()?.response.channel.as_ref(),
        }
    }

    pub(super) fn go_on_air(&mut self, id: ActorId, channel: Name) {
        let mut holders = self.on_air.remove(&channel).unwrap_or_default();
        holders.retain(|&it| it != id && self.channel_held_by(it) == Some(&channel));
        holders.push(id);
        self.on_air.insert(channel, holders);
    }

    /// Returns the priority of what the actor is playing, or else of its conversation.
    pub(super) fn priority_held(&self, id: ActorId) -> Option<Priority> {
        let actor = self.actors.get(&id)?;
        (!actor.playing.is_empty()).then_some(actor.priority).max(actor.floor.map(|it| it.priority))
    }

    /// Returns the name of the actor's conversation, or else of the rule that it is playing.
    pub(super) fn what_holds_floor(&self, id: ActorId) -> Option<&Name> {
        let of_line = || Some(&self.actors.get(&id)?.playing.first()?.response.rule);
        let of_talk = || self.is_in_talk(id).then_some(&*A_TALK);
        self.conversation_of(id).map(|it| it.0).or_else(of_line).or_else(of_talk)
    }

    /// Whether the actor holds the floor and is not paused.
    fn holds_floor(&self, id: ActorId) -> bool {
        self.is_speaking(id) || (self.run_of(id).is_some() && !self.is_paused(id))
    }

    /// Returns the members of the actor's talk group that hold the floor, within its `talk_radius`.
    pub(super) fn holders_in_group_of(&self, id: ActorId) -> impl Iterator<Item = ActorId> {
        let actor = self.actors.get(&id).filter(|it| !it.profile.talk_group.is_empty());
        let members = actor.map(|it| &it.profile.talk_group).into_iter();
        let members = members
            .flat_map(|group| self.speakers.get(group).iter().chain(self.cast_by_group.get(group)));
        members.copied().filter(move |&it| self.is_in_group_of(id, it) && self.holds_floor(it))
    }

    /// Whether `other` has the actor's talk group, and is within its `talk_radius`.
    pub(super) fn is_in_group_of(&self, id: ActorId, other: ActorId) -> bool {
        self.actors.get(&id).zip(self.actors.get(&other)).is_some_and(|(own, other)| {
            let (group, radius) = (&own.profile.talk_group, own.profile.talk_radius);
            !group.is_empty()
                && *group == other.profile.talk_group
                && (radius <= 0.0 || distance(own.position, other.position) <= radius)
        })
    }

    /// Returns those who hold the actor's talk group or the channel, apart from the cast of `run`.
    fn rivals(
        &self,
        id: ActorId,
        channel: Option<&Name>,
        run: Option<RunId>,
    ) -> impl Iterator<Item = ActorId> {
        let on_air = channel.and_then(|it| self.on_air.get(it)).into_iter().flatten().copied();
        let on_air =
            on_air.filter(move |&it| self.channel_held_by(it) == channel && self.holds_floor(it));
        self.holders_in_group_of(id)
            .chain(on_air)
            .filter(move |&it| run.is_none() || self.run_of(it) != run)
    }

    pub(super) fn who_is_in_the_way(
        &self,
        id: ActorId,
        (priority, policy): (Priority, InterruptPolicy),
        channel: Option<&Name>,
        run: Option<RunId>,
    ) -> Option<ActorId> {
        if policy == InterruptPolicy::Aside
            || (policy == InterruptPolicy::Follows && self.can_speak_next(id))
        {
            return None;
        }
        let outranks =
            |own: Priority| own > priority || (own == priority && policy == InterruptPolicy::Usual);
        let is_in_the_way = |id: &ActorId| self.priority_held(*id).is_some_and(outranks);
        let speaker = Some(id)
            .filter(is_in_the_way)
            .or_else(|| self.rivals(id, channel, run).find(is_in_the_way));
        speaker.or_else(|| self.talker_holding(id).filter(|_| outranks(TALK_PRIORITY)))
    }

    /// Whether a response can be queued behind what the actor is playing.
    pub(super) fn can_speak_next(&self, id: ActorId) -> bool {
        self.is_playing(id) && self.run_of(id).is_none()
    }

    /// Interrupts the actor and its rivals, and cuts their conversations off.
    pub(super) fn clear_the_way(
        &mut self,
        id: ActorId,
        channel: Option<&Name>,
        run: Option<RunId>,
    ) {
        let rivals = SmallVec::<[ActorId; 4]>::from_iter(self.rivals(id, channel, run));
        rivals.into_iter().chain([id]).for_each(|rival| self.silence(rival, id));
    }

    /// Whether giving this cast the floor would interrupt a response of `speaker`.
    pub(crate) fn would_cut_off(&self, cast: &Cast, query: &Query, speaker: &Name) -> bool {
        let speaker = self.pointee_of(speaker).filter(|&it| self.is_playing(it));
        let channel = self.catalog.channel(&query.concept);
        speaker.is_some_and(|speaker| {
            let run = self.run_of(speaker);
            cast.members()
                .flat_map(|(_, member)| self.rivals(member, channel, None).chain([member]))
                .any(|it| it == speaker || (run.is_some() && self.run_of(it) == run))
        })
    }

    /// Clears the way for an actor, and sets the priority of what it plays next.
    pub(super) fn take_floor(&mut self, id: ActorId, priority: Priority, channel: Option<&Name>) {
        self.clear_the_way(id, channel, None);
        self.actors.get_mut(&id).into_iter().for_each(|actor| actor.priority = priority);
    }

    /// Clears the way for a line of a talk. Another talk's line plays on, even if it is this actor's.
    pub(super) fn take_floor_for_talk(&mut self, id: ActorId, channel: Option<&Name>) {
        let rivals = SmallVec::<[ActorId; 4]>::from_iter(self.rivals(id, channel, None));
        rivals.into_iter().chain([id]).for_each(|rival| self.silence_for_talk(rival, id));
        self.actors.get_mut(&id).into_iter().for_each(|actor| actor.priority = TALK_PRIORITY);
    }

    pub(super) fn silence(&mut self, id: ActorId, by: ActorId) {
        if let Some(run) = self.run_of(id) {
            self.cut_off(run, Cutoff::Speaker(self.name_in_messages(by)));
        }
        self.stop(id);
    }

    /// Leaves one holder of the floor, after the actor has joined a talk group or come out of a
    /// pause in mid-line. The higher priority goes on, and a tie goes to the other.
    pub(super) fn resolve_floor_conflict(&mut self, id: ActorId) {
        let is_rival = |&it: &ActorId| it != id && !(self.is_in_talk(id) && self.is_in_talk(it));
        let rival = self.rivals(id, self.channel_held_by(id), self.run_of(id)).find(is_rival);
        match rival.filter(|_| self.holds_floor(id)) {
            Some(rival) if self.priority_held(id) > self.priority_held(rival) => {
                self.silence(rival, id)
            }
            Some(rival) => self.silence(id, rival),
            None => {}
        }
    }

    /// Returns the actors whose positions decide whether these are held up: each that has a
    /// `talk_radius`, and the holders of its talk group.
    pub(crate) fn actors_to_locate(&self, asked: &[ActorId]) -> Vec<ActorId> {
        let (mut found, mut groups) = (Vec::new(), Vec::new());
        for &id in asked.iter().take_while(|_| self.has_talk_radius) {
            let Some(actor) = self.actors.get(&id).filter(|it| it.profile.talk_radius > 0.0) else {
                continue;
            };
            let group = &actor.profile.talk_group;
            found.push(id);
            if !groups.contains(&group) {
                groups.push(group);
                found.extend(self.talkers.iter().map(|it| it.actor));
                found.extend(self.speakers.get(group).iter().chain(self.cast_by_group.get(group)));
            }
        }
        found
    }

    pub(crate) fn note_position(&mut self, id: ActorId, position: Option<Position>) {
        self.actors.get_mut(&id).into_iter().for_each(|actor| actor.position = position);
    }
}
