//! Sorts rules into buckets by the concept that they demand, and knows which facts each bucket
//! uses.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::keys::{FactId, Key, holds_for};
use super::other_actors::OtherFact;
use super::tree::{Forest, NodeId};
use super::tree_builder::TreeBuilder;
use super::{Catalog, LinkedRule, LinkedTerm};
use crate::database::conversation::Part;
use crate::database::{Database, Write, story};
use crate::name::supplied::{CONCEPT, FROM_DISTANCE, RANDOMNUM, SPEAKERS_NEARBY, WHO};
use crate::{Name, Value};

pub(super) struct Index {
    pub forest: Forest,
    /// Each concept's tree and bucket, indexed by the concept's position in `Symbols::texts`.
    roots: Vec<NodeId>,
    buckets: Vec<Bucket>,
    /// The tree of the general rules, which are those that demand no particular concept.
    general_root: NodeId,
    general_rules: Vec<usize>,
    /// The general rules that test or show each fact.
    general_users: FxHashMap<FactId, Vec<usize>>,
    /// The other actors' facts that general rules use, by their index in the catalog.
    general_others: Vec<usize>,
}

#[derive(Clone, Default)]
struct Bucket {
    rules: Vec<usize>,
    /// The facts that the bucket's rules test or show, sorted.
    facts: Vec<FactId>,
    /// The other actors' facts among them, by their index in the catalog.
    others: Vec<usize>,
    needs: Needs,
}

/// The facts that GRS works out only if a query's rules use them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub roll: bool,
    pub speakers_nearby: bool,
    pub from_distance: bool,
}

impl Needs {
    fn new(uses: impl Fn(&Name) -> bool) -> Self {
        Self {
            roll: uses(&RANDOMNUM),
            speakers_nearby: uses(&SPEAKERS_NEARBY),
            from_distance: uses(&FROM_DISTANCE),
        }
    }
}

impl Default for Index {
    fn default() -> Self {
        Self {
            forest: Forest::default(),
            roots: Vec::new(),
            buckets: Vec::new(),
            general_root: NodeId::NONE,
            general_rules: Vec::new(),
            general_users: FxHashMap::default(),
            general_others: Vec::new(),
        }
    }
}

impl Index {
    pub fn build(catalog: &mut Catalog, databases: &[&Database]) -> Self {
        let (shown, taken) = (shown_facts(catalog), taken_facts(catalog));
        let copied = copied_by_concepts(catalog);
        catalog.note_other_facts(databases);
        let concepts: Vec<Name> = catalog.concepts.keys().cloned().collect();
        concepts.iter().for_each(|concept| _ = catalog.symbols.add_text(concept));
        let catalog = &*catalog;
        let facts_of = |place: usize| {
            let rule = &catalog.rules[place];
            let tested = catalog.terms_of(rule).flat_map(|(term, _)| &term.facts);
            let shown = rule.groups.iter().flat_map(|&group| &shown[group]);
            tested.chain(shown).chain(taken.get(&place).into_iter().flatten()).copied()
        };
        let mut index = Self {
            buckets: vec![Bucket::default(); catalog.symbols.texts.len()],
            ..Self::default()
        };
        for (place, rule) in catalog.rules.iter().enumerate() {
            let Some(concepts) = catalog.texts_demanded(rule, &CONCEPT) else {
                index.general_rules.push(place);
                facts_of(place)
                    .for_each(|fact| index.general_users.entry(fact).or_default().push(place));
                continue;
            };
            for concept in concepts.into_iter().filter(|it| catalog.could_answer(place, it)) {
                if let Some(text) = catalog.symbols.texts.get_index_of(concept) {
                    index.buckets[text].rules.push(place);
                }
            }
        }

        // Reading `attacker.health` needs the fact `attacker` too.
        let others = catalog.other_facts.iter().enumerate().filter_map(|(place, it)| {
            Some((place, catalog.fact_id(&it.fact)?, catalog.fact_id(&it.owner)?))
        });
        let others = Vec::from_iter(others);
        for &(place, fact, owner) in &others {
            if let Some(users) = index.general_users.get(&fact).cloned() {
                index.general_others.push(place);
                index
                    .general_users
                    .entry(owner)
                    .or_default()
                    .extend(users.iter().filter(|_| fact != owner));
            }
        }
        let mut tree_builder = TreeBuilder::new(catalog);
        let best_first = |&place: &usize| Reverse(catalog.rules[place].bound);
        // For each fact, this holds the last bucket that was found to use it.
        let mut last_user = vec![usize::MAX; catalog.fact_count()];
        for (text, bucket) in index.buckets.iter_mut().enumerate() {
            let facts = bucket.rules.iter().flat_map(|&place| facts_of(place));
            let facts = facts
                .chain(copied.get(&catalog.symbols.texts[text]).into_iter().flatten().copied());
            bucket.facts.extend(
                facts.filter(|it| std::mem::replace(&mut last_user[it.index()], text) != text),
            );
            for &(place, fact, owner) in
                others.iter().take_while(|_| !bucket.rules.is_empty() || !copied.is_empty())
            {
                if last_user[fact.index()] == text {
                    bucket.others.push(place);
                    let is_new = std::mem::replace(&mut last_user[owner.index()], text) != text;
                    bucket.facts.extend(is_new.then_some(owner));
                }
            }
            bucket.facts.sort_unstable();
            bucket.needs = Needs::new(|fact| {
                catalog.fact_id(fact).is_some_and(|it| last_user[it.index()] == text)
            });
            bucket.rules.sort_by_key(best_first);
            index.roots.push(tree_builder.build_tree(&bucket.rules, Some(Key::of_text(text))));
        }
        index.general_rules.sort_by_key(best_first);
        index.general_root = tree_builder.build_tree(&index.general_rules, None);
        index.forest = tree_builder.finish();
        index
    }

