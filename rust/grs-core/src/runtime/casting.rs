//! Finds the actors for a conversation's parts.
//!
//! Casting reads positions and other actors' facts, so it is done only for a conversation that
//! would otherwise win.

use std::sync::Arc;

use super::host::{distance, located};
use super::other_actors::Reader;
use super::{Host, Runtime, Verdict};
use crate::catalog::{CastTest, LinkedConversation, PartFact};
use crate::database::conversation::Part;
use crate::engine::{Audition, Cast, Choice, Computed, Gathered, QueryInputs, Requirements};
use crate::{ActorId, Block, Catalog, Miscast, Name, Obstacle, Query, Score, Value, limits};

/// The search for one conversation's cast, around the actor who was asked.
pub(super) struct Casting<'a, H> {
    pub runtime: &'a Runtime,
    pub host: &'a H,
    pub catalog: &'a Catalog,
    pub conversation: &'a LinkedConversation,
    pub inputs: QueryInputs<'a>,
    pub requirements: &'a Requirements,
    pub may_compute: bool,
    pub actors: Vec<Option<ActorId>>,
}

/// Why an actor does not get a part. A failed test is put into words only if it is reported.
enum Rejection<'a> {
    Obstacle(Obstacle),
    Fails(&'a CastTest),
}

impl Runtime {
    /// Chooses again and again, until the choice is a plain rule or a conversation that has a cast.
    #[cold]
    pub(super) fn choose_with_casts<'a>(
        &self,
        host: &impl Host,
        (query, asked, computed): (&Query, &'a [Gathered], &Computed),
        first: Option<Choice<'a>>,
        catalog: &Arc<Catalog>,
    ) -> Result<Choice<'a>, Verdict<'static>> {
        let mut open = Vec::from_iter(first);
        loop {
            let choice = self.with(|engine| {
                // A bound fact's code may have loaded other sheets.
                Arc::ptr_eq(engine.catalog(), catalog).then_some(())?;
                if open.is_empty() {
                    open = engine.contenders(query, asked, computed);
                }
                engine.take_one(&mut open)
            });
            let choice @ Choice { winner, rule } = choice.ok_or(Verdict::NoMatch)?;
            let Some(conversation) = catalog.conversation(rule) else { return Ok(choice) };
            // A cast with less than the full weight competes again, at the rank that it has.
            let was_tried = winner.with_casts(|it| it.tried.contains_key(&rule));
            if was_tried
                || self.try_cast(host, (catalog, conversation), (query, winner, computed), true)
                    == Some(conversation.weight)
            {
                return Ok(choice);
            }
        }
    }

    /// Casts a conversation and notes the result. Returns what the cast adds to the score.
    pub(super) fn try_cast(
        &self,
        host: &impl Host,
        (catalog, conversation): (&Catalog, &LinkedConversation),
        inputs: QueryInputs,
        may_compute: bool,
    ) -> Option<Score> {
        let (block, requirements) = self.with(|it| {
            (it.block_on_conversation(conversation, inputs.0), it.requirements_for(inputs.0))
        });
        let (requirements, actors) = (&requirements, vec![None; conversation.parts.len()]);
        let casting = Casting {
            runtime: self,
            host,
            catalog,
            conversation,
            inputs,
            requirements,
            may_compute,
            actors,
        };
        let cast = block.map_or_else(|| casting.whole_cast(), Err);
        let weight = cast.as_ref().ok().map(|it| it.weight);
        inputs.1.with_casts(|it| it.tried.insert(conversation.rule, cast));
        weight
    }

    /// For an explanation or a trace, casts every conversation that matches and has not been tried.
    pub(super) fn try_all_casts(
        &self,
        host: &impl Host,
        inputs @ (query, gathered, _): QueryInputs,
        may_compute: bool,
    ) {
        let catalog = self.with(|engine| Arc::clone(engine.catalog()));
        let rules = catalog.has_conversations().then(|| catalog.rules_for(&query.concept));
        for conversation in
            rules.into_iter().flatten().filter_map(|rule| catalog.conversation(rule))
        {
            let is_wanted = !gathered.with_casts(|it| it.tried.contains_key(&conversation.rule))
                && self.with(|it| {
                    Arc::ptr_eq(it.catalog(), &catalog) && it.could_start(conversation.rule, inputs)
                });
            if is_wanted {
                self.try_cast(host, (&catalog, conversation), inputs, may_compute);
            }
        }
    }
}

