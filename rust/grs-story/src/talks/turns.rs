//! What comes between a row and the next: a spoken option, its reply, and those who chip in.

use grs_core::database::{self, ResponseKind};
use grs_core::layer::{ActorRef, Answer, Exact, InterruptPolicy, QueryOptions};
use grs_core::{ActorId, Engine, Name, Query, RemoteLine, Response, Time, Value, supplied};

use super::state::{FollowUp, Line, Target, Turn};
use super::steps::start_line;
use super::{LiveTalk, Timer, Visit, cast, now, update};
use crate::Story;
use crate::state::{ByName, key};

fn saved_facts<'a>(facts: impl IntoIterator<Item = &'a (Name, Value)>) -> ByName<Exact<Value>> {
    facts.into_iter().map(|(fact, value)| (key(fact), Exact(value.clone()))).collect()
}

fn facts_of<T: FromIterator<(Name, Value)>>(saved: &ByName<Exact<Value>>) -> T {
    saved.iter().map(|(fact, value)| (fact.0.clone(), value.0.clone())).collect()
}

/// Returns a line as `speaker` is to say it, in a talk that opened with `opener`.
pub(super) fn saved(engine: &Engine, line: &Response, speaker: ActorId, opener: ActorId) -> Line {
    let mut facts = saved_facts(&line.facts);
    // An option's own text is filled in as it was offered, but a reply's `{who}` is its speaker.
    if let Some((who, name)) = facts.get_mut(&key(&supplied::WHO)).zip(engine.actor_name(speaker))
        && line.part > 0
    {
        who.0 = Value::Text(name.clone());
    }
    Line {
        speaker: engine.refer_to(speaker).filter(|_| speaker != opener),
        concept: key(&line.concept),
        rule: key(&line.rule),
        via: line.via.iter().map(key).collect(),
        id: key(&line.id),
        part: u32::try_from(line.part).ok().filter(|&it| it > 0).map(Exact),
        facts,
    }
}

/// Returns the follow-up of a line that `speaker` has said in answer to `answered`.
fn ask(
    engine: &Engine,
    then: &database::FollowUp,
    speaker: ActorId,
    answered: ActorId,
) -> Option<Turn> {
    let target = match &then.target {
        database::Target::Any => Target::Any,
        database::Target::All => Target::All,
        database::Target::Speaker => Target::Actor(engine.refer_to(speaker)?),
        database::Target::Sender => Target::Actor(engine.refer_to(answered)?),
        database::Target::Actor(name) | database::Target::Fact(name) => Target::Named(key(name)),
    };
    let (concept, delay, facts) = (key(&then.concept), Exact(then.delay), saved_facts(&then.facts));
    Some(Turn::Ask(FollowUp { speaker: engine.refer_to(speaker)?, target, concept, delay, facts }))
}

/// Returns what a row that has just fired has yet to say. If it fired in silence, `speakers` has who
/// says its option and who says its reply.
pub(super) fn of_row(
    engine: &Engine,
    answer: &Answer,
    (visit, live): (&Visit, &LiveTalk),
    speakers: Option<[Option<ActorId>; 2]>,
) -> Vec<Turn> {
    let mut turns = Vec::new();
    for response in &answer.responses {
        let own = speakers.filter(|_| response.kind == ResponseKind::Say);
        let speaker = own.map_or(Some(visit.actor), |it| it[response.part.min(1)]);
        let Some(speaker) = speaker.filter(|&it| engine.is_present(it)) else { continue };
        turns.extend(own.map(|_| Turn::Say(saved(engine, response, speaker, live.opener))));
        let follow_ups = answer.follow_ups.iter().filter(|it| it.0 == response.part);
        turns.extend(follow_ups.filter_map(|(_, then)| ask(engine, then, speaker, visit.listener)));
    }
    turns
}

/// Returns the follow-ups of an answer that `speaker` has given to `answered`.
pub(super) fn asks(
    engine: &Engine,
    answer: &Answer,
    speaker: ActorId,
    answered: ActorId,
) -> Vec<Turn> {
    answer.follow_ups.iter().filter_map(|it| ask(engine, &it.1, speaker, answered)).collect()
}

/// Returns a follow-up as the engine takes it, with the actor that its target `from` stands for.
fn for_engine(engine: &Engine, then: &FollowUp) -> (ActorId, database::FollowUp) {
    let (target, answered) = match &then.target {
        Target::Any => (database::Target::Any, ActorId::NOBODY),
        Target::All => (database::Target::All, ActorId::NOBODY),
        Target::Named(name) => (database::Target::Actor(name.0.clone()), ActorId::NOBODY),
        Target::Actor(who) => match engine.find(who).filter(|&it| engine.is_present(it)) {
            Some(actor) => (database::Target::Sender, actor),
            None => (database::Target::Actor(who.name.0.clone()), ActorId::NOBODY),
        },
    };
    let (concept, delay, facts) = (then.concept.0.clone(), then.delay.0, facts_of(&then.facts));
    (answered, database::FollowUp { target, concept, delay, facts, copies: Vec::new() })
}

/// Hands a follow-up to the engine, which sends it like any other. Returns `None` if its speaker has
/// gone.
pub(super) fn send_afterwards(engine: &mut Engine, then: &FollowUp) -> Option<()> {
    let speaker = engine.find(&then.speaker).filter(|&it| engine.is_present(it))?;
    let (answered, follow_up) = for_engine(engine, then);
    engine.follow_up(speaker, answered, follow_up);
    Some(())
}