    /// Returns the concept's tree and the general tree. Together they hold each rule that could
    /// match, once.
    #[inline]
    pub fn roots(&self, concept: Key) -> [NodeId; 2] {
        [self.roots.get(concept.text_place()).copied().unwrap_or(NodeId::NONE), self.general_root]
    }
}

fn copied_by_concepts(catalog: &mut Catalog) -> FxHashMap<Name, Vec<FactId>> {
    let Catalog { counters, symbols, .. } = catalog;
    let copied = counters.iter().map(|(name, concept)| {
        let facts = concept.writes().flat_map(Write::sources);
        (name.clone(), facts.map(|fact| symbols.add_fact(fact)).collect())
    });
    copied.collect()
}

/// Returns the facts that each rule copies or passes to verbs, or that its conversation needs, by
/// rule index. Rules with none are left out.
fn taken_facts(catalog: &mut Catalog) -> FxHashMap<usize, Vec<FactId>> {
    let mut taken: FxHashMap<usize, Vec<FactId>> = FxHashMap::default();
    for (place, rule) in catalog.rules.iter().enumerate() {
        for fact in rule.definition.facts_taken() {
            taken.entry(place).or_default().push(catalog.symbols.add_fact(fact));
        }
    }
    let of_casts = catalog
        .conversations
        .iter()
        .flat_map(|it| catalog.facts_of_cast(it).map(|fact| (it.rule, fact.clone())));
    for (place, fact) in Vec::from_iter(of_casts) {
        taken.entry(place).or_default().push(catalog.symbols.add_fact(&fact));
    }
    taken
}

/// Returns the facts in each group's placeholders and effects, inner groups included.
fn shown_facts(catalog: &mut Catalog) -> Vec<Vec<FactId>> {
    let Catalog { groups, symbols, .. } = catalog;
    let mut shown: Vec<Vec<FactId>> = Vec::with_capacity(groups.len());
    for group in groups.iter() {
        let facts = group.definition.lines.iter().flat_map(|line| line.facts_taken());
        shown.push(facts.map(|it| symbols.add_fact(&it)).collect());
    }
    let outer: Vec<_> =
        groups.iter().enumerate().filter(|(_, it)| !it.inner_groups.is_empty()).collect();
    // Each round carries the inner groups' facts up one more level.
    for &(place, group) in outer.iter().cycle().take(outer.len() * crate::limits::GROUP_DEPTH) {
        let inner = group.inner_groups.iter().flatten().flat_map(|&inner| &shown[inner]);
        shown[place] =
            BTreeSet::from_iter(inner.chain(&shown[place]).copied()).into_iter().collect();
    }
    shown
}

impl Catalog {
    fn bucket(&self, concept: &Name) -> Option<&Bucket> {
        self.index.buckets.get(self.symbols.texts.get_index_of(concept)?)
    }

    /// Whether any rule demands no particular concept.
    pub fn has_general_rules(&self) -> bool {
        !self.index.general_rules.is_empty()
    }