impl<'a, H: Host> Casting<'a, H> {
    fn lead(&self) -> ActorId {
        self.inputs.1.actor
    }

    fn audition<T>(&self, work: impl FnOnce(&mut Audition) -> T) -> T {
        self.inputs.1.with_casts(|casts| work(&mut casts.audition))
    }

    fn whole_cast(mut self) -> Result<Cast, Block> {
        let parts = &self.conversation.parts;
        let own = parts.iter().position(|it| it.part == Part::Asked);
        let named = || {
            (0..parts.len())
                .find(|&it| self.namesakes(it).is_some_and(|it| it.contains(&self.lead())))
        };
        let own = own.or_else(named).ok_or(Block::NoPart)?;
        self.seat(own, self.lead())
            .map_err(|why| Block::Uncast(self.miscast(own, Some((self.lead(), why)))))?;
        let open = (0..parts.len()).filter(|&it| it != own);
        let (mut required, mut optional): (Vec<_>, Vec<_>) =
            open.partition(|&it| parts[it].is_required || self.is_tested_by_name(it));
        // Those who are named go first, so that `any` takes nobody who has lines of their own.
        for list in [&mut required, &mut optional] {
            list.sort_by_key(|&it| matches!(parts[it].part, Part::Any(_)));
        }
        let named_count = optional.partition_point(|&it| !matches!(parts[it].part, Part::Any(_)));
        let (named, others) = required
            .split_at(required.partition_point(|&it| !matches!(parts[it].part, Part::Any(_))));
        let order = [named, &optional[..named_count], others, &optional[named_count..]].concat();
        let mut retries = limits::CASTING_RETRIES;
        self.fill(&order, &mut retries).map_err(Block::Uncast)?;
        let (mut weight, mut facts) = (Score::ZERO, Vec::new());
        for test in &self.conversation.tests {
            let of_cast = self.facts_of(test);
            weight += self.weigh(test, &of_cast).unwrap_or_default();
            facts.extend(of_cast.into_iter().filter_map(|(fact, value)| Some((fact, value?))));
        }
        Ok(Cast { actors: self.actors, facts, weight })
    }

    /// Whether the named row needs a fact of this optional part, which is no `any`. The part is
    /// then cast like a required one, unless the tests hold without it.
    fn is_tested_by_name(&self, part: usize) -> bool {
        let is_any = matches!(self.conversation.parts[part].part, Part::Any(_));
        let mut tests = self.conversation.tests.iter().filter(|it| it.parts().any(|it| it == part));
        !is_any
            && tests.any(|test| {
                self.catalog.term_of(test).required
                    && self.weigh(test, &self.facts_of(test)).is_none()
            })
    }

    /// Casts the parts in order. It goes back to an earlier part's next candidate only if that part
    /// may be what a later one fails on.
    fn fill(&mut self, order: &[usize], retries: &mut usize) -> Result<(), Miscast> {
        let Some((&part, later)) = order.split_first() else { return Ok(()) };
        let is_needed = self.conversation.parts[part].is_required || self.is_tested_by_name(part);
        let (mut closest, mut of_later) = (None, None);
        for &actor in self.candidates(part).iter() {
            match self.seat(part, actor) {
                Err(Rejection::Obstacle(Obstacle::Taken)) if closest.is_some() => {}
                Err(why)
                    if matches!(
                        closest,
                        None | Some((_, Rejection::Obstacle(Obstacle::Taken)))
                    ) =>
                {
                    closest = Some((actor, why))
                }
                Err(_) => {}
                Ok(()) => {
                    let Err(miscast) = self.fill(later, retries) else { return Ok(()) };
                    let may_help = self.may_be_to_blame(part, actor, &miscast, retries);
                    self.actors[part] = None;
                    if !may_help {
                        return Err(miscast);
                    }
                    of_later.get_or_insert(miscast);
                }
            }
        }
        if is_needed {
            Err(of_later.unwrap_or_else(|| self.miscast(part, closest)))
        } else {
            self.fill(later, retries)
        }
    }

