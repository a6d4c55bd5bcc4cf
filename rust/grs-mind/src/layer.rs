//! The layer as the engine sees it: its facts, its verbs, and what the sheets say of each mind.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::mind::{Question, Temperament};
use grs_core::database::{Database, FactKind, NameKind, Renames};
use grs_core::layer::{
    Answer, Call, Exact, FactFamily, FactRequest, InterruptPolicy, Layer, LayerContext, LayerEvent,
    LayerKind, Parameter, QueryOptions, VerbKind, read_section, round_to_millionths, unread,
    with_nearest,
};
use grs_core::{ActorId, Engine, Host, Name, Query, Runtime, Value};
use rustc_hash::FxHashMap;

use crate::changes::SharedChanges;
use crate::lexicon::Lexicon;
use crate::names::{self, ASK_VERB, MOOD_VERB, SLOT, TAG, VALUE};
use crate::state::{Pending, State};
use crate::{FIRST_MOOD, MOODS};

pub static MIND: LayerKind = LayerKind {
    name: "mind",
    node: "GrsMind",
    requirement: "GrsMind",
    counts_turns: true,
    verbs: &[
        VerbKind { name: ASK_VERB, parameters: &[Parameter::Named("question")] },
        VerbKind { name: MOOD_VERB, parameters: &[Parameter::Number] },
    ],
    facts: &[
        FactFamily::of(TAG, FactKind::Number),
        FactFamily::of(SLOT, FactKind::Text),
        FactFamily::of(VALUE, FactKind::Number),
        FactFamily::of("text", FactKind::Text),
        FactFamily::of("confidence", FactKind::Number),
        FactFamily::of("dodge", FactKind::Text),
        FactFamily::of("repeats", FactKind::Number),
        FactFamily::of("mood", FactKind::Number),
        FactFamily::of("turn", FactKind::Number),
        FactFamily::of("asked", FactKind::Text),
        FactFamily::of("answer", FactKind::Text),
        FactFamily::of("mind.question", FactKind::Text),
    ],
    has_sheets: |database| {
        database.mind != Default::default()
            || database.actors.iter().any(|it| it.mind != Temperament::default())
    },
    link: |databases| Arc::new(Mind::link(databases)),
    read_actor_section: read_section::<State>,
    read_world_section: unread,
};

static NOT_FOUND: Value = Value::Int(0);

/// A mind's mood and face. The host gets this event whenever either may have changed.
#[derive(Debug)]
pub struct MoodEvent {
    pub mood: f64,
    pub face: Name,
}

impl LayerEvent for MoodEvent {}

pub(crate) struct Mind {
    pub lexicon: Lexicon,
    pub questions: FxHashMap<Name, Question>,
    temperaments: FxHashMap<Name, Temperament>,
}

impl Mind {
    fn link(databases: &[&Database]) -> Self {
        let questions = databases.iter().flat_map(|it| &it.mind.questions);
        let actors = databases.iter().flat_map(|it| &it.actors);
        // A row that is there for another layer leaves an earlier database's temperament alone.
        let actors = actors.filter(|it| it.mind != Temperament::default());
        Self {
            lexicon: Lexicon::link(databases),
            questions: questions.map(|it| (it.name.clone(), it.clone())).collect(),
            temperaments: actors.map(|it| (it.name.clone(), it.mind.clone())).collect(),
        }
    }

    pub fn of(engine: &Engine) -> Option<Arc<Self>> {
        engine.layer(&MIND)
    }

    pub fn temperament(&self, engine: &Engine, actor: ActorId) -> Option<&Temperament> {
        self.temperaments.get(engine.actor_name(actor)?)
    }

    pub fn mood(&self, engine: &Engine, actor: ActorId) -> f64 {
        let moved = State::of(engine, actor).and_then(|state| state.mood).map(|mood| mood.0);
        let first = || self.temperament(engine, actor)?.mood;
        moved.or_else(first).map_or(FIRST_MOOD, within_range)
    }

    pub fn face(&self, engine: &Engine, actor: ActorId) -> Name {
        let faces = self.temperament(engine, actor).map_or(&[][..], |it| &it.faces);
        let mood = self.mood(engine, actor);
        let band = faces.iter().rfind(|&&(_, from)| from <= mood).or(faces.first());
        band.map_or_else(|| Name::new(""), |(face, _)| face.clone())
    }

    /// Stores the mood and returns whether it changed. The caller must send the [`MoodEvent`].
    pub fn store_mood(&self, engine: &mut Engine, actor: ActorId, mood: f64) -> bool {
        let mood = within_range(mood);
        let is_new = !mood.is_nan() && mood != self.mood(engine, actor);
        let state = is_new.then(|| State::of_mut(engine, actor)).flatten();
        state.map(|state| state.mood = Some(Exact(mood))).is_some()
    }

    fn set_mood(&self, engine: &mut Engine, actor: ActorId, mood: f64) {
        if self.store_mood(engine, actor, mood) {
            self.refresh(engine, actor);
        }
    }

    /// Returns the actor's pending question, unless the loaded sheets no longer have it.
    pub fn pending(&self, engine: &Engine, actor: ActorId) -> Option<&Question> {
        self.questions.get(&State::of(engine, actor)?.question.as_ref()?.name.0)
    }

    fn question(&self, name: &Name) -> Result<&Question, String> {
        let unknown =
            || with_nearest("no loaded sheet has the question", name, self.questions.keys());
        self.questions.get(name).ok_or_else(unknown)
    }

