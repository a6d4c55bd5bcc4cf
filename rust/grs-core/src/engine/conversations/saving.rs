//! Saves, loads and renames the conversations that are under way.

use std::sync::Arc;

use super::{Member, Postponed, Run, RunId, State, Waiting};
use crate::database::conversation::{Conversation, Part};
use crate::database::{NameKind, Renames};
use crate::engine::saves::{ActorName, format};
use crate::engine::{Engine, Exact};
use crate::{ActorId, ConversationChange, Cutoff, Event, Name, Query, Time};

fn saved_name(name: &Name) -> Exact<ActorName> {
    Exact(ActorName(name.clone()))
}

/// Renames a character, and keeps the actor that the name points to.
fn rename_actor(name: &mut Name, renames: &Renames) {
    let present = renames.of(NameKind::Character, name);
    *name = name.pointee().map_or(present.clone(), |it| present.pointing_to(&it));
}

/// Renames a part as the sheet writes it: a character, or a fact in braces.
fn rename_part(part: &mut Name, renames: &Renames) {
    let fact = part.as_str().strip_prefix('{').and_then(|it| it.strip_suffix('}'));
    *part = match fact.map(|it| Part::Fact(renames.of(NameKind::Fact, &it.into()))) {
        Some(renamed) => Name::new(&renamed.to_string()),
        None => renames.of(NameKind::Character, part),
    };
}

fn rename_query(query: &mut Query, renames: &Renames) {
    query.concept = renames.of(NameKind::Concept, &query.concept);
    query.facts.iter_mut().for_each(|(fact, _)| *fact = renames.of(NameKind::Fact, fact));
    query.sender.iter_mut().for_each(|sender| rename_actor(&mut sender.name, renames));
}

impl Engine {
    pub(in crate::engine) fn saved_conversations(&self) -> Vec<format::Conversation> {
        let saved = |run: &Run| {
            let mut progress = run.progress.clone();
            let patience = match &run.state {
                State::Waiting(waiting) => {
                    waiting.patience - waiting.since.map_or(Time::ZERO, |since| self.now() - since)
                }
                State::Holding(holding) => {
                    progress.take_back(holding);
                    // A load is no interruption, so even a conversation with no patience goes on.
                    let conversation = self.catalog.conversation_named(&run.name);
                    conversation
                        .map_or(Time::ZERO, |it| it.definition.patience)
                        .max(Conversation::PATIENCE)
                }
            };
            let lead = self.actors_meant(&run.lead).first().copied().unwrap_or(ActorId::NOBODY);
            format::Conversation {
                name: Exact(run.name.clone()),
                query: self.saved_query(lead, &run.query),
                priority: Exact(run.priority),
                lead: saved_name(&run.lead),
                cast: run
                    .cast
                    .iter()
                    .map(|it| (Exact(it.part.clone()), saved_name(&it.actor)))
                    .collect(),
                progress,
                patience: Exact(patience.max(Time::ZERO)),
            }
        };
        self.conversations.runs.values().map(saved).collect()
    }

    pub(in crate::engine) fn saved_postponed(&self) -> Vec<format::Postponed> {
        let saved = |it: &Postponed| format::Postponed {
            name: Exact(it.name.clone()),
            speaker: it.speaker.as_ref().map(saved_name),
            query: self.saved_query(ActorId::NOBODY, &it.query),
            left: Exact(it.until - self.now()),
        };
        self.conversations.postponed.iter().filter(|it| it.until >= self.now()).map(saved).collect()
    }

    /// Stops everything, and takes on the conversations of a save, which all wait for their casts. To
    /// the game, one that is both under way and in the save only pauses.
    pub(in crate::engine) fn stop_all_and_load_conversations(
        &mut self,
        saved: Vec<format::Conversation>,
        postponed: Vec<format::Postponed>,
    ) {
        let mut loaded = Vec::new();
        for saved in saved {
            let name = self.renames.of(NameKind::Rule, &saved.name.0);
            let same = self
                .conversations
                .runs
                .iter()
                .find(|(_, run)| run.name == name && run.is_announced);
            let same = same.map(|(&id, _)| id).and_then(|id| self.remove_run(id));
            if let Some(Run { state: State::Holding(_), .. }) = same {
                self.events
                    .push(Event::Conversation(name, ConversationChange::Paused(Cutoff::Game)));
            }
            loaded.push(self.loaded_run(saved, same.is_some()));
        }
        self.stop_all();
        for run in loaded {
            self.conversations.runs.insert(RunId(self.timeline.next_serial()), run);
        }
        let loaded = |saved: format::Postponed| Postponed {
            name: saved.name.0,
            speaker: saved.speaker.map(|it| it.0.0),
            query: self.loaded_query(saved.query),
            until: self.now() + saved.left.0,
            cause: None,
        };
        self.conversations.postponed = postponed.into_iter().map(loaded).collect();
    }

    fn loaded_run(&self, saved: format::Conversation, is_announced: bool) -> Run {
        Run {
            name: saved.name.0,
            query: Arc::new(self.loaded_query(saved.query)),
            priority: saved.priority.0,
            lead: saved.lead.0.0,
            cast: saved
                .cast
                .into_iter()
                .map(|(part, actor)| Member { part: part.0, actor: actor.0.0 })
                .collect(),
            progress: saved.progress,
            state: State::Waiting(Waiting {
                patience: saved.patience.0,
                since: None,
                free_since: None,
            }),
            timer: None,
            version: 0,
            is_announced,
            cause: None,
        }
    }

    pub(in crate::engine) fn rename_conversations(&mut self, renames: &Renames) {
        for run in self.conversations.runs.values_mut() {
            run.name = renames.of(NameKind::Rule, &run.name);
            rename_query(Arc::make_mut(&mut run.query), renames);
            rename_actor(&mut run.lead, renames);
            for member in &mut run.cast {
                rename_part(&mut member.part, renames);
                rename_actor(&mut member.actor, renames);
            }
            run.progress.rename(renames);
            for Exact(mut part) in std::mem::take(&mut run.progress.excused) {
                rename_part(&mut part, renames);
                run.progress.excuse(&part);
            }
            let unfinished = run.holding().into_iter().flat_map(|it| &mut it.unfinished);
            unfinished.for_each(|(_, key)| *key = renames.of(NameKind::Line, key));
        }
        for postponed in &mut self.conversations.postponed {
            postponed.name = renames.of(NameKind::Rule, &postponed.name);
            postponed.speaker.iter_mut().for_each(|it| rename_actor(it, renames));
            rename_query(&mut postponed.query, renames);
        }
    }

    /// Brings the runs into line with the sheets, once those or a save have been loaded.
    pub(in crate::engine) fn refresh_conversations(&mut self) {
        for run in self.conversations.runs.values_mut() {
            if let Some(conversation) = self.catalog.conversation_named(&run.name) {
                run.progress.follow_rewording(&self.catalog, conversation);
            }
        }
        self.review_soon();
    }
}
