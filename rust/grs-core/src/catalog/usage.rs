//! Which facts a query of each concept needs.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::other_actors::OtherFact;
use super::segments::Segment;
use super::{Catalog, FactId};
use crate::Name;
use crate::database::{Write, story};
use crate::name::supplied::{CONCEPT, FROM_DISTANCE, RANDOMNUM, SPEAKERS_NEARBY};

pub(super) struct Usage {
    /// The facts that the concept's rules and lines test, show or copy.
    facts: IndexSet<Name, FxBuildHasher>,
    others: Vec<OtherFact>,
    needs: Needs,
}

/// The facts that GRS works out only if a query's rules use them.
#[derive(Clone, Copy)]
pub(crate) struct Needs {
    pub roll: bool,
    pub speakers_nearby: bool,
    pub from_distance: bool,
    pub other_actors: bool,
}

impl Catalog {
    /// Returns the facts that the rules test, show or copy, each once.
    pub(super) fn facts_of(&self, rules: impl Iterator<Item = usize>) -> FxHashSet<FactId> {
        let mut facts = FxHashSet::default();
        for place in rules {
            let rule = &self.rules[place];
            self.terms_of(rule).for_each(|(term, _)| facts.extend(&term.facts));
            rule.groups.iter().for_each(|&group| facts.extend(&self.groups[group].shown));
            let of_cast =
                self.conversation(place).into_iter().flat_map(|it| self.facts_of_cast(it));
            let taken = rule.definition.facts_taken().chain(of_cast);
            facts.extend(taken.filter_map(|fact| self.fact_id(fact)));
        }
        facts
    }

    pub(super) fn work_out_usage(&self, concept: &Name) -> Usage {
        let mut ids = self.facts_of(self.general_rules_for(concept));
        self.buckets(concept).iter().for_each(|bucket| ids.extend(&bucket.facts));
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        let mut facts =
            IndexSet::from_iter(ids.iter().map(|it| self.symbols.facts[it.index()].clone()));
        let writes = self.counter(concept).into_iter().flat_map(|it| it.writes());
        facts.extend(writes.flat_map(Write::sources).cloned());
        let mut others = Vec::from_iter(facts.iter().filter_map(|fact| self.other_fact(fact)));
        // Reading `attacker.health` needs the fact `attacker` too.
        facts.extend(others.iter().map(|it| it.owner.clone()));
        others.retain(|it| !it.is_by_name || story::is_of_talks(concept));
        let needs = Needs {
            roll: facts.contains(&*RANDOMNUM),
            speakers_nearby: facts.contains(&*SPEAKERS_NEARBY),
            from_distance: facts.contains(&*FROM_DISTANCE),
            other_actors: !others.is_empty(),
        };
        Usage { facts, others, needs }
    }

    /// Returns the other actors' facts that a query of this concept needs.
    pub(crate) fn other_facts_used(&self, concept: &Name) -> &[OtherFact] {
        &self.usage(concept).others
    }

    /// Whether a rule or line that could answer the concept needs the fact.
    pub(crate) fn uses(&self, concept: &Name, fact: &Name) -> bool {
        self.usage(concept).facts.contains(fact)
    }

    /// Returns every fact for which [`Self::uses`] holds with this concept.
    pub(crate) fn facts_used(&self, concept: &Name) -> &IndexSet<Name, FxBuildHasher> {
        &self.usage(concept).facts
    }

    #[inline]
    pub(crate) fn needs(&self, concept: &Name) -> Needs {
        self.usage(concept).needs
    }

    fn facts_in<'a>(&'a self, segment: &'a Segment) -> &'a FxHashSet<FactId> {
        segment.summaries.facts.get_or_init(|| {
            let mut facts = self.facts_of(self.rules_in(segment));
            self.groups_in(segment).for_each(|group| facts.extend(&group.shown));
            let counters = segment.concepts.iter().filter_map(|it| self.counter(it));
            let copied = counters.flat_map(|it| it.writes()).flat_map(Write::sources);
            facts.extend(copied.filter_map(|fact| self.fact_id(fact)));
            facts
        })
    }

    /// Whether any loaded rule, line or concept needs the fact.
    pub(crate) fn is_used(&self, fact: &Name) -> bool {
        let sets = || self.segments.values().map(|segment| self.facts_in(segment));
        let is_owner_of = |id: &FactId| {
            self.other_fact(&self.symbols.facts[id.index()]).is_some_and(|it| it.owner == *fact)
        };
        *fact == *CONCEPT
            || self.fact_id(fact).is_some_and(|id| sets().any(|it| it.contains(&id)))
            || (self.may_name_an_actor(fact) && sets().flatten().any(is_owner_of))
    }
}
