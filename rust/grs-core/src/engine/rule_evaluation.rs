//! Evaluates rules that a layer uses without anyone speaking: as a test, a text or a list of
//! effects.

use std::sync::Arc;

use smallvec::SmallVec;

use super::drawn_rule::{Drawn, LineAt};
use super::firing::copies;
use super::{Computed, DrawnRule, Engine, Gathered, PerResponse, Work, effects};
use crate::catalog::Gate;
use crate::database::{Rule, Write};
use crate::layer::Call;
use crate::{
    ActorId, Block, Facts, LocalisedLine, Name, Problem, Query, Rank, Response, Value, supplied,
    template,
};

pub(crate) type QueryInputs<'a> = (&'a Query, &'a Gathered, &'a Computed);

/// The facts gathered from the host for one actor. They can be reused for any number of queries of
/// one concept.
pub struct GatheredFacts {
    pub(crate) gathered: Gathered,
    pub(crate) computed: Computed,
}

impl GatheredFacts {
    /// Returns the `randomnum` that those queries share, if any rule needs one.
    pub fn roll(&self) -> Option<&Value> {
        self.gathered.supplied(&supplied::RANDOMNUM)
    }
}

impl Engine {
    /// Whether the rule's terms hold.
    pub fn holds(
        &mut self,
        GatheredFacts { gathered, computed }: &GatheredFacts,
        query: &Query,
        rule: &Name,
    ) -> bool {
        let scope = self.scope(query, gathered, computed);
        let holds = self.catalog.place_of(rule).is_some_and(|it| self.catalog.matches(it, &scope));
        drop(scope);
        self.spend(Work::Query, 1);
        self.report_texts_in_ranges(query, gathered, computed, Some(rule));
        holds
    }

