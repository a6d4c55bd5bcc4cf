//! Guesses which lines will be heard soon, so that a host can load their clips ahead.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Catalog;
use super::segments::Segment;
use crate::Name;
use crate::database::story::is_of_talks;
use crate::database::{Group, Line, ResponseKind};
use crate::name::supplied::CONCEPT;

/// The groups that each speaker may say, the likeliest first. `None` stands for anyone.
pub(super) type Repertoires = FxHashMap<Option<Name>, Vec<usize>>;

/// A line as one speaker would say it.
pub struct Upcoming {
    pub speaker: Name,
    pub key: Name,
    group: Arc<Group>,
    index: usize,
}

impl Upcoming {
    pub fn line(&self) -> &Line {
        &self.group.lines[self.index]
    }
}

impl Catalog {
    /// Whether any line names a clip.
    pub fn has_audio(&self) -> bool {
        self.traits.has_audio
    }

    fn said_by<'a>(&'a self, speaker: &'a Name, group: usize) -> impl Iterator<Item = Upcoming> {
        let linked = &self.groups[group];
        let lines = linked.definition.lines.iter().enumerate();
        let voiced = lines.filter(|(_, it)| it.kind == ResponseKind::Say || !it.audio.is_empty());
        voiced.map(|(index, _)| Upcoming {
            speaker: speaker.clone(),
            key: linked.keys()[index].clone(),
            group: Arc::clone(&linked.definition),
            index,
        })
    }

    /// Returns a rule's groups, and then the groups that those draw from.
    fn groups_of(&self, rule: usize) -> impl Iterator<Item = usize> {
        let listed = self.rules[rule].groups.iter().copied();
        let inner = listed.clone().flat_map(|it| self.groups[it].inner_groups.iter().flatten());
        listed.chain(inner.copied())
    }

    fn speakers_of(&self, rule: usize) -> Vec<Option<&Name>> {
        let Some(conversation) = self.conversation(rule) else {
            return self.askable(&self.rules[rule]);
        };
        let definition = &conversation.definition;
        let opening = definition.rows.first();
        opening.map_or(Vec::new(), |it| self.actors_of_part(&definition.name, &it.speaker))
    }

    fn repertoires(&self, segment: &Segment) -> Repertoires {
        let openings = segment.openings.iter().filter_map(|rule| self.place_of(rule));
        let is_of_talk = |rule: usize| {
            let concepts = self.texts_demanded(&self.rules[rule], &CONCEPT);
            concepts.into_iter().flatten().any(is_of_talks)
        };
        // The rest of a talk is loaded as the talk goes.
        let others = self.rules_in(segment).filter(|&rule| !is_of_talk(rule));
        let mut repertoires = Repertoires::default();
        for rule in openings.filter(|it| segment.rules.contains(it)).chain(others) {
            for speaker in self.speakers_of(rule) {
                repertoires.entry(speaker.cloned()).or_default().extend(self.groups_of(rule));
            }
        }
        repertoires
    }

    /// Returns the lines with which a character may start to speak.
    pub(crate) fn first_lines_of<'a>(
        &'a self,
        speaker: &'a Name,
    ) -> impl Iterator<Item = Upcoming> {
        // The latest database is most likely the present level's.
        let groups = [Some(speaker.clone()), None].into_iter().flat_map(move |speaker| {
            self.segments.values().rev().filter_map(move |segment| {
                segment
                    .summaries
                    .repertoires
                    .get_or_init(|| self.repertoires(segment))
                    .get(&speaker)
            })
        });
        groups.flatten().flat_map(|&group| self.said_by(speaker, group))
    }

    /// Returns a rule's lines. Those that name no speaker are given for each of `anyone`.
    pub(crate) fn lines_of_rule<'a>(
        &'a self,
        rule: usize,
        anyone: &'a [Name],
    ) -> impl Iterator<Item = Upcoming> {
        let speakers = match self.conversation(rule) {
            Some(it) => Vec::from_iter(
                it.definition
                    .rows
                    .iter()
                    .flat_map(|row| self.actors_of_part(&it.definition.name, &row.speaker)),
            ),
            None => self.speakers_of(rule),
        };
        let mut speakers = Vec::from_iter(
            speakers.into_iter().flat_map(|it| it.map_or(anyone, std::slice::from_ref)),
        );
        speakers.sort();
        speakers.dedup();
        self.lines_by(rule, speakers)
    }

    pub(crate) fn lines_by<'a>(
        &'a self,
        rule: usize,
        speakers: Vec<&'a Name>,
    ) -> impl Iterator<Item = Upcoming> {
        let pairs = speakers
            .into_iter()
            .flat_map(move |it| self.groups_of(rule).map(move |group| (it, group)));
        pairs.flat_map(|(speaker, group)| self.said_by(speaker, group))
    }
}