fn query_of(then: &FollowUp, sender: ActorId, policy: InterruptPolicy, listener: ActorId) -> Query {
    Query::new(then.concept.0.clone(), facts_of(&then.facts))
        .sent_by(sender, then.speaker.name.0.clone())
        .on(QueryOptions { policy, listener: Some(listener), ..QueryOptions::default() })
}

impl Story<'_> {
    fn in_play(&self, who: &ActorRef) -> Option<ActorId> {
        self.with(|engine| engine.find(who).filter(|&it| engine.is_present(it)))
    }

    /// Has a follow-up of a talk that was cut short answered unheard, and returns the answers' own
    /// follow-ups. The listener sends those of the dead, and one whose speaker has left waits for it.
    pub(super) fn ask_unheard(&self, then: &FollowUp, listener: ActorId) -> Vec<Turn> {
        let speaker = self.with(|engine| engine.stand_in(&then.speaker));
        let sender = if self.is_alive(speaker) { speaker } else { listener };
        if self
            .with(|it| !it.is_present(sender) || it.catalog().has_conversation_for(&then.concept.0))
        {
            self.with(|engine| {
                let (answered, follow_up) = for_engine(engine, then);
                engine.follow_up_late(sender, answered, follow_up);
            });
            return Vec::new();
        }
        let mut asked = self.targets_of(then, sender).unwrap_or_default();
        asked.retain(|&actor| self.is_alive(actor));
        let size = if let Target::All = then.target { 1 } else { asked.len().max(1) };
        let (query, mut turns) =
            (query_of(then, sender, InterruptPolicy::Silent, listener), Vec::new());
        for rivals in asked.chunks(size) {
            let answer = self.context.ask_best(rivals.to_vec(), &query, &mut |_, _| {});
            let speaker = answer.responses.first().map(|it| it.actor);
            if let Some(speaker) =
                speaker.filter(|_| !answer.rule.iter().any(|it| self.count_run(it)))
            {
                turns.extend(self.with(|engine| asks(engine, &answer, speaker, sender)));
            }
        }
        turns
    }

    fn targets_of(&self, then: &FollowUp, sender: ActorId) -> Option<Vec<ActorId>> {
        Some(match &then.target {
            Target::Any | Target::All => self.context.audience(sender, &then.concept.0),
            Target::Named(name) => vec![self.actor_near(&name.0, sender)?],
            Target::Actor(who) => vec![self.in_play(who)?],
        })
    }

    /// Says a line without its effects, unless its speaker has gone.
    pub(super) fn say_saved(&self, live: &LiveTalk, line: Line) -> Option<()> {
        let actor = line.speaker.as_ref().map_or(Some(live.opener), |who| self.in_play(who))?;
        let line = RemoteLine {
            concept: line.concept.0,
            rule: line.rule.0,
            via: line.via.into_iter().map(|it| it.0).collect(),
            id: line.id.0,
            part: line.part.map_or(0, |it| it.0 as usize),
            facts: facts_of(&line.facts),
        };
        let said = self.context.replay(actor, &line, live.listener)?;
        self.with(|engine| start_line(engine, live, &said));
        Some(())
    }

    /// Takes the talk's first turn, and returns false if that has to wait.
    pub(super) fn take_turn(&self, live: &LiveTalk, turn: &Turn) -> bool {
        let is_for_later = matches!(turn, Turn::Ask(then)
            if self.with(|engine| engine.catalog().has_conversation_for(&then.concept.0)));
        if let Turn::Ask(FollowUp { delay, .. }) = turn
            && !(delay.0.is_zero() || is_for_later || self.is_time_up(live))
        {
            self.with(|engine| {
                let timer = live.timer.unwrap_or(Timer::Until(now(engine) + delay.0));
                update(engine, live.serial, |_, live| live.timer = Some(timer));
                cast::sync(engine);
            });
            return false;
        }
        self.update(live.serial, |talk, live| (live.timer, _) = (None, talk.turns.remove(0)));
        match turn.clone() {
            Turn::Say(line) => _ = self.say_saved(live, line),
            Turn::Ask(then) if is_for_later => {
                self.update(live.serial, |it, _| it.afterwards.push(then))
            }
            Turn::Ask(then) => _ = self.chip_in(live, &then),
        }
        true
    }

    /// Sends a follow-up, whose answer is a line of the talk.
    fn chip_in(&self, live: &LiveTalk, then: &FollowUp) -> Option<()> {
        let sender = self.in_play(&then.speaker)?;
        let mut asked = self.targets_of(then, sender)?;
        asked.retain(|&actor| actor == live.actor || self.is_alive(actor));
        if let Target::All = then.target {
            let each = asked.into_iter().filter_map(|it| self.with(|engine| engine.refer_to(it)));
            let one = |who| FollowUp {
                target: Target::Actor(who),
                delay: Exact(Time::ZERO),
                ..then.clone()
            };
            let turns = Vec::from_iter(each.map(one).map(Turn::Ask));
            self.update(live.serial, |talk, _| _ = talk.turns.splice(..0, turns));
            return Some(());
        }
        let query = query_of(then, sender, InterruptPolicy::Insists, live.listener);
        let settle = &mut |engine: &mut Engine, answer: &Answer| {
            let Some(speaker) = answer.responses.first().map(|it| it.actor) else { return };
            let turns = asks(engine, answer, speaker, sender);
            update(engine, live.serial, |talk, _| _ = talk.turns.splice(..0, turns));
            let spoken = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
            spoken.into_iter().for_each(|line| start_line(engine, live, line));
        };
        if self.count_run(&self.context.ask_best(asked, &query, settle).rule?) {
            self.update(live.serial, |talk, _| talk.turns.clear());
        }
        Some(())
    }
}
