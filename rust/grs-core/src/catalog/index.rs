//! Sorts rules into buckets by the concept and the speaker that they demand.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Catalog, Facts, LinkedRule, LinkedTerm};
use crate::name::supplied::{CONCEPT, WHO};
use crate::{Name, Value, template};

/// A rule for more speakers than this is filed under "anyone", which bounds the index's size.
const MOST_SPEAKER_KEYS: usize = 16;

#[derive(Default)]
pub(super) struct Index {
    by_concept: FxHashMap<Name, Bucket>,
    /// Rules that demand no particular concept.
    general: Bucket,
}

/// Each list is sorted by the rules' bounds, best first.
#[derive(Default)]
struct Bucket {
    by_speaker: FxHashMap<Name, Vec<usize>>,
    anyone: Vec<usize>,
    /// The rules that test or show each fact.
    users: FxHashMap<Name, Vec<usize>>,
}

impl Index {
    pub fn build(catalog: &Catalog) -> Self {
        let mut index = Self::default();
        let mut shown = ShownFacts { catalog, by_group: vec![None; catalog.groups.len()] };
        let mut places: Vec<usize> = (0..catalog.rules.len()).collect();
        places.sort_by_key(|&place| Reverse(catalog.rules[place].bound));
        for place in places {
            let rule = &catalog.rules[place];
            let speakers = catalog.keys(rule, &WHO).filter(|keys| keys.len() <= MOST_SPEAKER_KEYS);
            let sides = rule.terms.iter().flat_map(|term| &term.sides);
            let tested = sides.flat_map(|side| catalog.checks[side.check].condition.facts());
            let mut facts: Vec<Name> = tested.cloned().collect();
            rule.groups.iter().for_each(|&group| facts.extend_from_slice(shown.by(group)));
            match catalog.keys(rule, &CONCEPT) {
                None => index.general.add(place, speakers.as_deref(), &facts),
                Some(concepts) => {
                    for concept in concepts {
                        let bucket = index.by_concept.entry(concept.clone()).or_default();
                        bucket.add(place, speakers.as_deref(), &facts);
                    }
                }
            }
        }
        index
    }

    fn buckets(&self, concept: &Name) -> impl Iterator<Item = &Bucket> {
        self.by_concept.get(concept).into_iter().chain([&self.general])
    }

    /// Disjoint lists that hold every rule that could match.
    pub fn lists(&self, concept: &Name, who: Option<&Name>) -> impl Iterator<Item = &Vec<usize>> {
        self.buckets(concept).flat_map(move |bucket| {
            who.and_then(|who| bucket.by_speaker.get(who)).into_iter().chain([&bucket.anyone])
        })
    }
}

impl Bucket {
    fn add(&mut self, rule: usize, speakers: Option<&[&Name]>, facts: &[Name]) {
        match speakers {
            None => self.anyone.push(rule),
            Some(speakers) => {
                for &speaker in speakers {
                    self.by_speaker.entry(speaker.clone()).or_default().push(rule);
                }
            }
        }
        for fact in facts {
            self.users.entry(fact.clone()).or_default().push(rule);
        }
    }
}

/// The facts in each group's placeholders, inner groups included.
struct ShownFacts<'a> {
    catalog: &'a Catalog,
    by_group: Vec<Option<Vec<Name>>>,
}

impl ShownFacts<'_> {
    fn by(&mut self, place: usize) -> &[Name] {
        if self.by_group[place].is_none() {
            let group = &self.catalog.groups[place];
            let mut facts = FxHashSet::default();
            for (line, linked) in group.definition.lines.iter().zip(&group.lines) {
                match linked.inner_group {
                    Some(inner) => facts.extend(self.by(inner).iter().cloned()),
                    None => facts.extend(template::facts_in(&line.text)),
                }
            }
            self.by_group[place] = Some(facts.into_iter().collect());
        }
        self.by_group[place].as_deref().unwrap_or_default()
    }
}

struct OnlyConcept(Value);

impl Facts for OnlyConcept {
    fn get(&self, _: &Name) -> Option<&Value> {
        Some(&self.0)
    }
}

impl Catalog {
    /// The rules that some query with this concept could match, in order of name.
    pub(crate) fn rules_for(&self, concept: &Name) -> Vec<usize> {
        let lists =
            self.index.buckets(concept).flat_map(|b| b.by_speaker.values().chain([&b.anyone]));
        let mut places: Vec<usize> = lists.flatten().copied().collect();
        places.sort_unstable();
        places.dedup();
        places.retain(|&place| self.could_answer(place, concept));
        places
    }

    /// Who may speak each group's lines, by the group's name. `None` stands for anyone.
    pub fn speakers(&self) -> FxHashMap<&Name, BTreeSet<Option<&Name>>> {
        let mut speakers: FxHashMap<&Name, BTreeSet<_>> = FxHashMap::default();
        for rule in &self.rules {
            let named = self.keys(rule, &WHO).map(|names| names.into_iter().map(Some).collect());
            for speaker in named.unwrap_or_else(|| vec![None]) {
                let mut open = rule.groups.to_vec();
                while let Some(group) = open.pop().map(|place| &self.groups[place]) {
                    if speakers.entry(&group.definition.name).or_default().insert(speaker) {
                        open.extend(group.lines.iter().filter_map(|line| line.inner_group));
                    }
                }
            }
        }
        speakers
    }

    /// Whether a rule or line that could answer the concept needs the fact.
    pub(crate) fn uses(&self, concept: &Name, fact: &Name) -> bool {
        let users = self.index.buckets(concept).filter_map(|bucket| bucket.users.get(fact));
        users.flatten().any(|&place| self.could_answer(place, concept))
    }

    fn could_answer(&self, place: usize, concept: &Name) -> bool {
        let only_concept = OnlyConcept(Value::Text(concept.clone()));
        self.rules[place].terms.iter().filter(|term| term.required).all(|term| {
            term.sides.iter().any(|side| {
                let condition = &self.checks[side.check].condition;
                let needs_other_facts = condition.facts().any(|fact| *fact != *CONCEPT);
                needs_other_facts || condition.holds(&only_concept) != side.negated
            })
        })
    }

    /// Texts of which `fact` must be one for the rule to match, if it demands any.
    fn keys(&self, rule: &LinkedRule, fact: &Name) -> Option<Vec<&Name>> {
        let required = rule.terms.iter().filter(|term| term.required);
        required.filter_map(|term| self.term_keys(term, fact)).min_by_key(Vec::len)
    }

    fn term_keys(&self, term: &LinkedTerm, fact: &Name) -> Option<Vec<&Name>> {
        let mut keys = Vec::new();
        for side in &term.sides {
            let condition = &self.checks[side.check].condition;
            if side.negated || condition.fact != *fact {
                return None;
            }
            keys.extend(condition.required_texts()?);
        }
        keys.sort_unstable();
        keys.dedup();
        Some(keys)
    }
}
