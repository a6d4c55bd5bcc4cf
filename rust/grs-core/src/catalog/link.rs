//! Resolves names to indices, with later databases replacing earlier ones.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::index::Index;
use super::{Catalog, Check, LinkedGroup, LinkedRule, LinkedTerm, Rank, Side};
use crate::database::{Concept, Database, Group, NestingProblem, Rule, Term, nesting_problems};
use crate::name::supplied::CONCEPT;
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

/// The terms that have been linked so far.
#[derive(Default)]
struct TermCache {
    /// Term indices by database number and the term's address. This is the fast path, since most
    /// rules share their terms.
    shared: FxHashMap<(usize, *const ()), u32>,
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
        let mut catalog = Self::default();
        let (mut rules, mut groups, mut criteria) = (Vec::new(), Vec::new(), Vec::new());
        for (number, database) in databases.iter().enumerate() {
            criteria.push(catalog.add_criteria(database));
            rules.extend(database.rules.iter().map(|rule| (rule, number)));
            groups.extend(database.groups.iter().cloned());
            database.concepts.iter().for_each(|concept| catalog.add_concept(concept));
            for verb in &database.verbs {
                catalog.waiting_verbs.remove(&verb.name);
                catalog.waiting_verbs.extend(verb.waits.then(|| verb.name.clone()));
            }
            catalog.note_names(database);
            let grouped = database.actors.iter().filter(|actor| !actor.talk_group.is_empty());
            catalog.talk_groups.extend(grouped.map(|it| (it.name.clone(), it.talk_group.clone())));
            let listeners = database.actors.iter().filter(|actor| !actor.channels.is_empty());
            catalog
                .channels_by_actor
                .extend(listeners.map(|it| (it.name.clone(), it.channels.clone())));
            let defaults =
                database.facts.iter().map(|it| Some((it.name.clone(), it.default.clone()?)));
            catalog.defaults.extend(defaults.flatten());
        }

        let groups = latest(groups, |group| &group.name);
        let group_places: Places = groups.iter().map(|group| &group.name).zip(0..).collect();
        catalog.groups =
            groups.iter().map(|it| link_group(it, &group_places)).collect::<Result<_, _>>()?;
        if let Some(problem) = nesting_problems(&groups).into_iter().next() {
            return Err(problem.into());
        }
        let mut known = TermCache::default();
        catalog.rules.reserve_exact(rules.len());
        let rules = latest(rules, |(rule, _)| &rule.name);
        for &(rule, number) in &rules {
            catalog.add_rule(rule, (number, &criteria[number]), &group_places, &mut known)?;
        }
        for (number, database) in databases.iter().enumerate() {
            for conversation in &database.conversations {
                // A later database's rule of the same name replaces the conversation.
                if let Some(rule) =
                    catalog.place_of(&conversation.name).filter(|&it| rules[it].1 == number)
                {
                    catalog.add_conversation(conversation, rule)?;
                }
            }
        }
        catalog.note_mentioned_concepts();
        catalog.note_numeric_facts(databases);
        catalog.index = Index::build(&mut catalog, databases);
        Ok(catalog)
    }

    fn add_concept(&mut self, concept: &Concept) {
        let name = &concept.name;
        self.concepts.insert(name.clone(), concept.timing);
        self.channels.remove(name);
        self.channels.extend(concept.channel.clone().map(|channel| (name.clone(), channel)));
        self.counters.remove(name);
        self.counters.extend(concept.writes().next().map(|_| (name.clone(), concept.clone())));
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
        (database, criteria): (usize, &Places),
        groups: &Places,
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
            let place = match known.shared.get(&(database, address)) {
                Some(&place) => place,
                None => {
                    let sides =
                        self.sides(&rule.name, term, criteria, &mut known.checks_in_place)?;
                    let place =
                        *known.by_sides.entry(sides).or_insert_with_key(|it| self.add_term(it));
                    *known.shared.entry((database, address)).or_insert(place)
                }
            };
            if terms.iter().all(|&(earlier, _)| earlier != place) {
                terms.push((place, written_at));
            }
        }
        let score = terms.iter().map(|&(term, _)| self.terms[term as usize].best_weight).sum();
        let groups = rule.groups.iter().map(|name| find_group(&rule.name, name, groups));
        let groups: SmallVec<_> = groups.collect::<Result<_, _>>()?;
        let lasts = |&group: &usize| always_has_a_line(&self.groups[group]);
        self.rules.push(LinkedRule {
            definition: Arc::clone(rule),
            terms: terms.into(),
            bound: Rank { tier: rule.tier, score },
            is_always_available: !rule.once && rule.cooldown.is_zero() && groups.iter().all(lasts),
            groups,
            conversation: None,
        });
        Ok(())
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

    fn note_mentioned_concepts(&mut self) {
        let conditions = self.checks.iter().map(|check| &check.condition);
        let tested = conditions.filter(|c| c.fact == *CONCEPT).flat_map(|c| c.texts());
        let lines = self.groups.iter().flat_map(|group| &group.definition.lines);
        let sent = lines.filter_map(|line| Some(&line.then.as_ref()?.concept));
        for concept in tested.chain(sent) {
            self.concepts.entry(concept.clone()).or_default();
        }
    }
}

fn link_group(group: &Arc<Group>, places: &Places) -> Result<LinkedGroup, LinkError> {
    let is_nesting = group.lines.iter().any(|line| line.inner_group().is_some());
    let inner_groups = group.lines.iter().take_while(|_| is_nesting).map(|line| {
        line.inner_group().map(|name| find_group(&group.name, &name, places)).transpose()
    });
    let inner_groups = inner_groups.collect::<Result<_, _>>()?;
    Ok(LinkedGroup { definition: Arc::clone(group), inner_groups, keys: OnceLock::new() })
}

/// Whether one of the group's own lines can always play. Inner groups are not looked at.
fn always_has_a_line(group: &LinkedGroup) -> bool {
    let mut lines = group.definition.lines.iter().enumerate();
    !group.definition.one_round
        && lines.any(|(at, line)| {
            !line.once && line.resay_delay.is_zero() && group.inner_group(at).is_none()
        })
}

fn find_group(user: &Name, name: &Name, places: &Places) -> Result<usize, LinkError> {
    let unknown = || LinkError::UnknownGroup { user: user.clone(), name: name.clone() };
    places.get(name).copied().ok_or_else(unknown)
}
