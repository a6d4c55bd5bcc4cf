//! The lines that a rule is about to play, and turning them into responses.

use std::sync::Arc;

use smallvec::SmallVec;

use super::rounds::UsedUp;
use super::speech::Utterance;
use super::wording::Worded;
use crate::database::{Delay, Effect, Group, Line, ResponseKind, Rule, Target};
use crate::query::Debt;
use crate::{
    ActorId, Catalog, Cue, Facts, LocalisedLine, Name, PlayId, Problem, Response, Time, pace,
};

/// One for each response that a rule starts, which is seldom more than one.
pub(crate) type PerResponse<T> = SmallVec<[T; 1]>;

/// A line's address in the catalog.
#[derive(Clone, Copy)]
pub(super) struct LineAt {
    pub group: usize,
    pub index: usize,
}

/// One response, and the `group` lines that led to it, outermost first.
pub(super) struct Drawn {
    pub via: SmallVec<[LineAt; 1]>,
    pub spoken: LineAt,
}

/// A chosen rule with the lines that were drawn for it. It keeps its own catalog alive, since the
/// host may swap databases before the lines play.
pub(crate) struct DrawnRule {
    pub(super) catalog: Arc<Catalog>,
    pub(super) rule: usize,
    pub(super) drawn: PerResponse<Drawn>,
    pub actor: ActorId,
    /// What the draw has used up. It is kept only if a payment may yet be refused.
    pub(super) used_up: Vec<UsedUp>,
}

impl Drawn {
    fn innermost_first(&self) -> impl DoubleEndedIterator<Item = LineAt> {
        std::iter::once(self.spoken).chain(self.via.iter().rev().copied())
    }
}

