//! Resolves names to indices, with later databases replacing earlier ones.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::segments::{Segment, Traits};
use super::{Catalog, Check, FactId, LinkedGroup, LinkedRule, LinkedTerm, Rank, SegmentId, Side};
use crate::database::conversation::owners_and_fields;
use crate::database::story::Node;
use crate::database::{
    Database, FactKind, Group, NestingProblem, Rule, Term, Write, nesting_problems,
};
use crate::name::supplied::FROM;
use crate::{Name, Score, fold, limits};

/// Why databases cannot be linked. The importer reports these mistakes by cell, so here they can
/// only come from a damaged database.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("`{user}` uses the criterion `{name}`, which the database lacks")]
    UnknownCriterion { user: Name, name: Name },
    #[error("`{user}` uses the group `{name}`, which the database lacks")]
    UnknownGroup { user: Name, name: Name },
    #[error("the rule `{0}` has more than {limit} terms", limit = limits::TERMS_PER_RULE)]
    TooManyTerms(Name),
    #[error(
        "the conversation `{0}` has lost some of its rows. Does another database have a group of that name?"
    )]
    BrokenConversation(Name),
    #[error(transparent)]
    Nesting(#[from] NestingProblem),
}

type Places<'a> = FxHashMap<&'a Name, usize>;
type Sides = SmallVec<[Side; 1]>;

/// The terms of one database that have been linked so far.
#[derive(Default)]
struct TermCache {
    /// Term indices by the term's address. This is the fast path, since most rules share their
    /// terms.
    shared: FxHashMap<*const (), u32>,
    by_sides: FxHashMap<Sides, u32>,
    checks_in_place: FxHashMap<String, usize>,
}

/// Sorts the items by name, and keeps only the last of several with one name.
fn latest<T>(mut items: Vec<T>, name: impl Fn(&T) -> &Name) -> Vec<T> {
    items.sort_by(|a, b| name(a).cmp(name(b)));
    items.reverse();
    items.dedup_by(|a, b| name(a) == name(b));
    items.reverse();
    items
}

impl Catalog {
    pub fn link(databases: &[&Database]) -> Result<Self, LinkError> {
        Self::link_as(&Vec::from_iter((0..).map(SegmentId).zip(databases.iter().copied())))
    }

    pub(crate) fn link_as(databases: &[(SegmentId, &Database)]) -> Result<Self, LinkError> {
        let mut catalog = Self::default();
        catalog.add(databases)?;
        Ok(catalog)
    }

    /// Links further databases. It leaves the rules that were there before as they are, even those
    /// that are now replaced.
    pub(super) fn add(&mut self, databases: &[(SegmentId, &Database)]) -> Result<(), LinkError> {
        // A name means what the last database says, so all names are placed before any is used.
        let (first_group, mut groups, mut rules) = (self.groups.len(), Vec::new(), Vec::new());
        let mut next_rule = self.rules.len();
        for &(id, database) in databases {
            let own_rules = latest(Vec::from_iter(&database.rules), |rule| &rule.name);
            let start = first_group + groups.len();
            groups.extend(database.groups.iter().cloned());
            let segment = Segment {
                rules: next_rule..next_rule + own_rules.len(),
                groups: start..first_group + groups.len(),
                ..Segment::default()
            };
            let names = own_rules.iter().map(|rule| rule.name.clone());
            self.rule_places.add(id, names.zip(next_rule as u32..));
            let names = database.groups.iter().map(|group| group.name.clone());
            self.group_places.add(id, names.zip(start as u32..));
            self.declared.add(id, database);
            next_rule = segment.rules.end;
            self.segments.insert(id, segment);
            rules.push(own_rules);
        }
        self.add_groups(groups)?;
        self.rules.reserve(next_rule - self.rules.len());
        for (&(id, database), rules) in databases.iter().zip(rules) {
            self.add_rules(id, database, &rules)?;
        }
        self.note_shown_facts(first_group);
        for &(id, database) in databases {
            self.finish_segment(id, database)?;
        }
        self.note_traits();
        databases.iter().for_each(|&(id, database)| self.add_buckets(id, database));
        Ok(())
    }