    #[cold]
    pub(crate) fn is_general(&self, place: usize) -> bool {
        self.has_general_rules() && self.texts_demanded(&self.rules[place], &CONCEPT).is_none()
    }

    /// Returns the rules that some query with this concept could match, in order of name.
    pub(crate) fn rules_for(&self, concept: &Name) -> Vec<usize> {
        let general =
            self.index.general_rules.iter().filter(|&&place| self.could_answer(place, concept));
        let own = self.bucket(concept).into_iter().flat_map(|bucket| &bucket.rules);
        let mut places: Vec<usize> = own.chain(general).copied().collect();
        places.sort_unstable();
        places
    }

    /// Returns who may speak each group's lines, by the group's name. `None` stands for anyone.
    pub fn speakers(&self) -> FxHashMap<&Name, BTreeSet<Option<&Name>>> {
        let mut speakers: FxHashMap<&Name, BTreeSet<_>> = FxHashMap::default();
        let mut credit = |speaker, mut open: Vec<usize>| {
            while let Some(group) = open.pop().map(|place| &self.groups[place]) {
                if speakers.entry(&group.definition.name).or_default().insert(speaker) {
                    open.extend(group.inner_groups.iter().flatten());
                }
            }
        };
        for rule in self.rules.iter().filter(|rule| rule.conversation.is_none()) {
            self.askable(rule)
                .into_iter()
                .for_each(|speaker| credit(speaker, rule.groups.to_vec()));
        }
        for conversation in &self.conversations {
            for row in &conversation.definition.rows {
                let inner = Vec::from_iter(self.groups[conversation.group].inner_group(row.line));
                let actors = self.actors_of_part(&conversation.definition.name, &row.speaker);
                actors.into_iter().for_each(|speaker| credit(speaker, inner.clone()));
            }
        }
        speakers
    }

    pub(super) fn askable<'a>(&'a self, rule: &'a LinkedRule) -> Vec<Option<&'a Name>> {
        self.texts_demanded(rule, &WHO)
            .map_or(vec![None], |names| names.into_iter().map(Some).collect())
    }

    /// Returns who may play a part in a conversation. `None` stands for anyone.
    pub fn actors_of_part<'a>(
        &'a self,
        conversation: &Name,
        part: &'a Part,
    ) -> Vec<Option<&'a Name>> {
        match self.place_of(conversation).filter(|_| *part == Part::Asked) {
            Some(rule) => self.askable(&self.rules[rule]),
            None => vec![part.actor()],
        }
    }

    /// Returns the other actors' facts that a query of this concept needs.
    pub(crate) fn other_facts_used(&self, concept: &Name) -> impl Iterator<Item = &OtherFact> {
        let own = self.bucket(concept).map_or(&[][..], |bucket| &bucket.others);
        let general = self.index.general_others.iter().filter(|it| !own.contains(it));
        let general = general.filter(|&&it| self.uses(concept, &self.other_facts[it].fact));
        let used = own.iter().chain(general).map(|&place| &self.other_facts[place]);
        used.filter(|it| !it.is_by_name || story::is_of_talks(concept))
    }

    /// Whether a rule or line that could answer the concept needs the fact.
    pub(crate) fn uses(&self, concept: &Name, fact: &Name) -> bool {
        self.fact_id(fact).is_some_and(|fact| {
            let mut general = self.index.general_users.get(&fact).into_iter().flatten();
            self.bucket(concept).is_some_and(|bucket| bucket.facts.binary_search(&fact).is_ok())
                || general.any(|&place| self.could_answer(place, concept))
        })
    }

    /// Returns every fact for which [`Self::uses`] holds with this concept.
    pub(crate) fn facts_used(&self, concept: &Name) -> impl Iterator<Item = &Name> {
        let general = self.index.general_users.iter();
        let general =
            general.filter(|(_, users)| users.iter().any(|&it| self.could_answer(it, concept)));
        let own = self.bucket(concept).into_iter().flat_map(|bucket| &bucket.facts);
        let used: BTreeSet<&FactId> = own.chain(general.map(|(fact, _)| fact)).collect();
        used.into_iter().filter_map(|fact| self.symbols.facts.get_index(fact.index()))
    }

    pub(crate) fn needs(&self, concept: &Name) -> Needs {
        match self.index.general_rules.is_empty() {
            true => self.bucket(concept).map(|bucket| bucket.needs).unwrap_or_default(),
            false => Needs::new(|fact| self.uses(concept, fact)),
        }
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
