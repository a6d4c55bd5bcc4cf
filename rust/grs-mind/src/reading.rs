//! What a mind makes of a stimulus: its tags, and the facts of its query. Nothing here changes the
//! game.

use std::sync::{Arc, OnceLock};

use grs_core::{ActorId, Engine, Name, Value, dotless, stable_hash, supplied};
use once_cell::sync::Lazy;
use smallvec::SmallVec;

use crate::Stimulus;
use crate::facts::StimulusFacts;
use crate::folded::Folded;
use crate::folding::{Letters, as_turkish, cut, on_one_line, spellings};
use crate::layer::Mind;
use crate::lexicon::TagInfo;
use crate::names::{self, BUILT_IN_TAGS, MEMORY, SLOT, VALUE};
use crate::state::{Fingerprint, State};
use crate::tags::{Found, most_confident_first};

static BUILT_IN: Lazy<[Arc<TagInfo>; 3]> =
    Lazy::new(|| BUILT_IN_TAGS.map(|tag| TagInfo::new(&tag.into())));
static DODGES: Lazy<[Name; 3]> = Lazy::new(|| names::DODGES.map(Name::new));

pub(crate) struct Reading {
    /// The stimulus's tags, most confident first.
    pub tags: Arc<[Found]>,
    pub from: Name,
    /// The hashes that detect a repeat, or `None` if folding leaves nothing of the text.
    pub fingerprint: Option<Fingerprint>,
    /// Whether the stimulus closes the pending question.
    pub is_answer: bool,
    pub facts: Arc<StimulusFacts>,
}

impl Mind {
    pub(crate) fn read(&self, engine: &Engine, actor: ActorId, stimulus: &Stimulus) -> Reading {
        let (limits, state) = (stimulus.limits, State::of(engine, actor));
        let letters = self.letters_of(stimulus.text, limits.characters);
        let readings = SmallVec::<[Folded; 1]>::from_iter(letters.iter().map(Letters::fold));
        let (folded, from) =
            (&readings[0], Name::new(&on_one_line(cut(stimulus.from, limits.characters))));
        let fingerprint = (!folded.text.is_empty()).then(|| Fingerprint {
            sender: stable_hash(from.folded()),
            text: match folded.text.contains('ı') {
                true => stable_hash(&dotless::merged(&folded.text)),
                false => stable_hash(&folded.text),
            },
        });
        let repeats = state
            .zip(fingerprint)
            .map_or(0, |(state, fingerprint)| state.repeats(fingerprint, limits));

        let hits = self.lexicon.find(letters.iter().zip(&readings));
        let mut tags = Vec::from_iter(hits.into_iter().map(Found::by));
        self.add_game_tags(&mut tags, &stimulus.tags);
        let initials = letters.iter().filter_map(|it| Some(it.initials()?.fold()));
        tags.extend(self.lexicon.find_acrostics(initials).into_iter().map(Found::by));
        let [repeat, recall, empty] = &*BUILT_IN;
        let built_in = [
            (repeats > 0).then(|| Found::certain(repeat, None)),
            recalled(engine, actor, stimulus, &readings)
                .map(|text| Found::certain(recall, Some(text))),
            (fingerprint.is_none() && stimulus.kind == *names::SAY)
                .then(|| Found::certain(empty, None)),
        ];
        for found in built_in.into_iter().flatten() {
            tags.retain(|other| other.tag() != found.tag());
            tags.push(found);
        }
        let mut tags = most_confident_first(tags);

        let question = match stimulus.facts.iter().rfind(|(fact, _)| *fact == *names::ASKED) {
            Some((_, stated)) => self.questions.get(&Name::new(&stated.to_string())),
            None => self.pending(engine, actor),
        };
        let is_expected =
            |it: &Found| question.is_some_and(|asked| asked.expects.contains(it.tag()));
        let answer = tags.iter().position(is_expected).map(|place| {
            tags[..=place].rotate_right(1);
            tags[0].confidence = 1.0;
            tags[0].clone()
        });
        let takes_any = question.is_some_and(|it| it.expects.is_empty()) && fingerprint.is_some();
        let turn = state.map_or(0, |state| state.turns.0).saturating_add(1);
        let mut others = other_facts(stimulus, &tags, answer.as_ref(), repeats);
        others.push((supplied::FROM.clone(), Value::Text(from.clone())));
        others.push((names::TURN.clone(), Value::Int(turn.into())));
        let (tags, typed) =
            (Arc::<[Found]>::from(tags), cut(stimulus.text, limits.characters).into());
        let facts =
            Arc::new(StimulusFacts { tags: tags.clone(), typed, text: OnceLock::new(), others });
        Reading { tags, from, fingerprint, is_answer: answer.is_some() || takes_any, facts }
    }

