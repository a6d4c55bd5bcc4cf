//! What a mind makes of a stimulus: its tags, and the facts of its query. Nothing here changes the game.

use std::fmt;

use grs_core::database::Listed;
use grs_core::{ActorId, Engine, Name, Value, stable_hash, supplied};
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use crate::Stimulus;
use crate::folding::{Folded, Letters, cut, normalize};
use crate::layer::Mind;
use crate::lexicon::{Label, Spelling};
use crate::names::{self, BUILT_IN_TAGS, MEMORY, SLOT, TAG, VALUE};
use crate::state::{Fingerprint, State};

static BUILT_IN: Lazy<[Label; 3]> = Lazy::new(|| BUILT_IN_TAGS.map(|tag| Label::new(&tag.into())));
static DODGES: Lazy<[Name; 3]> = Lazy::new(|| names::DODGES.map(Name::new));

/// A tag that a stimulus has.
#[derive(Clone, Debug)]
pub struct Found {
    label: Label,
    pub confidence: f64,
    /// The word that it was found by, as the lexicon has it.
    pub slot: Option<Name>,
}

impl Found {
    fn certain(label: &Label, slot: Option<Name>) -> Self {
        Self { label: label.clone(), confidence: 1.0, slot }
    }

    pub fn tag(&self) -> &Name {
        &self.label.tag
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tag(), Value::Float(self.confidence))?;
        self.slot.iter().try_for_each(|slot| write!(f, " (\"{slot}\")"))
    }
}

/// Prints tags as a list, or as `none`.
pub struct Tags<'a>(pub &'a [Found]);

impl fmt::Display for Tags<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { f.write_str("none") } else { Listed(self.0, ", ").fmt(f) }
    }
}

/// The tags among the facts that came with a stimulus, most confident first.
pub fn tags_among(facts: &[(Name, Value)]) -> Vec<Found> {
    let found = facts.iter().filter_map(|(fact, value)| {
        let label = Label::new(&names::after(TAG, fact)?);
        let slot = facts.iter().find(|it| it.0 == label.slot_fact);
        let slot = slot.map(|(_, word)| Name::new(&word.to_string()));
        Some(Found { label, confidence: value.number()?, slot })
    });
    most_confident_first(found.collect())
}

fn most_confident_first(mut tags: Vec<Found>) -> Vec<Found> {
    tags.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    tags
}

pub(crate) struct Reading {
    /// The most confident first.
    pub tags: Vec<Found>,
    pub from: Name,
    /// `None` if nothing is left of the text.
    pub print: Option<Fingerprint>,
    /// Whether it closes the pending question.
    pub is_answer: bool,
    pub facts: FxHashMap<Name, Value>,
}