impl DrawnRule {
    pub fn cues(&self) -> impl Iterator<Item = Cue<'_>> {
        self.drawn.iter().map(|drawn| {
            let (at, audio) = (drawn.spoken, self.audio(drawn));
            let key = &self.catalog.groups[at.group].keys()[at.index];
            Cue { audio, ..Cue::of(self.group(at), self.line(at), key) }
        })
    }

    pub fn definition(&self) -> &Rule {
        self.catalog.rule(self.rule)
    }

    pub(super) fn for_each_effect<'a>(&'a self, mut visit: impl FnMut(&'a Effect)) {
        self.definition().effects.iter().for_each(&mut visit);
        for drawn in &self.drawn {
            for &at in drawn.via.iter().chain([&drawn.spoken]) {
                self.line(at).effects.iter().for_each(&mut visit);
            }
        }
    }

    /// Drops each line whose group has other lines, and which therefore might not be the one drawn.
    pub fn without_choices(mut self) -> Self {
        let groups = &self.catalog.groups;
        self.drawn.retain(|drawn| groups[drawn.spoken.group].definition.lines.len() == 1);
        self
    }

    /// Whether the rule or any of its drawn lines can play only once.
    pub(super) fn is_once_only(&self) -> bool {
        let mut lines = self.drawn.iter().flat_map(Drawn::innermost_first);
        self.definition().once || lines.any(|at| self.line(at).once || self.group(at).one_round)
    }

    /// Returns the key of the last drawn line that has a wanted effect.
    pub(super) fn last_line_with(&self, is_wanted: impl Fn(&Effect) -> bool) -> Option<Name> {
        let mut lines = self.drawn.iter().rev().flat_map(Drawn::innermost_first);
        lines.find(|&at| self.line(at).effects.iter().any(&is_wanted)).map(|at| self.key(at))
    }

    fn group(&self, at: LineAt) -> &Group {
        &self.catalog.groups[at.group].definition
    }

    fn line(&self, at: LineAt) -> &Line {
        &self.group(at).lines[at.index]
    }

    fn key(&self, at: LineAt) -> Name {
        self.catalog.groups[at.group].keys()[at.index].clone()
    }

    fn audio(&self, drawn: &Drawn) -> &str {
        let mut paths = drawn.innermost_first().map(|at| self.line(at).audio.as_str());
        paths.find(|path| !path.is_empty()).unwrap_or_default()
    }

    fn duration(
        &self,
        drawn: &Drawn,
        audio_length: Option<Time>,
        bbcode: &str,
        paced: Option<&str>,
    ) -> Option<Time> {
        let is_speech = self.line(drawn.spoken).kind == ResponseKind::Say;
        match drawn.innermost_first().find_map(|at| self.line(at).delay) {
            Some(Delay::For(time)) => Some(time),
            Some(Delay::Manual) => None,
            None if audio_length.is_some() => audio_length,
            None if is_speech => Some(pace::reading_time(bbcode, paced)),
            None => Some(Time::ZERO),
        }
    }

    /// Fills in the facts that follow-ups take their targets and values from. A follow-up whose
    /// target is missing is dropped.
    pub(super) fn address_follow_ups(
        &self,
        utterances: &mut [Utterance],
        facts: &impl Facts,
        problems: &mut Vec<Problem>,
    ) {
        for follow_ups in utterances.iter_mut().map(|it| &mut it.follow_ups) {
            follow_ups.retain(|then| {
                if then.copies.is_empty() && !matches!(then.target, Target::Fact(_)) {
                    return true;
                }
                let then = Arc::make_mut(then);
                let copies = then.copies.drain(..);
                then.facts.extend(copies.filter_map(|(fact, source)| {
                    Some((fact, source.value(facts).ok()?.into_owned()))
                }));
                let Target::Fact(fact) = then.target.clone() else { return true };
                let name = facts.get(&fact).map(crate::Value::to_name);
                problems.extend(name.is_none().then(|| Problem::MissingTarget {
                    rule: self.definition().name.clone(),
                    fact,
                }));
                name.map(|name| then.target = Target::Actor(name)).is_some()
            });
        }
    }

    /// Builds the responses, and a problem for each placeholder that no fact fills. Where an outer
    /// line and an inner one both state something, the inner one counts, but the `then` of each is
    /// sent.
    pub(super) fn compose(
        &self,
        localised_lines: PerResponse<LocalisedLine>,
        concept: &Name,
        facts: &impl Facts,
    ) -> (PerResponse<Utterance>, Vec<Problem>) {
        let (mut utterances, mut problems) = (PerResponse::new(), Vec::new());
        for (part, (drawn, localised)) in self.drawn.iter().zip(localised_lines).enumerate() {
            let line = self.line(drawn.spoken);
            let Worded { filled, paced, facts } = Worded::new(line, &localised, |it| facts.get(it));
            let group = &self.group(drawn.spoken).name;
            let missing = |fact| Problem::MissingPlaceholder { group: group.clone(), fact };
            problems.extend(filled.missing.into_iter().map(missing));
            let unsummed = |(sum, lack)| Problem::MissingSum { group: group.clone(), sum, lack };
            problems.extend(filled.missing_sums.into_iter().map(unsummed));
            let extras = drawn
                .innermost_first()
                .rev()
                .flat_map(|at| [&self.group(at).extra, &self.line(at).extra]);
            let extra = self.definition().extra.iter().chain(extras.flatten());
            let response = Response {
                play: PlayId::UNSTARTED,
                actor: self.actor,
                concept: concept.clone(),
                rule: self.definition().name.clone(),
                is_of_conversation: self.catalog.conversation(self.rule).is_some(),
                channel: self.catalog.channel(concept).cloned(),
                id: self.key(drawn.spoken),
                via: drawn.via.iter().map(|&at| self.key(at)).collect(),
                part,
                facts,
                speaker: localised.speaker,
                line: Some((
                    Arc::clone(&self.catalog.groups[drawn.spoken.group].definition),
                    drawn.spoken.index,
                )),
                edition: localised.edition,
                kind: line.kind.clone(),
                duration: self.duration(
                    drawn,
                    localised.clip.length,
                    &filled.bbcode,
                    paced.as_deref(),
                ),
                listener: None,
                paced,
                text: filled.text,
                bbcode: filled.bbcode,
                audio: localised.clip.path,
                take: localised.clip.take,
                extra: extra.map(|(column, cell)| (column.clone(), cell.clone())).collect(),
                resumed_at: None,
            };
            let follow_ups = drawn.innermost_first().filter_map(|at| self.line(at).then.clone());
            utterances.push(Utterance {
                response: Arc::new(response),
                follow_ups: follow_ups.collect(),
                cause: None,
                clock: self.actor,
                debt: Debt::default(),
                order: None,
            });
        }
        (utterances, problems)
    }
}
