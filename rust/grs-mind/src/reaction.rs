//! One turn: a stimulus is read, a rule answers it, and the mind changes.

use std::sync::Arc;

use grs_core::database::ResponseKind;
use grs_core::layer::{
    Answer, Failure, InterruptPolicy, Layer, LayerContext, LayerEvent, QueryOptions, Turn, excerpt,
};
use grs_core::{ActorId, Engine, Host, Name, Problem, Query, Refusal, Runtime};

use crate::changes::{Changes, SharedChanges};
use crate::layer::Mind;
use crate::names::BUILT_IN_TAGS;
use crate::reading::Reading;
use crate::state::State;
use crate::tags::Found;
use crate::{MIND, Stimulus};

#[derive(Debug)]
pub struct Reaction {
    pub rule: Option<Name>,
    /// The lines that the actor says, with any question last.
    pub lines: Vec<String>,
    /// The face after the reaction. `mood` is also the value after it.
    pub face: Name,
    pub mood: f64,
    pub delta: f64,
    /// The stimulus's tags, most confident first.
    pub tags: Arc<[Found]>,
    /// The question that the reaction asks.
    pub ask: Option<Name>,
    /// The reason why no rule was tried, if none was.
    pub error: Option<String>,
}

impl LayerEvent for Reaction {}

impl Reaction {
    pub fn confidence(&self) -> f64 {
        self.tags.first().map_or(0.0, |found| found.confidence)
    }

    /// Builds the reaction of a mind that the stimulus never reached, with `why` as its error.
    pub fn failed(engine: &Engine, actor: ActorId, why: &str) -> Self {
        Self { error: Some(why.to_owned()), ..Self::blank(engine, actor) }
    }

    fn blank(engine: &Engine, actor: ActorId) -> Self {
        let (face, mood) = (crate::face(engine, actor), crate::mood(engine, actor));
        let (rule, lines, tags, ask, error) = Default::default();
        Self { rule, lines, face, mood, delta: 0.0, tags, ask, error }
    }
}

struct Prepared {
    mind: Arc<Mind>,
    reading: Reading,
    query: Query,
    changes: Arc<SharedChanges>,
}