    fn add_groups(&mut self, mut groups: Vec<Arc<Group>>) -> Result<(), LinkError> {
        let first = self.groups.len();
        self.groups.reserve(groups.len());
        for group in &groups {
            self.groups.push(self.link_group(group)?);
        }
        let inner = self.groups[first..].iter().flat_map(|it| it.inner_groups.iter().flatten());
        let inner = Vec::from_iter(inner.copied());
        inner.iter().for_each(|&place| self.groups[place].is_tied = true);
        let mut places = first..;
        groups.retain(|it| !inner.is_empty() && self.group_place(&it.name) == places.next());
        let problems = nesting_problems(&latest(groups, |group| &group.name));
        problems.into_iter().next().map_or(Ok(()), |problem| Err(problem.into()))
    }

    fn link_group(&self, group: &Arc<Group>) -> Result<LinkedGroup, LinkError> {
        let is_nesting = group.lines.iter().any(|line| line.inner_group().is_some());
        let inner_groups = group.lines.iter().take_while(|_| is_nesting).map(|line| {
            line.inner_group().map(|name| self.find_group(&group.name, &name)).transpose()
        });
        Ok(LinkedGroup {
            definition: Arc::clone(group),
            inner_groups: inner_groups.collect::<Result<_, _>>()?,
            shown: Box::default(),
            is_tied: is_nesting,
            keys: OnceLock::new(),
        })
    }

    fn group_place(&self, name: &Name) -> Option<usize> {
        self.group_places.get(name).map(|&place| place as usize)
    }

    fn find_group(&self, user: &Name, name: &Name) -> Result<usize, LinkError> {
        let unknown = || LinkError::UnknownGroup { user: user.clone(), name: name.clone() };
        self.group_place(name).ok_or_else(unknown)
    }

    /// Points a rule at the groups that have the names it lists.
    pub(super) fn find_groups(&mut self, place: usize) -> Result<(), LinkError> {
        let rule = self.rule(place);
        let groups = rule.groups.iter().map(|name| self.find_group(&rule.name, name));
        let groups: SmallVec<_> = groups.collect::<Result<_, _>>()?;
        let lasts = |&group: &usize| always_has_a_line(&self.groups[group]);
        self.rules[place].is_always_available =
            !rule.once && rule.cooldown.is_zero() && groups.iter().all(lasts);
        self.rules[place].groups = groups;
        Ok(())
    }

    /// Notes the facts in the placeholders and effects of the groups from `first` on.
    fn note_shown_facts(&mut self, first: usize) {
        let Self { groups, symbols, .. } = self;
        for group in &mut groups[first..] {
            let facts = group.definition.lines.iter().flat_map(|line| line.facts_taken());
            group.shown = facts.map(|it| symbols.add_fact(&it)).collect();
        }
        let outer = (first..groups.len()).filter(|&it| !groups[it].inner_groups.is_empty());
        let outer = Vec::from_iter(outer);
        // Each round carries the inner groups' facts up one more level.
        for &place in outer.iter().cycle().take(outer.len() * limits::GROUP_DEPTH) {
            let all = groups[place].inner_groups.iter().flatten().chain([&place]);
            let shown = BTreeSet::from_iter(all.flat_map(|&it| &groups[it].shown).copied());
            groups[place].shown = shown.into_iter().collect();
        }
    }

    fn add_rules(
        &mut self,
        id: SegmentId,
        database: &Database,
        rules: &[&Arc<Rule>],
    ) -> Result<(), LinkError> {
        let (first_check, first_term) = (self.checks.len(), self.terms.len());
        let (criteria, mut known) = (self.add_criteria(database), TermCache::default());
        rules.iter().try_for_each(|rule| self.add_rule(rule, &criteria, &mut known))?;
        let ranges = self.checks[first_check..].iter().filter(|it| it.condition.is_range());
        let tested = ranges.flat_map(|check| check.condition.facts());
        self.declared.tested_for_range.add(id, tested.map(|fact| (fact.clone(), true)));
        let segment = self.segments.entry(id).or_default();
        segment.checks = first_check..self.checks.len();
        segment.terms = first_term..self.terms.len();
        Ok(())
    }

