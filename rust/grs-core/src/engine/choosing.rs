//! Picks the actor and the rule that answer a query.

use rand::RngExt;
use smallvec::SmallVec;

use super::history::Availability;
use super::{Computed, Engine, Gathered};
use crate::database::FactKind;
use crate::layer::{Manner, Mistype};
use crate::{ActorId, Facts, Name, Query, Rank, Search, Value, Verdict};

/// Bounds the memory of a game that makes up a concept for each query.
const CONCEPTS_PREPARED: usize = 256;

type Winners = SmallVec<[usize; 4]>;

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub winner: &'a Gathered,
    /// Its place in the catalog.
    pub rule: usize,
}

impl Engine {
    /// The best placed of the actors and its rule, or why there is none.
    pub(crate) fn choose<'a>(
        &mut self,
        query: &Query,
        candidates: &'a [Gathered],
        computed: &Computed,
    ) -> Result<Choice<'a>, Verdict<'static>> {
        let mut search = std::mem::take(&mut self.search);
        let mut best = None;
        let mut tied: SmallVec<[(&Gathered, Winners); 2]> = SmallVec::new();
        // Computing a bound fact runs the game's code, which may have made an actor busy.
        for candidate in
            candidates.iter().filter(|it| computed.is_empty() || self.could_take(it.actor, query))
        {
            let rank = self.rank(&mut search, query, candidate, computed);
            if rank > best {
                best = rank;
                tied.clear();
            }
            if rank.is_some() && rank == best {
                tied.push((candidate, search.winners().into()));
            }
        }
        self.search = search;
        let silence = if candidates.is_empty() { Verdict::Unheard } else { Verdict::NoMatch };
        let (winner, rules) = self.one_of(&tied).ok_or(silence)?;
        let rule = match &query.occasion {
            Some(occasion) if occasion.takes_first_row => self.first_row(rules),
            _ => self.one_of(rules),
        };
        Ok(Choice { winner, rule: *rule.ok_or(silence)? })
    }

    #[cold]
    fn first_row<'a>(&self, rules: &'a [usize]) -> Option<&'a usize> {
        let source = |&&rule: &&usize| &self.catalog.rule(rule).source;
        rules.iter().min_by_key(|rule| (&source(rule).sheet, source(rule).row))
    }

    pub(super) fn rank(
        &self,
        search: &mut Search,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Rank> {
        let availability = self.availability(gathered.actor)?;
        let scope = self.scope(query, gathered, computed);
        let (only, is_aside) = (query.only_rules(), query.manner() == Manner::Aside);
        search.run(&self.catalog, &scope, |rule| {
            availability.block(rule).is_none()
                && !(is_aside && self.catalog.is_general(rule))
                && only.is_none_or(|only| only.contains(&self.catalog.rule(rule).name))
        })
    }

    /// Works out, once for each concept, which facts [`Self::find_mistype`] must look at.
    pub(crate) fn prepare_for_strictness(&mut self, query: &Query) {
        if query.occasion.as_ref().is_none_or(|it| !it.is_strict) {
            return;
        }
        if self.ranges.len() >= CONCEPTS_PREPARED {
            self.ranges.clear();
        }
        self.ranges.entry(query.concept.clone()).or_insert_with(|| {
            let is_always_a_number = |fact: &Name| {
                let mut families = self.layers.iter().filter_map(|it| it.kind.family(fact));
                families.any(|family| family.kind == Some(FactKind::Number))
            };
            let mut ranges = self.catalog.ranges(&query.concept);
            ranges.retain(|fact, _| !is_always_a_number(fact));
            ranges
        });
    }

    pub(crate) fn find_mistype(
        &self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Mistype> {
        query.occasion.as_ref().filter(|it| it.is_strict)?;
        let (ranges, availability) =
            (self.ranges.get(&query.concept)?, self.availability(gathered.actor)?);
        let scope = self.scope(query, gathered, computed);
        let texts = ranges.iter().filter(|(it, _)| matches!(scope.get(it), Some(Value::Text(_))));
        let suspects = texts.flat_map(|(_, rules)| rules);
        let mut available = suspects.filter(|&&rule| availability.block(rule).is_none());
        available.find_map(|&rule| self.catalog.mistype(rule, &scope))
    }

    pub(super) fn availability(&self, id: ActorId) -> Option<Availability<'_>> {
        let own = match self.actors.get(&id) {
            Some(actor) => &actor.history,
            None => (id == ActorId::NOBODY).then_some(&self.history)?,
        };
        Some(Availability::new(&self.catalog, &self.history, own, self.now()))
    }

    fn one_of<'a, T>(&mut self, choices: &'a [T]) -> Option<&'a T> {
        match u32::try_from(choices.len()) {
            Ok(count @ 2..) => choices.get(self.random.random_range(0..count) as usize),
            _ => choices.first(),
        }
    }
}