fn prepare(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Option<Prepared> {
    let (mind, reading) = runtime.with(|engine| {
        let mind = Mind::of(engine).filter(|_| engine.is_member(actor, &MIND))?;
        let reading = mind.read(engine, actor, stimulus);
        Some((mind, reading))
    })?;
    let mut query = Query::new(stimulus.kind.clone(), stimulus.facts.clone());
    let find_sender = |context: &LayerContext| context.resolve(&reading.from, actor);
    let sender = runtime.with_context(host, find_sender);
    if let Some(sender) = sender.filter(|&it| runtime.with(|engine| engine.is_present(it))) {
        query = query.sent_by(sender, reading.from.clone());
    }
    let changes = Arc::new(SharedChanges::default());
    let query = query.on(QueryOptions {
        listener: None,
        policy: InterruptPolicy::CutsIn,
        facts: Some(reading.facts.clone()),
        is_strict: true,
        only_rules: None,
        selection: None,
        context: Some(changes.clone()),
    });
    Some(Prepared { mind, reading, query, changes })
}

/// Returns the query that [`react`] would send and its tags, or `None` if the actor has no mind.
pub fn query_for(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Option<(Query, Vec<Found>)> {
    prepare(runtime, host, actor, stimulus).map(|it| (it.query, it.reading.tags.to_vec()))
}

/// Has the actor answer a stimulus. The host also gets the reaction as an event, after the events
/// for the start of its responses and for its change of mood.
pub fn react(
    runtime: &Runtime,
    host: &impl Host,
    actor: ActorId,
    stimulus: &Stimulus,
) -> Arc<Reaction> {
    let mut why = "calls nest too deep, as when a signal handler keeps calling react()";
    let reaction = runtime.guarded(host, || {
        why = "the actor has no mind";
        let prepared = prepare(runtime, host, actor, stimulus)?;
        let turn = runtime.with(|engine| {
            prepared.mind.check_tags(engine, &stimulus.tags);
            engine.begin_turn()
        });
        let mut reaction = None;
        let answer = runtime.dispatch_for_layer(host, actor, &prepared.query, |engine, answer| {
            reaction = Some(prepared.end_turn(engine, actor, stimulus, (turn, answer)));
        });
        let reaction = reaction?;
        Some(runtime.with(|engine| prepared.report(engine, actor, reaction, answer)))
    });
    reaction.unwrap_or_else(|| Arc::new(runtime.with(|it| Reaction::failed(it, actor, why))))
}

impl Mind {
    fn check_tags(&self, engine: &mut Engine, given: &[Name]) {
        let is_known =
            |it: &&Name| self.lexicon.info(it).is_some() || BUILT_IN_TAGS.contains(&it.folded());
        for tag in given.iter().filter(|tag| !self.lexicon.is_empty() && !is_known(tag)) {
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
    /// Returns the reaction as it stands before the rule's effects.
    fn end_turn(
        &self,
        engine: &mut Engine,
        actor: ActorId,
        stimulus: &Stimulus,
        (turn, answer): (Turn, &Answer),
    ) -> Reaction {
        let Self { mind, reading, changes, .. } = self;
        if matches!(answer.failure, None | Some(Failure::Mistyped(_))) {
            engine.end_turn(actor, turn);
            State::of_mut(engine, actor).into_iter().for_each(State::count_turn);
        }
        if let Some(Failure::Mistyped(mistype)) = &answer.failure {
            engine.report(Problem::OfLayer(format!("a mind could not react: {mistype}.")));
        }
        if answer.failure.is_none()
            && let Some(state) = State::of_mut(engine, actor)
        {
            reading
                .fingerprint
                .into_iter()
                .for_each(|fingerprint| state.note(fingerprint, stimulus.limits));
            state.question.take_if(|_| reading.is_answer);
            state.age_question();
            let liking = mind.liking(engine, actor, &reading.tags);
            changes.lock().move_mood(mind, engine, actor, liking);
        }
        Reaction {
            rule: answer.rule.clone(),
            error: answer.failure.as_ref().map(describe),
            ..Reaction::blank(engine, actor)
        }
    }

    fn report(
        self,
        engine: &mut Engine,
        actor: ActorId,
        mut reaction: Reaction,
        answer: Answer,
    ) -> Arc<Reaction> {
        let Changes { delta, question: ask, .. } = std::mem::take(&mut *self.changes.lock());
        // An effect may have freed the actor.
        if engine.actor_name(actor).is_some() {
            (reaction.mood, reaction.face) =
                (self.mind.mood(engine, actor), self.mind.face(engine, actor));
        }
        if delta != 0.0 {
            self.mind.refresh(engine, actor);
        }
        let spoken = answer.responses.iter().filter(|it| it.kind == ResponseKind::Say);
        let lines = spoken.map(|response| response.text.clone()).collect();
        let reaction =
            Arc::new(Reaction { lines, delta, tags: self.reading.tags, ask, ..reaction });
        engine.tell(actor, reaction.clone());
        reaction
    }
}

fn describe(failure: &Failure) -> String {
    match failure {
        Failure::Absent => "the actor is disabled, or not in the scene".to_owned(),
        Failure::Refused(Refusal::CoolingDown(_)) => "the concept is cooling down".to_owned(),
        Failure::Refused(Refusal::OffChannel(channel)) => {
            format!("the actor does not have the channel `{channel}`")
        }
        Failure::Refused(Refusal::Paused { .. }) => "the actor is paused".to_owned(),
        Failure::Refused(Refusal::Busy(obstacle)) => {
            format!("the actor is busy: `{}` is playing, and has a higher priority", obstacle.rule)
        }
        Failure::Mistyped(mistype) => mistype.to_string(),
    }
}