impl Mind {
    pub(crate) fn read(&self, engine: &Engine, actor: ActorId, stimulus: &Stimulus) -> Reading {
        let (limits, state) = (stimulus.limits, State::of(engine, actor));
        let letters = Letters::of(stimulus.text, limits.characters);
        let (folded, from) = (letters.fold(), Name::new(&on_one_line(stimulus.from, stimulus)));
        let print = (!folded.text.is_empty()).then(|| Fingerprint {
            sender: stable_hash(from.folded()),
            text: stable_hash(&folded.text),
        });
        let repeats = state.zip(print).map_or(0, |(state, print)| state.repeats(print, limits));

        let mut tags = self.words_in(&folded, Spelling::Plain);
        self.add_the_games(&mut tags, &stimulus.tags);
        if let Some(initials) = letters.initials() {
            tags.extend(self.words_in(&initials.fold(), Spelling::Acrostic));
        }
        let [repeat, recall, empty] = &*BUILT_IN;
        let built_in = [
            (repeats > 0).then(|| Found::certain(repeat, None)),
            recalled(engine, actor, stimulus, &folded)
                .map(|text| Found::certain(recall, Some(text))),
            (print.is_none() && stimulus.kind == *names::SAY).then(|| Found::certain(empty, None)),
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
        let takes_any = question.is_some_and(|it| it.expects.is_empty()) && print.is_some();
        let turn = state.map_or(0, |state| state.turns.0).saturating_add(1);
        let mut facts = facts_of(stimulus, &tags, answer.as_ref(), repeats);
        facts.insert(supplied::FROM.clone(), Value::Text(from.clone()));
        facts.insert(names::TURN.clone(), Value::Int(turn.into()));
        Reading { tags, from, print, is_answer: answer.is_some() || takes_any, facts }
    }

    fn words_in(&self, folded: &Folded, spelling: Spelling) -> Vec<Found> {
        let hits = self.lexicon.find(folded, spelling).into_iter();
        hits.map(|hit| Found {
            confidence: hit.weight,
            ..Found::certain(hit.label, Some(hit.word.clone()))
        })
        .collect()
    }

    fn add_the_games(&self, tags: &mut Vec<Found>, given: &[Name]) {
        for tag in given.iter().filter(|tag| !tag.is_empty()) {
            match (tags.iter_mut().find(|found| found.tag() == tag), self.lexicon.label(tag)) {
                (Some(found), _) => found.confidence = 1.0,
                (None, Some(label)) => tags.push(Found::certain(label, None)),
                (None, None) => tags.push(Found::certain(&Label::new(tag), None)),
            }
        }
    }
}

/// Cut to the limit, and with nothing that would break a line of speech.
fn on_one_line(text: &str, stimulus: &Stimulus) -> String {
    let text = cut(text, stimulus.limits.characters).trim();
    // A change of direction would run on into the writer's own words.
    let is_unruly = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace(is_unruly, " ")
}

/// The first remembered text that the typed one mentions.
fn recalled(engine: &Engine, actor: ActorId, stimulus: &Stimulus, folded: &Folded) -> Option<Name> {
    let memories = engine.facts_under(engine.actor_store(actor)?, MEMORY);
    let stated = stimulus.facts.iter().filter(|(fact, _)| fact.folded().starts_with(MEMORY));
    stated.map(|it| &it.1).chain(memories.into_iter().map(|it| it.1)).find_map(
        |value| match value {
            Value::Text(text) if folded.has_whole(&normalize(text.as_str())) => Some(text.clone()),
            _ => None,
        },
    )
}

fn facts_of(
    stimulus: &Stimulus,
    tags: &[Found],
    answer: Option<&Found>,
    repeats: usize,
) -> FxHashMap<Name, Value> {
    let mut facts = FxHashMap::default();
    facts.reserve(2 * tags.len() + stimulus.values.len() + 8);
    for Found { label, confidence, slot } in tags {
        facts.insert(label.fact.clone(), Value::Float(*confidence));
        facts.extend(slot.clone().map(|word| (label.slot_fact.clone(), Value::Text(word))));
    }
    let values = stimulus.values.iter();
    facts.extend(values.map(|(name, value)| (names::under(VALUE, name), value.clone())));
    if let Some(answer) = answer {
        facts.insert(names::ANSWER.clone(), Value::Text(answer.tag().clone()));
        let slot = answer.slot.clone().map(Value::Text);
        facts.extend(slot.map(|word| (names::under(SLOT, &names::ANSWER), word)));
    }
    let [repeat, unsure, unknown] = &*DODGES;
    let dodge = match tags {
        _ if repeats > 0 => repeat,
        [] => unknown,
        _ => unsure,
    };
    facts.extend([
        (names::TEXT.clone(), Value::text(&on_one_line(stimulus.text, stimulus))),
        (names::CONFIDENCE.clone(), Value::Float(tags.first().map_or(0.0, |it| it.confidence))),
        (names::DODGE.clone(), Value::Text(dodge.clone())),
        (names::REPEATS.clone(), Value::Int(repeats as i64)),
    ]);
    facts
}
