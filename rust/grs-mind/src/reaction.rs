//! One turn: a stimulus is read, a rule answers it, and the mind changes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use grs_core::database::ResponseKind;
use grs_core::database::mind::Question;
use grs_core::layer::{Answer, Failure, Manner, News, Occasion, Turn};
use grs_core::{ActorId, Engine, Host, Name, Problem, Query, Refusal, Runtime};

use crate::layer::{Mind, excerpt, leave_pending, tidy};
use crate::names::BUILT_IN_TAGS;
use crate::reading::{Found, Reading};
use crate::state::State;
use crate::{MIND, Stimulus};

#[derive(Debug)]
pub struct Reaction {
    pub rule: Option<Name>,
    /// What is said, with any question last.
    pub lines: Vec<String>,
    /// This and the mood are as the reaction leaves them.
    pub face: Name,
    pub mood: f64,
    pub delta: f64,
    /// The most confident first.
    pub tags: Vec<Found>,
    /// The question that it asks.
    pub ask: Option<Name>,
    /// Why no rule was tried.
    pub error: Option<String>,
}

impl News for Reaction {}

impl Reaction {
    pub fn confidence(&self) -> f64 {
        self.tags.first().map_or(0.0, |found| found.confidence)
    }

    /// Of a mind that nothing has reached.
    pub fn failed(engine: &Engine, actor: ActorId, why: impl Into<String>) -> Self {
        let (face, mood) = (crate::face(engine, actor), crate::mood(engine, actor));
        let (rule, lines, tags, ask) = Default::default();
        Self { rule, lines, face, mood, delta: 0.0, tags, ask, error: Some(why.into()) }
    }
}

/// What the verbs of a reaction have asked for so far.
#[derive(Default)]
pub(crate) struct Tally(Mutex<Wishes>);

#[derive(Default)]
pub(crate) struct Wishes {
    pub mood: f64,
    pub question: Option<Question>,
}

impl Tally {
    pub fn of(query: &Query) -> Option<&Self> {
        query.occasion.as_ref()?.context.as_ref()?.downcast_ref()
    }

    pub fn lock(&self) -> MutexGuard<'_, Wishes> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Prepared {
    mind: Arc<Mind>,
    reading: Reading,
    query: Query,
}

fn prepare(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Option<Prepared> {
    let (mind, mut reading) = runtime.with(|engine| {
        let mind = Mind::of(engine).filter(|_| engine.is_member(actor, &MIND))?;
        let reading = mind.read(engine, actor, stimulus);
        Some((mind, reading))
    })?;
    let mut query = Query::new(stimulus.kind.clone(), stimulus.facts.clone());
    if let Some(sender) = runtime.find_actor(host, &reading.from) {
        query = query.sent_by(sender, reading.from.clone());
    }
    query.occasion = Some(Arc::new(Occasion {
        manner: Manner::CutsIn,
        facts: Arc::new(std::mem::take(&mut reading.facts)),
        is_strict: true,
        only_rule: None,
        context: Some(Arc::new(Tally::default())),
    }));
    Some(Prepared { mind, reading, query })
}

/// The query that [`react`] would send, and the tags in it. `None` if the actor has no mind.
pub fn query_for(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Option<(Query, Vec<Found>)> {
    prepare(runtime, host, actor, stimulus).map(|it| (it.query, it.reading.tags))
}

/// The host is told of the reaction too, after the start of its responses and its change of mood.
pub fn react(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Arc<Reaction> {
    let mut why = "calls nest too deep";
    let reaction = runtime.guarded(host, || {
        why = "the actor has no mind";
        let prepared = prepare(runtime, host, actor, stimulus)?;
        let turn = runtime.with(|engine| {
            prepared.mind.check_tags(engine, &stimulus.tags);
            engine.begin_turn()
        });
        let answer = runtime.put(host, actor, &prepared.query);
        Some(runtime.with(|engine| {
            let reaction = Arc::new(prepared.conclude(engine, actor, stimulus, (turn, answer)));
            engine.tell(actor, reaction.clone());
            reaction
        }))
    });
    reaction.unwrap_or_else(|| Arc::new(runtime.with(|it| Reaction::failed(it, actor, why))))
}

impl Mind {
    fn check_tags(&self, engine: &mut Engine, given: &[Name]) {
        let is_known =
            |it: &&Name| self.lexicon.label(it).is_some() || BUILT_IN_TAGS.contains(&it.folded());
        for tag in given.iter().filter(|tag| self.lexicon.tags().len() > 0 && !is_known(tag)) {
            engine.report(Problem::OfLayer(format!(
                "the game gave the tag `{}`, which no lexicon declares. Add a row for it, with no word.",
                excerpt(tag)
            )));
        }
    }

    fn liking(&self, engine: &Engine, actor: ActorId, tags: &[Found]) -> f64 {
        let likes = self.temperament(engine, actor).into_iter().flat_map(|it| &it.likes);
        let confidence = |tag| tags.iter().find(|it| it.tag() == tag).map(|it| it.confidence);
        likes.filter_map(|(tag, like)| Some(like * confidence(tag)?)).sum()
    }
}

impl Prepared {
    fn conclude(
        self,
        engine: &mut Engine,
        actor: ActorId,
        stimulus: &Stimulus,
        (turn, answer): (Turn, Answer),
    ) -> Reaction {
        let Self { mind, reading, query } = self;
        if matches!(answer.failure, None | Some(Failure::Mistyped(_))) {
            engine.end_turn(actor, turn);
            State::to_change(engine, actor)
                .into_iter()
                .for_each(|it| it.turns.0 = it.turns.0.saturating_add(1));
        }
        if let Some(failure) = answer.failure {
            let why = describe(&failure);
            if matches!(failure, Failure::Mistyped(_)) {
                engine.report(Problem::OfLayer(format!("a mind could not react: {why}.")));
            }
            return Reaction { tags: reading.tags, ..Reaction::failed(engine, actor, why) };
        }

        let wishes =
            Tally::of(&query).map(|it| std::mem::take(&mut *it.lock())).unwrap_or_default();
        if let Some(state) = State::to_change(engine, actor) {
            reading.print.into_iter().for_each(|print| state.note(print, stimulus.limits));
            state.question.take_if(|_| reading.is_answer);
            state.age_question();
        }
        wishes.question.iter().for_each(|question| leave_pending(engine, actor, question));
        let before = mind.mood(engine, actor);
        let step = mind.liking(engine, actor, &reading.tags) + wishes.mood;
        mind.set_mood(engine, actor, before + step);
        let mood = mind.mood(engine, actor);
        let spoken = answer.responses.iter().filter(|it| it.kind == ResponseKind::Say);
        Reaction {
            rule: answer.rule,
            lines: spoken.map(|response| response.text.clone()).collect(),
            face: mind.face(engine, actor),
            mood,
            delta: tidy(mood - before),
            tags: reading.tags,
            ask: wishes.question.map(|question| question.name),
            error: None,
        }
    }
}

fn describe(failure: &Failure) -> String {
    match failure {
        Failure::Absent => "the actor is disabled, or not in the scene".to_owned(),
        Failure::Refused(Refusal::CoolingDown(_)) => "the concept is cooling down".to_owned(),
        Failure::Refused(Refusal::Busy(obstacle)) => {
            format!("the actor is busy: `{}` is playing, and has a higher priority", obstacle.rule)
        }
        Failure::Mistyped(mistype) => mistype.to_string(),
    }
}