    /// Reads the text a second time if its capital `I` may be the Turkish one.
    fn letters_of(&self, text: &str, limit: usize) -> SmallVec<[Letters; 1]> {
        let start = cut(text, limit.saturating_add(1));
        let may_be_turkish = self.lexicon.has_dotless
            || (!start.is_ascii() && start.contains(['ı', 'İ', 'ş', 'Ş', 'ğ', 'Ğ']));
        let turkish = may_be_turkish.then(|| as_turkish(start)).flatten();
        [text].into_iter().chain(turkish.as_deref()).map(|it| Letters::of(it, limit)).collect()
    }

    fn add_game_tags(&self, tags: &mut Vec<Found>, given: &[Name]) {
        for tag in given.iter().filter(|tag| !tag.is_empty()) {
            match (tags.iter_mut().find(|found| found.tag() == tag), self.lexicon.info(tag)) {
                (Some(found), _) => found.confidence = 1.0,
                (None, Some(info)) => tags.push(Found::certain(info, None)),
                (None, None) => tags.push(Found::certain(&TagInfo::new(tag), None)),
            }
        }
    }
}

/// Returns the first text in the actor's `mem.` facts that the typed text mentions.
fn recalled(
    engine: &Engine,
    actor: ActorId,
    stimulus: &Stimulus,
    readings: &[Folded],
) -> Option<Name> {
    let is_typed = |word: String| readings.iter().any(|folded| folded.has_whole(&word));
    let memories = engine.facts_under(engine.actor_store(actor)?, MEMORY);
    let stated = stimulus.facts.iter().filter(|(fact, _)| fact.folded().starts_with(MEMORY));
    stated.map(|it| &it.1).chain(memories.into_iter().map(|it| it.1)).find_map(
        |value| match value {
            Value::Text(text) if spellings(text.as_str()).any(is_typed) => Some(text.clone()),
            _ => None,
        },
    )
}

fn other_facts(
    stimulus: &Stimulus,
    tags: &[Found],
    answer: Option<&Found>,
    repeats: usize,
) -> Vec<(Name, Value)> {
    let mut facts = Vec::with_capacity(stimulus.values.len() + 7);
    let values = stimulus.values.iter();
    facts.extend(values.map(|(name, value)| (names::under(VALUE, name), value.clone())));
    if let Some(answer) = answer {
        facts.push((names::ANSWER.clone(), Value::Text(answer.tag().clone())));
        let slot = answer.slot().cloned().map(Value::Text);
        facts.extend(slot.map(|word| (names::under(SLOT, &names::ANSWER), word)));
    }
    let [repeat, unsure, unknown] = &*DODGES;
    let dodge = match tags {
        _ if repeats > 0 => repeat,
        [] => unknown,
        _ => unsure,
    };
    facts.extend([
        (names::CONFIDENCE.clone(), Value::Float(tags.first().map_or(0.0, |it| it.confidence))),
        (names::DODGE.clone(), Value::Text(dodge.clone())),
        (names::REPEATS.clone(), Value::Int(repeats as i64)),
    ]);
    facts
}
