//! Resolves names to places, with later databases replacing earlier ones.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::Index;
use super::line_key::line_keys;
use super::{Catalog, Check, LinkedGroup, LinkedLine, LinkedRule, LinkedTerm, Rank, Side};
use crate::database::{Database, Group, NestingProblem, Rule, Term, nesting_problems};
use crate::name::supplied::CONCEPT;
use crate::{Name, Score, fold, limits};

/// The importer reports these by cell. Here they can only come from a damaged database.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LinkError {
    #[error("`{user}` uses the criterion `{name}`, which the database lacks")]
    UnknownCriterion { user: Name, name: Name },
    #[error("`{user}` uses the group `{name}`, which the database lacks")]
    UnknownGroup { user: Name, name: Name },
    #[error("the rule `{0}` has more than {limit} terms", limit = limits::TERMS_PER_RULE)]
    TooManyTerms(Name),
    #[error(transparent)]
    Nesting(#[from] NestingProblem),
}

type Places<'a> = FxHashMap<&'a Name, usize>;

impl Catalog {
    pub fn link(databases: &[&Database]) -> Result<Self, LinkError> {
        let mut catalog = Self::default();
        let mut rules = BTreeMap::new();
        let mut groups = BTreeMap::new();
        let mut criteria = Vec::new();
        for (number, database) in databases.iter().enumerate() {
            criteria.push(catalog.add_criteria(database));
            rules.extend(database.rules.iter().map(|rule| (&rule.name, (rule, number))));
            groups.extend(database.groups.iter().map(|group| (&group.name, group)));
            catalog.concepts.extend(database.concepts.iter().map(|c| (c.name.clone(), c.timing)));
            let defaults =
                database.facts.iter().map(|it| Some((it.name.clone(), it.default.clone()?)));
            catalog.defaults.extend(defaults.flatten());
        }

        let groups: Vec<Arc<Group>> = groups.into_values().cloned().collect();
        if let Some(problem) = nesting_problems(&groups).into_iter().next() {
            return Err(problem.into());
        }
        let group_places: Places = groups.iter().map(|group| &group.name).zip(0..).collect();
        for group in &groups {
            catalog.groups.push(link_group(group, &group_places)?);
        }
        let mut in_place = FxHashMap::default();
        for (rule, number) in rules.into_values() {
            catalog.add_rule(rule, &criteria[number], &group_places, &mut in_place)?;
        }
        catalog.note_mentioned_concepts();
        catalog.index = Index::build(&catalog);
        Ok(catalog)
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
        groups: &Places,
        in_place: &mut FxHashMap<String, usize>,
    ) -> Result<(), LinkError> {
        if rule.terms.len() > limits::TERMS_PER_RULE {
            return Err(LinkError::TooManyTerms(rule.name.clone()));
        }
        let mut terms: Vec<LinkedTerm> = Vec::with_capacity(rule.terms.len());
        for (term, written_at) in rule.terms.iter().zip(0..) {
            let sides = self.link_term(&rule.name, term, criteria, in_place)?;
            if terms.iter().all(|earlier| earlier.sides != sides) {
                let required = sides.iter().any(|side| !self.checks[side.check].optional);
                terms.push(LinkedTerm { sides, required, written_at });
            }
        }
        let score = terms.iter().map(|term| self.best_weight(term)).sum();
        let groups = rule.groups.iter().map(|name| find_group(&rule.name, name, groups));
        self.rules.push(LinkedRule {
            definition: Arc::clone(rule),
            terms: terms.into(),
            groups: groups.collect::<Result<_, _>>()?,
            bound: Rank { tier: rule.tier, score },
        });
        Ok(())
    }

    /// Sorted, so that `A|B` and `B|A` are one term.
    fn link_term(
        &mut self,
        rule: &Name,
        term: &Term,
        criteria: &Places,
        in_place: &mut FxHashMap<String, usize>,
    ) -> Result<Box<[Side]>, LinkError> {
        let mut sides = Vec::with_capacity(1);
        match term {
            Term::InPlace(condition) => {
                let check = *in_place.entry(fold(&condition.to_string())).or_insert_with(|| {
                    let condition = condition.clone();
                    self.checks.push(Check { condition, weight: Score::ONE, optional: false });
                    self.checks.len() - 1
                });
                sides.push(Side { check, negated: false });
            }
            Term::Named(references) => {
                for reference in references {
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
        Ok(sides.into())
    }

    fn best_weight(&self, term: &LinkedTerm) -> Score {
        let weights = term.sides.iter().map(|side| self.checks[side.check].weight);
        let failing = (!term.required).then_some(Score::ZERO);
        weights.chain(failing).max().unwrap_or_default()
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
    let lines = group.lines.iter().zip(line_keys(group)).map(|(line, key)| {
        let inner = line.inner_group().map(|name| find_group(&group.name, &name, places));
        Ok(LinkedLine { key, inner_group: inner.transpose()? })
    });
    Ok(LinkedGroup {
        definition: Arc::clone(group),
        lines: lines.collect::<Result<_, LinkError>>()?,
    })
}

fn find_group(user: &Name, name: &Name, places: &Places) -> Result<usize, LinkError> {
    let unknown = || LinkError::UnknownGroup { user: user.clone(), name: name.clone() };
    places.get(name).copied().ok_or_else(unknown)
}
