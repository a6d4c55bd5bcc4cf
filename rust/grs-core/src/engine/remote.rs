//! Plays a response that another machine chose.
//!
//! The peer supplies only names and facts. The text, the audio path and all else come from the
//! databases loaded here, so a peer cannot make this machine load anything new.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::drawn_rule::{Drawn, LineAt};
use super::{DrawnRule, Engine, PerResponse};
use crate::{ActorId, LocalisedLine, Name, Response, Value};

/// The parts of a [`crate::Response`] that identify it.
pub struct RemoteLine {
    pub concept: Name,
    pub rule: Name,
    pub via: Vec<Name>,
    pub id: Name,
    pub part: usize,
    pub facts: FxHashMap<Name, Value>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RemoteError {
    #[error("the actor is disabled or not in the scene, or calls to GRS are nested too deep")]
    Absent,
    #[error("no loaded rule has that name. Do both machines have the same sheets?")]
    UnknownRule,
    #[error("the rule `{0}` has no such line. Do both machines have the same sheets?")]
    UnknownLine(Name),
}

impl Engine {
    pub(crate) fn find_remote(
        &self,
        actor: ActorId,
        line: &RemoteLine,
    ) -> Result<DrawnRule, RemoteError> {
        if !self.is_present(actor) {
            return Err(RemoteError::Absent);
        }
        let catalog = Arc::clone(&self.catalog);
        let rule = catalog.place_of(&line.rule).ok_or(RemoteError::UnknownRule)?;
        let listed = &catalog.rules[rule].groups;
        let drawn = listed.iter().find_map(|&group| self.follow_keys(group, line));
        let drawn = drawn.filter(|_| line.part < listed.len());
        let drawn =
            drawn.ok_or_else(|| RemoteError::UnknownLine(catalog.rule(rule).name.clone()))?;
        Ok(DrawnRule { catalog, rule, drawn: [drawn].into(), actor, used_up: Vec::new() })
    }

    /// Finds a line from a save. If a patch has reworded it and its group has only one line, that
    /// line is used.
    pub(crate) fn find_saved(&self, actor: ActorId, line: &RemoteLine) -> Option<DrawnRule> {
        self.find_remote(actor, line).ok().or_else(|| {
            let rule = self.catalog.place_of(&line.rule).filter(|_| self.is_present(actor))?;
            let is_alone = |&&group: &&usize| {
                matches!(&self.catalog.groups[group].definition.lines[..], [only] if only.inner_group().is_none())
            };
            let &group = self.catalog.rules[rule].groups.get(line.part).filter(is_alone)?;
            let drawn = [Drawn { via: SmallVec::new(), spoken: LineAt { group, index: 0 } }].into();
            Some(DrawnRule { catalog: Arc::clone(&self.catalog), rule, drawn, actor, used_up: Vec::new() })
        })
    }

    fn follow_keys(&self, outermost: usize, line: &RemoteLine) -> Option<Drawn> {
        let (mut next, mut via) = (Some(outermost), SmallVec::new());
        for key in line.via.iter().chain([&line.id]) {
            let (group, linked) = (next?, &self.catalog.groups[next?]);
            let index = linked.keys().iter().position(|own| own == key)?;
            next = linked.inner_group(index);
            via.push(LineAt { group, index });
        }
        next.is_none().then_some(Drawn { spoken: via.pop()?, via })
    }

    /// Returns a line that another machine chose, translated and filled in, without playing it.
    pub(crate) fn render_remote(
        &mut self,
        drawn_rule: &DrawnRule,
        localised_lines: PerResponse<LocalisedLine>,
        line: &RemoteLine,
    ) -> Option<Arc<Response>> {
        let (mut utterances, problems) =
            drawn_rule.compose(localised_lines, &line.concept, &line.facts);
        problems.into_iter().for_each(|problem| self.report(problem));
        Some(utterances.pop()?.response)
    }

    /// Plays the line. With a `listener`, it is a line of that listener's talk.
    pub(crate) fn play_remote(
        &mut self,
        drawn_rule: &DrawnRule,
        localised_lines: PerResponse<LocalisedLine>,
        line: &RemoteLine,
        listener: Option<ActorId>,
    ) -> Option<Arc<Response>> {
        let (mut utterances, problems) =
            drawn_rule.compose(localised_lines, &line.concept, &line.facts);
        problems.into_iter().for_each(|problem| self.report(problem));
        for utterance in &mut utterances {
            let response = Arc::make_mut(&mut utterance.response);
            (response.part, response.listener) = (line.part, listener);
            utterance.follow_ups.clear();
            utterance.clock = listener.map_or(drawn_rule.actor, |_| ActorId::NOBODY);
        }
        self.assign_play_ids(&mut utterances);
        // A rule's responses arrive one by one, but play together.
        let latest = self.actors.get(&drawn_rule.actor).and_then(|actor| actor.playing.last());
        if listener.is_some() {
            self.take_floor_for_talk(drawn_rule.actor, drawn_rule.catalog.channel(&line.concept));
        } else if !latest.is_some_and(|playing| {
            playing.response.rule == line.rule && playing.response.part < line.part
        }) {
            let priority = self.catalog.timing(&line.concept).priority.unwrap_or_default();
            // A line of a conversation may cut in on the one before it, which plays on.
            let is_same = |it: ActorId| {
                self.what_holds_floor(it) == Some(&line.rule) && self.run_of(it).is_none()
            };
            let mut speakers = self
                .present
                .values()
                .copied()
                .take_while(|_| drawn_rule.catalog.conversation(drawn_rule.rule).is_some());
            if speakers.any(|it| it != drawn_rule.actor && is_same(it)) {
                self.silence(drawn_rule.actor, drawn_rule.actor);
                self.actors
                    .get_mut(&drawn_rule.actor)
                    .into_iter()
                    .for_each(|it| it.priority = priority);
            } else {
                self.take_floor(
                    drawn_rule.actor,
                    priority,
                    drawn_rule.catalog.channel(&line.concept),
                );
            }
        }
        let response = utterances.first().map(|it| Arc::clone(&it.response));
        self.speak(drawn_rule.actor, utterances, None);
        response
    }
}