    /// Keeps the items whose rules' terms hold. `rule` gives an item's index in the catalog, and its
    /// gate. Once a range test has met text, all further items are kept, so that a closer look can
    /// report it.
    pub fn which_may_hold<'a, T: 'a>(
        &'a self,
        GatheredFacts { gathered, computed }: &'a GatheredFacts,
        query: &'a Query,
        items: impl Iterator<Item = &'a T>,
        rule: impl Fn(&T) -> (usize, Option<&Gate>),
    ) -> impl Iterator<Item = &'a T> {
        let (catalog, scope) = (&self.catalog, self.scope(query, gathered, computed));
        items.filter(move |it| {
            let (place, gate) = rule(it);
            (gate.is_none_or(|it| catalog.passes(it, &scope)) && catalog.matches(place, &scope))
                || gathered.has_met_text.get()
        })
    }

    /// Whether the rule is neither spent nor cooling down for the actor.
    pub fn is_available(&self, actor: ActorId, rule: &Name) -> bool {
        let found = self.availability(actor).zip(self.catalog.place_of(rule));
        found.is_some_and(|(availability, place)| availability.block(place).is_none())
    }

    /// Returns what keeps the actor from using the rule at this place in the catalog, if anything.
    pub fn block_at(&self, actor: ActorId, place: usize) -> Option<Block> {
        self.catalog.rules.get(place)?;
        self.availability(actor)?.block(place)
    }

    /// Describes all that decides which of a rule's lines can be drawn next. Two moments with the
    /// same description have the same lines to draw.
    pub fn describe_rounds(&self, actor: ActorId, rule: &Name) -> Option<String> {
        let (availability, place) = self.availability(actor).zip(self.catalog.place_of(rule))?;
        let (mut groups, mut next) = (self.catalog.rules[place].groups.to_vec(), 0);
        let mut description = String::new();
        while let Some(group) = groups.get(next).map(|&place| &self.catalog.groups[place]) {
            let (available, round) =
                (Vec::from_iter(availability.available_lines(group)), availability.round(group));
            for (index, key) in group.keys().iter().enumerate() {
                let marks = [
                    available.contains(&index),
                    round.is_some_and(|it| it.played.contains(key)),
                    round.is_some_and(|it| it.latest.as_ref() == Some(key)),
                ];
                description.extend(marks.map(|it| if it { '1' } else { '0' }));
                groups.extend(group.inner_group(index).filter(|inner| !groups.contains(inner)));
            }
            next += 1;
        }
        Some(description)
    }

    /// Returns the best rule and its rank. A tie goes to the first rule by name.
    pub fn best_rule(
        &mut self,
        circumstances: &GatheredFacts,
        query: &Query,
    ) -> Option<(Name, Rank)> {
        let mut search = std::mem::take(&mut self.search);
        let rank = self.rank(&mut search, query, &circumstances.gathered, &circumstances.computed);
        let best = search.winners().first().map(|&place| self.catalog.rule(place).name.clone());
        self.search = search;
        self.spend(Work::Query, 1);
        self.report_texts_in_ranges(query, &circumstances.gathered, &circumstances.computed, None);
        best.zip(rank)
    }

    /// Returns the text with its placeholders filled in.
    pub fn fill(
        &self,
        GatheredFacts { gathered, computed }: &GatheredFacts,
        query: &Query,
        text: &str,
        language: &str,
    ) -> String {
        let scope = self.scope(query, gathered, computed);
        template::fill_in(text, template::Wording::of(language), |fact| scope.get(fact)).text
    }

    /// Applies a rule's writes, and then the writes in `other` to another actor's facts.
    pub(crate) fn write_for(
        &mut self,
        rule: &Rule,
        (query, gathered, computed): QueryInputs,
        other: Option<(ActorId, &[Write])>,
    ) {
        let writes = other.map_or(&[][..], |(_, writes)| writes);
        let copies = copies(rule.writes().chain(writes), &self.scope(query, gathered, computed));
        self.write_memory(rule, gathered.actor, &copies);
        if let Some(store) = other.and_then(|(other, _)| self.actor_store(other)) {
            writes.iter().for_each(|write| self.apply(&rule.name, write, store, &copies));
        }
    }

    pub(crate) fn matching(
        &mut self,
        asked @ (query, gathered, computed): QueryInputs,
    ) -> Vec<Name> {
        let matching = self.find_matching(asked);
        self.spend(Work::Query, query.only_rules().map_or(0, <[_]>::len));
        self.report_texts_in_ranges(query, gathered, computed, None);
        matching
    }

    fn find_matching(&self, (query, gathered, computed): QueryInputs) -> Vec<Name> {
        let (scope, availability) =
            (self.scope(query, gathered, computed), self.availability(gathered.actor));
        let could_fire = |place: usize| {
            availability.as_ref().is_some_and(|it| it.block(place).is_none())
                && self.catalog.matches(place, &scope)
        };
        let rules = query.only_rules().into_iter().flatten();
        rules.filter(|rule| self.catalog.place_of(rule).is_some_and(could_fire)).cloned().collect()
    }

    /// Returns the rule with the first line of its first group, if it has one. Nothing is used up.
    pub(crate) fn with_first_line(&self, rule: &Name, actor: ActorId) -> Option<DrawnRule> {
        let (catalog, rule) = (Arc::clone(&self.catalog), self.catalog.place_of(rule)?);
        let has_lines = |&&group: &&usize| !catalog.groups[group].definition.lines.is_empty();
        let first = catalog.rules[rule].groups.first().filter(has_lines);
        let drawn =
            first.map(|&group| Drawn { via: SmallVec::new(), spoken: LineAt { group, index: 0 } });
        Some(DrawnRule {
            drawn: drawn.into_iter().collect(),
            catalog,
            rule,
            actor,
            used_up: Vec::new(),
        })
    }

    pub(crate) fn render_line(
        &mut self,
        drawn_rule: &DrawnRule,
        localised_lines: PerResponse<LocalisedLine>,
        (query, gathered, computed): QueryInputs,
    ) -> Option<Arc<Response>> {
        let (mut utterances, problems) = drawn_rule.compose(
            localised_lines,
            &query.concept,
            &self.scope(query, gathered, computed),
        );
        problems.into_iter().for_each(|problem| self.report(problem));
        Some(utterances.pop()?.response)
    }

    /// Returns the effects with their facts filled in, and a problem for each effect that lacks a
    /// fact.
    pub(crate) fn effects_of(
        &self,
        drawn_rule: &DrawnRule,
        (query, gathered, computed): QueryInputs,
    ) -> (Vec<Call>, Vec<Problem>) {
        let (scope, mut problems) = (self.scope(query, gathered, computed), Vec::new());
        (effects::calls(drawn_rule, &scope, &mut problems), problems)
    }
}
