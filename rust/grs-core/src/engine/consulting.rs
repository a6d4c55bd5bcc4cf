//! Rules that a layer uses without anyone speaking: as a test, a text or a list of effects.

use std::sync::Arc;

use smallvec::SmallVec;

use super::performance::{Drawn, LineAt};
use super::{Computed, Engine, Gathered, PerResponse, Performance, effects};
use crate::layer::Call;
use crate::{ActorId, Name, Query, Rendition, Response};

type Setting<'a> = (&'a Query, &'a Gathered, &'a Computed);

impl Engine {
    pub(crate) fn matching(&self, (query, gathered, computed): Setting) -> Vec<Name> {
        let (scope, availability) =
            (self.scope(query, gathered, computed), self.availability(gathered.actor));
        let could_fire = |place: usize| {
            availability.as_ref().is_some_and(|it| it.block(place).is_none())
                && self.catalog.matches(place, &scope)
        };
        let rules = query.only_rules().into_iter().flatten();
        rules.filter(|rule| self.catalog.place_of(rule).is_some_and(could_fire)).cloned().collect()
    }

    /// With the first line of its first group, if it has one. Nothing is used up.
    pub(crate) fn opening_of(&self, rule: &Name, actor: ActorId) -> Option<Performance> {
        let (catalog, rule) = (Arc::clone(&self.catalog), self.catalog.place_of(rule)?);
        let has_lines = |&&group: &&usize| !catalog.groups[group].definition.lines.is_empty();
        let first = catalog.rules[rule].groups.first().filter(has_lines);
        let drawn =
            first.map(|&group| Drawn { via: SmallVec::new(), spoken: LineAt { group, index: 0 } });
        Some(Performance { drawn: drawn.into_iter().collect(), catalog, rule, actor })
    }

    pub(crate) fn recite(
        &mut self,
        performance: &Performance,
        renditions: PerResponse<Rendition>,
        (query, gathered, computed): Setting,
    ) -> Option<Arc<Response>> {
        let (mut utterances, problems) =
            performance.compose(renditions, &query.concept, &self.scope(query, gathered, computed));
        problems.into_iter().for_each(|problem| self.report(problem));
        Some(utterances.pop()?.response)
    }

    pub(crate) fn effects_of(
        &mut self,
        performance: &Performance,
        (query, gathered, computed): Setting,
    ) -> Vec<Call> {
        let mut problems = Vec::new();
        let calls =
            effects::calls(performance, &self.scope(query, gathered, computed), &mut problems);
        problems.into_iter().for_each(|problem| self.report(problem));
        calls
    }
}