    /// Whether another actor in this part might let the miscast part be filled: since a test joins
    /// the parts, or since this actor could have had the other part.
    fn may_be_to_blame(
        &mut self,
        part: usize,
        actor: ActorId,
        miscast: &Miscast,
        retries: &mut usize,
    ) -> bool {
        let parts = &self.conversation.parts;
        let Some(other) = parts.iter().position(|it| it.written == miscast.part) else {
            return false;
        };
        *retries = retries.saturating_sub(self.candidates(other).len());
        if *retries == 0 {
            return false;
        }
        // With a third part between them, freeing this actor may free the one that is needed.
        let open_parts = parts.iter().filter(|it| matches!(it.part, Part::Any(_))).count();
        if open_parts > 2
            || self
                .conversation
                .tests
                .iter()
                .any(|test| test.parts().any(|it| it == part) && test.parts().any(|it| it != part))
        {
            return true;
        }
        self.actors[part] = None;
        let would_do = self.candidates(other).contains(&actor) && self.seat(other, actor).is_ok();
        self.actors[other] = None;
        would_do
    }

    /// Finds an actor for one part of a conversation that has begun. `former` lists who may be the
    /// one that had the part before, who keeps it whatever the tests say now.
    pub fn one_part(
        mut self,
        part: usize,
        former: Option<Vec<ActorId>>,
    ) -> Result<ActorId, Miscast> {
        let mut closest = None;
        let is_former = former.is_some();
        for &actor in former.map_or_else(|| self.candidates(part), Arc::from).iter() {
            let seated = if is_former {
                self.check(actor).map_err(Rejection::Obstacle)
            } else {
                self.seat(part, actor)
            };
            match seated {
                Ok(()) => return Ok(actor),
                Err(why) => _ = closest.get_or_insert((actor, why)),
            }
        }
        Err(self.miscast(part, closest))
    }

    /// Returns the actors that a part names, or `None` if it names nobody.
    fn namesakes(&self, part: usize) -> Option<Vec<ActorId>> {
        self.runtime.with(|engine| match &self.conversation.parts[part].part {
            Part::Actor(name) => Some(engine.actors_named(name).to_vec()),
            other => {
                Some(engine.actors_meant(&engine.fact_seen(self.inputs, other.fact()?)?.to_name()))
            }
        })
    }

    /// Returns who might have a part, nearest first.
    fn candidates(&self, part: usize) -> Arc<[ActorId]> {
        if let Part::Any(_) = self.conversation.parts[part].part {
            let neighbours = self.audition(|it| it.neighbours.clone()).unwrap_or_else(|| {
                self.runtime.audience(self.host, self.lead(), &self.inputs.0.concept).into()
            });
            return self.audition(|it| it.neighbours.insert(neighbours).clone());
        }
        let mut namesakes = self.namesakes(part).unwrap_or_default();
        if namesakes.len() > 1 {
            let here = self.host.position(self.lead());
            let mut measured = Vec::from_iter(
                located(self.host, namesakes).map(|(it, there)| (distance(here, there), it)),
            );
            measured.sort_by(|a, b| a.0.total_cmp(&b.0));
            namesakes = measured.into_iter().map(|it| it.1).collect();
        }
        namesakes.into()
    }

