//! What the engine can tell of a cast by itself: who is free, and who passes a test.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::RunId;
use crate::catalog::{CastTest, LinkedConversation};
use crate::database::{Literal, Priority};
use crate::engine::scope::{Lookup, Scope};
use crate::engine::{Engine, QueryInputs};
use crate::layer::InterruptPolicy;
use crate::{
    ActorId, Block, CastReport, Catalog, Facts, Name, Obstacle, Origin, Query, Score, Value,
};

/// The actors who were found for a conversation's parts.
#[derive(Clone)]
pub(crate) struct Cast {
    /// The actor of each part. Only an optional part may have none.
    pub actors: Vec<Option<ActorId>>,
    /// The parts' facts that the named row tests.
    pub facts: Vec<(Name, Value)>,
    /// What those tests add to the score.
    pub weight: Score,
}

/// What one actor's query has found out about casts, so that nothing is worked out twice.
#[derive(Default)]
pub(crate) struct Casts {
    /// The result for each conversation that has been tried, by its rule's index.
    pub tried: FxHashMap<usize, Result<Cast, Block>>,
    pub audition: Audition,
}

/// What casting has read from the host.
#[derive(Default)]
pub(crate) struct Audition {
    /// The other actors within reach, nearest first.
    pub neighbours: Option<Arc<[ActorId]>>,
    pub radius: Option<f64>,
    pub facts: FxHashMap<(ActorId, Name), Option<Value>>,
}

/// What an actor must meet to join a conversation.
pub(crate) struct Requirements {
    pub priority: Priority,
    pub policy: InterruptPolicy,
    pub channel: Option<Name>,
    /// The run that the actor is to join, if it has begun.
    pub run: Option<RunId>,
}

impl Cast {
    pub fn members(&self) -> impl Iterator<Item = (usize, ActorId)> {
        self.actors.iter().enumerate().filter_map(|(part, actor)| Some((part, (*actor)?)))
    }
}

/// A query's facts, with those of a cast in place of any that the query has only by default.
struct WithCast<'a> {
    scope: Scope<'a>,
    of_cast: &'a [(Name, Option<Value>)],
}

impl Facts for WithCast<'_> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        let of_cast = self.of_cast.iter().find(|it| it.0 == *fact).map(|it| it.1.as_ref());
        match self.scope.look_up(fact) {
            Some(Lookup::Found(value, Origin::Default)) => of_cast.flatten().or(Some(value)),
            Some(Lookup::Found(value, Origin::OtherActor)) => of_cast.unwrap_or(Some(value)),
            Some(Lookup::Found(value, _)) => Some(value),
            _ => of_cast.flatten(),
        }
    }
}

impl Engine {
    pub(crate) fn requirements_for(&self, query: &Query) -> Requirements {
        Requirements {
            priority: query.priority(self.catalog.timing(&query.concept)),
            policy: if query.policy() == InterruptPolicy::CutsIn {
                query.policy()
            } else {
                InterruptPolicy::Usual
            },
            channel: self.catalog.channel(&query.concept).cloned(),
            run: None,
        }
    }

    /// Returns what keeps an actor from joining a conversation, apart from reach.
    pub(crate) fn obstacle(&self, actor: ActorId, requirements: &Requirements) -> Option<Obstacle> {
        let Requirements { priority, policy, channel, run } = requirements;
        if !self.is_present(actor) {
            return Some(Obstacle::Absent);
        }
        if self.is_paused(actor) {
            return Some(Obstacle::Paused);
        }
        if self.is_in_talk(actor) {
            return Some(Obstacle::InTalk);
        }
        if let Some(channel) = channel.as_ref().filter(|it| !self.has_channel(actor, it)) {
            return Some(Obstacle::OffChannel(channel.clone()));
        }
        let in_the_way =
            self.who_is_in_the_way(actor, (*priority, *policy), channel.as_ref(), *run);
        let busy = in_the_way.and_then(|it| self.what_holds_floor(it)).cloned().map(Obstacle::Busy);
        busy.or_else(|| self.reservation(actor, requirements).cloned().map(Obstacle::Reserved))
    }

    /// Returns why the query cannot start the conversation, whoever is cast.
    pub(crate) fn block_on_conversation(
        &self,
        conversation: &LinkedConversation,
        query: &Query,
    ) -> Option<Block> {
        use InterruptPolicy::{Aside, Insists, Silent};
        let (name, runs) = (&conversation.definition.name, &self.conversations.runs);
        if matches!(query.policy(), Aside | Insists | Silent) {
            return Some(Block::NoFloor);
        }
        let is_shared = !self.catalog.rule(conversation.rule).per_actor;
        (is_shared && runs.values().any(|run| run.name == *name)).then_some(Block::UnderWay)
    }

    /// Returns what a test adds to the score, or `None` if it fails.
    pub(crate) fn weigh_cast_test(
        &self,
        (catalog, test): (&Catalog, &CastTest),
        (query, gathered, computed): QueryInputs,
        of_cast: &[(Name, Option<Value>)],
    ) -> Option<Score> {
        catalog.weigh(
            catalog.term_of(test),
            &WithCast { scope: self.scope(query, gathered, computed), of_cast },
        )
    }

    /// Describes a test that failed, with the values that it saw.
    pub(crate) fn describe_cast_test(
        &self,
        written: String,
        (query, gathered, computed): QueryInputs,
        of_cast: &[(Name, Option<Value>)],
    ) -> String {
        let facts = WithCast { scope: self.scope(query, gathered, computed), of_cast };
        let seen = of_cast.iter().map(|(fact, _)| match facts.get(fact) {
            Some(value) => format!("{fact} is {}", Literal(value)),
            None => format!("{fact} is missing"),
        });
        format!("{written} ({})", Vec::from_iter(seen).join("; "))
    }

    /// Returns the value that the query sees for a fact.
    pub(crate) fn fact_seen(
        &self,
        (query, gathered, computed): QueryInputs,
        fact: &Name,
    ) -> Option<Value> {
        self.scope(query, gathered, computed).get(fact).cloned()
    }

    /// Whether a rule matches and is not spent, if all tests of its cast hold.
    pub(crate) fn could_start(
        &self,
        rule: usize,
        (query, gathered, computed): QueryInputs,
    ) -> bool {
        self.availability(gathered.actor).is_some_and(|it| it.block(rule).is_none())
            && self.catalog.matches(rule, &self.scope(query, gathered, computed))
            && !self.budget.has_dropped(&self.catalog.rule(rule).name)
    }

    /// Returns each part that has an actor, with that actor's name.
    pub(crate) fn names_of_cast(
        &self,
        conversation: &LinkedConversation,
        cast: &Cast,
    ) -> Vec<(Name, Name)> {
        cast.members()
            .map(|(part, it)| (conversation.parts[part].written.clone(), self.name_in_messages(it)))
            .collect()
    }

    pub(in crate::engine) fn report_cast(
        &self,
        conversation: &LinkedConversation,
        cast: &Cast,
    ) -> CastReport {
        CastReport {
            conversation: conversation.definition.name.clone(),
            actors: self.names_of_cast(conversation, cast),
            facts: cast
                .facts
                .iter()
                .map(|(fact, it)| (fact.clone(), it.clone(), Origin::OtherActor))
                .collect(),
            weight: cast.weight.units(),
        }
    }
}