    /// Links a database's conversations, and notes the facts and features that it uses.
    fn finish_segment(&mut self, id: SegmentId, database: &Database) -> Result<(), LinkError> {
        let first = self.conversations.len();
        for conversation in &database.conversations {
            for name in conversation.hidden_rules().chain([&conversation.name]) {
                let own = self.rule_places.stack(name).iter().filter(|it| it.0 == id);
                own.for_each(|it| self.rules[it.1 as usize].is_tied = true);
            }
            // A later database's rule of the same name replaces the conversation.
            let last = self.rule_places.stack(&conversation.name).last();
            if let Some(&(_, rule)) = last.filter(|it| it.0 == id) {
                self.add_conversation(conversation, rule as usize)?;
            }
        }
        let conversations = first..self.conversations.len();
        let Some(segment) = self.segments.get(&id) else { return Ok(()) };
        let rules = self.rules[segment.rules.clone()].iter();
        let of_casts = self.conversations[first..].iter().flat_map(|it| self.facts_of_cast(it));
        let copied = database.concepts.iter().flat_map(|it| it.writes()).flat_map(Write::sources);
        let taken = rules.flat_map(|it| it.definition.facts_taken()).chain(of_casts).chain(copied);
        let taken = Vec::from_iter(taken.cloned());
        let mut facts = BTreeSet::from_iter(taken.iter().map(|it| self.symbols.add_fact(it)));
        self.terms[segment.terms.clone()].iter().for_each(|term| facts.extend(&term.facts));
        self.groups[segment.groups.clone()].iter().for_each(|group| facts.extend(&group.shown));
        let traits = self.traits_of(database, &facts, !conversations.is_empty());

        let segment = self.segments.entry(id).or_default();
        let openings = database.story.dialogs.iter().filter_map(|it| it.nodes.first());
        segment.openings = openings.flat_map(Node::speeches).map(|it| it.rule.clone()).collect();
        (segment.conversations, segment.traits) = (conversations, traits);
        Ok(())
    }

    fn traits_of(
        &self,
        database: &Database,
        facts: &BTreeSet<FactId>,
        has_conversations: bool,
    ) -> Traits {
        let lines = || database.groups.iter().flat_map(|group| &group.lines);
        let mut owners =
            facts.iter().flat_map(|it| owners_and_fields(&self.symbols.facts[it.index()]));
        Traits {
            has_audio: lines().any(|line| !line.audio.is_empty()),
            has_channels: database.concepts.iter().any(|it| it.channel.is_some()),
            has_conversations,
            has_counters: database.concepts.iter().any(|it| it.writes().next().is_some()),
            has_waiting_verbs: database.verbs.iter().any(|verb| verb.waits),
            tells_namesakes_apart: has_conversations
                || database.facts.iter().any(|it| it.kind == Some(FactKind::Actor))
                || owners.any(|(owner, _)| owner == *FROM)
                || lines().flat_map(|it| &it.then).any(|then| then.facts_taken().next().is_some()),
        }
    }

