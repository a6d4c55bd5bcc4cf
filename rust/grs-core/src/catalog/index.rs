//! Sorts each database's rules into buckets, by the concept that they demand.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::keys::{FactId, Key, holds_for};
use super::segments::Summaries;
use super::tree::{Forest, NodeId};
use super::tree_builder::TreeBuilder;
use super::usage::Usage;
use super::{Catalog, LinkedRule, LinkedTerm, SegmentId};
use crate::database::Database;
use crate::name::supplied::CONCEPT;
use crate::{Name, Value};

#[derive(Default)]
pub(super) struct Index {
    pub forest: Forest,
    /// Each concept's trees, indexed by the concept's position in `Symbols::texts`.
    roots: Vec<Roots>,
    general_roots: Roots,
    /// Every concept that the data mentions.
    concepts: FxHashMap<Name, Buckets>,
    /// The general rules, which are those that demand no particular concept. The usage here is that
    /// of any concept that the data does not mention.
    general: Buckets,
    /// The concepts whose usage has been worked out.
    with_usage: Mutex<Vec<Name>>,
}

type Roots = SmallVec<[NodeId; 4]>;

#[derive(Default)]
struct Buckets {
    /// A bucket for each database, in the order of the databases.
    all: Vec<Bucket>,
    usage: OnceLock<Usage>,
}

pub(super) struct Bucket {
    segment: SegmentId,
    root: NodeId,
    /// The rules, with those that a later database replaces. The tree has none of those.
    rules: Vec<usize>,
    /// The facts that the tree's rules test or show.
    pub facts: Vec<FactId>,
}

impl Index {
    /// Returns the concept's trees and the general trees. Together they hold each rule that could
    /// match, once.
    #[inline]
    pub fn roots(&self, concept: Key) -> [&[NodeId]; 2] {
        [self.roots.get(concept.text_place()).map_or(&[], |it| it), &self.general_roots]
    }

    fn forget_usages(&mut self) {
        self.general.usage.take();
        for concept in self.with_usage.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..) {
            self.concepts.get_mut(&concept).and_then(|it| it.usage.take());
        }
    }
}

impl Catalog {
    /// Files the rules of a segment that has just been linked.
    pub(super) fn add_buckets(&mut self, id: SegmentId, database: &Database) {
        let Some(segment) = self.segments.get(&id) else { return };
        let conditions = self.checks[segment.checks.clone()].iter().map(|check| &check.condition);
        let tested = conditions.filter(|it| it.fact == *CONCEPT).flat_map(|it| it.texts());
        let lines = database.groups.iter().flat_map(|group| &group.lines);
        let sent = lines.filter_map(|line| Some(&line.then.as_ref()?.concept));
        let mentioned = database.concepts.iter().map(|it| &it.name).chain(tested).chain(sent);
        let mut filed: IndexMap<Option<Name>, Vec<usize>, FxBuildHasher> =
            mentioned.map(|concept| (Some(concept.clone()), Vec::new())).collect();
        for place in segment.rules.clone() {
            self.concepts_of(place, |concept| filed.entry(concept).or_default().push(place));
        }
        if let Some(segment) = self.segments.get_mut(&id) {
            segment.concepts = filed.keys().flatten().cloned().collect();
        }
        self.put_buckets(id, filed.into_iter().collect());
    }

    /// Calls `visit` with each concept that a rule is filed under, or with `None` for a general rule.
    fn concepts_of(&self, place: usize, mut visit: impl FnMut(Option<Name>)) {
        let Some(concepts) = self.texts_demanded(&self.rules[place], &CONCEPT) else {
            return visit(None);
        };
        let answered = concepts.into_iter().filter(|it| self.could_answer(place, it));
        answered.for_each(|concept| visit(Some(concept.clone())));
    }

    /// Builds the trees that hold these rules again.
    pub(super) fn file_again(&mut self, rules: &BTreeSet<usize>) {
        let mut outdated: BTreeMap<SegmentId, BTreeSet<Option<Name>>> = BTreeMap::new();
        for (&id, segment) in self.segments.iter().take_while(|_| !rules.is_empty()) {
            for &place in rules.range(segment.rules.clone()) {
                self.concepts_of(place, |it| _ = outdated.entry(id).or_default().insert(it));
            }
        }
        for (id, concepts) in outdated {
            let filed = Vec::from_iter(concepts.into_iter().filter_map(|concept| {
                let rules = self.take_bucket(id, concept.as_ref())?.rules;
                Some((concept, rules))
            }));
            self.waste += filed.iter().map(|it| it.1.len()).sum::<usize>() / 4;
            self.put_buckets(id, filed);
        }
    }

