//! Finds range tests on facts that hold text, which can never pass.

use super::{Computed, Engine, Gathered};
use crate::database::FactKind;
use crate::layer::Mistype;
use crate::{Facts, Name, Problem, Query, Value};

/// The most concepts whose ranges are cached. It bounds the memory of a game that makes up a
/// concept for each query.
const CONCEPTS_PREPARED: usize = 256;

impl Engine {
    /// Works out, once for each concept, which facts its rules test for a range.
    fn prepare_ranges(&mut self, concept: &Name) {
        if self.ranges.len() >= CONCEPTS_PREPARED {
            self.ranges.clear();
        }
        self.ranges.entry(concept.clone()).or_insert_with(|| {
            // A mind has a numeric fact for each tag, and every reaction would look them all up.
            let is_always_a_number = |fact: &Name| {
                let mut families = self.layers.iter().filter_map(|it| it.kind.family(fact));
                families.any(|family| {
                    family.kind == Some(FactKind::Number) && family.name.ends_with('.')
                })
            };
            let mut ranges = self.catalog.ranges(concept);
            ranges.retain(|fact, _| !is_always_a_number(fact));
            ranges
        });
    }

    /// Caches what a strict query needs. Call it before [`Self::find_mistype`].
    pub(crate) fn prepare_for_strictness(&mut self, query: &Query) {
        if query.options.as_ref().is_some_and(|it| it.is_strict) {
            self.prepare_ranges(&query.concept);
        }
    }

    /// Returns the available rules that test a range of a fact which holds text.
    fn rules_with_text_in_range<'a>(
        &'a self,
        query: &Query,
        gathered: &'a Gathered,
        facts: &'a impl Facts,
    ) -> impl Iterator<Item = usize> {
        let ranges = self.ranges.get(&query.concept).into_iter().flatten();
        let texts = ranges.filter(|(fact, _)| matches!(facts.get(fact), Some(Value::Text(_))));
        let availability = self.availability(gathered.actor);
        let rules = texts.flat_map(|(_, rules)| rules).copied();
        rules.filter(move |&rule| availability.as_ref().is_some_and(|it| it.block(rule).is_none()))
    }

    pub(crate) fn find_mistype(
        &self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
    ) -> Option<Mistype> {
        query.options.as_ref().filter(|it| it.is_strict)?;
        let scope = self.scope(query, gathered, computed);
        self.rules_with_text_in_range(query, gathered, &scope)
            .find_map(|rule| self.catalog.mistype(rule, &scope))
    }

    /// Reports the range tests that met text. Call it after rules have been tested. If a single
    /// rule was tested, pass it as `only`.
    #[inline]
    pub(super) fn report_texts_in_ranges(
        &mut self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
        only: Option<&Name>,
    ) {
        if gathered.has_met_text.take() {
            self.report_rules_with_text_in_range(
                query,
                gathered,
                computed,
                only.map(std::slice::from_ref).or(query.only_rules()),
            );
        }
    }

    #[cold]
    fn report_rules_with_text_in_range(
        &mut self,
        query: &Query,
        gathered: &Gathered,
        computed: &Computed,
        only: Option<&[Name]>,
    ) {
        self.prepare_ranges(&query.concept);
        let (scope, mut problems) = (self.scope(query, gathered, computed), Vec::new());
        for place in self.rules_with_text_in_range(query, gathered, &scope) {
            let rule = &self.catalog.rule(place).name;
            if only.is_none_or(|only| only.contains(rule)) {
                let facts = self.catalog.texts_in_ranges(place, &scope).into_iter();
                problems.extend(
                    facts.map(|fact| Problem::TextInRange {
                        rule: rule.clone(),
                        fact: fact.clone(),
                    }),
                );
            }
        }
        drop(scope);
        problems.into_iter().for_each(|problem| self.report(problem));
    }
}