    /// Criteria are private to their database, so a mod's `IsClose` leaves the game's alone.
    fn add_criteria<'a>(&mut self, database: &'a Database) -> Places<'a> {
        let first = self.checks.len();
        self.checks.extend(database.criteria.iter().map(|criterion| Check {
            condition: criterion.condition.clone(),
            weight: criterion.weight,
            optional: criterion.optional,
        }));
        database.criteria.iter().map(|criterion| &criterion.name).zip(first..).collect()
    }

    fn add_rule(
        &mut self,
        rule: &Arc<Rule>,
        criteria: &Places,
        known: &mut TermCache,
    ) -> Result<(), LinkError> {
        if rule.terms.len() > limits::TERMS_PER_RULE {
            return Err(LinkError::TooManyTerms(rule.name.clone()));
        }
        let mut terms: Vec<(u32, u16)> = Vec::with_capacity(rule.terms.len());
        for (term, written_at) in rule.terms.iter().zip(0..) {
            let address = match term {
                Term::Named(references) => Arc::as_ptr(references).cast(),
                Term::InPlace(condition) => Arc::as_ptr(condition).cast(),
            };
            let place = match known.shared.get(&address) {
                Some(&place) => place,
                None => {
                    let sides =
                        self.sides(&rule.name, term, criteria, &mut known.checks_in_place)?;
                    let place =
                        *known.by_sides.entry(sides).or_insert_with_key(|it| self.add_term(it));
                    *known.shared.entry(address).or_insert(place)
                }
            };
            if terms.iter().all(|&(earlier, _)| earlier != place) {
                terms.push((place, written_at));
            }
        }
        let score = terms.iter().map(|&(term, _)| self.terms[term as usize].best_weight).sum();
        let place = self.rules.len();
        self.rules.push(LinkedRule {
            definition: Arc::clone(rule),
            terms: terms.into(),
            groups: SmallVec::new(),
            bound: Rank { tier: rule.tier, score },
            is_always_available: false,
            is_replaced: self.place_of(&rule.name) != Some(place),
            is_tied: false,
            conversation: None,
        });
        self.find_groups(place)
    }

    /// Returns the alternatives of a term. They are sorted, so that `A|B` and `B|A` are one term.
    fn sides(
        &mut self,
        rule: &Name,
        term: &Term,
        criteria: &Places,
        in_place: &mut FxHashMap<String, usize>,
    ) -> Result<Sides, LinkError> {
        let mut sides = Sides::new();
        match term {
            Term::InPlace(condition) => {
                let check = *in_place.entry(fold(&condition.to_string())).or_insert_with(|| {
                    let condition = Arc::clone(condition);
                    self.checks.push(Check { condition, weight: Score::ONE, optional: false });
                    self.checks.len() - 1
                });
                sides.push(Side { check, negated: false });
            }
            Term::Named(references) => {
                for reference in references.iter() {
                    let name = &reference.criterion;
                    let check = *criteria.get(name).ok_or_else(|| LinkError::UnknownCriterion {
                        user: rule.clone(),
                        name: name.clone(),
                    })?;
                    sides.push(Side { check, negated: reference.negated });
                }
            }
        }
        sides.sort_unstable();
        sides.dedup();
        Ok(sides)
    }

    fn add_term(&mut self, sides: &Sides) -> u32 {
        let checks = || sides.iter().map(|side| &self.checks[side.check]);
        let required = checks().any(|check| !check.optional);
        let weights =
            || checks().map(|check| check.weight).chain((!required).then_some(Score::ZERO));
        let best_weight = weights().max().unwrap_or_default();
        let facts = checks().flat_map(|check| check.condition.facts());
        let facts = facts.map(|fact| self.symbols.add_fact(fact)).collect();
        let spans = checks().zip(sides).try_fold(SmallVec::new(), |mut spans, (check, side)| {
            spans.extend(self.symbols.spans(&check.condition, side.negated)?);
            Some(spans)
        });
        let is_constant = weights().all(|weight| weight == best_weight);
        let sides = sides.clone();
        self.terms.push(LinkedTerm { sides, required, best_weight, is_constant, spans, facts });
        self.terms.len() as u32 - 1
    }
}

/// Whether one of the group's own lines can always play. Inner groups are not looked at.
fn always_has_a_line(group: &LinkedGroup) -> bool {
    let mut lines = group.definition.lines.iter().enumerate();
    !group.definition.one_round
        && lines.any(|(at, line)| {
            !line.once && line.resay_delay.is_zero() && group.inner_group(at).is_none()
        })
}