    fn run(
        &self,
        engine: &mut Engine,
        call: &Call,
        cause: &Query,
    ) -> Result<Option<Query>, String> {
        let changes = SharedChanges::of(cause);
        match (call.verb.folded(), &call.arguments[..]) {
            (ASK_VERB, [name]) => {
                let question = self.question(&Name::new(&name.to_string()))?;
                leave_pending(engine, call.actor, question);
                changes.into_iter().for_each(|it| it.lock().question = Some(question.name.clone()));
                Ok(Some(question_query(question, Some(cause))))
            }
            (MOOD_VERB, [step]) => {
                let step = call.number(step)?;
                match changes {
                    Some(changes) => changes.lock().move_mood(self, engine, call.actor, step),
                    None => self.set_mood(engine, call.actor, self.mood(engine, call.actor) + step),
                }
                Ok(None)
            }
            _ => Err(format!("`{}` takes one argument.", call.verb)),
        }
    }
}

impl Layer for Mind {
    fn fact(
        &self,
        FactRequest { engine, actor, .. }: FactRequest,
        fact: &Name,
    ) -> Option<Cow<'_, Value>> {
        Some(Cow::Owned(if fact.folded().starts_with(TAG) {
            return Some(Cow::Borrowed(&NOT_FOUND));
        } else if *fact == *names::MOOD {
            Value::Float(self.mood(engine, actor))
        } else if *fact == *names::TURN {
            Value::Int(State::of(engine, actor).map_or(0, |state| state.turns.0.into()))
        } else if *fact == *names::ASKED {
            Value::Text(self.pending(engine, actor)?.name.clone())
        } else {
            return None;
        }))
    }

    fn perform(&self, context: &LayerContext, call: &Call, cause: &Query) -> Option<Query> {
        context.with(|engine| {
            self.run(engine, call, cause).unwrap_or_else(|why| {
                engine.report(call.problem(&why));
                None
            })
        })
    }

    fn rename(&self, section: &mut dyn Any, renames: &Renames) {
        let pending = section.downcast_mut::<State>().and_then(|state| state.question.as_mut());
        pending.into_iter().for_each(|it| renames.update(NameKind::Question, &mut it.name));
    }

    fn inherit(&self, own: &mut dyn Any, earlier: &dyn Any) {
        if let Some((own, earlier)) = own.downcast_mut::<State>().zip(earlier.downcast_ref()) {
            own.inherit(earlier);
        }
    }

    fn refresh(&self, engine: &mut Engine, actor: ActorId) {
        let event = MoodEvent { mood: self.mood(engine, actor), face: self.face(engine, actor) };
        engine.tell(actor, Arc::new(event));
    }
}

pub(crate) fn within_range(mood: f64) -> f64 {
    round_to_millionths(mood.clamp(*MOODS.start(), *MOODS.end()))
}

/// Builds the query that says a question. It keeps the facts of `cause`, so that the question's
/// lines can show them.
fn question_query(question: &Question, cause: Option<&Query>) -> Query {
    let mut facts = cause.map(|cause| cause.facts.clone()).unwrap_or_default();
    facts.push((names::QUESTION.clone(), Value::Text(question.name.clone())));
    let mut query = cause.cloned().unwrap_or_else(|| Query::new("", Vec::new()));
    let options = QueryOptions {
        policy: InterruptPolicy::Follows,
        facts: query.options.as_ref().and_then(|it| it.facts.clone()),
        only_rules: Some(vec![question.name.clone()]),
        ..QueryOptions::default()
    };
    (query.concept, query.facts) = (names::ASKING.clone(), facts);
    query.on(options)
}

fn leave_pending(engine: &mut Engine, actor: ActorId, question: &Question) {
    if let Some(state) = State::of_mut(engine, actor) {
        let (name, turns) = (Exact(question.name.clone()), Exact(question.turns));
        state.question = Some(Pending { name, turns });
    }
}

pub fn mood(engine: &Engine, actor: ActorId) -> f64 {
    Mind::of(engine).map_or(FIRST_MOOD, |mind| mind.mood(engine, actor))
}

pub fn set_mood(engine: &mut Engine, actor: ActorId, mood: f64) {
    Mind::of(engine).into_iter().for_each(|mind| mind.set_mood(engine, actor, mood));
}

/// Returns the face for the actor's mood, or an empty name if the actors sheet gives it no faces.
pub fn face(engine: &Engine, actor: ActorId) -> Name {
    Mind::of(engine).map_or_else(|| Name::new(""), |mind| mind.face(engine, actor))
}

pub fn pending_question(engine: &Engine, actor: ActorId) -> Option<Name> {
    Some(Mind::of(engine)?.pending(engine, actor)?.name.clone())
}

/// Forgets the recent texts and the pending question, and nothing else.
pub fn reset(engine: &mut Engine, actor: ActorId) {
    if let Some(state) = State::of_mut(engine, actor) {
        (state.senders, state.question) = Default::default();
    }
}

/// Says a question once the actor has finished speaking, and leaves it pending. Returns whether the
/// actor could ask it; an error is for a question that does not exist.
pub fn ask(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    name: &Name,
) -> Result<bool, String> {
    let mind = runtime.with(|engine| Mind::of(engine).filter(|_| engine.is_member(actor, &MIND)));
    let Some(mind) = mind else { return Ok(false) };
    let question = mind.question(name)?;
    let asked = runtime.guarded(host, || {
        let settle = |engine: &mut Engine, answer: &Answer| {
            answer.rule.iter().for_each(|_| leave_pending(engine, actor, question));
        };
        runtime.dispatch_for_layer(host, actor, &question_query(question, None), settle).rule
    });
    Ok(asked.is_some())
}