    fn put_buckets(&mut self, id: SegmentId, filed: Vec<(Option<Name>, Vec<usize>)>) {
        let Some(segment) = self.segments.get_mut(&id) else { return };
        segment.summaries = Summaries::default();
        let terms = segment.terms.clone();
        let keys = filed.iter().map(|it| Some(self.symbols.add_text(it.0.as_ref()?)));
        let keys = Vec::from_iter(keys);
        let mut index = std::mem::take(&mut self.index);
        index.forget_usages();
        index.roots.resize(self.symbols.texts.len(), Roots::new());
        let mut builder = TreeBuilder::new(self, terms, &mut index.forest);
        for ((concept, rules), key) in filed.into_iter().zip(keys) {
            let mut current = rules.clone();
            current.retain(|&place| !self.rules[place].is_replaced);
            current.sort_by_key(|&place| Reverse(self.rules[place].bound));
            let root = builder.build_tree(&current, key);
            let facts = self.facts_of(current.into_iter()).into_iter().collect();
            let (buckets, roots) = match concept.zip(key) {
                Some((concept, key)) => {
                    (index.concepts.entry(concept).or_default(), &mut index.roots[key.text_place()])
                }
                None => (&mut index.general, &mut index.general_roots),
            };
            let place = buckets.all.partition_point(|it| it.segment < id);
            buckets.all.insert(place, Bucket { segment: id, root, rules, facts });
            roots.extend((root != NodeId::NONE).then_some(root));
        }
        self.index = index;
    }

    fn take_bucket(&mut self, id: SegmentId, concept: Option<&Name>) -> Option<Bucket> {
        let Index { roots, general_roots, concepts, general, .. } = &mut self.index;
        let (buckets, roots) = match concept {
            Some(concept) => {
                (concepts.get_mut(concept)?, &mut roots[self.symbols.texts.get_index_of(concept)?])
            }
            None => (general, general_roots),
        };
        let bucket =
            buckets.all.remove(buckets.all.binary_search_by_key(&id, |it| it.segment).ok()?);
        if let Some(place) = roots.iter().position(|&it| it == bucket.root) {
            roots.remove(place);
        }
        if let Some(concept) = concept.filter(|_| buckets.all.is_empty()) {
            concepts.remove(concept);
        }
        Some(bucket)
    }

    pub(super) fn remove_buckets(&mut self, id: SegmentId, concepts: &[Name]) {
        self.index.forget_usages();
        concepts.iter().map(Some).chain([None]).for_each(|it| _ = self.take_bucket(id, it));
    }

    pub(super) fn buckets(&self, concept: &Name) -> &[Bucket] {
        self.index.concepts.get(concept).map_or(&[], |it| &it.all)
    }

    #[inline]
    pub(super) fn usage(&self, concept: &Name) -> &Usage {
        let own = self.index.concepts.get(concept);
        own.unwrap_or(&self.index.general).usage.get_or_init(|| {
            let mut known = self.index.with_usage.lock().unwrap_or_else(PoisonError::into_inner);
            known.push(concept.clone());
            self.work_out_usage(concept)
        })
    }

    pub fn mentions(&self, concept: &Name) -> bool {
        self.index.concepts.contains_key(concept)
    }

    pub(crate) fn concepts(&self) -> impl Iterator<Item = &Name> {
        self.index.concepts.keys()
    }

    /// Whether any rule demands no particular concept.
    pub fn has_general_rules(&self) -> bool {
        !self.index.general_roots.is_empty()
    }

    #[cold]
    pub(crate) fn is_general(&self, place: usize) -> bool {
        self.has_general_rules() && self.texts_demanded(&self.rules[place], &CONCEPT).is_none()
    }

    fn current_rules<'a>(&'a self, buckets: &'a [Bucket]) -> impl Iterator<Item = usize> {
        let all = buckets.iter().flat_map(|bucket| &bucket.rules).copied();
        all.filter(|&place| !self.rules[place].is_replaced)
    }

    pub(super) fn general_rules_for(&self, concept: &Name) -> impl Iterator<Item = usize> {
        self.current_rules(&self.index.general.all).filter(|&it| self.could_answer(it, concept))
    }

    /// Returns the rules that some query with this concept could match, in order of name.
    pub(crate) fn rules_for(&self, concept: &Name) -> Vec<usize> {
        let own = self.current_rules(self.buckets(concept));
        let mut places = Vec::from_iter(own.chain(self.general_rules_for(concept)));
        self.sort_by_name(&mut places);
        places
    }

    fn could_answer(&self, place: usize, concept: &Name) -> bool {
        let concept = Value::Text(concept.clone());
        let is_only_of_concept =
            |term: &LinkedTerm| term.facts.iter().all(|&it| it == FactId::CONCEPT);
        let terms = self.terms_of(&self.rules[place]).map(|(term, _)| term);
        terms.filter(|term| term.required && is_only_of_concept(term)).all(|term| {
            let mut sides = term.sides.iter();
            sides.any(|side| {
                holds_for(&self.checks[side.check].condition, Some(&concept)) != side.negated
            })
        })
    }

    /// Returns the texts that `fact` must be one of for the rule to match, or `None` if the rule
    /// demands none.
    pub(super) fn texts_demanded<'a>(
        &'a self,
        rule: &'a LinkedRule,
        fact: &Name,
    ) -> Option<Vec<&'a Name>> {
        let id = self.fact_id(fact)?;
        let terms =
            self.terms_of(rule).filter(|(term, _)| term.required && term.facts.contains(&id));
        terms.filter_map(|(term, _)| self.texts_of_term(term, fact)).min_by_key(Vec::len)
    }

    fn texts_of_term(&self, term: &LinkedTerm, fact: &Name) -> Option<Vec<&Name>> {
        let mut texts = Vec::new();
        for side in &term.sides {
            let condition = &self.checks[side.check].condition;
            if side.negated || condition.fact != *fact {
                return None;
            }
            texts.extend(condition.required_texts()?);
        }
        texts.sort_unstable();
        texts.dedup();
        Some(texts)
    }
}