    /// Checks that an actor is free, near enough, and has no other part.
    fn check(&self, actor: ActorId) -> Result<(), Obstacle> {
        if self.actors.contains(&Some(actor)) {
            return Err(Obstacle::Taken);
        }
        if actor != self.lead() && self.requirements.channel.is_none() {
            let here = self.host.position(self.lead());
            let radius = self
                .audition(|it| it.radius)
                .unwrap_or_else(|| self.runtime.reach_of(self.host, self.lead(), here));
            if distance(here, self.host.position(actor))
                > self.audition(|it| *it.radius.insert(radius))
            {
                return Err(Obstacle::OutOfReach);
            }
        }
        self.runtime.locate(self.host, &[actor]);
        self.runtime.with(|engine| engine.obstacle(actor, self.requirements)).map_or(Ok(()), Err)
    }

    /// Gives an actor a part, if it is free and passes every test that can now be made.
    fn seat(&mut self, part: usize, actor: ActorId) -> Result<(), Rejection<'a>> {
        if self.actors.contains(&Some(actor)) {
            return Err(Rejection::Obstacle(Obstacle::Taken));
        }
        self.actors[part] = Some(actor);
        let is_due = |test: &&CastTest| {
            self.catalog.term_of(test).required
                && test.parts().any(|it| it == part)
                && test.parts().all(|it| self.actors[it].is_some())
        };
        let failed = self
            .conversation
            .tests
            .iter()
            .filter(is_due)
            .find(|it| self.weigh(it, &self.facts_of(it)).is_none());
        self.actors[part] = None;
        failed.map_or(Ok(()), |test| Err(Rejection::Fails(test)))?;
        self.check(actor).map_err(Rejection::Obstacle)?;
        if actor != self.lead() && self.host.is_leaving(actor) {
            return Err(Rejection::Obstacle(Obstacle::Absent));
        }
        self.actors[part] = Some(actor);
        Ok(())
    }

    fn facts_of(&self, test: &CastTest) -> Vec<(Name, Option<Value>)> {
        let read = |PartFact { part, field, .. }: &PartFact| {
            let key = (self.actors[*part]?, field.clone());
            let reader = Reader { actor: self.lead(), may_compute: self.may_compute };
            self.audition(|it| it.facts.get(&key).cloned()).unwrap_or_else(|| {
                let value = self.runtime.fact_of(self.host, reader, key.0, field);
                self.audition(|it| it.facts.insert(key, value.clone()));
                value
            })
        };
        test.facts.iter().map(|it| (it.fact.clone(), read(it))).collect()
    }

    fn weigh(&self, test: &CastTest, of_cast: &[(Name, Option<Value>)]) -> Option<Score> {
        self.runtime
            .with(|engine| engine.weigh_cast_test((self.catalog, test), self.inputs, of_cast))
    }

    fn miscast(&mut self, part: usize, closest: Option<(ActorId, Rejection)>) -> Miscast {
        let linked = &self.conversation.parts[part];
        let Some((actor, why)) = closest else {
            let named = linked
                .part
                .fact()
                .map(|fact| self.runtime.with(|it| it.fact_seen(self.inputs, fact)));
            let obstacle = match (&linked.part, &named) {
                (Part::Any(_), _) => Obstacle::NobodyElse,
                (_, Some(None)) => Obstacle::Unnamed,
                _ => Obstacle::Absent,
            };
            return Miscast {
                part: linked.written.clone(),
                actor: named.flatten().map(|it| it.to_name()),
                obstacle,
            };
        };
        let obstacle = match why {
            Rejection::Obstacle(Obstacle::Taken) if matches!(linked.part, Part::Any(_)) => {
                Obstacle::NobodyElse
            }
            Rejection::Obstacle(obstacle) => obstacle,
            Rejection::Fails(test) => {
                self.actors[part] = Some(actor);
                let (written, of_cast) = (
                    self.catalog.rule(self.conversation.rule).terms[test.written_at].to_string(),
                    self.facts_of(test),
                );
                self.actors[part] = None;
                Obstacle::Fails(
                    self.runtime.with(|it| it.describe_cast_test(written, self.inputs, &of_cast)),
                )
            }
        };
        Miscast {
            part: linked.written.clone(),
            actor: self.runtime.with(|it| it.actor_name(actor).cloned()),
            obstacle,
        }
    }
}
